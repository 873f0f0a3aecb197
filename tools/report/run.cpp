#include "run.h"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <climits>
#include <filesystem>
#include <functional>

namespace f90cuda::report {
namespace {

namespace json = llvm::json;

constexpr std::uintmax_t largestProfile = std::uintmax_t{1} << 28;
/// A profile nests five deep, and the parser would run out of stack.
constexpr int deepestNesting = 100;

/// An object of a profile. A field that it lacks is empty or zero, as in the profiles of older programs.
class Fields {
public:
  explicit Fields(const json::Object &object) : object_(object) {}

  std::string text(const char *name) const { return typed(name, &json::Value::getAsString).str(); }
  double number(const char *name) const { return std::max(typed(name, &json::Value::getAsNumber), 0.0); }
  bool flag(const char *name) const { return typed(name, &json::Value::getAsBoolean); }
  Place place() const { return {text("file"), lineNumber("line"), lineNumber("end_line")}; }
  Obstacle obstacle() const { return {place(), text("code"), text("message"), text("remedy")}; }

  void forEach(const char *name, const std::function<void(const Fields &)> &visit) const {
    if (const json::Value *list = object_.get(name))
      for (const json::Value &item : *required(name, list->getAsArray()))
        visit(Fields(*required(name, item.getAsObject())));
  }
  /// Gives the name of each member of an object.
  void forEachMember(const char *name,
                     const std::function<void(const Fields &, const std::string &)> &visit) const {
    const json::Value *value = object_.get(name);
    if (!value) return;
    const json::Object &members = *required(name, value->getAsObject());
    for (const auto &member : members) visit(Fields(members), member.first.str());
  }

private:
  template <class Found> static Found required(const char *name, Found found) {
    if (!found) throw std::runtime_error(fmt::format("its field '{}' has the wrong type", name));
    return found;
  }
  template <class T> T typed(const char *name, std::optional<T> (json::Value::*get)() const) const {
    const json::Value *value = object_.get(name);
    return value && !value->getAsNull() ? required(name, (value->*get)()).value_or(T()) : T();
  }
  int lineNumber(const char *name) const {
    return static_cast<int>(std::min<double>(number(name), INT_MAX / 2));
  }

  const json::Object &object_;
};

bool nestsTooDeeply(llvm::StringRef text) {
  int depth = 0;
  bool isQuoted = false;
  for (std::size_t at = 0; at < text.size() && depth <= deepestNesting; ++at) {
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '"')
      isQuoted = !isQuoted;
    else if (!isQuoted)
      depth += (text[at] == '[' || text[at] == '{' ? 1 : 0) - (text[at] == ']' || text[at] == '}' ? 1 : 0);
  }
  return depth > deepestNesting;
}

json::Value parseFile(const std::string &path) {
  std::error_code unknown;
  if (const std::uintmax_t size = std::filesystem::file_size(path, unknown);
      !unknown && size > largestProfile)
    throw std::runtime_error("it is larger than 256 MiB");
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) throw std::runtime_error(file.getError().message());
  llvm::StringRef text = (*file)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeeply(text)) throw std::runtime_error("it is nested too deeply to be a profile");
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value) throw std::runtime_error("it is not JSON in UTF-8: " + llvm::toString(value.takeError()));
  return std::move(*value);
}

void addRegion(const Fields &fields, double share, Run &run) {
  Region &region = run.regions[fields.place()];
  region.seconds += share * fields.number("seconds");
  region.gpuSeconds += share * fields.number("gpu_seconds");
  region.width = std::max(region.width, fields.number("width"));
  fields.forEach("reasons", [&](const Fields &reason) {
    const std::string details = reason.text("details");
    region.runs[reason.text("place") + ": " + reason.text("reason") +
                (details.empty() ? "" : " (" + details + ")")] += share * reason.number("runs");
  });
}

void addLists(const Fields &profile, double share, Run &run) {
  profile.forEach("regions", [&](const Fields &fields) { addRegion(fields, share, run); });
  profile.forEach("advice", [&](const Fields &fields) {
    const Obstacle obstacle = fields.obstacle();
    const double gain = fields.number("gain_seconds");
    Advice &advice = run.advice[{obstacle.place.file, obstacle.place.line}];
    advice.gain += share * gain;
    if (gain >= advice.largestGain) advice = {obstacle, advice.gain, gain};
  });
  profile.forEach("transfers", [&](const Fields &fields) {
    Transfer &transfer =
        run.transfers[{fields.place(), fmt::format("'{}' to the {}, for {}", fields.text("array"),
                                                   fields.text("to"), fields.text("cause"))}];
    transfer.bytes += share * fields.number("bytes");
    transfer.copies += share * fields.number("copies");
    transfer.seconds += share * fields.number("predicted_seconds");
  });
  profile.forEach("host", [&](const Fields &fields) {
    const std::string procedure = fields.text("procedure"), library = fields.text("library");
    run.host[{fields.place(), procedure + (procedure.empty() || library.empty() ? "" : ", in ") + library}] +=
        share * fields.number("seconds");
  });
  profile.forEach("remarks", [&](const Fields &fields) {
    Remark remark{fields.text("outcome"), fields.flag("repeats"), fields.text("message")};
    fields.forEach("obstacles",
                   [&](const Fields &obstacle) { remark.obstacles.push_back(obstacle.obstacle()); });
    run.remarks[fields.place()] = std::move(remark);
  });
}

void addProfile(const std::string &path, double share, Run &run) {
  const json::Value value = parseFile(path);
  const json::Object *object = value.getAsObject();
  if (!object || !object->get("version") || !object->get("regions"))
    throw std::runtime_error("it is not a profile that F90CUDA_PROFILE has written");
  const Fields profile(*object);
  if (profile.number("version") != 1)
    throw std::runtime_error(
        fmt::format("it has version {}, and this program reads version 1", profile.number("version")));
  Rank &rank = run.ranks.emplace_back();
  rank.name = object->get("rank") ? fmt::format("rank {}", profile.number("rank"))
                                  : std::filesystem::path(path).filename().string();
  rank.seconds = profile.number("seconds");
  profile.forEachMember("time", [&](const Fields &times, const std::string &name) {
    rank.times[name] = times.number(name.c_str());
  });
  profile.forEachMember("sources", [&](const Fields &paths, const std::string &file) {
    run.sources[file] = paths.text(file.c_str());
  });
  run.target = profile.text("target");
  if (run.gpu.empty()) run.gpu = profile.text("gpu");
  run.seconds += share * rank.seconds;
  run.forecast += share * profile.number("forecast_seconds");
  addLists(profile, share, run);
}

} // namespace

Run readRun(const std::vector<std::string> &profiles) {
  Run run;
  for (const std::string &path : profiles) try {
      addProfile(path, 1 / static_cast<double>(profiles.size()), run);
    } catch (const std::runtime_error &error) {
      throw std::runtime_error("cannot read '" + path + "': " + error.what());
    }
  std::ranges::stable_sort(run.ranks, {},
                           [](const Rank &rank) { return std::pair(rank.name.size(), rank.name); });
  return run;
}

} // namespace f90cuda::report
