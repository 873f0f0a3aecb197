find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_executable(f90cuda-report main.cpp html.cpp listing.cpp page.cpp run.cpp)
target_link_libraries(f90cuda-report PRIVATE tools_common llvm CLI11::CLI11 fmt::fmt-header-only)
