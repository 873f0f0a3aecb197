// Launches with copies of their arguments, to be started in order at a later time.
#pragma once

#include "f90cuda/abi/kernel.h"
#include "support/span.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

namespace f90cuda::runtime {

class LaunchBatch {
public:
  static constexpr std::size_t mostArguments = 3;
  using Argument = std::span<const std::byte>;
  template <class T> static Argument bytesOf(const T &value) { return std::as_bytes(std::span(&value, 1)); }

  struct Launch {
    Kernel *kernel;
    LaunchShape shape;
    std::array<std::size_t, mostArguments + 1> offsets; ///< Of each argument, and then of their end.
  };

  void add(Kernel &kernel, const LaunchShape &shape, const std::array<Argument, mostArguments> &arguments) {
    Launch &launch = launches_.emplace_back(Launch{&kernel, shape, {bytes_.size()}});
    for (std::size_t number = 0; number < mostArguments; ++number) {
      bytes_.insert(bytes_.end(), arguments[number].begin(), arguments[number].end());
      bytes_.resize(roundUp(bytes_.size(), alignof(std::max_align_t)));
      launch.offsets[number + 1] = bytes_.size();
    }
  }
  void clear() {
    launches_.clear();
    bytes_.clear();
  }

  const std::vector<Launch> &launches() const { return launches_; }
  std::array<void *, mostArguments> argumentsOf(const Launch &launch) {
    std::array<void *, mostArguments> addresses{};
    for (std::size_t number = 0; number < mostArguments; ++number)
      addresses[number] = bytes_.data() + launch.offsets[number];
    return addresses;
  }
  /// For batches of the same kernels: whether that launch has the same shape and arguments in both.
  bool agreesAt(std::size_t position, const LaunchBatch &other) const {
    const Launch &own = launches_[position], &theirs = other.launches_[position];
    return std::ranges::equal(bytesOf(own.shape), bytesOf(theirs.shape)) && own.offsets == theirs.offsets &&
           std::memcmp(bytes_.data() + own.offsets[0], other.bytes_.data() + own.offsets[0],
                       own.offsets.back() - own.offsets[0]) == 0;
  }

private:
  std::vector<Launch> launches_;
  std::vector<std::byte> bytes_;
};

} // namespace f90cuda::runtime
