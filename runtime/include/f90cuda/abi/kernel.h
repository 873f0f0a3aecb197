// An object file's kernels, and the iterations and memory that they are launched with.
#pragma once

#include "f90cuda/abi/base.h"

namespace f90cuda::inline v2 {

/// An object file's device code, loaded on first use. `image` is a fat binary, or null without CUDA.
struct Module {
  const void *image;
  void *handle = nullptr;
};

struct Kernel {
  Module *module;
  const char *name;
  Kernel *merged = nullptr; ///< The kernel that runs this one's body among others, as its `number`.
  int number = 0;
  void *handle = nullptr;
};

struct LaunchShape {
  unsigned grid[3] = {1, 1, 1};
  unsigned block[3] = {1, 1, 1};
  unsigned sharedBytes = 0;
};

/// Device memory that reductions reuse from launch to launch.
struct Workspace {
  static constexpr std::size_t partialBytes = std::size_t{4} << 20;
  static constexpr std::size_t resultBytes = 4096;
  void *partials;
  unsigned *arrivals; ///< Zero before and after each launch.
  void *result;       ///< Pinned host memory that kernels can write, and the host can read after wait().
};

/// Iterations [begin, end) of each parallel loop of a nest, counted from 0, outermost first.
struct Box {
  static constexpr int maxRank = 8;
  int rank = 0;
  Index begin[maxRank] = {};
  Index end[maxRank] = {};
};

} // namespace f90cuda::inline v2
