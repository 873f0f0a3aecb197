#include "report/profile_table.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <tuple>

namespace f90cuda::runtime {
namespace {

/// Right-aligned, and always apart from the cell before it.
std::string cell(const std::string &text) {
  constexpr std::size_t width = 10;
  return std::string(text.size() < width ? width - text.size() : 1, ' ') + text;
}

std::string cells(std::initializer_list<std::string> texts) {
  std::string row;
  for (const std::string &text : texts) row += cell(text);
  return row + "  ";
}

/// A dash for what was not measured or predicted.
std::string figure(double value, int decimals = 6) {
  char digits[32];
  const auto [end, error] =
      std::to_chars(digits, digits + sizeof digits, value, std::chars_format::fixed, decimals);
  return value > 0 && error == std::errc() ? std::string(digits, end) : "-";
}

std::string regionRows(const RegionRecord &region) {
  const auto runs = [&](Place place) { return std::to_string(region.runs[static_cast<int>(place)]); };
  std::string rows = cells({figure(region.predictedSeconds), figure(region.seconds),
                            figure(region.seconds > 0 ? region.bytes / region.seconds / 1e9 : 0, 1),
                            figure(region.width(), 0), runs(Place::Original), runs(Place::Cpu),
                            runs(Place::Gpu), runs(Place::Sim)}) +
                     region.lines() + "\n";
  for (const auto &[key, explanation] : region.explanations)
    rows += cells({"", std::to_string(explanation.runs)}) + nameOf(key.first) + ": " + key.second +
            (explanation.details.empty() ? "" : " (" + explanation.details + ")") + "\n";
  return rows;
}

std::string timeRows(const RunProfile &profile) {
  constexpr std::array<const char *, activityNames.size()> labels{
      "host code",         "regions on threads", "regions on the simulated device",
      "launching kernels", "copying data",       "waiting for kernels",
      "starting the GPU"};
  const double total = profile.totalSeconds();
  std::string rows = cells({"seconds", "%"}) + "where the time went\n";
  for (std::size_t activity = 0; activity < labels.size(); ++activity)
    if (const double seconds = profile.times[activity]; seconds > 0)
      rows += cells({figure(seconds, 3), figure(100 * seconds / total, 1)}) + labels[activity] + "\n";
  if (profile.forecastSeconds > 0)
    rows += "With a GPU, the model expects " + figure(profile.forecastSeconds, 2) + " s" +
            (profile.knowsCopies ? ".\n" : ", and the copies that F90CUDA_TARGET=forecast would count.\n");
  return rows;
}

std::string hostRows(const std::vector<HostTime> &times) {
  constexpr std::size_t mostShown = 10;
  std::string rows = times.empty() ? "" : "\n" + cells({"seconds"}) + "host code\n";
  for (const HostTime &time : std::span(times).first(std::min(mostShown, times.size()))) {
    std::string text;
    for (const std::string &part : {time.place.lines(), time.procedure, time.library})
      if (!part.empty()) text += (text.empty() ? "" : ", in ") + part;
    rows += cells({figure(time.seconds, 3)}) + text + "\n";
  }
  return rows;
}

std::string adviceRows(const std::vector<Advice> &all) {
  constexpr std::size_t mostShown = 5;
  std::string rows = all.empty() ? "" : "\n" + cells({"gain"}) + "what to change\n";
  for (const Advice &advice : std::span(all).first(std::min(mostShown, all.size())))
    rows += cells({figure(advice.gainSeconds, 3)}) + advice.place.lines() + ": " + advice.message + " [" +
            advice.code + "]\n" + cells({""}) + advice.remedy + "\n";
  return rows;
}

std::string transferRows(std::vector<Transfer> transfers) {
  constexpr std::size_t mostShown = 20;
  if (transfers.empty()) return "";
  std::ranges::sort(transfers, [](const Transfer &a, const Transfer &b) {
    return std::tie(b.predictedSeconds, a.array, a.cause) < std::tie(a.predictedSeconds, b.array, b.cause);
  });
  std::string rows = cells({"predicted", "MB", "copies", "to"}) + "array, and what asked for it\n";
  for (std::size_t row = 0; row < std::min(mostShown, transfers.size()); ++row) {
    const Transfer &transfer = transfers[row];
    rows += cells({figure(transfer.predictedSeconds),
                   figure(static_cast<double>(transfer.traffic.bytes) / 1e6, 3),
                   std::to_string(transfer.traffic.copies),
                   transfer.direction == Direction::ToHost ? "host" : "device"}) +
            transfer.array + ", " + transfer.cause + "\n";
  }
  if (transfers.size() > mostShown)
    rows += "and " + std::to_string(transfers.size() - mostShown) + " cheaper transfers\n";
  return rows;
}

std::string trafficLine(const char *direction, Traffic traffic) {
  return direction + std::to_string(traffic.bytes) + " bytes in " + std::to_string(traffic.copies) +
         " copies\n";
}

} // namespace

std::string toTable(RunProfile profile) {
  std::ranges::sort(profile.regions, [](const RegionRecord &a, const RegionRecord &b) {
    return a.seconds != b.seconds ? a.seconds > b.seconds : inSourceOrder(a, b);
  });
  std::string table = "f90cuda profile, target " + profile.target;
  if (!profile.gpu.empty()) table += ", " + profile.gpu;
  table += profile.tuned ? ", tuned\n" : ", not tuned\n";
  table += cells({"predicted", "seconds", "GB/s", "width", "serial", "cpu", "gpu", "sim"}) + "region\n";
  for (const RegionRecord &region : profile.regions) table += regionRows(region);
  if (profile.oversubscribedRuns != 0)
    table += std::to_string(profile.oversubscribedRuns) +
             " loops kept to one thread, because the cores were busy\n";
  return table + "\n" + transferRows(std::move(profile.transfers)) +
         trafficLine("to the device: ", profile.toDevice) + trafficLine("to the host: ", profile.toHost) +
         "\n" + timeRows(profile) + hostRows(profile.host) + adviceRows(profile.advice);
}

} // namespace f90cuda::runtime
