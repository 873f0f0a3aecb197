set(F90CUDA_LLVM_DIR /usr/lib/llvm-22 CACHE PATH "Where LLVM and Flang 22 are installed")

# Loading the shared LLVM library takes longer than compiling a small file, so the programs take only what they
# use, from the static ones.
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${F90CUDA_LLVM_DIR}/include)
foreach(component FrontendOpenMP FrontendOpenACC FrontendDirective Object TextAPI MCParser IRReader AsmParser MC
                  DebugInfoDWARFLowLevel BitReader Core Remarks BinaryFormat TargetParser BitstreamReader Support
                  Demangle)
  find_library(LLVM_${component}_LIBRARY libLLVM${component}.a HINTS ${F90CUDA_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
  target_link_libraries(llvm INTERFACE ${LLVM_${component}_LIBRARY})
endforeach()
# This drops the unused code that would need zlib and zstd.
target_link_options(llvm INTERFACE -Wl,--gc-sections)

# Many systems lack a shared isl. GMP, which it needs, is wherever GCC is.
find_library(ISL_ARCHIVE NAMES libisl.a isl REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
set(ISL_LIBRARY ${ISL_ARCHIVE} ${GMP_LIBRARY})
find_program(NVCC nvcc HINTS /usr/local/cuda/bin)

if(F90CUDA_TESTS)
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()
