f90cuda_library(f90cuda_modfile llvm ZLIB::ZLIB)
