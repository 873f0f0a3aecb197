#include "store/side_file.h"

#include "ir/walk.h"
#include "store/ir_json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace f90cuda::store {
namespace {

namespace json = llvm::json;

/// Raise this when a field or an enumerator changes its meaning.
constexpr int formatVersion = 2;
/// No kernel gains from inlining more, and every user of the module would pay for reading it.
constexpr int mostStatements = 400;

std::string hashOf(std::string_view bytes) {
  const std::uint64_t hash = llvm::xxh3_64bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash, /*LowerCase=*/true, /*Width=*/16);
}

std::string serialize(const json::Value &value) {
  std::string text;
  llvm::raw_string_ostream(text) << value;
  return text;
}

/// The first line is checked as plain text, so that nothing damaged ever reaches the JSON parser.
std::string firstLineFor(std::string_view rest) {
  return R"({"format":")" + std::to_string(formatVersion) + unitLayout() + R"(","checksum":")" +
         hashOf(rest) + "\",\n";
}

bool isWorthKeeping(const ir::Procedure &procedure) {
  if (!procedure.hasBody || !procedure.obstacle.empty() || !procedure.fingerprint.empty()) return false;
  int statements = 0;
  ir::walk(procedure.body, [&](const ir::Stmt &) { ++statements; });
  return statements < mostStatements;
}

} // namespace

std::string fingerprintOf(const ir::Procedure &procedure) {
  if (!procedure.fingerprint.empty()) return procedure.fingerprint;
  return hashOf(serialize(writeUnit(procedure, Detail::Meaning)));
}

std::string makeSideFile(const ir::Program &program, const std::string &module,
                         const std::string &flangModuleText, const std::string &modFileBytes) {
  json::Object procedures;
  for (const ir::Procedure &procedure : program.procedures)
    if (procedure.kind == ir::ProcedureKind::Module && procedure.module == module &&
        isWorthKeeping(procedure))
      procedures[procedure.name] =
          json::Object{{"fingerprint", fingerprintOf(procedure)},
                       {"unit", serialize(writeUnit(procedure, Detail::Everything))}};
  const json::Value contents = json::Object{{"modFileHash", hashOf(modFileBytes)},
                                            {"flangModule", bytesToText(flangModuleText)},
                                            {"procedures", std::move(procedures)}};
  const std::string rest = "\"contents\":" + serialize(contents) + "}\n";
  return firstLineFor(rest) + rest;
}

std::optional<SideFile> parseSideFile(std::string_view bytes, std::string_view modFileBytes) {
  const std::size_t split = bytes.find('\n') + 1;
  if (bytes.substr(0, split) != firstLineFor(bytes.substr(split))) return std::nullopt;
  std::optional<json::Value> file = llvm::expectedToOptional(json::parse(bytes));
  json::Object *contents = file && file->getAsObject() ? file->getAsObject()->getObject("contents") : nullptr;
  if (!contents || contents->getString("modFileHash") != hashOf(modFileBytes)) return std::nullopt;
  const std::optional<llvm::StringRef> text = contents->getString("flangModule");
  json::Object *procedures = contents->getObject("procedures");
  if (!text || !procedures) return std::nullopt;
  return SideFile{textToBytes(*text), std::move(*procedures)};
}

} // namespace f90cuda::store
