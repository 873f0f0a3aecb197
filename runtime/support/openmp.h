// The few OpenMP queries that the runtime makes. GCC's <omp.h> is one that clang-tidy cannot read.
#pragma once

extern "C" {
int omp_get_level() noexcept;
int omp_get_max_threads() noexcept;
int omp_get_num_procs() noexcept;
int omp_get_num_threads() noexcept;
int omp_get_thread_limit() noexcept;
int omp_get_thread_num() noexcept;
}
