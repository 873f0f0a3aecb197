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
target_link_libraries(llvm INTERFACE pthread ${CMAKE_DL_LIBS})
# This drops the unused code that would need zlib and zstd.
target_link_options(llvm INTERFACE -Wl,--gc-sections)
# Where iconv is not glibc's, LLVM was built with that one.
find_library(ICONV_ARCHIVE libiconv.a HINTS ${F90CUDA_LLVM_DIR}/lib NO_DEFAULT_PATH)
if(ICONV_ARCHIVE)
  target_link_libraries(llvm INTERFACE ${ICONV_ARCHIVE})
endif()

# Many systems lack a shared isl. GMP, which it needs, is wherever GCC is.
find_library(ISL_ARCHIVE NAMES libisl.a isl REQUIRED)
find_path(ISL_INCLUDE_DIR isl/ctx.h REQUIRED)
add_library(isl INTERFACE)
target_include_directories(isl SYSTEM INTERFACE ${ISL_INCLUDE_DIR})
target_link_libraries(isl INTERFACE ${ISL_ARCHIVE})
if(ISL_ARCHIVE MATCHES "\\.a$")
  find_library(GMP_LIBRARY gmp REQUIRED)
  target_link_libraries(isl INTERFACE ${GMP_LIBRARY})
endif()

find_package(ZLIB REQUIRED)

find_program(NVCC nvcc PATHS /usr/local/cuda/bin)
if(NVCC)
  file(REAL_PATH ${NVCC} compiler)
  cmake_path(GET compiler PARENT_PATH folder)
  cmake_path(GET folder PARENT_PATH CUDA_FOLDER)
endif()

if(F90CUDA_TESTS)
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()
