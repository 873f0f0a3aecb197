find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_library(tune STATIC command.cpp cpu.cpp cpu_loops.cpp gpu.cpp output.cpp sweep.cpp)
f90cuda_device_code(tune probes)
target_link_libraries(tune PUBLIC tools_common PRIVATE CLI11::CLI11 fmt::fmt-header-only)
# The loops say themselves which of them use vectors.
set_source_files_properties(cpu_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-tree-vectorize")

add_executable(f90cuda-tune main.cpp)
target_link_libraries(f90cuda-tune PRIVATE tune)

f90cuda_unit_tests(tune tune)
