#include "driver/link_survey.h"

#include "driver/link.h"
#include "f90cuda/abi/symbols.h"

#include <algorithm>
#include <filesystem>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

bool refersTo(const ObjectSummary &object, std::initializer_list<std::string_view> patterns) {
  return std::ranges::any_of(object.undefined,
                             [&](const std::string &name) { return isOneOf(name, patterns); });
}

bool isTranslated(const ObjectSummary &object) { return refersTo(object, {runtimeSymbol("*")}); }

/// Libraries that do not use the program's data when it ends.
bool isQuietLibrary(const std::string &input) {
  const std::string file = fs::path(input).filename();
  if (!file.starts_with("-l") && !file.starts_with("lib")) return false;
  const std::size_t start = file.starts_with("-l") ? 2 : 3;
  return isOneOf(file.substr(start, file.find('.') - start),
                 {"c", "m", "mvec", "dl", "rt", "pthread", "gcc", "gcc_s", "gfortran", "quadmath", "gomp",
                  "stdc++", "blas", "lapack", "openblas*", "flexiblas*", "blis*", "mkl_*"});
}

} // namespace

std::optional<std::string> fileOf(const Input &input, const Flags &flags) {
  if (input.kind == InputKind::LinkerFile) return input.path;
  if (!input.path.starts_with("-l")) return std::nullopt;
  std::error_code ignored;
  for (const Flag &flag : flags) {
    if (flag.name != "-L") continue;
    const std::string stem = fs::path(*flag.value) / ("lib" + input.path.substr(2));
    if (fs::exists(stem + ".so", ignored)) break;
    if (fs::exists(stem + ".a", ignored)) return stem + ".a";
  }
  return std::nullopt;
}

LinkSurvey::LinkSurvey(const CommandLine &line, const std::vector<Input> &inputs)
    : redirections_(findRedirections(line.forwarded)) {
  for (const Input &input : inputs) add(input, line.flags);
  for (const LinkerInput &input : inputs_)
    if (input)
      for (const ObjectSummary &object : *input) objects_.push_back(&object);
  // A redirected name may be a sealed routine's, or that of one which it calls.
  if (redirections_.empty()) sealed_ = findSealedRoutines(inputs_);
}

void LinkSurvey::add(const Input &input, const Flags &flags) {
  // Any other option may name a library.
  if (isOneOf(input.path, {"-Wl,-rpath*", "-Wl,-z,*", "-Wl,-O*", "-Wl,--as-needed", "-Wl,--start-group",
                           "-Wl,--end-group"}))
    return;
  const std::optional<std::string> file = fileOf(input, flags);
  if (inputs_.emplace_back(file ? summarizeObjects(*file) : std::nullopt)) return;
  hasUnreadableObject_ |= file && file->ends_with(".o");
  hasUnknownLibrary_ |= !isQuietLibrary(input.path);
}

bool LinkSurvey::anyObject(const auto &predicate) const {
  return std::ranges::any_of(objects_, [&](const ObjectSummary *object) { return predicate(*object); });
}

std::set<std::string> LinkSurvey::sealedMarkers() const {
  std::set<std::string> markers;
  for (const std::string &routine : sealed_) {
    const std::string marker = markerSymbol(routine);
    if (anyObject([&](const ObjectSummary &object) { return object.undefined.contains(marker); }) &&
        !anyObject([&](const ObjectSummary &object) { return object.data.contains(marker); }))
      markers.insert(marker);
  }
  return markers;
}

bool LinkSurvey::hasForeignCode() const {
  // A module that only declares types has routines which gfortran wrote to copy them.
  const auto isHarmless = [&](const std::string &name) {
    return sealed_.contains(name) || name.find("_MOD___") != std::string::npos;
  };
  return hasUnreadableObject_ || anyObject([&](const ObjectSummary &object) {
           return !object.inArchive && !isTranslated(object) &&
                  (object.runsAtStart || object.runsAtExit ||
                   !std::ranges::all_of(object.functions, isHarmless));
         });
}

bool LinkSurvey::mayHaveExitHandlers() const {
  return hasUnreadableObject_ || hasUnknownLibrary_ || anyObject([](const ObjectSummary &object) {
           return refersTo(object, {"atexit", "on_exit", "dlopen", "dlmopen"}) ||
                  (!isTranslated(object) &&
                   (object.runsAtExit || refersTo(object, {"__cxa_atexit", "__cxa_thread_atexit*"})));
         });
}

bool LinkSurvey::mayReplaceRoutine() const {
  std::set<std::string> foreign, weak;
  for (const ObjectSummary *object : objects_)
    for (const std::string &routine : object->functions) {
      if (!object->data.contains(markerSymbol(routine))) {
        foreign.insert(routine);
        continue;
      }
      const bool mayComeSecond = foreign.contains(routine) || hasUnreadableObject_;
      if (redirections_.symbols.contains(routine) || (redirections_.allowsDuplicates && mayComeSecond))
        return true;
      if (object->weakFunctions.contains(routine)) weak.insert(routine);
    }
  return std::ranges::any_of(
      weak, [&](const std::string &routine) { return foreign.contains(routine) || hasUnreadableObject_; });
}

bool LinkSurvey::hasTranslatedMain() const {
  return anyObject(
      [](const ObjectSummary &object) { return object.undefined.contains(runtimeSymbol("start")); });
}

bool LinkSurvey::canFinishLoops() const {
  return redirections_.empty() &&
         anyObject([](const ObjectSummary &object) { return object.hasWaitingLoops; });
}

bool LinkSurvey::hasLtoHalves() const {
  return anyObject([](const ObjectSummary &object) { return object.carriesHalves; });
}

} // namespace f90cuda::driver
