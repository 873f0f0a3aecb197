# The library that compiled programs link with. It needs neither CUDA's headers nor nvcc.
file(GLOB sources CONFIGURE_DEPENDS cost/*.cpp entry/*.cpp launch/*.cpp libraries/*.cpp memory/*.cpp
  report/*.cpp support/*.cpp targets/*.cpp verify/*.cpp)
add_library(f90cuda_runtime STATIC ${sources})
set_target_properties(f90cuda_runtime PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY ${F90CUDA_PRIVATE_DIR})
target_include_directories(f90cuda_runtime PUBLIC include PRIVATE .)
target_compile_options(f90cuda_runtime PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition -ffunction-sections -fdata-sections>)
# A sanitizer's own variables may lie in the pages that these handlers protect.
set_source_files_properties(support/page_traps.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
if(NVCC)
  # NVTX is only headers, which come with the toolkit.
  find_path(NVTX_HEADERS nvtx3/nvToolsExt.h HINTS ${CUDA_FOLDER}/include ${CUDA_FOLDER}/targets/x86_64-linux/include)
  if(NVTX_HEADERS)
    set_source_files_properties(report/nvtx.cpp PROPERTIES COMPILE_OPTIONS "-idirafter;${NVTX_HEADERS}")
  endif()
endif()
target_link_libraries(f90cuda_runtime PUBLIC pthread ${CMAKE_DL_LIBS})

# The same for shared libraries. A program holds a copy of its own, so that it stands alone, and exports the
# symbols in exports.list. Those take the place of this library's, so that a process has one state.
file(GENERATE OUTPUT nothing.cpp CONTENT "")
add_library(f90cuda_shared_runtime SHARED ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
set_target_properties(f90cuda_shared_runtime PROPERTIES
  OUTPUT_NAME f90cuda
  SOVERSION 2
  LIBRARY_OUTPUT_DIRECTORY ${F90CUDA_PRIVATE_DIR})
target_link_libraries(f90cuda_shared_runtime PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,f90cuda_runtime>)
target_link_options(f90cuda_shared_runtime PRIVATE LINKER:--no-undefined,-z,nodelete)
add_custom_command(TARGET f90cuda_shared_runtime POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:f90cuda_shared_runtime>
          -DLIST=${F90CUDA_PRIVATE_DIR}/exports.list -P ${PROJECT_SOURCE_DIR}/cmake/ListExports.cmake
  BYPRODUCTS ${F90CUDA_PRIVATE_DIR}/exports.list VERBATIM)

# Generated code is compiled against these headers, which the driver looks for beside the library.
file(MAKE_DIRECTORY ${F90CUDA_PRIVATE_DIR})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${F90CUDA_PRIVATE_DIR}/include SYMBOLIC)

add_subdirectory(kernels)
add_subdirectory(numerics)

f90cuda_unit_tests(runtime f90cuda_runtime)
if(TARGET runtime_tests)
  target_include_directories(runtime_tests PRIVATE .)
  target_link_options(runtime_tests PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
endif()

# These tests find a stand-in for the CUDA driver already loaded.
f90cuda_unit_tests(gpu_sharing f90cuda_runtime stand_in_driver)
if(TARGET gpu_sharing_tests)
  add_library(stand_in_driver SHARED ${PROJECT_SOURCE_DIR}/tests/unit/gpu_sharing/driver/stand_in.cpp)
  set_target_properties(stand_in_driver PROPERTIES
    OUTPUT_NAME cuda
    SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/stand_in)
  target_include_directories(gpu_sharing_tests PRIVATE .)
  target_link_options(gpu_sharing_tests PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
endif()
