#include "report/profile.h"

#include "support/json.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace f90cuda::runtime {
namespace {

JsonObject placeJson(const SourceLines &place) {
  return JsonObject().string("file", place.file).count("line", place.line).count("end_line", place.endLine);
}

JsonObject obstacleJson(const Obstacle &obstacle) {
  return placeJson(obstacle.place)
      .string("code", obstacle.code)
      .string("message", obstacle.message)
      .string("remedy", obstacle.remedy);
}

JsonObject remarkJson(const Remark &remark) {
  return placeJson(remark)
      .string("outcome", remark.outcome)
      .raw("repeats", remark.repeats ? "true" : "false")
      .string("message", remark.message)
      .list("obstacles", remark.obstacles, obstacleJson);
}

JsonObject transferJson(const Transfer &transfer) {
  return placeJson(transfer.place)
      .string("array", transfer.array)
      .string("to", transfer.direction == Direction::ToHost ? "host" : "device")
      .string("code", textOf(transfer.need).code)
      .string("cause", transfer.cause)
      .count("bytes", transfer.traffic.bytes)
      .count("copies", transfer.traffic.copies)
      .real("predicted_seconds", transfer.predictedSeconds);
}

JsonObject hostJson(const HostTime &time) {
  return placeJson(time.place)
      .string("procedure", time.procedure)
      .string("library", time.library)
      .real("seconds", time.seconds);
}

JsonObject regionJson(const RegionRecord &region) {
  JsonObject runs;
  for (std::size_t place = 0; place < region.runs.size(); ++place)
    runs.count(nameOf(static_cast<Place>(place)), region.runs[place]);
  JsonObject declined;
  for (const auto &[reason, count] : region.declined) declined.count(reason, count);
  JsonObject json = placeJson(region);
  json.real("seconds", region.seconds).real("predicted_seconds", region.predictedSeconds);
  json.count("bytes_to_device", region.bytesToDevice)
      .raw("runs", runs.text())
      .raw("declined", declined.text());
  json.real("width", region.width()).real("gpu_seconds", region.gpuSeconds);
  return json.list("reasons", region.explanations, [](const auto &entry) {
    return JsonObject()
        .string("place", nameOf(entry.first.first))
        .string("reason", entry.first.second)
        .count("runs", entry.second.runs)
        .string("details", entry.second.details);
  });
}

} // namespace

NeedText textOf(Need need) {
  switch (need) {
  case Need::Other: break;
  case Need::Region:
    return {"region", "",
            "Let the loops that store the array run in parallel too, so that it stays on the GPU."};
  case Need::Read:
    return {
        "host-read", ", which reads it",
        "Do that less often, read only a part of the array, or write it as a loop that runs in parallel."};
  case Need::Change:
    return {"host-write", ", which changes it",
            "Do that less often, or write it as a loop that runs in parallel."};
  case Need::Anything:
    return {"host-any", ", which may use any data", "Do that less often, or move it out of the time loop."};
  case Need::ForeignCall:
    return {"foreign-call", ", which calls foreign code",
            "Call it less often, compile it with f90cuda, or say what it touches in a table of library "
            "routines."};
  case Need::ForeignCaller:
    return {"foreign-caller", ", which returns to foreign code", "Compile its caller with f90cuda too."};
  case Need::UnknownCaller:
    return {"unknown-caller", ", whose call began while the GPU was not in use",
            "Remove the other transfers first."};
  case Need::Message: return {"message", ", which gives it to MPI", "Send fewer or smaller messages."};
  case Need::Result:
    return {"result", ", which returns it", "Make the function a subroutine that stores into an argument."};
  case Need::Temporary:
    return {"temporary", ", whose caller passed a temporary",
            "Pass a contiguous variable, or make the dummy assumed-shape."};
  case Need::Retreat:
    return {"retreat", ", as the program left the GPU", "Remove the other transfers first."};
  }
  return {"other", "", "Look at what that statement does with the array."};
}

double RunProfile::totalSeconds() const { return std::accumulate(times.begin(), times.end(), 0.0); }

bool inSourceOrder(const RegionRecord &a, const RegionRecord &b) {
  return std::tie(a.file, a.line, a.endLine) < std::tie(b.file, b.line, b.endLine);
}

void RegionRecord::countOriginalRun(std::string_view reason) {
  ++runs[static_cast<int>(Place::Original)];
  auto entry = declined.find(reason);
  if (entry == declined.end()) entry = declined.emplace(reason, 0).first;
  ++entry->second;
}

std::string toJson(RunProfile profile) {
  std::sort(profile.regions.begin(), profile.regions.end(), inSourceOrder);
  JsonObject json;
  json.count("version", RunProfile::version).string("target", profile.target);
  if (!profile.gpu.empty()) json.string("gpu", profile.gpu);
  json.count("bytes_to_device", profile.toDevice.bytes).count("bytes_to_host", profile.toHost.bytes);
  json.count("copies_to_device", profile.toDevice.copies).count("copies_to_host", profile.toHost.copies);
  json.count("launches", profile.launches);
  if (profile.rank) json.count("rank", *profile.rank);
  JsonObject times;
  for (std::size_t activity = 0; activity < profile.times.size(); ++activity)
    times.real(activityNames[activity], profile.times[activity]);
  json.real("seconds", profile.totalSeconds()).raw("time", times.text());
  if (profile.forecastSeconds > 0) json.real("forecast_seconds", profile.forecastSeconds);
  json.list("regions", profile.regions, regionJson).list("transfers", profile.transfers, transferJson);
  json.list("host", profile.host, hostJson).list("advice", profile.advice, [](const Advice &advice) {
    return obstacleJson(advice).real("gain_seconds", advice.gainSeconds);
  });
  JsonObject sources;
  for (const auto &[file, path] : profile.notes.paths) sources.string(file, path);
  return json.list("remarks", profile.notes.remarks, remarkJson).raw("sources", sources.text()).text() + "\n";
}

} // namespace f90cuda::runtime
