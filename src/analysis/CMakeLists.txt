f90cuda_library(f90cuda_analysis f90cuda_ir ${ISL_LIBRARY})
f90cuda_unit_tests(analysis f90cuda_analysis)
