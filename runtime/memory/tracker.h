// Which copy of each byte is current. tracker_host.cpp has the host's side, tracker_device.cpp the device's.
#pragma once

#include "memory/object_table.h"
#include "memory/pool.h"
#include "memory/snapshots.h"
#include "support/interval_set.h"
#include "support/traffic.h"

#include <atomic>

namespace f90cuda::runtime {

/// What the host is about to do with some bytes.
enum class HostUse : std::uint8_t {
  Read,      ///< Stale bytes come back.
  Write,     ///< They come back, and the device's copy is out of date.
  Overwrite, ///< The device's copy is out of date, and nothing comes back. Also for storage that dies.
};

/// Device memory that stands for a range of host addresses.
struct Mirror {
  Span host;     ///< No two mirrors overlap here.
  Span capacity; ///< The host addresses that the block has room for.
  MemoryBlock block;
  std::intptr_t shift = 0;
  IntervalSet current; ///< Bytes that are right on the device.
  IntervalSet stale;   ///< Those of them that are not right on the host.
  std::uint64_t version = 0;
  std::uint64_t lastUse = 0;
  int smallAccesses = 0;          ///< By the host, since the last use.
  Traffic *hostFetches = nullptr; ///< The account of the region that last wrote here.

  void *onDevice(Address address) const { return pointerTo(address + shift); }
};

class Tracker;

/// Is told when the tracker starts and stops moving data or changing what is current.
class TrackerWatcher {
public:
  virtual ~TrackerWatcher() = default;
  virtual void begins() = 0;
  virtual void ends(const Tracker &tracker) = 0;
  /// Stale bytes of the host's are about to be replaced.
  virtual void downloads(Span span) = 0;
  /// The host has said that it will use these bytes.
  virtual void noticed(Span span) = 0;
};

/// A mirror lives while it has a current byte, or while an open execution uses it.
class Tracker {
public:
  Tracker(Target &device, ObjectTable &objects) : device_(device), objects_(objects), pool_(device) {}
  Tracker(const Tracker &) = delete;
  Tracker &operator=(const Tracker &) = delete;
  ~Tracker();

  bool empty() const { return mirrors_.empty(); }
  std::size_t mirroredBytes() const { return mirroredBytes_; }
  /// Changes whenever a byte becomes current on a device or stale on the host. Needs no lock.
  static std::uint64_t epoch() { return epoch_.load(std::memory_order_relaxed); }

  Traffic toDevice;
  Traffic toHost;

  TrackerWatcher *watcher = nullptr;
  /// While one exists, the watcher takes the tracker to be at work.
  class Busy {
  public:
    explicit Busy(Tracker &tracker) : tracker_(tracker) { tracker.beginWork(); }
    ~Busy() { tracker_.endWork(); }
    Busy(const Busy &) = delete;
    Busy &operator=(const Busy &) = delete;

  private:
    Tracker &tracker_;
  };
  template <class Visit> void forEachMirror(Visit visit) const {
    forEachOverlapping({0, Span::unbounded}, visit);
  }

  // The host's side.
  void hostAccess(Pieces pieces, HostUse access);
  void hostAccess(Span span, HostUse access) { hostAccess(Pieces{&span, 1}, access); }
  /// The bytes have no values yet, so the device gets zeros for them, and no copy. That lasts until the host
  /// stores there, and at most while anything is mirrored: only then does the host give notices.
  void leaveUndefined(Span span);
  /// The same, but a run of small accesses to one mirror takes in ever more of their neighbours.
  void hostAccessAhead(Span span, HostUse access);
  /// After an access: a span around it in which the same access needs nothing done, until the epoch changes.
  Span noOpSpanAround(Span span, HostUse access) const;
  void bringAllBack() { hostAccess({0, Span::unbounded}, HostUse::Write); }
  /// Brings back and forgets all but static objects and those with a serial below `firstSerial`. With
  /// `keepsHeap`, heap blocks stay too.
  void bringTemporariesBack(std::uint64_t firstSerial, bool keepsHeap = false);

  // The device's side.
  bool mirrors(Span span) const;
  /// Whether reading it on the host would need a copy, or reading it on the device would need none.
  bool favoursDevice(Span span);
  /// Adds what the footprint, which is bounded, would need on either side.
  void measure(const Footprint &footprint, Residency &residency) const;

  /// Between these two, the mirrors that are used or reserved are not evicted.
  void openExecution();
  void closeExecution();
  /// Whether one mirror covers `needed` already, which is then in use.
  bool use(Span needed);
  /// Makes one mirror cover `needed`; a new one covers `object`, if that is not empty, and so never grows.
  /// Other mirrors may move. False if there is no memory.
  bool reserve(Span needed, Span object);
  /// Makes current what the footprint reads or may leave unwritten, once all is reserved. Returns its shift.
  std::intptr_t upload(const Footprint &footprint);
  /// These two copy reserved bytes, which the host has current, from and to other memory than their own.
  /// There they lie end to end.
  void uploadFrom(const char *source, Pieces pieces);
  void downloadTo(char *destination, Pieces pieces);
  /// The pieces lie in one mirror. What the host later fetches from it is added to `hostFetches`.
  void deviceWrote(Pieces pieces, Traffic *hostFetches);
  void deviceWrote(Span span, Traffic *hostFetches) { deviceWrote(Pieces{&span, 1}, hostFetches); }
  std::uint64_t version(Span span);
  /// If `span` is a whole mirror, which is about to count as written: swaps its memory with `block`.
  bool exchange(Span span, MemoryBlock &block);

  /// Device memory, for which unused mirrors are evicted if need be.
  MemoryBlock allocate(std::size_t bytes);
  void release(MemoryBlock block) { pool_.give(block); }
  /// Copies the least recently used mirror back, and frees its memory. False if all are in use.
  bool evictOne();
  Pool &pool() { return pool_; }

private:
  using Mirrors = std::map<Address, Mirror>; ///< By the end of `host`.

  template <class Visit> void forEachOverlapping(Span span, Visit visit) const {
    for (auto it = mirrors_.upper_bound(span.begin); it != mirrors_.end() && overlaps(it->second.host, span);
         ++it)
      visit(it->second);
  }
  void beginWork() {
    if (busy_++ == 0 && watcher) watcher->begins();
  }
  void endWork() {
    if (--busy_ == 0 && watcher) watcher->ends(*this);
  }
  Mirror *covering(Span span);
  bool inUse(const Mirror &mirror) const { return openExecutions_ > 0 && mirror.lastUse >= firstOpenUse_; }
  void apply(Mirror &mirror, Pieces pieces, HostUse access);
  void forgetUndefined(Span stored);
  /// Visits runs of the pieces that lie in one mirror and end to end in other memory, with their offset
  /// there.
  template <class Visit> Traffic forEachPackedRun(Pieces pieces, Visit visit);
  Span noOpSpanAt(Address address, HostUse access) const;
  Mirrors::iterator drop(Mirrors::iterator position);
  bool giveMemory(Mirror &mirror, std::size_t margin);
  void absorb(Mirror &into, const Mirror &from);
  bool create(Span host, bool mayGrow);

  static constinit inline std::atomic<std::uint64_t> epoch_ = 1;
  Target &device_;
  ObjectTable &objects_;
  Pool pool_;
  Mirrors mirrors_;
  Snapshots snapshots_;
  IntervalSet undefined_; ///< It counts only for bytes that are not current on the device.
  int busy_ = 0;
  std::size_t mirroredBytes_ = 0;
  std::uint64_t lastVersion_ = 0;
  std::uint64_t lastUse_ = 0;
  std::uint64_t firstOpenUse_ = 0;
  int openExecutions_ = 0;
  std::vector<Span> perhapsEmpty_; ///< Mirrors to look at when the executions close.
};

} // namespace f90cuda::runtime
