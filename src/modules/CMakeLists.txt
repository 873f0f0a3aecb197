find_package(ZLIB REQUIRED)
f90cuda_library(f90cuda_modules f90cuda_ir llvm ZLIB::ZLIB)

f90cuda_unit_tests(modules f90cuda_modules f90cuda_frontend f90cuda_support)
if(TARGET modules_tests)
  target_compile_definitions(modules_tests PRIVATE INTRINSIC_MODULE_FOLDER="${F90CUDA_PRIVATE_DIR}/intrinsic")
endif()
