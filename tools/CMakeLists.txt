add_subdirectory(spmv)
