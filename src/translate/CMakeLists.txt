# What the driver and the translator say to each other.
add_library(f90cuda_protocol STATIC protocol.cpp)
target_include_directories(f90cuda_protocol PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(f90cuda_protocol SYSTEM PRIVATE ${F90CUDA_LLVM_DIR}/include)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/protocol\\.cpp$")
add_executable(f90cuda-translate ${sources})
set_target_properties(f90cuda-translate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${F90CUDA_PRIVATE_DIR})
target_link_libraries(f90cuda-translate PRIVATE
  f90cuda_protocol f90cuda_support f90cuda_ir llvm f90cuda_frontend f90cuda_store f90cuda_regions f90cuda_codegen
  f90cuda_host)
