file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(f90cuda_driver STATIC ${sources})
target_link_libraries(f90cuda_driver PUBLIC f90cuda_facts f90cuda_protocol f90cuda_support llvm)

set_source_files_properties(tool_flags.cpp PROPERTIES COMPILE_DEFINITIONS SANITIZERS="${F90CUDA_SANITIZERS}")

add_executable(f90cuda main.cpp)
target_link_libraries(f90cuda PRIVATE f90cuda_driver)

f90cuda_unit_tests(driver f90cuda_driver)
