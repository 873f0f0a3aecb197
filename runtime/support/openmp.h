// The program's own OpenMP, if it has any. The runtime does not load libgomp, which would bind the program to
// one core under OMP_PROC_BIND.
#pragma once

#include <optional>
#include <sched.h>

namespace f90cuda::runtime::openmp {

bool inParallelRegion();
/// It follows OMP_NUM_THREADS, OMP_THREAD_LIMIT, omp_set_num_threads and the affinity mask.
std::optional<int> threadLimit();
/// Adds the cores of OMP_PLACES, to one of which OpenMP may have bound the initial thread.
void addPlaces(cpu_set_t &cores);
/// Looks for a libgomp that was loaded after the runtime.
void findLoadedLibrary();

} // namespace f90cuda::runtime::openmp
