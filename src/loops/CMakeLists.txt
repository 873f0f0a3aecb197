f90cuda_library(f90cuda_loops f90cuda_ir f90cuda_support)
f90cuda_unit_tests(loops f90cuda_loops GTest::gmock)
