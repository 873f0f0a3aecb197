#include "cost/tuning.h"

#include "support/whole_files.h"

#include <algorithm>
#include <charconv>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace f90cuda::runtime {
namespace {

/// Calls `visit(key, figure, least, most)` in the order of the file. The bounds are far from any real
/// machine's figures, and keep the model's arithmetic finite.
template <class Machine, class Visit> void forEachFigure(Machine &machine, Visit visit) {
  const auto rate = [&](const char *key, auto &figure) { visit(key, figure, 1e3, 1e18); };
  const auto time = [&](const char *key, auto &figure) { visit(key, figure, 1e-10, 60.0); };
  auto &cpu = machine.cpu;
  rate("cpu.original_operations", cpu.originalOperations);
  rate("cpu.core_operations", cpu.coreOperations);
  rate("cpu.core_bytes", cpu.coreBytes);
  rate("cpu.memory_bytes", cpu.memoryBytes);
  time("cpu.launch", cpu.launch);
  time("cpu.team_start", cpu.teamStart);
  time("cpu.team_start_per_thread", cpu.teamStartPerThread);
  time("cpu.thread_creation", cpu.threadCreation);
  auto &gpu = machine.gpu;
  time("gpu.start_up", gpu.startUp);
  time("gpu.launch", gpu.launch);
  rate("gpu.operations", gpu.operations);
  rate("gpu.single_operations", gpu.singleOperations);
  rate("gpu.bytes", gpu.bytes);
  rate("gpu.thread_operations", gpu.threadOperations);
  rate("gpu.thread_bytes", gpu.threadBytes);
  time("gpu.copy_latency", gpu.copyLatency);
  rate("gpu.copy_bytes", gpu.copyBytes);
  visit("shapes.loop_threads", machine.shapes.loopThreads, 64U, 256U);
  visit("shapes.streaming_blocks", machine.shapes.streamingBlocks, 0U, 1U << 20);
}

/// Reads lines of "KEY VALUE" in a known order.
class KeyValueReader {
public:
  explicit KeyValueReader(std::string_view text) : rest_(text) {}

  std::string_view value(std::string_view key) {
    const std::size_t end = rest_.find('\n');
    good_ = good_ && end != std::string_view::npos && rest_.starts_with(key) && end > key.size() &&
            rest_[key.size()] == ' ';
    if (!good_) return "";
    const std::string_view found = rest_.substr(key.size() + 1, end - key.size() - 1);
    rest_.remove_prefix(end + 1);
    return found;
  }

  template <class Number> void read(std::string_view key, Number &number, Number least, Number most) {
    const std::string_view text = value(key);
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    // Checked for digits first, as comparing with a NaN would trip a program's traps.
    good_ = good_ && error == std::errc() && end == text.end() && text[0] >= '0' && text[0] <= '9' &&
            number >= least && number <= most;
  }

  bool allWasGood() const { return good_ && rest_.empty(); }

private:
  std::string_view rest_;
  bool good_ = true;
};

std::string cpuModel() {
#ifdef __x86_64__
  // Much quicker than /proc/cpuinfo.
  constexpr unsigned firstBrandLeaf = 0x80000002;
  unsigned words[13] = {};
  for (unsigned leaf = 0; leaf < 3; ++leaf)
    __cpuid(firstBrandLeaf + leaf, words[4 * leaf], words[4 * leaf + 1], words[4 * leaf + 2],
            words[4 * leaf + 3]);
  const std::string model = reinterpret_cast<const char *>(words);
#else
  utsname system{};
  uname(&system);
  const std::string model =
      system.machine + (" " + readSmallFile("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1"));
#endif
  const std::size_t first = std::min(model.find_first_not_of(' '), model.size());
  return model.substr(first, model.find_last_not_of(" \n") + 1 - first);
}

constexpr std::string_view versionKey = "f90cuda-machine-profile";
constexpr std::string_view noGpu = "none";

} // namespace

std::string cpuIdentity() {
  return cpuModel() + ", " + std::to_string(sysconf(_SC_NPROCESSORS_ONLN)) + " cores";
}

std::string gpuIdentity(const std::string &name, const GpuProperties &properties) {
  return name + ", " + std::to_string(properties.multiprocessors) + " multiprocessors";
}

std::string toText(const Tuning &tuning) {
  std::string text;
  const auto add = [&](std::string_view key, std::string_view value) {
    text.append(key).append(" ").append(value) += '\n';
  };
  add(versionKey, std::to_string(MachineProfile::version));
  add("cpu", tuning.cpu);
  add("gpu", tuning.gpu.empty() ? noGpu : tuning.gpu);
  forEachFigure(tuning.machine, [&](const char *key, auto figure, auto least, auto most) {
    char digits[32];
    char *const limit = digits + sizeof digits;
    figure = std::clamp(figure, least, most);
    if constexpr (std::is_integral_v<decltype(figure)>)
      add(key, {digits, std::to_chars(digits, limit, figure).ptr});
    else
      add(key, {digits, std::to_chars(digits, limit, figure, std::chars_format::general, 3).ptr});
  });
  return text;
}

std::optional<Tuning> parseTuning(std::string_view text) {
  KeyValueReader lines(text);
  if (lines.value(versionKey) != std::to_string(MachineProfile::version)) return std::nullopt;
  Tuning tuning;
  tuning.cpu = lines.value("cpu");
  if (const std::string_view gpu = lines.value("gpu"); gpu != noGpu) tuning.gpu = gpu;
  forEachFigure(tuning.machine, [&](const char *key, auto &figure, auto least, auto most) {
    lines.read(key, figure, least, most);
  });
  const unsigned threads = tuning.machine.shapes.loopThreads;
  return lines.allWasGood() && (threads & (threads - 1)) == 0 ? std::optional(tuning) : std::nullopt;
}

std::string tuningPath(const VariableLookup &environment) {
  // The XDG specification says to ignore a relative path.
  for (const auto &[variable, below] : {std::pair{"XDG_CACHE_HOME", ""}, {"HOME", "/.cache"}})
    if (const char *folder = environment(variable); folder && folder[0] == '/')
      return std::string(folder) + below + "/f90cuda/machine-profile";
  return "";
}

Tuning loadTuning(const std::string &path) {
  const std::optional<Tuning> stored = parseTuning(readSmallFile(path));
  return stored && stored->cpu == cpuIdentity() ? *stored : Tuning{};
}

MachineProfile profileFor(const Tuning &tuning, const std::string &gpuName, const GpuProperties &properties) {
  const MachineProfile derived = withGpu({.cpu = tuning.machine.cpu}, properties);
  if (tuning.gpu != gpuIdentity(gpuName, properties)) return derived;
  MachineProfile measured = tuning.machine;
  measured.gpu.memory = derived.gpu.memory;
  return measured;
}

} // namespace f90cuda::runtime
