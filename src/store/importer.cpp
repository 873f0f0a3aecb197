#include "store/importer.h"

#include "ir/print.h"
#include "ir/verify.h"

#include <algorithm>
#include <stdexcept>

namespace f90cuda::store {
namespace {

// What identifies an entity in every file; empty for one that belongs to a single procedure.

std::string keyOf(const ir::DerivedType &type) {
  return type.module.empty() ? "" : type.module + " " + type.name;
}

std::string keyOf(const ir::Variable &variable) {
  const bool isOfModule = variable.storage == ir::Storage::Module ||
                          (!variable.owner && (variable.storage == ir::Storage::Common ||
                                               variable.storage == ir::Storage::Constant));
  return isOfModule && !variable.module.empty() ? variable.module + " " + variable.name : "";
}

std::string keyOf(const ir::Procedure &procedure) {
  if (procedure.kind == ir::ProcedureKind::Module) return procedure.module + " " + procedure.name;
  return procedure.kind == ir::ProcedureKind::External ? procedure.symbol : "";
}

// Two files can disagree when one of them was compiled against an older version of a module.

bool agreeAsArguments(const ir::Variable *left, const ir::Variable *right) {
  if (!left || !right) return left == right;
  return ir::toString(left->type) == ir::toString(right->type) && left->rank() == right->rank() &&
         left->allocatable == right->allocatable && left->pointer == right->pointer &&
         left->value == right->value;
}

bool agree(const ir::Variable *left, const ir::Variable *right) {
  const auto haveSameBounds = [](const ir::Bounds &a, const ir::Bounds &b) {
    return ir::toString(a.lower) == ir::toString(b.lower) && ir::toString(a.upper) == ir::toString(b.upper);
  };
  return left && right && agreeAsArguments(left, right) && left->name == right->name &&
         left->storage == right->storage && left->opaqueBytes == right->opaqueBytes &&
         left->isCoarray == right->isCoarray &&
         std::ranges::equal(left->bounds, right->bounds, haveSameBounds) &&
         ir::toString(left->initial) == ir::toString(right->initial);
}

bool agree(const ir::Procedure &left, const ir::Procedure &right) {
  if (!left.explicitInterface || !right.explicitInterface) return true;
  return std::ranges::equal(left.dummies, right.dummies, agreeAsArguments) &&
         agreeAsArguments(left.result, right.result);
}

void require(bool agreement, const std::string &name) {
  if (!agreement) throw std::runtime_error("it was compiled with another declaration of '" + name + "'");
}

} // namespace

template <class Node> void Importer::Index<Node>::catchUp(const std::deque<Node> &nodes) {
  for (; seen < nodes.size(); ++seen)
    if (const std::string key = keyOf(nodes[seen]); !key.empty()) byKey.try_emplace(key, &nodes[seen]);
}

template <class Node> const Node *Importer::Index<Node>::counterpartOf(const Node &node) const {
  const auto found = byKey.find(keyOf(node));
  return found == byKey.end() ? nullptr : found->second;
}

NodeMap Importer::bind(const ir::Program &unit) {
  types_.catchUp(program_.types);
  variables_.catchUp(program_.variables);
  procedures_.catchUp(program_.procedures);

  NodeMap nodeMap;
  // The components of a known type, and the dummies of a known procedure, are known with it.
  std::map<const ir::Variable *, const ir::Variable *> parts;
  const auto bindParts = [&](const auto &theirs, const auto &ours) {
    for (std::size_t i = 0; i < std::min(theirs.size(), ours.size()); ++i) parts[theirs[i]] = ours[i];
  };
  for (const ir::DerivedType &type : unit.types) {
    const ir::DerivedType *known = nodeMap.types.emplace_back(types_.counterpartOf(type));
    if (!known) continue;
    require(
        std::ranges::equal(type.components, known->components, [](auto *a, auto *b) { return agree(a, b); }),
        type.name);
    bindParts(type.components, known->components);
  }
  for (const ir::Procedure &procedure : unit.procedures) {
    const ir::Procedure *known = procedures_.counterpartOf(procedure);
    // One external may have several interfaces, as when BIND(C) gives them one name.
    if (known && known->kind == ir::ProcedureKind::External && !known->hasBody && !agree(procedure, *known))
      known = nullptr;
    nodeMap.procedures.push_back(known);
    if (!known) continue;
    require(agree(procedure, *known), procedure.name);
    if (&procedure != &unit.procedures.front()) bindParts(procedure.dummies, known->dummies);
  }
  for (const ir::Variable &variable : unit.variables) {
    const auto part = parts.find(&variable);
    const ir::Variable *known = variables_.counterpartOf(variable);
    if (known) require(agree(&variable, known), variable.name);
    nodeMap.variables.push_back(part != parts.end() ? part->second : known);
  }
  return nodeMap;
}

void Importer::import(const llvm::json::Value &unit, const std::string &fingerprint,
                      ir::Procedure &procedure) {
  // A first reading, into a Program of its own, finds every fault before the real one is touched.
  ir::Program trial;
  readUnit(unit, {}, trial, trial.procedures.emplace_back());
  ir::verify(trial);
  require(keyOf(trial.procedures.front()) == keyOf(procedure), procedure.name);
  NodeMap nodeMap = bind(trial);

  const std::size_t firstNew = program_.procedures.size();
  readUnit(unit, std::move(nodeMap), program_, procedure);
  procedure.fingerprint = fingerprint;
  for (std::size_t i = firstNew; i < program_.procedures.size(); ++i)
    if (program_.procedures[i].host) program_.procedures[i].fingerprint = fingerprint;
}

} // namespace f90cuda::store
