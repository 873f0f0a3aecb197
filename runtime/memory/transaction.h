// The data of one execution, from the choice of a place until it is committed or put back.
#pragma once

#include "memory/footprint_checks.h"
#include "memory/lent_copies.h"
#include "memory/tracker.h"

namespace f90cuda::runtime {

/// One object serves execution after execution, so that its lists need no allocation.
class Transaction {
public:
  /// Takes the footprints, and cuts them at the ends of their objects.
  void describe(Footprints footprints);
  Footprints footprints() const { return footprints_; }
  bool copyable() const { return copyable_.reads && copyable_.writes; }

  /// Say where the execution runs. `tracker` is null if no device has been started.
  void placeOnHost(Target &cpu, Pool &pool, Tracker *tracker);
  void placeOnDevice(Target &device, Tracker &tracker);
  Target &target() const { return *target_; }

  /// Makes the data current there. False if there is no room.
  bool prepare(bool mayAbandon);
  void *scratch(std::size_t bytes);
  bool adopt(Span span, const void *memory);
  bool checkpoint();
  /// `hostFetches` is the region's account of what the host later fetches.
  void commit(Traffic &hostFetches);
  /// Puts back the checkpoint unless it was committed, and frees the scratch memory. The footprints may be
  /// gone by now.
  void end();

private:
  struct Saved {
    void *original;
    void *copy;
    std::size_t bytes;
  };

  bool onDevice() const { return hostPool_ == nullptr; }
  void prepareHost(bool mayAbandon);
  bool prepareDevice();
  bool reserveAll(bool wholeObjects);
  bool writesLentMemory() const;
  void close();

  std::vector<Footprint *> footprints_;
  Copyable copyable_;
  Target *target_ = nullptr;
  Pool *hostPool_ = nullptr;
  Tracker *tracker_ = nullptr;
  bool open_ = false;
  bool hasCheckpoint_ = false;
  LentCopies lent_;
  std::vector<Span> perhapsScalars_;
  std::vector<MemoryBlock> scratch_;
  std::vector<Saved> saved_;
};

} // namespace f90cuda::runtime
