#include "report/advice.h"

#include "support/thresholds.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace f90cuda::runtime {
namespace {

/// What the algorithm itself may need, unlike a statement that could be moved.
bool isInherent(const Obstacle &obstacle) {
  return obstacle.code == "dependence" || obstacle.code == "carried-scalar" ||
         obstacle.code == "unknown-trips";
}

std::string verdictOf(const Remark &remark) {
  if (remark.isUntranslated()) return "this code is left to gfortran";
  if (remark.isParallel()) return "the region at " + remark.lines() + " declines at run time";
  const bool isLoop = remark.message.find("loop stays") != std::string::npos;
  return (isLoop ? "the loop at " : "the statement at ") + remark.lines() + " stays serial";
}

Obstacle ofRemark(const Remark &remark) {
  // Another obstacle keeps the link from looking for a missing body, which it might well find.
  const auto sure =
      std::ranges::find_if(remark.obstacles, [](const Obstacle &one) { return one.code != "missing-body"; });
  Obstacle obstacle = sure != remark.obstacles.end() ? *sure : remark.obstacles.front();
  const std::size_t others = remark.obstacles.size() - 1;
  obstacle.message = verdictOf(remark) + ": " + obstacle.message;
  if (others > 0) obstacle.message += "; " + std::to_string(others) + " more may stand in the way";
  return obstacle;
}

/// It follows from the program's moves to and from the GPU, which have causes of their own.
bool comesOfAMove(const Transfer &transfer) {
  return transfer.need == Need::Retreat || transfer.need == Need::UnknownCaller;
}

/// The costliest of those that empty the device about as often as `upload` is made, and so account for it.
const Transfer *emptierBefore(const Transfer &upload, const std::vector<const Transfer *> &costliestFirst) {
  const auto found = std::ranges::find_if(costliestFirst, [&](const Transfer *one) {
    const bool empties = one->need == Need::Anything || one->need == Need::ForeignCall ||
                         one->need == Need::ForeignCaller || comesOfAMove(*one);
    return empties && upload.traffic.copies <= 2 * one->traffic.copies;
  });
  return found == costliestFirst.end() ? nullptr : *found;
}

/// Whether its own tests or branches left most of its executions to the original code.
bool mostlyDeclined(const RegionRecord &region) {
  std::uint64_t declined = 0, others = 0;
  for (const auto &[key, explanation] : region.explanations) {
    const std::string &reason = key.second;
    const bool isOwn = reason.starts_with("this test failed") || reason == "it was abandoned" ||
                       reason == "its last attempts failed";
    (isOwn ? declined : others) += explanation.runs;
  }
  return declined > others;
}

constexpr const char *lateStartCode = "late-start";

class Adviser {
public:
  Adviser(const RunProfile &profile, const Findings &findings)
      : profile_(profile), findings_(findings), notes_(profile.notes) {
    for (const RegionRecord &region : profile.regions)
      if (mostlyDeclined(region)) declining_.emplace(region.file, region.line);
  }

  std::vector<Advice> run() {
    // Transfers come first, since a line that has both is better described by them.
    addTransfers();
    for (const auto &[chain, seconds] : findings_.samples) add(causeOfHostTime(chain), seconds);
    addNarrowRegions();
    const double total = profile_.gpu.empty() ? profile_.forecastSeconds : profile_.totalSeconds();
    std::vector<Advice> all;
    for (const auto &[place, advice] : byPlace_)
      if (advice.gainSeconds >= threshold::leastAdvisedShare * total) all.push_back(advice);
    std::ranges::sort(all, std::greater(), &Advice::gainSeconds);
    return all;
  }

private:
  Advice *add(const std::optional<Obstacle> &cause, double seconds) {
    if (!cause || cause->place.file.empty()) return nullptr;
    // A late start is no fault of its line, which may have advice of its own.
    const SourceLines place = cause->code == lateStartCode ? SourceLines() : cause->place;
    Advice &advice = byPlace_.try_emplace({place.file, place.line}, Advice{*cause}).first->second;
    advice.gainSeconds += seconds;
    return &advice;
  }

  bool holdsBack(const Remark &loop) const {
    return !loop.repeats && !loop.obstacles.empty() &&
           (!loop.isParallel() || declining_.contains({loop.file, loop.line}));
  }

  /// The outermost serial loop that only removable statements hold back, or else the nearest procedure's
  /// outermost.
  const Remark *blockerOf(const CallChain &chain) const {
    const Remark *nearest = nullptr;
    const Remark *removable = nullptr;
    for (const Frame &frame : chain.frames) {
      if (const Remark *file = notes_.untranslated(frame.function); file && !file->obstacles.empty())
        return nearest ? nearest : file;
      std::vector<const Remark *> loops = notes_.around(frame.file, frame.line);
      std::erase_if(loops, [&](const Remark *loop) { return !holdsBack(*loop); });
      if (!nearest && !loops.empty()) nearest = loops.front();
      for (const Remark *loop : loops | std::views::reverse)
        if (std::ranges::none_of(loop->obstacles, isInherent)) removable = loop;
    }
    return removable ? removable : nearest;
  }

  /// The first callee of the line that f90cuda has not translated, or nothing.
  std::string foreignCalleeAt(const SourceLines &place) const {
    for (const std::string &symbol : notes_.calledAt(place.file, place.line))
      if (findings_.foreignSymbols.contains(symbol)) return symbol;
    return "";
  }

  SourceLines regionThatUploads(const std::string &array) const {
    const auto upload = std::ranges::find_if(profile_.transfers, [&](const Transfer &transfer) {
      return transfer.array == array && transfer.need == Need::Region;
    });
    return upload == profile_.transfers.end() ? SourceLines() : upload->place;
  }

  std::optional<Obstacle> causeOf(const Transfer &transfer) const {
    const Remark *blocker = transfer.need == Need::Message ? nullptr : blockerOf(transfer.chain);
    const std::string callee = transfer.need == Need::ForeignCall ? foreignCalleeAt(transfer.place) : "";
    if (const Remark *file = notes_.untranslated(callee)) blocker = file;
    if (blocker && !blocker->obstacles.empty()) return ofRemark(*blocker);
    if (comesOfAMove(transfer)) return std::nullopt;
    const auto [code, clause, remedy] = textOf(transfer.need);
    const std::string copies = std::to_string(transfer.traffic.copies) + " copies";
    if (transfer.need == Need::ForeignCall)
      return {{transfer.place, code,
               "all arrays return to the host for a call of foreign code" +
                   (callee.empty() ? "" : ", '" + callee + "'"),
               remedy}};
    if (transfer.need == Need::ForeignCaller && transfer.place.file.empty())
      return {{regionThatUploads(transfer.array), code,
               "'" + transfer.array + "' leaves the GPU in " + copies +
                   ", as the procedure with this region returns to foreign code",
               remedy}};
    const bool returns = transfer.direction == Direction::ToHost;
    return {{transfer.place, code,
             "'" + transfer.array + (returns ? "' returns from the GPU in " : "' goes to the GPU in ") +
                 copies + ", for " + (transfer.need == Need::Region ? "this region" : "this line") + clause,
             remedy}};
  }

  /// An array's uploads count against what takes it from the device, and so do the runs that spared copies.
  void addTransfers() {
    struct Totals {
      double uploads = 0;
      double changes = 0;
    };
    const auto mayChange = [](const Transfer &transfer) {
      return transfer.direction == Direction::ToHost && transfer.need != Need::Read &&
             !comesOfAMove(transfer);
    };
    std::map<std::string, Totals> totals;
    std::vector<const Transfer *> costliestFirst;
    for (const Transfer &transfer : profile_.transfers) {
      if (transfer.traffic.copies == 1) continue;
      costliestFirst.push_back(&transfer);
      if (transfer.direction == Direction::ToDevice)
        totals[transfer.array].uploads += transfer.predictedSeconds;
      if (mayChange(transfer)) totals[transfer.array].changes += transfer.predictedSeconds;
    }
    std::ranges::sort(costliestFirst, std::greater(), &Transfer::predictedSeconds);
    Advice *costliest = nullptr;
    for (const Transfer *transfer : costliestFirst) {
      const auto [uploads, changes] = totals[transfer->array];
      if (transfer->direction == Direction::ToDevice && changes > 0) continue;
      const Transfer *emptier =
          transfer->need == Need::Region ? emptierBefore(*transfer, costliestFirst) : nullptr;
      Advice *advice = add(causeOf(emptier ? *emptier : *transfer),
                           transfer->predictedSeconds * (mayChange(*transfer) ? 1 + uploads / changes : 1));
      if (!advice || transfer->need == Need::Region) continue;
      if (!costliest || advice->gainSeconds > costliest->gainSeconds) costliest = advice;
    }
    if (costliest) costliest->gainSeconds += findings_.lostToCopies;
  }

  /// The commonest reason for which it ran as written although it might have gained.
  static std::optional<Obstacle> ofDeclined(const RegionRecord &region) {
    std::optional<Obstacle> found;
    std::uint64_t most = 0;
    for (const auto &[key, explanation] : region.explanations) {
      const auto &[place, reason] = key;
      if (place != Place::Original || reason.starts_with("no gain") || reason.starts_with("the target") ||
          explanation.runs <= most)
        continue;
      most = explanation.runs;
      found = {region, "declined",
               "the region runs as written: " + reason +
                   (explanation.details.empty() ? "" : " (" + explanation.details + ")"),
               reason == "it was abandoned"
                   ? "Move the warning or the error message that it keeps reaching out of the loop."
                   : "Change the arguments or the values so that this no longer happens."};
    }
    return found;
  }

  static bool waitedForTheGpu(const RegionRecord &region) {
    return std::ranges::any_of(region.explanations, [](const auto &entry) {
      return entry.first.second.find("too little work so far") != std::string::npos;
    });
  }

  /// One piece of advice for all such regions, at the place of the first.
  Obstacle lateStartOf(const SourceLines &place) {
    if (!lateStart_)
      lateStart_ = {place, lateStartCode, "this and other work ran on the host before the GPU was started",
                    "Set F90CUDA_TARGET=gpu, if the run is always this long."};
    return *lateStart_;
  }

  std::optional<Obstacle> causeInLibrary(const CallChain &chain) {
    const Frame &frame = chain.frames.front();
    const SourceLines place{frame.file, frame.line, frame.line};
    const auto isLateRoutine = [](const RegionRecord &region) {
      return region.line == 0 && waitedForTheGpu(region);
    };
    if (mayBeServed(chain.library) && std::ranges::any_of(profile_.regions, isLateRoutine))
      return lateStartOf(place);
    if (const std::string callee = foreignCalleeAt(place); !callee.empty())
      return {{place, "foreign-call", "the host spends its time in foreign code, '" + callee + "'",
               textOf(Need::ForeignCall).remedy}};
    if (chain.library != "libgfortran") return std::nullopt;
    return {{place, "input-output", "the host spends its time in input, output or an intrinsic here",
             "Write less often, or unformatted."}};
  }

  std::optional<Obstacle> causeOfHostTime(const CallChain &chain) {
    const RegionRecord *region = nullptr;
    for (const Frame &frame : chain.frames) region = region ? region : regionAt(frame, profile_);
    // No loop around a region that is wide enough holds it back.
    const bool isWide = region && region->width() >= threshold::narrowRegion && !mostlyDeclined(*region);
    const bool isInLibrary = !chain.frames.empty() && !chain.library.empty();
    // Freeing a loop would not make MPI's or FFTW's work go away.
    const bool isOthersWork = isInLibrary && chain.library.starts_with("lib") && chain.library != "libc" &&
                              chain.library != "libm" && chain.library != "libmvec" &&
                              chain.library != "libgfortran";
    if (const Remark *blocker = isWide || isOthersWork ? nullptr : blockerOf(chain))
      return ofRemark(*blocker);
    if (isWide && waitedForTheGpu(*region) && !ofDeclined(*region)) return lateStartOf(*region);
    if (region) return ofDeclined(*region);
    return isInLibrary ? causeInLibrary(chain) : std::nullopt;
  }

  void addNarrowRegions() {
    for (std::size_t index = 0; index < profile_.regions.size(); ++index) {
      const RegionRecord &region = profile_.regions[index];
      if (region.width() >= threshold::narrowRegion) continue;
      if (const Remark *blocker = blockerOf(findings_.callers[index]))
        add(ofRemark(*blocker), profile_.gpu.empty() ? region.gpuSeconds : region.seconds);
    }
  }

  const RunProfile &profile_;
  const Findings &findings_;
  const Notes &notes_;
  std::map<std::pair<std::string, int>, Advice> byPlace_;
  std::set<std::pair<std::string, int>> declining_;
  std::optional<Obstacle> lateStart_;
};

} // namespace

std::vector<Advice> adviceFor(const RunProfile &profile, const Findings &findings) {
  return Adviser(profile, findings).run();
}

} // namespace f90cuda::runtime
