#include "store/side_file.h"

#include "ir/walk.h"
#include "store/envelope.h"
#include "store/ir_json.h"

namespace f90cuda::store {
namespace {

namespace json = llvm::json;

/// Every user of the module would pay for reading more. The link inlines longer ones.
constexpr int mostStatements = 400;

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
  return sealed("\"contents\":" + serialize(contents) + "}\n");
}

std::optional<SideFile> parseSideFile(std::string_view bytes, std::string_view modFileBytes) {
  if (!unsealed(bytes)) return std::nullopt;
  std::optional<json::Value> file = llvm::expectedToOptional(json::parse(bytes));
  json::Object *contents = file && file->getAsObject() ? file->getAsObject()->getObject("contents") : nullptr;
  if (!contents || contents->getString("modFileHash") != hashOf(modFileBytes)) return std::nullopt;
  const std::optional<llvm::StringRef> text = contents->getString("flangModule");
  json::Object *procedures = contents->getObject("procedures");
  if (!text || !procedures) return std::nullopt;
  return SideFile{textToBytes(*text), std::move(*procedures)};
}

} // namespace f90cuda::store
