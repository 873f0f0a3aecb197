#include "report/profile_table.h"

#include <algorithm>
#include <charconv>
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
                            runs(Place::Original), runs(Place::Cpu), runs(Place::Gpu), runs(Place::Sim)}) +
                     region.lines() + "\n";
  for (const auto &[explanation, count] : region.explanations)
    rows += cells({"", std::to_string(count)}) + nameOf(explanation.first) + ": " + explanation.second + "\n";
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
    const auto &[array, direction, cause, traffic, seconds] = transfers[row];
    rows += cells({figure(seconds), figure(static_cast<double>(traffic.bytes) / 1e6, 3),
                   std::to_string(traffic.copies), direction == Direction::ToHost ? "host" : "device"}) +
            array + ", " + cause + "\n";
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
  std::ranges::sort(profile.regions, [](const RegionRecord *a, const RegionRecord *b) {
    return a->seconds != b->seconds ? a->seconds > b->seconds : inSourceOrder(a, b);
  });
  std::string table = "f90cuda profile, target " + profile.target;
  if (!profile.gpu.empty()) table += ", " + profile.gpu;
  table += profile.tuned ? ", tuned\n" : ", not tuned\n";
  table += cells({"predicted", "seconds", "GB/s", "serial", "cpu", "gpu", "sim"}) + "region\n";
  for (const RegionRecord *region : profile.regions) table += regionRows(*region);
  if (profile.oversubscribedRuns != 0)
    table += std::to_string(profile.oversubscribedRuns) +
             " loops kept to one thread, because the cores were busy\n";
  return table + "\n" + transferRows(std::move(profile.transfers)) +
         trafficLine("to the device: ", profile.toDevice) + trafficLine("to the host: ", profile.toHost);
}

} // namespace f90cuda::runtime
