add_library(tools_common STATIC gpu_problem.cpp restart.cpp)
target_include_directories(tools_common PUBLIC .. ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(tools_common PUBLIC f90cuda_runtime)
