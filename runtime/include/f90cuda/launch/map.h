// Starts a loop nest on a GPU, on sim, or on CPU threads. f90cuda/map.h describes the Body.
#pragma once

#include "f90cuda/abi/execution.h"
#include "f90cuda/device/map.h"

namespace f90cuda {

/// A step that visits all of 0...count-1 out of order.
Index scramblingStep(Index count);

// A file may have hundreds of bodies, so they hand themselves to code that knows no types.

struct AnyTotals {
  void *value; ///< Starts as the identity.
  std::size_t bytes;
  void (*merge)(void *into, const void *other); ///< Null for NoTotals.
};

template <class Totals> AnyTotals withoutType(Totals &totals) {
  if constexpr (__is_same(Totals, NoTotals))
    return {&totals, sizeof totals, nullptr};
  else
    return {&totals, sizeof totals, [](void *into, const void *other) {
              static_cast<Totals *>(into)->merge(*static_cast<const Totals *>(other));
            }};
}

struct MapBody {
  const Layout &layout;
  void *value;
  std::size_t bytes;
  void (*simulate)(const void *body, void *totals, const Grid &grid, const Index *place, Index worker);
  Index lead = 0;
  Index rowLead = 0;
  bool wide = false;
};

void launchMap(Execution &execution, Kernel &kernel, const MapBody &body, const Index *counts,
               const Workers &workers, const AnyTotals &totals);
/// For a kernel that passes its totals on itself. On a GPU it runs even without iterations, and nothing
/// waits.
void startMap(Execution &execution, Kernel &kernel, const MapBody &body, const Index *counts,
              const Workers &workers, const AnyTotals &totals);

using NestTask = void (*)(const void *nest, void *totals, const Box &part, int worker);
void launchThreads(Execution &execution, int rank, const Index *counts, const void *nest, NestTask task,
                   const AnyTotals &totals);

// sim is for tests, so its speed is not worth a slower build.
#ifdef __clang__
#define F90CUDA_SIMULATED
#else
#define F90CUDA_SIMULATED __attribute__((cold, flatten, optimize("O1")))
#endif

/// What one thread of the GPU does at one place of the grid.
template <class Body>
F90CUDA_SIMULATED void simulateThread(const void *opaque, void *opaqueTotals, const Grid &grid,
                                      const Index *place, Index worker) {
  const Body &body = *static_cast<const Body *>(opaque);
  auto &totals = *static_cast<typename Body::Totals *>(opaqueTotals);
  if constexpr (Body::layout.rank == 1)
    runPack(body, totals, grid, place[0], worker);
  else
    body(totals, pointAt<Body::layout.rank>(grid, place[0], place[1], place[2], worker));
}

template <class Body> MapBody withoutBodyType(Body &body) {
  MapBody erased{Body::layout, &body, sizeof body, simulateThread<Body>};
  if constexpr (Body::layout.lanes > 1) {
    erased.lead = body.lead();
    erased.wide = body.alignedAt(-erased.lead);
  }
  if constexpr (requires { body.rowLead; }) erased.rowLead = body.rowLead;
  return erased;
}

/// Runs `body` on the execution's device. Waits only if there are totals to return.
template <class Body>
typename Body::Totals runMap(Execution &execution, Kernel &kernel, Body body,
                             const Index (&counts)[Body::layout.rank], const Workers &workers = {}) {
  typename Body::Totals totals;
  static_assert(sizeof totals <= Workspace::resultBytes);
  launchMap(execution, kernel, withoutBodyType(body), counts, workers, withoutType(totals));
  return totals;
}

/// Calls `nest(totals, part, worker)` on each thread's part of the iterations, and merges the totals in
/// order. `counts` are outermost first.
template <class Totals, int Rank, class Nest>
Totals runThreads(Execution &execution, const Index (&counts)[Rank], const Nest &nest) {
  const NestTask task = [](const void *shared, void *result, const Box &part, int worker) {
    // Copies whose addresses do not escape can live in registers, whatever the loops store.
    const Nest own = *static_cast<const Nest *>(shared);
    const Box ownPart = part;
    Totals totals;
    own(totals, ownPart, worker);
    *static_cast<Totals *>(result) = totals;
  };
  Totals totals;
  launchThreads(execution, Rank, counts, &nest, task, withoutType(totals));
  return totals;
}

} // namespace f90cuda
