#include "common/restart.h"
#include "cpu_loops.h"
#include "devices.h"
#include "probes.h"
#include "targets/threads.h"

#include <memory>
#include <numeric>
#include <unistd.h>

namespace f90cuda::tune {
namespace {

using runtime::MachineProfile;

template <class Task> void onThreads(int threads, Task task) {
  const auto call = [](void *context, const Box &, int thread) { (*static_cast<Task *>(context))(thread); };
  runtime::runInParallel({1, {0}, {threads}}, threads, call, &task);
}

std::vector<Setting> settingsUpTo(int limit) {
  std::vector<Setting> settings;
  for (const int work : workChoices)
    for (int threads = limit; threads >= 1; threads /= 2)
      settings.push_back({.threads = threads, .work = work});
  return settings;
}

class CpuProbes {
public:
  CpuProbes(const Meter &meter, int limit) : meter_(meter), steps_((1 << 20) / meter.effort.shrink) {
    // Well beyond the last cache.
    const Index bytes =
        std::clamp<Index>(4 * sysconf(_SC_LEVEL3_CACHE_SIZE), Index{256} << 20, Index{1} << 30);
    count_ = bytes / meter.effort.shrink / Index{sizeof(double)};
    values_ = std::make_unique_for_overwrite<double[]>(count_);
    // Each page goes to the memory of the thread that first touches it.
    onThreads(limit, [&](int thread) {
      std::fill(values_.get() + count_ * thread / limit, values_.get() + count_ * (thread + 1) / limit,
                normElement);
    });
  }

  double arithmetic(Setting at) const {
    return rate("the logistic map", at, operationsInGeneration * floatsInVector * steps_, logisticLimit,
                [&](int) { return logisticOnCpu(at.work, growth, steps_ / at.work); });
  }
  double scalarArithmetic(Setting at) const {
    return rate("the logistic map", at, operationsInGeneration * steps_, logisticLimit,
                [&](int) { return scalarLogisticOnCpu(at.work, growth, steps_ / at.work); });
  }
  double bandwidth(Setting at) const {
    const Index each = count_ / at.threads / normGranule * normGranule;
    return rate("the norm", at, static_cast<double>(each) * sizeof(double), normElement * normElement,
                [&](int thread) { return normOnCpu(at.work, values_.get() + thread * each, each); });
  }
  double random(Setting at) const {
    return rate("the random numbers", at, steps_, randomMean,
                [&](int thread) { return randomOnCpu(at.work, thread, steps_ / at.work); });
  }

private:
  double rate(const std::string &name, Setting at, double amountForThread, double expected,
              const std::function<double(int)> &loop) const {
    std::vector<double> means(at.threads);
    const double seconds =
        meter_.seconds([&] { onThreads(at.threads, [&](int thread) { means[thread] = loop(thread); }); });
    checkMean(name + " on the CPU", std::reduce(means.begin(), means.end()) / at.threads, expected);
    return amountForThread * at.threads / seconds;
  }

  const Meter &meter_;
  int steps_;
  Index count_ = 0;
  std::unique_ptr<double[]> values_;
};

/// All that the runtime does for a region of three arrays.
void runEmptyRegion(Site &site) {
  static Module module{nullptr};
  static double arrays[3][8];
  Footprint footprints[3];
  for (int array = 0; array < 3; ++array)
    footprints[array].reads = footprints[array].certain =
        runtime::spanAt(arrays[array], sizeof arrays[array]);
  footprints[0].writes = footprints[0].reads;
  Footprint *const pointers[] = {footprints, footprints + 1, footprints + 2};
  Execution execution(site, module);
  if (execution.choose(pointers, 3, {.operations = 8, .bytes = 8, .parallelism = 8}) == Place::Cpu &&
      execution.prepare())
    execution.commit();
}

/// Comes before any other use of threads, as a team never shrinks. With one core the defaults stay.
void measureTeam(const Meter &meter, int limit, MachineProfile::Cpu &cpu) {
  if (limit < 2) return;
  const auto emptyTeam = [](int threads) { return [threads] { onThreads(threads, [](int) {}); }; };
  double creation = secondsOnce(emptyTeam(2));
  const double pair = meter.seconds(emptyTeam(2));
  creation += secondsOnce(emptyTeam(limit));
  const double all = meter.seconds(emptyTeam(limit));
  // The first start is timed only once, so other work on the machine may have stretched it.
  constexpr double mostStretch = 4;
  cpu.threadCreation = std::min(creation / (limit - 1), mostStretch * cpu.threadCreation);
  constexpr double leastShareOfThread = 0.05;
  cpu.teamStartPerThread = std::max(limit > 2 ? (all - pair) / (limit - 2) : 0, leastShareOfThread * pair);
  cpu.teamStart = std::max(pair - 2 * cpu.teamStartPerThread, pair / 2);
}

} // namespace

void measureCpu(const Meter &meter, Findings &findings) {
  runtime::Settings settings = runtime::readSettings([](const char *name) {
    return std::string_view(name).starts_with("F90CUDA_") ? nullptr : std::getenv(name);
  });
  settings.mode = runtime::TargetMode::Cpu;
  tools::restartRuntime(settings);
  const int limit = runtime::threadLimit();
  findings.tuning.cpu = runtime::cpuIdentity();
  MachineProfile::Cpu &cpu = findings.tuning.machine.cpu;

  meter.announce("cpu launches and threads");
  Site site{"f90cuda-tune", 0, 0};
  cpu.launch = meter.seconds([&] { runEmptyRegion(site); });
  measureTeam(meter, limit, cpu);

  const CpuProbes probes(meter, limit);
  const auto sweep = [&](Sweep heading, double (CpuProbes::*probe)(Setting) const) {
    return findings.sweeps
        .emplace_back(meter.sweep(std::move(heading), settingsUpTo(limit), std::bind_front(probe, &probes)))
        .best()
        .rate;
  };
  sweep({"cpu", "arithmetic", "GFlop/s"}, &CpuProbes::arithmetic);
  const double allCores = sweep({"cpu", "bandwidth", "GB/s"}, &CpuProbes::bandwidth);
  sweep({"cpu", "random", "GRand/s"}, &CpuProbes::random);

  cpu.coreBytes = probes.bandwidth({.work = 4});
  cpu.memoryBytes = std::max(allCores, cpu.coreBytes);
  // Ordinary loops come nowhere near the best setting, so the model gets a modest one.
  const double generatedGain = cpu.coreOperations / cpu.originalOperations;
  cpu.originalOperations = probes.scalarArithmetic({.work = 4});
  cpu.coreOperations = generatedGain * cpu.originalOperations;
}

} // namespace f90cuda::tune
