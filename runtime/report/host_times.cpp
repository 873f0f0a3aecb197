#include "report/host_times.h"

#include <algorithm>
#include <tuple>

namespace f90cuda::runtime {
namespace {

/// As the user wrote it: `__grid_MOD_step.part.0` is `step`.
std::string procedureOf(std::string symbol) {
  constexpr std::string_view inModule = "_MOD_";
  symbol.resize(std::min(symbol.find('.'), symbol.size()));
  if (symbol == "MAIN__" || symbol == "main") return "the main program";
  if (const std::size_t found = symbol.find(inModule); found != std::string::npos)
    return symbol.substr(found + inModule.size());
  if (symbol.ends_with('_')) symbol.pop_back();
  return symbol;
}

SourceLines loopOrLineOf(const Frame &frame, const Notes &notes) {
  for (const Remark *remark : notes.around(frame.file, frame.line))
    if (!remark->repeats) return *remark;
  return {frame.file, frame.line, frame.line};
}

} // namespace

std::vector<LocatedSample> locate(const std::vector<HostSample> &samples, CallChains &chains,
                                  double hostSeconds) {
  double sampled = 0;
  for (const HostSample &sample : samples) sampled += sample.seconds;
  const double scale = sampled > hostSeconds ? hostSeconds / sampled : 1;
  std::vector<LocatedSample> located;
  located.reserve(samples.size() + 1);
  for (const HostSample &sample : samples)
    located.push_back({chains.of(sample.stack), scale * sample.seconds});
  if (sampled < hostSeconds)
    located.push_back({{.library = "waiting, or not sampled"}, hostSeconds - sampled});
  return located;
}

std::vector<HostTime> hostTimesOf(const std::vector<LocatedSample> &samples, const Notes &notes) {
  std::map<std::tuple<std::string, int, std::string, std::string>, HostTime> totals;
  for (const auto &[chain, seconds] : samples) {
    const Frame frame = chain.frames.empty() ? Frame() : chain.frames.front();
    const HostTime where{loopOrLineOf(frame, notes), procedureOf(frame.function), chain.library};
    totals.try_emplace({where.place.file, where.place.line, where.procedure, where.library}, where)
        .first->second.seconds += seconds;
  }
  std::vector<HostTime> times;
  times.reserve(totals.size());
  for (auto &[key, time] : totals) times.push_back(std::move(time));
  std::ranges::sort(times, std::greater(), &HostTime::seconds);
  return times;
}

const RegionRecord *regionAt(const Frame &frame, const RunProfile &profile) {
  const RegionRecord *found = nullptr;
  for (const RegionRecord &region : profile.regions)
    if (region.line <= frame.line && frame.line <= region.endLine && region.file == frame.file &&
        (!found || region.endLine - region.line < found->endLine - found->line))
      found = &region;
  return found;
}

double forecastOf(const RunProfile &profile, const std::vector<LocatedSample> &samples) {
  double total = 0;
  const auto isEstimated = [&](const Frame &frame) {
    const RegionRecord *region = regionAt(frame, profile);
    return region && region->estimates > 0;
  };
  for (const auto &[chain, seconds] : samples)
    if (std::ranges::none_of(chain.frames, isEstimated)) total += seconds;
  for (const RegionRecord &region : profile.regions) total += region.gpuSeconds;
  for (const Transfer &transfer : profile.transfers) total += transfer.predictedSeconds;
  return total;
}

} // namespace f90cuda::runtime
