cmake_minimum_required(VERSION 3.25)
project(f90cuda VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Fortran compiler that runs unmodified code on a GPU or on CPU threads")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# Each compiler has warnings of its own, and one that is not tested should not stop a user's build.
set(isTestedCompiler OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  set(isTestedCompiler ON)
endif()
option(F90CUDA_WERROR "Treat warnings as errors" ${isTestedCompiler})
option(F90CUDA_TESTS "Build the tests" ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${F90CUDA_WERROR}>:-Werror>)

set(F90CUDA_SANITIZERS "" CACHE STRING "As for -fsanitize=; compiled programs then get them too")
if(F90CUDA_SANITIZERS)
  # Flang's libraries have no type information for the vptr check.
  add_compile_options(-fsanitize=${F90CUDA_SANITIZERS} -fno-sanitize=vptr -fno-sanitize-recover=all -g1)
  # Instrumented code misleads this warning of GCC's.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_link_options(-fsanitize=${F90CUDA_SANITIZERS})
  set(CMAKE_CXX_FLAGS_RELEASE "-O1")
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, one checkout finds what another has compiled.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# The build tree has the layout of an installed one, so the driver finds its parts the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(F90CUDA_PRIVATE_DIR ${CMAKE_BINARY_DIR}/lib/f90cuda)

include(cmake/Dependencies.cmake)
include(cmake/Helpers.cmake)
if(F90CUDA_TESTS)
  enable_testing()
endif()

add_subdirectory(runtime)
file(GLOB parts CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(tools)
add_subdirectory(bench)
add_subdirectory(tests)

f90cuda_check_layers(src)
f90cuda_check_layers(runtime)
f90cuda_check_layers(tools)

include(cmake/Install.cmake)

# Everything but the tests.
add_custom_target(programs)
set_target_properties(programs PROPERTIES EXCLUDE_FROM_ALL ON)
f90cuda_collect_programs(${PROJECT_SOURCE_DIR})
