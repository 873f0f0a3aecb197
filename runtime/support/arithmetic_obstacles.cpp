#include "support/arithmetic_obstacles.h"

#include "support/floating_point.h"
#include "support/loaded_objects.h"
#include "support/lock.h"
#include "support/openmp.h"

#include <utility>

namespace f90cuda::runtime {
namespace {

constinit std::uint64_t eventsSeen = UINT64_MAX;
constinit bool readsFlags = false;

} // namespace

void rescanLibraries() {
  if (const std::uint64_t events = loaderEvents(); std::exchange(eventsSeen, events) == events) return;
  locked([] {
    openmp::findLoadedLibrary();
    inspectLoadedObjects(
        [](LoadedObjects objects) { readsFlags = readsFlags || mayReadExceptionFlags(objects); });
  });
}

const char *arithmeticObstacle() {
  if (readsFlags) return "the program may read the floating-point exception flags";
  return trapsOrRoundsSpecially() ? "a floating-point trap or rounding mode is set" : nullptr;
}

} // namespace f90cuda::runtime
