add_subdirectory(spmv)
add_subdirectory(tune)
