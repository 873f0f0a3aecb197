add_subdirectory(common)
add_subdirectory(spmv)
add_subdirectory(tune)
add_subdirectory(stats)
