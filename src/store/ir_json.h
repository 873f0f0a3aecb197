// One procedure as a JSON "unit": tables of the types, variables and procedures that it reaches, which refer
// to each other by index. The procedure itself is the first of its table.
#pragma once

#include "ir/program.h"

#include <llvm/Support/JSON.h>

namespace f90cuda::store {

enum class Detail : std::uint8_t {
  Everything,
  Meaning, ///< No positions, and only the names of other procedures: what a fingerprint covers.
};

/// Has the bodies of `procedure` and of the internal procedures and statement functions that it uses.
llvm::json::Value writeUnit(const ir::Procedure &procedure, Detail detail);

/// For each entry of a unit's tables, the node of a Program that it stands for; null where there is none yet.
struct NodeMap {
  std::vector<const ir::DerivedType *> types;
  std::vector<const ir::Variable *> variables;
  std::vector<const ir::Procedure *> procedures;
};

/// Appends the unbound entries to `program`, in the order of the tables, except that the first procedure
/// replaces `root`. Throws std::runtime_error if the unit is malformed.
void readUnit(const llvm::json::Value &unit, NodeMap nodeMap, ir::Program &program, ir::Procedure &root);

/// Changes with the size of the IR's nodes and enumerations, since units hold enumerators as numbers.
std::string unitLayout();

/// JSON strings are Unicode, so each byte becomes the character with its number.
std::string bytesToText(std::string_view bytes);
std::string textToBytes(std::string_view text);

} // namespace f90cuda::store
