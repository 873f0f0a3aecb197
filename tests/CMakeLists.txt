# tests/fuzz/run links and runs these. Here they are only compiled, so that they keep up with the parsers.
if(F90CUDA_TESTS)
  file(GLOB sources CONFIGURE_DEPENDS fuzz/*.cpp)
  add_library(fuzz_targets OBJECT ${sources})
  target_include_directories(fuzz_targets PRIVATE ../src ../tools ../runtime/include)
  target_link_libraries(fuzz_targets PRIVATE llvm)
endif()
