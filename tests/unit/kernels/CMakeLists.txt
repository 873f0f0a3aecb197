# One program, run on sim and on the CPU. With F90CUDA_TARGET=gpu it tests a GPU.
find_program(GFORTRAN gfortran REQUIRED)
file(GLOB included CONFIGURE_DEPENDS *.inc)
add_custom_command(OUTPUT reference.o
  COMMAND ${GFORTRAN} -O2 -ffp-contract=off -fPIC -c ${CMAKE_CURRENT_SOURCE_DIR}/reference.f90
  DEPENDS reference.f90 ${included} VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kernels_tests ${sources} reference.o)
f90cuda_device_code(kernels_tests bodies)
set_target_properties(kernels_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_compile_options(kernels_tests PRIVATE -O0 -ffp-contract=off)
target_link_libraries(kernels_tests PRIVATE tools_common gfortran GTest::gtest_main)

foreach(target sim cpu)
  add_test(NAME kernels.${target} COMMAND kernels_tests)
  set_tests_properties(kernels.${target} PROPERTIES
    ENVIRONMENT "F90CUDA_TARGET=${target};OMP_NUM_THREADS=3;OMP_WAIT_POLICY=passive")
endforeach()
add_test(NAME kernels.no_memory COMMAND kernels_tests --gtest_filter=NoMemory.*)
set_tests_properties(kernels.no_memory PROPERTIES ENVIRONMENT "F90CUDA_TARGET=sim;F90CUDA_SIM_MEMORY=8388608")
