#include "output.h"

#include "support/json.h"

#include <fmt/format.h>

namespace f90cuda::tune {
namespace {

using runtime::JsonObject;

constexpr double giga = 1e9;
constexpr double micro = 1e-6;

struct Cost {
  std::string device;
  std::string quantity;
  double value;
  std::string unit;
};

std::vector<Cost> costsOf(const Findings &findings) {
  const auto &[cpu, gpu, shapes] = findings.tuning.machine;
  std::vector<Cost> costs = {
      {"cpu", "launch", cpu.launch / micro, "us"},
      {"cpu", "start of two threads", (cpu.teamStart + 2 * cpu.teamStartPerThread) / micro, "us"},
      {"cpu", "creation of a thread", cpu.threadCreation / micro, "us"}};
  if (findings.tuning.gpu.empty()) return costs;
  costs.insert(costs.end(), {{"gpu", "start-up", gpu.startUp, "s"},
                             {"gpu", "launch", gpu.launch / micro, "us"},
                             {"gpu", "smallest copy", gpu.copyLatency / micro, "us"},
                             {"gpu", "copy to the device", findings.uploadBytes / giga, "GB/s"},
                             {"gpu", "copy to the host", findings.downloadBytes / giga, "GB/s"}});
  return costs;
}

std::string sampleJson(const Sample &sample) {
  const auto &[threads, blocks, work] = sample.setting;
  return JsonObject()
      .count("threads", threads)
      .count("blocks", blocks)
      .count("work", work)
      .real("rate", sample.rate / giga)
      .text();
}

template <class Items, class ToJson>
std::string listOf(const Items &items, const char *indent, ToJson toJson) {
  std::string list;
  for (const auto &item : items)
    list += fmt::format("{}\n{}{}", list.empty() ? "" : ",", indent, toJson(item));
  return "[" + list + "]";
}

std::string sweepJson(const Sweep &sweep) {
  JsonObject json;
  json.string("device", sweep.device).string("quantity", sweep.quantity).string("unit", sweep.unit);
  if (sweep.peak > 0) json.real("peak", sweep.peak / giga);
  return json.raw("best", sampleJson(sweep.best()))
      .raw("samples", listOf(sweep.samples, "    ", sampleJson))
      .text();
}

std::string costJson(const Cost &cost) {
  return JsonObject()
      .string("device", cost.device)
      .string("quantity", cost.quantity)
      .string("unit", cost.unit)
      .real("value", cost.value)
      .text();
}

} // namespace

std::string toSummary(const Findings &findings) {
  std::string text = "cpu: " + findings.tuning.cpu + "\n";
  if (!findings.tuning.gpu.empty()) text += "gpu: " + findings.tuning.gpu + "\n";
  text += fmt::format("\n{:<25}{:>10} {:<8}{:>8}{:>8}{:>8}{:>6}\n", "", "best", "", "of peak", "threads",
                      "blocks", "work");
  for (const Sweep &sweep : findings.sweeps) {
    const auto &[at, rate] = sweep.best();
    text += fmt::format("{} {:<21}{:>10.2f} {:<8}{:>8}{:>8}{:>8}{:>6}\n", sweep.device, sweep.quantity,
                        rate / giga, sweep.unit,
                        sweep.peak > 0 ? fmt::format("{:.0f}%", 100 * rate / sweep.peak) : "-", at.threads,
                        at.blocks, at.work);
  }
  text += '\n';
  for (const Cost &cost : costsOf(findings))
    text += fmt::format("{} {:<21}{:>10.2f} {}\n", cost.device, cost.quantity, cost.value, cost.unit);
  return text;
}

std::string toJson(const Findings &findings) {
  JsonObject json;
  json.string("cpu", findings.tuning.cpu);
  if (!findings.tuning.gpu.empty()) json.string("gpu", findings.tuning.gpu);
  json.raw("costs", listOf(costsOf(findings), "  ", costJson));
  return json.raw("sweeps", listOf(findings.sweeps, "  ", sweepJson)).text() + "\n";
}

std::string toCsv(const Findings &findings) {
  std::string text = "device,quantity,threads,blocks,work,rate,unit\n";
  for (const Sweep &sweep : findings.sweeps)
    for (const auto &[at, rate] : sweep.samples)
      text += fmt::format("{},{},{},{},{},{:.6g},{}\n", sweep.device, sweep.quantity, at.threads, at.blocks,
                          at.work, rate / giga, sweep.unit);
  return text;
}

} // namespace f90cuda::tune
