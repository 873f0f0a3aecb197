f90cuda_library(f90cuda_ir)
f90cuda_unit_tests(ir f90cuda_ir)
