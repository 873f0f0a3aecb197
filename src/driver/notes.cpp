#include "driver/notes.h"

#include "driver/assembly.h"
#include "driver/object_file.h"
#include "f90cuda/abi/notes.h"

#include <algorithm>

namespace f90cuda::driver {
namespace {

std::string record(notes::Record kind, const Arguments &fields) {
  std::string text(1, kind);
  for (std::string field : fields) {
    std::ranges::replace_if(field, [](char letter) { return letter == '\t' || letter == '\n'; }, ' ');
    text += '\t' + field;
  }
  return text + '\n';
}

} // namespace

std::string notesOf(const CommandLine &line, const std::string &source,
                    const std::vector<ir::Remark> &remarks, const std::vector<ir::OutsideCall> &calls) {
  // Whoever maps prefixes wants no trace of the folder in the object.
  const bool hidesFolder = std::ranges::any_of(line.flags, [](const Flag &flag) {
    return isOneOf(flag.name, {"-ffile-prefix-map=*", "-fdebug-prefix-map=*"});
  });
  std::error_code gone;
  std::string text = record(notes::Unit, {hidesFolder ? "" : std::filesystem::current_path(gone), source});
  for (const ir::Remark &remark : remarks) {
    if (remark.isMinor) continue;
    const ir::Location &place = remark.location;
    text += record(notes::Remark, {place.file, std::to_string(place.line),
                                   std::to_string(std::max(place.line, remark.endLine)),
                                   std::string(ir::outcomeNames[static_cast<int>(remark.outcome)]),
                                   remark.repeats ? "1" : "0", remark.message});
    for (const auto &[where, code, message, remedy] : remark.obstacles)
      text += record(notes::Obstacle, {where.file, std::to_string(where.line), code, message, remedy});
  }
  for (const auto &[place, symbol] : calls)
    text += record(notes::Call, {place.file, std::to_string(place.line), symbol});
  return text;
}

void addNotes(const Toolchain &tools, std::string notes, const std::string &object) {
  const std::optional<std::string> objcopy = findProgram("objcopy");
  if (!objcopy || !std::filesystem::is_regular_file(object)) return;
  const std::optional<ObjectSummary> summary = summarizeObject(support::readFile(object));
  if (!summary) return;
  for (const std::string &symbol : summary->functions) notes += record(notes::Function, {symbol});
  const std::string text = tools.scratch() / "notes.txt", noted = tools.scratch() / "noted.o";
  support::writeFile(text, notes);
  const Arguments command{*objcopy, "--add-section", std::string(notes::section) + "=" + text,
                          std::filesystem::absolute(object), noted};
  if (run(tools.quiet("objcopy", command)).status == 0)
    support::replaceFile(object, support::readFile(noted));
}

void embedNotes(const Toolchain &tools, const std::string &notes, const std::string &object) {
  support::writeFile(object + ".txt", notes);
  assemble(tools,
           ".section " + std::string(notes::section) + ", \"\"\n.incbin " + stringLiteral(object + ".txt") +
               "\n",
           object);
}

} // namespace f90cuda::driver
