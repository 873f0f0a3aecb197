// A new runtime for each test, and small regions to run on it.
#pragma once

#include "entry/runtime.h"
#include "f90cuda/abi/notices.h"
#include "support/lock.h"

#include <gtest/gtest.h>

#include <cstdlib>

namespace f90cuda::runtime {

constexpr Work parallelWork{.operations = 1e3, .bytes = 1e3, .parallelism = 1e3};

template <class T> Span spanOf(const T *first, std::size_t count) { return spanAt(first, count * sizeof(T)); }
inline Footprint reading(Span span) { return {.reads = span, .certain = span}; }
inline Footprint updating(Span span) { return {.reads = span, .writes = span, .certain = span}; }
inline Footprint overwriting(Span span) { return {.writes = span, .certain = span, .overwritten = true}; }
template <class T> T *shifted(T *address, const Footprint &footprint) {
  return static_cast<T *>(pointerTo(addressOf(address) + footprint.shift));
}

/// Gives one of the notices that take a range.
inline void notify(void (*notice)(std::int64_t, std::int64_t), Span span) {
  notice(static_cast<std::int64_t>(span.begin), static_cast<std::int64_t>(span.end));
}

struct Free {
  void operator()(void *block) const { std::free(block); }
};
using HeapArray = std::unique_ptr<int[], Free>;
/// Zeros, in a block that the wrappers see.
inline HeapArray heapArray(std::size_t count) {
  return HeapArray(static_cast<int *>(std::calloc(count, sizeof(int))));
}

class RuntimeTest : public testing::Test {
protected:
  void SetUp() override { restart({.mode = TargetMode::Sim}); }
  void TearDown() override { restart({}); }

  void restart(const Settings &settings) {
    Runtime::restart(settings);
    site.state = nullptr;
    f90cuda2_caller = static_cast<std::int32_t>(Caller::Foreign);
  }
  static RunProfile profile() { return Runtime::instance().profile(); }

  Place choose(std::vector<Footprint> footprints, const Work &work = parallelWork) {
    std::vector<Footprint *> pointers(footprints.size());
    std::transform(footprints.begin(), footprints.end(), pointers.begin(),
                   [](Footprint &one) { return &one; });
    return Execution(site, module).choose(pointers.data(), static_cast<int>(pointers.size()), work);
  }

  static bool begin(Execution &execution, Footprint &footprint, const Work &work = parallelWork) {
    Footprint *const pointer = &footprint;
    return execution.choose(&pointer, 1, work) != Place::Original && execution.prepare();
  }

  /// A region that adds 1 to each element. False if it was left to the original code.
  bool increment(int *first, std::size_t count) {
    Execution execution(site, module);
    Footprint footprint = updating(spanOf(first, count));
    if (!begin(execution, footprint)) return false;
    for (std::size_t i = 0; i < count; ++i) ++shifted(first, footprint)[i];
    execution.commit();
    return true;
  }

  static int hostRead(const int *element) {
    notify(f90cuda2_read, spanOf(element, 1));
    return *element;
  }

  Site site{"test.f90", 3, 5};
  Module module{nullptr};
};

} // namespace f90cuda::runtime
