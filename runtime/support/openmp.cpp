#include "support/openmp.h"

#include "support/loaded_objects.h"

#include <atomic>
#include <dlfcn.h>
#include <string>

extern "C" {
[[gnu::weak]] int omp_get_level();
[[gnu::weak]] int omp_get_max_threads();
[[gnu::weak]] int omp_get_thread_limit();
[[gnu::weak]] int omp_get_num_places();
[[gnu::weak]] int omp_get_place_num_procs(int place);
[[gnu::weak]] void omp_get_place_proc_ids(int place, int *cores);
}

namespace f90cuda::runtime::openmp {
namespace {

constinit std::atomic<int (*)()> nestingLevel = omp_get_level;

} // namespace

bool inParallelRegion() {
  const auto level = nestingLevel.load(std::memory_order_relaxed);
  return level && level() > 0;
}

std::optional<int> threadLimit() {
  if (!omp_get_max_threads || !omp_get_thread_limit) return std::nullopt;
  return std::min(omp_get_max_threads(), omp_get_thread_limit());
}

void addPlaces(cpu_set_t &cores) {
  if (!omp_get_num_places || !omp_get_place_num_procs || !omp_get_place_proc_ids) return;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) CPU_SET(id, &cores);
  }
}

void findLoadedLibrary() {
  if (nestingLevel.load(std::memory_order_relaxed)) return;
  std::string path;
  inspectLoadedObjects([&](LoadedObjects objects) {
    for (const LoadedObject &object : objects)
      if (object.fileName().starts_with("libgomp")) path = object.path();
  });
  if (void *library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD))
    nestingLevel = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_level"));
}

} // namespace f90cuda::runtime::openmp
