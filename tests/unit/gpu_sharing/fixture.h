// A runtime on the stand-in driver, and a region to run on it.
#pragma once

#include "../runtime/fixture.h"
#include "driver/stand_in.h"

#include <deque>

namespace f90cuda::runtime {

class OnStandIn : public RuntimeTest {
protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    stand_in::powerOn();
    module.image = "";
  }

  /// Adds 1 to each element, wherever the runtime says. A new kernel has yet to be loaded.
  Place run(int *first, unsigned count, const Work &work = parallelWork, bool newKernel = false) {
    if (newKernel) kernels.push_back({&module, "increment"});
    Execution execution(site, module);
    Footprint footprint = updating(spanOf(first, count));
    if (!begin(execution, footprint, work)) {
      notify(f90cuda2_write, footprint.writes);
      for (unsigned i = 0; i < count; ++i) ++first[i];
      return Place::Original;
    }
    int *data = shifted(first, footprint);
    void *arguments[] = {&data, &count};
    if (execution.place() == Place::Gpu)
      execution.launch(kernels.back(), {}, arguments);
    else
      for (unsigned i = 0; i < count; ++i) ++data[i];
    execution.commit();
    return execution.place();
  }

  /// For a test that starts the runtime again: a loaded kernel points into the earlier one.
  void forgetKernels() {
    for (Kernel &kernel : kernels) kernel.handle = nullptr;
  }

  static void callForeignCode() { f90cuda2_calling(static_cast<std::int32_t>(Caller::Foreign)); }

  static constexpr unsigned intsInMebibyte = mebibyte / sizeof(int);
  std::deque<Kernel> kernels{{&module, "increment"}};
  stand_in::Gpu &firstGpu = stand_in::machine.gpus[0];
};

} // namespace f90cuda::runtime
