find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(stats STATIC ${sources})
f90cuda_device_code(stats sums)
target_link_libraries(stats PUBLIC tools_common ZLIB::ZLIB PRIVATE CLI11::CLI11 FastFloat::fast_float fmt::fmt-header-only)

# Its header may hide that of the C library.
if(ICONV_ARCHIVE)
  target_link_libraries(stats PUBLIC ${ICONV_ARCHIVE})
endif()

add_executable(f90cuda-stats main.cpp)
target_link_libraries(f90cuda-stats PRIVATE stats tools_common f90cuda_runtime)
target_link_options(f90cuda-stats PRIVATE LINKER:--as-needed)

f90cuda_unit_tests(stats stats)
