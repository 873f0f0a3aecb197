// An execution for programs that call the kernels directly: tools, benchmarks and tests.
#pragma once

#include "f90cuda/abi/execution.h"

#include <chrono>
#include <stdexcept>
#include <vector>

namespace f90cuda {

/// Runs where F90CUDA_TARGET says, which must be gpu, cpu or sim. Its arrays last as long as it does.
class Standalone : public Execution {
public:
  /// `bytes`, which a step moves, decides how many threads the CPU uses.
  explicit Standalone(Module &module, double bytes = 1e12) : Execution(site(), module) {
    const Work work{.operations = bytes / 4, .bytes = bytes, .parallelism = bytes + 2};
    if (choose(nullptr, 0, work) == Place::Original || !prepare())
      throw std::runtime_error("there is no code for this target");
    commit();
  }

  template <class T> T *allocate(std::size_t count) {
    void *memory = scratch((count > 0 ? count : 1) * sizeof(T));
    if (memory == nullptr) throw std::runtime_error("the target has too little memory");
    return static_cast<T *>(memory);
  }

  template <class T> T *upload(const std::vector<T> &values) {
    T *copy = allocate<T>(values.size());
    write(copy, values.data(), values.size() * sizeof(T));
    return copy;
  }

  template <class T> std::vector<T> download(const T *values, std::size_t count) {
    std::vector<T> copy(count);
    read(copy.data(), values, count * sizeof(T));
    return copy;
  }

  /// The time of one call of `step`, from as many as fill `period` seconds. A first call is not counted.
  template <class Step> double secondsFor(const Step &step, double period = 0.02) {
    step();
    for (Index steps = 1;; steps *= 4) {
      wait();
      const auto start = std::chrono::steady_clock::now();
      for (Index done = 0; done < steps; ++done) step();
      wait();
      const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
      if (seconds.count() >= period) return seconds.count() / static_cast<double>(steps);
    }
  }

private:
  static Site &site() {
    static Site only{"standalone", 0, 0};
    return only;
  }
};

} // namespace f90cuda
