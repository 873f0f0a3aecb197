f90cuda_library(f90cuda_analysis f90cuda_loops ${ISL_LIBRARY})
f90cuda_unit_tests(analysis f90cuda_analysis)
