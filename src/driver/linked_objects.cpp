#include "driver/linked_objects.h"

#include "driver/link_survey.h"
#include "f90cuda/abi/symbols.h"

#include <algorithm>
#include <map>

namespace f90cuda::driver {
namespace {

struct Object {
  ObjectSummary summary;
  std::vector<StoredSections> sections;
  bool isLinked = false;
};

std::vector<Object> readAll(const CommandLine &line, const std::vector<Input> &inputs) {
  std::vector<Object> objects;
  std::set<std::filesystem::path> seen;
  for (const Input &input : inputs) {
    const std::optional<std::string> path = fileOf(input, line.flags);
    std::error_code absent;
    // Archives are often named more than once.
    if (!path || !seen.insert(std::filesystem::weakly_canonical(*path, absent)).second) continue;
    const ObjectContents contents = readObjects(*path);
    for (const std::string &bytes : contents.objects)
      if (std::optional<ObjectSummary> summary = summarizeObject(bytes))
        objects.push_back({*summary, storedSectionsOf(bytes, *summary), !contents.isArchive});
  }
  return objects;
}

/// Takes the members of archives as the linker would, the first that defines each name.
void takeMembers(std::vector<Object> &objects) {
  std::map<std::string, Object *> definers;
  for (const bool isLinked : {true, false})
    for (Object &object : objects)
      for (const auto *names : {&object.summary.functions, &object.summary.data})
        for (const std::string &name : *names)
          if (object.isLinked == isLinked) definers.try_emplace(name, &object);
  std::vector<const Object *> unread;
  for (const Object &object : objects)
    if (object.isLinked) unread.push_back(&object);
  const auto need = [&](const std::string &name) {
    // Markers are weak references, which take no member.
    if (name.starts_with(runtimeSymbol(""))) return;
    const auto definer = definers.find(name);
    if (definer != definers.end() && !std::exchange(definer->second->isLinked, true))
      unread.push_back(definer->second);
  };
  need("main");
  while (!unread.empty()) {
    const Object *next = unread.back();
    unread.pop_back();
    std::ranges::for_each(next->summary.undefined, need);
  }
}

} // namespace

LinkedObjects findLinkedObjects(const CommandLine &line, const std::vector<Input> &inputs,
                                const Toolchain &tools) {
  std::vector<Object> objects = readAll(line, inputs);
  takeMembers(objects);
  std::erase_if(objects, [](const Object &object) { return !object.isLinked; });
  LinkedObjects linked;
  for (const Object &object : objects) {
    // If the object is linked, any other definition of these yields to it or is an error.
    std::vector<std::string> symbols;
    std::ranges::set_difference(object.summary.functions, object.summary.weakFunctions,
                                std::back_inserter(symbols));
    for (const StoredSections &sections : object.sections) {
      const std::string path = tools.scratch() / ("stored-" + sections.tag);
      if (std::filesystem::exists(path)) continue;
      support::writeFile(path, sections.stored);
      linked.stored.push_back({path, sections.tag, symbols});
      if (sections.settings) linked.waiting.push_back({path, *sections.settings});
    }
  }
  return linked;
}

} // namespace f90cuda::driver
