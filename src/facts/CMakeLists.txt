f90cuda_library(f90cuda_facts f90cuda_ir f90cuda_support llvm)
target_include_directories(f90cuda_facts PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The table is compiled in, as a string.
file(READ libraries.txt table)
file(CONFIGURE OUTPUT libraries.inc CONTENT "R\"table(@table@)table\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS libraries.txt)

f90cuda_unit_tests(facts f90cuda_facts)
