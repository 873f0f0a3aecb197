# Built on request: ninja device_rate.
if(NOT NVCC)
  return()
endif()
file(REAL_PATH ${NVCC} compiler)
cmake_path(GET compiler PARENT_PATH folder)
find_library(CUDART_LIBRARY cudart_static HINTS ${folder}/../lib64)
if(NOT CUDART_LIBRARY)
  return()
endif()

list(GET F90CUDA_KERNEL_ARCHITECTURES -1 architecture)
add_custom_command(OUTPUT cub_sum.o
  COMMAND ${NVCC} -std=c++20 -O2 -arch=sm_${architecture} -c ${CMAKE_CURRENT_SOURCE_DIR}/cub_sum.cu -o cub_sum.o
  DEPENDS cub_sum.cu cub_sum.h VERBATIM)
add_executable(device_rate EXCLUDE_FROM_ALL device_rate.cpp cub_sum.o)
set_target_properties(device_rate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bench)
target_link_libraries(device_rate PRIVATE stats ${CUDART_LIBRARY})
