# Built on request: ninja rates sweep.
function(f90cuda_benchmark name)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bench)
  target_link_libraries(${name} PRIVATE benchmark_bodies ${ARGN})
endfunction()

add_library(benchmark_bodies STATIC EXCLUDE_FROM_ALL)
f90cuda_device_code(benchmark_bodies benchmark)
target_link_libraries(benchmark_bodies PUBLIC tools_common)

f90cuda_benchmark(rates -Wl,--no-as-needed gfortran)

if(NVCC)
  file(REAL_PATH ${NVCC} compiler)
  cmake_path(GET compiler PARENT_PATH folder)
  find_library(CUSPARSE_LIBRARY cusparse HINTS ${folder}/../lib64)
  find_path(CUSPARSE_INCLUDE_DIR cusparse.h HINTS ${folder}/../include)
  if(CUSPARSE_LIBRARY AND CUSPARSE_INCLUDE_DIR)
    f90cuda_benchmark(sweep ${CUSPARSE_LIBRARY})
    target_include_directories(sweep SYSTEM PRIVATE ${CUSPARSE_INCLUDE_DIR})
  endif()
endif()
