// The copies of lent memory that one execution has on a device.
#pragma once

#include "memory/footprint_checks.h"
#include "memory/tracker.h"

namespace f90cuda::runtime {

class LentCopies {
public:
  /// Before the footprints are uploaded: sends the lent bytes that they may write, and remembers the values.
  void send(Footprints footprints, Tracker &tracker);
  /// The lent bytes that the execution may write.
  const IntervalSet &written() const { return written_; }
  /// Stores on the host those of them that no longer have the values that were sent. The others may be the
  /// library's, and have newer values by now.
  void mergeChanges(Tracker &tracker);
  /// Forgets the copies, which the library may outdate at any moment.
  void drop(Tracker &tracker);

private:
  IntervalSet all_;
  IntervalSet written_;
  std::vector<char> sent_; ///< The spans of `written_`, end to end.
};

} // namespace f90cuda::runtime
