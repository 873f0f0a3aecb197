// Notices for arrays whose strides may be negative.
#include "f90cuda/abi/libraries.h"
#include "f90cuda/abi/notices.h"

namespace {

template <class Call, class... More>
void onAllBytes(Call call, std::int64_t bytes, std::int64_t rank, const std::int64_t *corners, More... more) {
  std::int64_t begin = corners[0];
  std::int64_t end = corners[0] + bytes;
  for (std::int64_t dimension = 1; dimension <= rank; ++dimension) {
    const std::int64_t reach = corners[dimension] - corners[0];
    (reach < 0 ? begin : end) += reach;
  }
  call(begin, end, more...);
}

} // namespace

void f90cuda2_read_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners) {
  onAllBytes(f90cuda2_read, bytes, rank, corners);
}

void f90cuda2_write_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners) {
  onAllBytes(f90cuda2_write, bytes, rank, corners);
}

void f90cuda2_may_store_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners) {
  onAllBytes(f90cuda2_may_store, bytes, rank, corners);
}

void f90cuda2_lend_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners) {
  onAllBytes(f90cuda2_lend, bytes, rank, corners);
}

void f90cuda2_undefined_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners) {
  onAllBytes(f90cuda2_undefined, bytes, rank, corners);
}

void f90cuda2_hold_strided(std::int64_t bytes, std::int64_t rank, const std::int64_t *corners,
                           std::int64_t how) {
  onAllBytes(f90cuda2_hold, bytes, rank, corners, how);
}
