#include "targets/gpu.h"

#include "devices.h"
#include "f90cuda/map.h"
#include "probes.h"

#include <map>
#include <stdexcept>

namespace f90cuda {
extern Module probesModule;
}

namespace f90cuda::tune {
namespace {

using runtime::GpuTarget;
using runtime::MachineProfile;
using runtime::mebibyte;

constexpr Index pairBytes = 2 * sizeof(double);
constexpr int usualThreads = threadsPerBlock;
constexpr int usualWork = 4;
constexpr int warp = 32;

std::vector<Setting> settingsFor(int multiprocessors) {
  std::vector<Setting> settings;
  for (const int threads : {usualThreads, 128, 512, 1024, 64})
    for (const int blocks : {32, 16, 8, 4, 2, 1})
      for (const int work : workChoices) settings.push_back({threads, blocks * multiprocessors, work});
  return settings;
}

double chainsOf(Setting at) { return static_cast<double>(at.threads) * at.blocks * at.work; }

class GpuProbes {
public:
  GpuProbes(const Meter &meter, GpuTarget &gpu) : meter_(meter), gpu_(gpu) {
    // Well beyond the cache, if there is room.
    std::size_t bytes = 1024 * mebibyte / meter.effort.shrink;
    for (pairs_ = gpu.allocate(bytes); !pairs_; pairs_ = gpu.allocate(bytes)) {
      bytes /= 2;
      if (bytes < mebibyte) throw std::runtime_error("the GPU has no free memory");
    }
    count_ = static_cast<Index>(bytes) / pairBytes;
    gpu.zero(pairs_, bytes);
    launch("update", covering(usualThreads), pairs_, count_, 0.0, normElement);
  }
  ~GpuProbes() { gpu_.release(pairs_, count_ * pairBytes); }
  GpuProbes(const GpuProbes &) = delete;
  GpuProbes &operator=(const GpuProbes &) = delete;

  double arithmetic(Setting at) { return logistic("logistic", at, stepsFor(at, 1 << 27)); }
  double doubleArithmetic(Setting at) { return logistic("logisticDouble", at, stepsFor(at, 1 << 25)); }
  double bandwidth(Setting at) { return norm(at, count_); }
  double random(Setting at) {
    const int draws = stepsFor(at, 1 << 23);
    return rate("random", at, chainsOf(at) * draws, chainsOf(at) * draws, randomMean, draws);
  }

  // A lone warp hides no latency.
  double threadOperations() { return logistic("logisticDouble", {.threads = warp}, 1 << 16) / warp; }
  double threadBytes() {
    return norm({.threads = warp, .work = usualWork}, std::min<Index>(count_, 1 << 18)) / warp;
  }

  Sample update(int threads) {
    const Setting at = covering(threads);
    return {at, 2 * static_cast<double>(count_) * pairBytes /
                    seconds([&] { launch("update", at, pairs_, count_, 1.0, 0.0); })};
  }
  double launchSeconds() {
    return seconds([&] { launch("update", {.threads = warp}, pairs_, Index{0}, 1.0, 0.0); });
  }

  /// Through the runtime's own pinned buffers.
  void measureCopies(Findings &findings) {
    std::vector<char> host(std::min<std::size_t>(64 * mebibyte, count_ * pairBytes));
    const auto bytes = static_cast<double>(host.size());
    MachineProfile::Gpu &figures = findings.tuning.machine.gpu;
    figures.copyLatency = seconds([&] { gpu_.download(host.data(), pairs_, sizeof(double)); });
    findings.downloadBytes = bytes / seconds([&] { gpu_.download(host.data(), pairs_, host.size()); });
    findings.uploadBytes = bytes / seconds([&] { gpu_.upload(pairs_, host.data(), host.size()); });
    figures.copyBytes = 2 / (1 / findings.uploadBytes + 1 / findings.downloadBytes);
  }

private:
  Setting covering(int threads) const {
    return {threads, static_cast<int>((count_ + threads - 1) / threads)};
  }

  /// Shares out the same amount, so that every setting takes a similar time.
  int stepsFor(Setting at, double forMultiprocessor) const {
    constexpr int enoughToConverge = 32;
    const double all = forMultiprocessor * gpu_.properties().multiprocessors / meter_.effort.shrink;
    return std::max(enoughToConverge, static_cast<int>(all / chainsOf(at)));
  }

  double logistic(const std::string &probe, Setting at, int generations) {
    return rate(probe, at, operationsInGeneration * chainsOf(at) * generations, chainsOf(at), logisticLimit,
                growth, generations);
  }
  double norm(Setting at, Index count) {
    const auto pairs = static_cast<double>(count);
    return rate("norm", at, pairs * pairBytes, 2 * pairs, normElement * normElement, pairs_, count);
  }

  /// The probe does `amount` of work, and adds up `terms` numbers whose mean is `expected`.
  template <class... Arguments>
  double rate(const std::string &probe, Setting at, double amount, double terms, double expected,
              Arguments... arguments) {
    const std::string name = probe + std::to_string(at.work);
    double &sum = *static_cast<double *>(gpu_.workspace().result);
    sum = 0;
    const double time = seconds([&] { launch(name, at, gpu_.workspace(), arguments...); });
    checkMean("the kernel " + name, sum / terms, expected);
    return amount / time;
  }

  double seconds(const Action &action) {
    return meter_.seconds(action, [&] { gpu_.wait(); });
  }

  /// `arguments` must have the very types of the kernel's parameters.
  template <class... Arguments> void launch(const std::string &name, Setting at, Arguments... arguments) {
    auto &[key, kernel] = *kernels_.try_emplace(name, Kernel{&probesModule}).first;
    kernel.name = key.c_str();
    void *addresses[] = {&arguments...};
    gpu_.launch(kernel, {{static_cast<unsigned>(at.blocks), 1, 1}, {static_cast<unsigned>(at.threads), 1, 1}},
                addresses);
  }

  const Meter &meter_;
  GpuTarget &gpu_;
  std::map<std::string, Kernel> kernels_;
  void *pairs_ = nullptr;
  Index count_ = 0;
};

/// Whether the difference is more than the noise of a measurement.
bool clearlyFaster(double rate, double than) { return rate > 1.03 * than; }

} // namespace

MachineProfile::Shapes chooseShapes(const std::vector<Sample> &update, const std::vector<Sample> &norm) {
  MachineProfile::Shapes shapes;
  const auto usual =
      std::ranges::find(update, usualThreads, [](const Sample &sample) { return sample.setting.threads; });
  const auto fastest = std::ranges::max_element(update, {}, &Sample::rate);
  if (usual != update.end() && clearlyFaster(fastest->rate, usual->rate))
    shapes.loopThreads = fastest->setting.threads;

  // A limit on blocks must beat every larger grid.
  std::map<int, double, std::greater<>> byBlocks;
  for (const auto &[at, rate] : norm)
    if (at.threads == usualThreads && at.work == usualWork) byBlocks[at.blocks] = rate;
  double best = 0;
  for (const auto &[blocks, rate] : byBlocks) {
    if (best > 0 && clearlyFaster(rate, best)) shapes.streamingBlocks = blocks;
    best = std::max(best, rate);
  }
  return shapes;
}

std::string measureGpu(const Meter &meter, Findings &findings) {
  if (probesModule.image == nullptr) return "this program was built without CUDA";
  std::string problem;
  std::unique_ptr<GpuTarget> gpu;
  const double startUp = secondsOnce([&] { gpu = GpuTarget::start(0, problem); });
  if (!gpu || gpu->load(probesModule, problem) != GpuTarget::Loading::Done) return problem;
  const runtime::GpuProperties &properties = gpu->properties();
  findings.tuning.gpu = runtime::gpuIdentity(gpu->name(), properties);
  MachineProfile &machine = findings.tuning.machine;
  machine.gpu.startUp = startUp;

  const runtime::CurrentContext current(gpu->queue());
  GpuProbes probes(meter, *gpu);
  const auto sweep = [&](Sweep heading, double (GpuProbes::*probe)(Setting)) {
    return findings.sweeps.emplace_back(meter.sweep(
        std::move(heading), settingsFor(properties.multiprocessors), std::bind_front(probe, &probes)));
  };
  const Sweep arithmetic =
      sweep({"gpu", "arithmetic", "GFlop/s", properties.peakOperations()}, &GpuProbes::arithmetic);
  const Sweep bandwidth = sweep({"gpu", "bandwidth", "GB/s", properties.peakBytes()}, &GpuProbes::bandwidth);
  sweep({"gpu", "random", "GRand/s"}, &GpuProbes::random);

  meter.announce("gpu launches and copies");
  machine.gpu.operations = probes.doubleArithmetic(arithmetic.best().setting);
  machine.gpu.singleOperations = arithmetic.best().rate;
  machine.gpu.bytes = bandwidth.best().rate;
  machine.gpu.threadOperations = probes.threadOperations();
  machine.gpu.threadBytes = probes.threadBytes();
  machine.gpu.launch = probes.launchSeconds() + machine.cpu.launch;
  machine.shapes =
      chooseShapes({probes.update(usualThreads), probes.update(128), probes.update(64)}, bandwidth.samples);
  probes.measureCopies(findings);
  return "";
}

} // namespace f90cuda::tune
