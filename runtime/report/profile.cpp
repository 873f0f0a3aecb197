#include "report/profile.h"

#include "support/json.h"

#include <algorithm>
#include <tuple>

namespace f90cuda::runtime {
namespace {

JsonObject regionJson(const RegionRecord &region) {
  JsonObject runs;
  for (std::size_t place = 0; place < region.runs.size(); ++place)
    runs.count(nameOf(static_cast<Place>(place)), region.runs[place]);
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

} // namespace

bool inSourceOrder(const RegionRecord *a, const RegionRecord *b) {
  return std::tie(a->file, a->line, a->endLine) < std::tie(b->file, b->line, b->endLine);
}

void RegionRecord::countOriginalRun(std::string_view reason) {
  ++runs[static_cast<int>(Place::Original)];
  auto entry = declined.find(reason);
  if (entry == declined.end()) entry = declined.emplace(reason, 0).first;
  ++entry->second;
}

std::string toJson(RunProfile profile) {
  std::sort(profile.regions.begin(), profile.regions.end(), inSourceOrder);
  std::string regions;
  for (const RegionRecord *region : profile.regions)
    regions += (regions.empty() ? "\n  " : ",\n  ") + regionJson(*region).text();
  JsonObject json;
  json.count("version", RunProfile::version).string("target", profile.target);
  if (!profile.gpu.empty()) json.string("gpu", profile.gpu);
  json.count("bytes_to_device", profile.toDevice.bytes).count("bytes_to_host", profile.toHost.bytes);
  json.count("copies_to_device", profile.toDevice.copies).count("copies_to_host", profile.toHost.copies);
  json.count("launches", profile.launches);
  return json.raw("regions", "[" + regions + "]").text() + "\n";
}

} // namespace f90cuda::runtime
