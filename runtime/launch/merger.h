// Holds small launches back, so that they can start as one: light, independent ones of a file in one kernel,
// and any that keep coming in the same order as a graph.
//
// A launch costs far more than a boundary's few thousand elements do. Each launch that is held gets a level:
// one more than that of any earlier one whose bytes it conflicts with. The levels run in order as soon as the
// device is asked for anything else, so nothing can tell that they waited.
#pragma once

#include "f90cuda/launch/map.h"
#include "f90cuda/small_launches.h"
#include "launch/repeated_batches.h"
#include "memory/footprint_checks.h"
#include "targets/target.h"

#include <vector>

namespace f90cuda::runtime {

/// On sim, runs a map as a GPU would.
void simulate(const MapBody &body, const Grid &grid, Index workers, const AnyTotals &totals);

class LaunchMerger : public Target {
public:
  /// `gpu` is `device`, or null for sim.
  LaunchMerger(Target &device, GpuTarget *gpu) : device_(device), gpu_(gpu), batches_(gpu) {}

  /// Takes a launch that touches nothing but the footprints, which are on the device. False if it is too
  /// large.
  bool hold(Kernel &kernel, const MapBody &body, const Grid &grid, Footprints footprints);
  void flush();

  bool isTimed = false;
  double heldSeconds = 0; ///< Of all the launches that were held, if they are timed.

  /// The kernels started so far. Merged launches count as one, and so does a graph.
  std::uint64_t launches() const;
  void countSimulatedLaunch() { ++simulatedLaunches_; }

  std::size_t capacity() const override { return device_.capacity(); }
  void *allocate(std::size_t bytes) override { return device_.allocate(bytes); }
  void release(void *block, std::size_t bytes) override { flushed().release(block, bytes); }
  void upload(void *to, const void *from, std::size_t bytes) override { flushed().upload(to, from, bytes); }
  void download(void *to, const void *from, std::size_t bytes) override {
    flushed().download(to, from, bytes);
  }
  void copy(void *to, const void *from, std::size_t bytes) override { flushed().copy(to, from, bytes); }
  void zero(void *to, std::size_t bytes) override { flushed().zero(to, bytes); }
  void uploadPieces(std::span<const Span> pieces, std::intptr_t shift, const char *packed) override {
    flushed().uploadPieces(pieces, shift, packed);
  }
  void downloadPieces(std::span<const Span> pieces, std::intptr_t shift, char *packed) override {
    flushed().downloadPieces(pieces, shift, packed);
  }
  bool busy() const override { return !held_.empty() || device_.busy(); }
  void wait() override { flushed().wait(); }
  void markUndefined(Span bytes) override;

private:
  struct HeldLaunch {
    Kernel *kernel;
    MapBody map; ///< Its value is `body`, wherever that is by then.
    Grid grid;
    int level;
    alignas(SmallLaunches::bodyAlignment) char body[1024];
  };
  struct Touch {
    Span bytes; ///< On the device.
    bool writes;
    int level;
  };

  Target &flushed() {
    flush();
    return device_;
  }
  int takeLevel(Footprints footprints);
  void addAlone(HeldLaunch &launch);
  /// Adds one launch to the batch. Returns how many of them that stands for.
  std::size_t addTogether(std::span<HeldLaunch *const> launches);
  void simulateAll();

  Target &device_;
  GpuTarget *gpu_;
  std::uint64_t simulatedLaunches_ = 0;
  std::uint64_t flushes_ = 0;
  std::vector<HeldLaunch> held_;
  std::vector<Touch> touches_;
  std::vector<HeldLaunch *> order_;
  LaunchBatch batch_;
  RepeatedBatches batches_;
};

} // namespace f90cuda::runtime
