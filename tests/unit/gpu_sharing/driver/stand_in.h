// A stand-in for libcuda.so.1, with two GPUs made of host memory. Its one kernel adds 1 to integers.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <map>

namespace stand_in {

struct Allocation {
  std::size_t bytes;
  unsigned long long id;
};

/// A GPU and its primary context.
struct Gpu {
  std::size_t capacity = std::size_t{256} << 20;
  std::size_t used = 0;
  bool isHeldByAnother = false; ///< In exclusive mode.
  bool isActive = false;
  int launches = 0;
  int graphLaunches = 0;
  std::map<const void *, Allocation> allocations;
};

struct Machine {
  Gpu gpus[2];
  // The memory that each of these takes. A kernel's local variables take theirs at its first launch.
  std::size_t moduleBytes = 0;
  std::size_t functionBytes = 0;
  std::size_t localBytes = 0;
  int wrongFrees = 0;
  // How long the host spends in each of these calls.
  std::chrono::milliseconds launchTime{};
  std::chrono::milliseconds graphLaunchTime{};
  bool refusesGraphs = false;
};

extern Machine machine;
/// cuInit waits while this is set.
extern std::atomic<bool> startIsHeld;
extern std::atomic<int> startsBegun;

// What a program's own calls of the CUDA runtime would do.
void setDevice(int number);
/// -1 if this thread has no context.
int currentDevice();
void resetDevice(int number);
/// Null if there is no room.
void *allocate(std::size_t bytes);

/// Forgets everything, and leaves this thread without a context.
void powerOn();

} // namespace stand_in
