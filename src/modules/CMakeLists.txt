find_package(ZLIB REQUIRED)
f90cuda_library(f90cuda_modules f90cuda_ir llvm ZLIB::ZLIB)
f90cuda_unit_tests(modules f90cuda_modules)
