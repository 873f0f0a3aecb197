f90cuda_library(f90cuda_host f90cuda_ir f90cuda_modules f90cuda_support llvm)
target_include_directories(f90cuda_host PUBLIC ${PROJECT_SOURCE_DIR}/runtime/include)

# The table of library routines is compiled in, as a string.
file(READ libraries.txt table)
file(CONFIGURE OUTPUT libraries.inc CONTENT "R\"table(@table@)table\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS libraries.txt)
set_source_files_properties(library_table.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

f90cuda_unit_tests(host f90cuda_host)
