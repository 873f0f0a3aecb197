set(F90CUDA_LLVM_DIR /usr/lib/llvm-22 CACHE PATH "Where LLVM and Flang 22 are installed")

find_library(LLVM_LIBRARY LLVM HINTS ${F90CUDA_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${F90CUDA_LLVM_DIR}/include)
target_link_libraries(llvm INTERFACE ${LLVM_LIBRARY})

find_library(ISL_LIBRARY isl REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_program(NVCC nvcc HINTS /usr/local/cuda/bin)

if(F90CUDA_TESTS)
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()
