// The part of the input that is in memory.
#pragma once

#include "source.h"

#include <algorithm>
#include <cstring>

namespace f90cuda::stats {

class Window {
public:
  /// So many bytes before and after bytes() may be loaded, whatever they hold.
  static constexpr std::size_t margin = 64;

  Window(Source &source, int threads)
      : source_(source), threads_(std::min(threads, mostThreads)),
        capacity_(std::max(threads_, 2) * pieceBytes),
        memory_(static_cast<char *>(std::calloc(capacity_ + 2 * margin, 1)), std::free) {
    if (!memory_) throw std::bad_alloc();
  }

  std::string_view bytes() const { return {start() + used_, size_ - used_}; }
  std::size_t capacity() const { return capacity_; }
  bool atEnd() const { return atEnd_; }
  /// How many threads should share bytes().
  int pieces() const { return static_cast<int>(std::min<std::size_t>(threads_, bytes().size() / 65536 + 1)); }

  void consume(std::size_t count) { used_ += count; }
  /// Moves what is left to the front, and reads more behind it.
  void refill() {
    size_ -= used_;
    std::memmove(start(), start() + used_, size_);
    used_ = 0;
    size_ += source_.read(start() + size_, capacity_ - size_);
    atEnd_ = size_ < capacity_;
  }
  /// Only at the end.
  void append(char last) { start()[size_++] = last; }

private:
  /// A thread's text, and then its values, stay in its cache.
  static constexpr std::size_t pieceBytes = std::size_t{1} << 19;
  /// Bounds the memory: a byte of input can become eight of values.
  static constexpr int mostThreads = 32;

  char *start() const { return memory_.get() + margin; }

  Source &source_;
  int threads_;
  std::size_t capacity_;
  std::unique_ptr<char, void (*)(void *)> memory_;
  std::size_t size_ = 0;
  std::size_t used_ = 0;
  bool atEnd_ = false;
};

} // namespace f90cuda::stats
