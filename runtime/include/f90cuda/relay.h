// Maps that hand scalars on, on the device, so that the host need not wait between them.
//
// Besides what map.h describes, such a Body has
//   Baton<Scalars> theBaton;
//   void takeScalars(const Scalars &);            unless it is the first
//   bool passScalars(const Totals &, Scalars &);  unless it is the last; false abandons the region
// After one that abandons, the others do nothing.
#pragma once

#include "f90cuda/map.h"

namespace f90cuda {

template <class Scalars> struct Relayed {
  Scalars scalars;
  bool wasAbandoned;
};

template <class Scalars> struct Baton {
  Relayed<Scalars> *onDevice;
  Relayed<Scalars> *onHost;
};

template <class Body> constexpr bool takesScalars = requires { &Body::takeScalars; };
template <class Body> constexpr bool passesScalars = requires { &Body::passScalars; };

/// False if the body is not to run.
template <class Body> F90CUDA_INLINE bool takeBaton(Body &body) {
  if constexpr (takesScalars<Body>) {
    const auto relayed = *body.theBaton.onDevice;
    body.takeScalars(relayed.scalars);
    return !relayed.wasAbandoned;
  } else {
    return true;
  }
}

template <class Body, class Scalars>
F90CUDA_INLINE void passBaton(Body &body, const typename Body::Totals &totals, Baton<Scalars> baton) {
  Relayed<Scalars> relayed{};
  relayed.wasAbandoned = !body.passScalars(totals, relayed.scalars);
  *baton.onDevice = relayed;
  *baton.onHost = relayed;
}

#ifdef __CUDACC__

template <class Body> F90CUDA_DEVICE void relayKernel(Body body, const Grid &grid, const Workspace &space) {
  if (!takeBaton(body)) return;
  if constexpr (passesScalars<Body>) {
    using Totals = typename Body::Totals;
    Totals totals;
    strideOverGrid(body, totals, grid);
    // By then every block has taken the scalars that this replaces.
    if (gatherGrid(totals, static_cast<Totals *>(space.partials), space.arrivals))
      passBaton(body, totals, body.theBaton);
  } else {
    mapKernel(body, grid, space);
  }
}

#endif

/// The launcher's side. Its memory lasts until the execution ends.
template <class Scalars> class Relay {
public:
  explicit Relay(Execution &execution) : execution_(execution) {}

  /// False if there is no memory.
  bool allocate() {
    // The lower half is for the last kernel's totals.
    constexpr std::size_t half = Workspace::resultBytes / 2;
    static_assert(sizeof(Relayed<Scalars>) <= half);
    baton_.onHost = baton_.onDevice = static_cast<Relayed<Scalars> *>(execution_.scratch(half));
    if (execution_.place() == Place::Gpu)
      baton_.onHost =
          reinterpret_cast<Relayed<Scalars> *>(static_cast<char *>(execution_.workspace().result) + half);
    return baton_.onDevice != nullptr;
  }
  Baton<Scalars> baton() const { return baton_; }

  /// As runMap, but only the last body's totals are waited for and returned.
  template <class Body>
  typename Body::Totals run(Kernel &kernel, Body body, const Index (&counts)[Body::layout.rank],
                            const Workers &workers = {}) {
    typename Body::Totals totals;
    static_assert(sizeof totals <= Workspace::resultBytes / 2);
    const bool isSimulated = execution_.place() == Place::Sim;
    if (isSimulated && !takeBaton(body)) return totals;
    if constexpr (passesScalars<Body>) {
      startMap(execution_, kernel, withoutBodyType(body), counts, workers, withoutType(totals));
      if (isSimulated) passBaton(body, totals, baton_);
    } else {
      if constexpr (!hasTotals<Body>) execution_.mark();
      totals = runMap(execution_, kernel, body, counts, workers);
      isMarked_ = !hasTotals<Body>;
    }
    return totals;
  }

  /// A last kernel without totals goes on while the host takes the scalars.
  Relayed<Scalars> collect() {
    isMarked_ ? execution_.waitForMark() : execution_.wait();
    return *baton_.onHost;
  }

private:
  Execution &execution_;
  Baton<Scalars> baton_{};
  bool isMarked_ = false;
};

} // namespace f90cuda
