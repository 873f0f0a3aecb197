// A progress bar that appears once a read is long, and leaves nothing behind.
#pragma once

#include <algorithm>
#include <fmt/format.h>
#include <optional>
#include <ostream>

namespace f90cuda::stats {

class Progress {
public:
  /// Without a terminal it draws nothing, and without a size only the bytes so far.
  Progress(std::ostream *terminal, std::optional<std::size_t> size)
      : terminal_(terminal), size_(size.value_or(0)) {}
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() {
    if (drawn_) *terminal_ << "\r\033[K" << std::flush;
  }

  void update(std::size_t position, double seconds) {
    constexpr std::size_t width = 40;
    if (terminal_ == nullptr || seconds < nextSeconds_) return;
    nextSeconds_ = seconds + 0.1;
    drawn_ = true;
    *terminal_ << '\r';
    if (const std::size_t done = std::min(position, size_); size_ > 0)
      *terminal_ << fmt::format("[{:{}}] {:3}% ", std::string(done * width / size_, '#'), width,
                                done * 100 / size_);
    *terminal_ << position / 1'000'000 << " MB" << std::flush;
  }

private:
  std::ostream *terminal_;
  std::size_t size_;
  double nextSeconds_ = 0.5;
  bool drawn_ = false;
};

} // namespace f90cuda::stats
