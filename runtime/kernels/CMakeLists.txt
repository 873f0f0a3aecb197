include(device_code.cmake)

# Each facility has a fat binary of its own, so that a program links only those that it uses.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(f90cuda_kernels OBJECT ${sources})
foreach(name magnitudes matmul random rows scan)
  f90cuda_device_code(f90cuda_kernels ${name})
endforeach()
set_target_properties(f90cuda_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(f90cuda_kernels PRIVATE .. ../include)
target_compile_options(f90cuda_kernels PRIVATE -fno-semantic-interposition -ffunction-sections -fdata-sections)
set_source_files_properties(magnitudes.cpp matmul.cpp matmul_cpu.cpp matmul_thin_cpu.cpp xoshiro.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fopenmp-simd")
target_sources(f90cuda_runtime PRIVATE $<TARGET_OBJECTS:f90cuda_kernels>)

set(libraries "")
if(NVCC)
  file(REAL_PATH ${NVCC} compiler)
  cmake_path(GET compiler PARENT_PATH folder)
  cmake_path(SET libraries NORMALIZE ${folder}/../lib64)
endif()
set_source_files_properties(cuda_library.cpp PROPERTIES COMPILE_DEFINITIONS F90CUDA_CUDA_LIBRARIES="${libraries}")

if(F90CUDA_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/unit/kernels ${CMAKE_BINARY_DIR}/tests/unit/kernels)
endif()
