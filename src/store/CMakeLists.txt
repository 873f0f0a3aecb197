f90cuda_library(f90cuda_store f90cuda_modfile f90cuda_ir f90cuda_support llvm ZLIB::ZLIB)

# These test src/modfile too: what it writes is judged by what the front end makes of it.
f90cuda_unit_tests(store f90cuda_store f90cuda_frontend)
if(TARGET store_tests)
  target_compile_definitions(store_tests PRIVATE INTRINSIC_MODULE_FOLDER="${F90CUDA_PRIVATE_DIR}/intrinsic")
endif()
