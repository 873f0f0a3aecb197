#include "store/stored_file.h"

#include "ir/walk.h"
#include "store/envelope.h"
#include "store/ir_json.h"

#include <cstring>
#include <stdexcept>
#include <zlib.h>

namespace f90cuda::store {
namespace {

namespace json = llvm::json;

/// No region holds more.
constexpr int mostStatements = 4000;

std::string textOf(const ir::Procedure &procedure) {
  return serialize(writeUnit(procedure, Detail::Everything));
}

/// The size of the text comes first.
std::string compressed(const std::string &text) {
  const uLong size = text.size();
  uLongf packedSize = compressBound(size);
  std::string bytes(sizeof size + packedSize, '\0');
  std::memcpy(bytes.data(), &size, sizeof size);
  if (compress2(reinterpret_cast<Bytef *>(bytes.data() + sizeof size), &packedSize,
                reinterpret_cast<const Bytef *>(text.data()), size, Z_BEST_SPEED) != Z_OK)
    throw std::runtime_error("zlib could not compress the IR");
  bytes.resize(sizeof size + packedSize);
  return bytes;
}

std::string uncompressed(std::string_view bytes) {
  uLongf size = 0;
  if (bytes.size() < sizeof size) return "";
  std::memcpy(&size, bytes.data(), sizeof size);
  bytes.remove_prefix(sizeof size);
  std::string text(size, '\0');
  const int status = uncompress(reinterpret_cast<Bytef *>(text.data()), &size,
                                reinterpret_cast<const Bytef *>(bytes.data()), bytes.size());
  return status == Z_OK ? text : "";
}

json::Value toJson(const StoredLoop &stored) {
  const ir::WaitingLoop &loop = stored.loop;
  json::Object offer;
  for (const auto &[key, offered] : loop.offer)
    offer[bytesToText(key)] = json::Array{offered.firstWord, int{offered.mayBeWritten}, int{offered.mayMove}};
  return json::Object{{"root", stored.root},
                      {"internal", stored.internal},
                      {"statement", loop.statement},
                      {"endLine", loop.endLine},
                      {"launcher", loop.launcher},
                      {"offer", std::move(offer)},
                      {"hasInnerRegions", loop.hasInnerRegions},
                      {"markedSerial", loop.markedSerial},
                      {"markedParallel", loop.markedParallel}};
}

} // namespace

// LLVM's readers find this by its name.
static bool fromJSON(const json::Value &value, StoredLoop &stored, json::Path path) {
  ir::WaitingLoop &loop = stored.loop;
  std::map<std::string, std::vector<int>> offer;
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("root", stored.root) || !fields.map("internal", stored.internal) ||
      !fields.map("statement", loop.statement) || !fields.map("endLine", loop.endLine) ||
      !fields.map("launcher", loop.launcher) || !fields.map("offer", offer) ||
      !fields.map("hasInnerRegions", loop.hasInnerRegions) ||
      !fields.map("markedSerial", loop.markedSerial) || !fields.map("markedParallel", loop.markedParallel))
    return false;
  for (const auto &[key, numbers] : offer)
    loop.offer[textToBytes(key)] = {numbers.at(0), numbers.at(1) != 0, numbers.at(2) != 0};
  return true;
}

void addProcedures(const ir::Program &program, StoredFile &file) {
  for (const ir::Procedure &procedure : program.procedures) {
    const bool isCallable =
        procedure.kind == ir::ProcedureKind::External || procedure.kind == ir::ProcedureKind::Module;
    if (!isCallable || !procedure.hasBody || !procedure.obstacle.empty() || !procedure.fingerprint.empty() ||
        procedure.symbol.empty() || file.procedures.contains(procedure.symbol))
      continue;
    int statements = 0;
    ir::walk(procedure.body, [&](const ir::Stmt &) { ++statements; });
    if (statements <= mostStatements) file.procedures[procedure.symbol] = textOf(procedure);
  }
}

void addLoop(const ir::Procedure &procedure, ir::WaitingLoop loop, StoredFile &file) {
  const bool isInternal = procedure.kind == ir::ProcedureKind::Internal;
  const ir::Procedure &root = isInternal ? *procedure.host : procedure;
  const std::string key = root.symbol.empty() ? "program " + root.name : root.symbol;
  if (!file.procedures.contains(key)) file.procedures[key] = textOf(root);
  file.loops.push_back({key, isInternal ? procedure.name : "", std::move(loop)});
}

std::string encode(const StoredFile &file) {
  json::Array loops;
  for (const StoredLoop &loop : file.loops) loops.push_back(toJson(loop));
  json::Object procedures;
  for (const auto &[symbol, text] : file.procedures) procedures[symbol] = text;
  return sealed(compressed(serialize(json::Object{{"unit", file.unit},
                                                  {"strictFp", file.strictFp},
                                                  {"procedures", std::move(procedures)},
                                                  {"loops", std::move(loops)}})));
}

std::optional<StoredFile> decodeStoredFile(std::string_view bytes) {
  const std::optional<std::string_view> contents = unsealed(bytes);
  if (!contents) return std::nullopt;
  const std::optional<json::Value> value = llvm::expectedToOptional(json::parse(uncompressed(*contents)));
  if (!value) return std::nullopt;
  StoredFile file;
  json::Path::Root root;
  json::ObjectMapper fields(*value, root);
  const bool isWhole = fields && fields.map("unit", file.unit) && fields.map("strictFp", file.strictFp) &&
                       fields.map("procedures", file.procedures) && fields.map("loops", file.loops);
  return isWhole ? std::optional(std::move(file)) : std::nullopt;
}

} // namespace f90cuda::store
