f90cuda_library(f90cuda_ir)
target_include_directories(f90cuda_ir PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
f90cuda_unit_tests(ir f90cuda_ir)
