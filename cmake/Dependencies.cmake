set(F90CUDA_LLVM_DIR /usr/lib/llvm-22 CACHE PATH "Where LLVM and Flang 22 are installed")

find_library(LLVM_LIBRARY LLVM HINTS ${F90CUDA_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${F90CUDA_LLVM_DIR}/include)
target_link_libraries(llvm INTERFACE ${LLVM_LIBRARY})

# Loading the shared LLVM library takes longer than compiling a small file, so the driver takes only what it
# uses, from the static ones.
add_library(llvm_static INTERFACE)
target_include_directories(llvm_static SYSTEM INTERFACE ${F90CUDA_LLVM_DIR}/include)
foreach(component Object TextAPI MCParser IRReader AsmParser MC DebugInfoDWARFLowLevel BitReader Core Remarks
                  BinaryFormat TargetParser BitstreamReader Support Demangle)
  target_link_libraries(llvm_static INTERFACE ${F90CUDA_LLVM_DIR}/lib/libLLVM${component}.a)
endforeach()
# This drops the unused code that would need zlib and zstd.
target_link_options(llvm_static INTERFACE -Wl,--gc-sections)

find_library(ISL_LIBRARY isl REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_program(NVCC nvcc HINTS /usr/local/cuda/bin)

if(F90CUDA_TESTS)
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()
