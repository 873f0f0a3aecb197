find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)

add_library(spmv STATIC command.cpp line_reader.cpp matrix_market.cpp output_file.cpp product.cpp sparse_matrix.cpp)
f90cuda_device_code(spmv product)
target_link_libraries(spmv PUBLIC tools_common ZLIB::ZLIB PRIVATE CLI11::CLI11 FastFloat::fast_float fmt::fmt-header-only)

add_executable(f90cuda-spmv main.cpp)
target_link_libraries(f90cuda-spmv PRIVATE spmv)

f90cuda_unit_tests(spmv spmv)
