#include "report/profile.h"

#include "report/json.h"

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <tuple>
#include <unistd.h>

namespace f90cuda::runtime {
namespace {

constexpr const char *placeNames[] = {"serial", "cpu", "gpu", "sim"};

bool inSourceOrder(const RegionRecord *a, const RegionRecord *b) {
  return std::tie(a->file, a->line, a->endLine) < std::tie(b->file, b->line, b->endLine);
}

bool costliestFirst(const RegionRecord *a, const RegionRecord *b) {
  return a->seconds != b->seconds ? a->seconds > b->seconds : inSourceOrder(a, b);
}

JsonObject regionJson(const RegionRecord &region) {
  JsonObject runs;
  for (std::size_t place = 0; place < region.runs.size(); ++place)
    runs.count(placeNames[place], region.runs[place]);
  JsonObject declined;
  for (const auto &[reason, count] : region.declined) declined.count(reason, count);
  JsonObject json;
  json.string("file", region.file).count("line", region.line).count("end_line", region.endLine);
  json.real("seconds", region.seconds).real("predicted_seconds", region.predictedSeconds);
  json.count("bytes_to_device", region.bytesToDevice)
      .raw("runs", runs.text())
      .raw("declined", declined.text());
  return json;
}

std::string tableRow(const RegionRecord &region) {
  char figures[160];
  std::snprintf(figures, sizeof figures, "%10.6f %8.1f %9" PRIu64 " %9" PRIu64 " %9" PRIu64 " %9" PRIu64 "  ",
                region.seconds, region.seconds > 0 ? region.bytes / region.seconds / 1e9 : 0.0,
                region.runs[0], region.runs[1], region.runs[2], region.runs[3]);
  std::string row = figures + region.file + ":" + std::to_string(region.line);
  if (region.endLine != region.line) row += "-" + std::to_string(region.endLine);
  const auto commonest = std::max_element(region.declined.begin(), region.declined.end(),
                                          [](const auto &a, const auto &b) { return a.second < b.second; });
  if (commonest != region.declined.end()) row += " (serial: " + commonest->first + ")";
  return row + "\n";
}

std::string trafficLine(const char *direction, Traffic traffic) {
  return direction + std::to_string(traffic.bytes) + " bytes in " + std::to_string(traffic.copies) +
         " copies\n";
}

} // namespace

void RegionRecord::countOriginalRun(std::string_view reason) {
  ++runs[static_cast<int>(Place::Original)];
  auto entry = declined.find(reason);
  if (entry == declined.end()) entry = declined.emplace(reason, 0).first;
  ++entry->second;
}

std::string toJson(Profile profile) {
  std::sort(profile.regions.begin(), profile.regions.end(), inSourceOrder);
  std::string regions;
  for (const RegionRecord *region : profile.regions)
    regions += (regions.empty() ? "\n  " : ",\n  ") + regionJson(*region).text();
  JsonObject json;
  json.count("version", Profile::version).string("target", profile.target);
  if (!profile.gpu.empty()) json.string("gpu", profile.gpu);
  json.count("bytes_to_device", profile.toDevice.bytes).count("bytes_to_host", profile.toHost.bytes);
  json.count("copies_to_device", profile.toDevice.copies).count("copies_to_host", profile.toHost.copies);
  return json.raw("regions", "[" + regions + "]").text() + "\n";
}

std::string toTable(Profile profile) {
  std::sort(profile.regions.begin(), profile.regions.end(), costliestFirst);
  std::string table = "f90cuda profile, target " + profile.target;
  if (!profile.gpu.empty()) table += ", " + profile.gpu;
  table += "\n   seconds     GB/s    serial       cpu       gpu       sim  region\n";
  for (const RegionRecord *region : profile.regions) table += tableRow(*region);
  return table + trafficLine("to the device: ", profile.toDevice) +
         trafficLine("to the host: ", profile.toHost);
}

bool writeAtomically(const std::string &path, const std::string &text) {
  const std::string temporary = path + "." + std::to_string(getpid()) + ".tmp";
  std::FILE *file = std::fopen(temporary.c_str(), "we");
  if (!file) return false;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) == 0 && written && std::rename(temporary.c_str(), path.c_str()) == 0) return true;
  const int cause = errno;
  std::remove(temporary.c_str());
  errno = cause;
  return false;
}

} // namespace f90cuda::runtime
