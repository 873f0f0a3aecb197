# f90cuda_library(NAME [LIBRARY...]): the .cpp files in and below the current folder, as one part of the compiler.
function(f90cuda_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/runtime/include)
  # A bad index then stops the translator, which leaves the file to gfortran, and cannot shape the code.
  target_compile_definitions(${name} PRIVATE _GLIBCXX_ASSERTIONS)
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# f90cuda_unit_tests(FOLDER LIBRARY...): the GoogleTest program made of tests/unit/FOLDER.
function(f90cuda_unit_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/unit/${folder}/*.cpp)
  if(NOT F90CUDA_TESTS OR NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gtest_main)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

# f90cuda_check_layers(TREE): fails the build if the includes in TREE break TREE/layers.txt. It takes a fraction of a
# second, and so runs every time.
function(f90cuda_check_layers tree)
  add_custom_target(${tree}_layers ALL
    COMMAND ${CMAKE_COMMAND} -DTREE=${PROJECT_SOURCE_DIR}/${tree} -DRUNTIME=${PROJECT_SOURCE_DIR}/runtime
            -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake
    COMMENT "Checking the layers of ${tree}" VERBATIM)
endfunction()

# f90cuda_collect_programs(FOLDER): makes the target `programs` build all that users need from FOLDER and the
# folders below it: whatever goes to bin/ or to the driver's private folder.
function(f90cuda_collect_programs folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
    get_target_property(programFolder ${target} RUNTIME_OUTPUT_DIRECTORY)
    get_target_property(archiveFolder ${target} ARCHIVE_OUTPUT_DIRECTORY)
    get_target_property(libraryFolder ${target} LIBRARY_OUTPUT_DIRECTORY)
    set(libraryFolders ${archiveFolder} ${libraryFolder})
    if(excluded)
      continue()
    endif()
    if(type STREQUAL "UTILITY" OR F90CUDA_PRIVATE_DIR IN_LIST libraryFolders OR (type STREQUAL "EXECUTABLE" AND
       (programFolder STREQUAL CMAKE_RUNTIME_OUTPUT_DIRECTORY OR programFolder STREQUAL F90CUDA_PRIVATE_DIR)))
      add_dependencies(programs ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    f90cuda_collect_programs(${child})
  endforeach()
endfunction()
