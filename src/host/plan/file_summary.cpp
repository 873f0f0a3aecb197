#include "host/plan/file_summary.h"

#include "f90cuda/abi/markers.h"
#include "facts/declarations.h"
#include "facts/type_properties.h"
#include "host/plan/signatures.h"
#include "ir/build.h"
#include "ir/intrinsics.h"
#include "ir/print.h"
#include "ir/walk.h"

#include <algorithm>
#include <ranges>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

std::string whyUntranslated(const Source &source, const Procedure &procedure) {
  if (!procedure.obstacle.empty()) return procedure.obstacle;
  if (std::ranges::any_of(procedure.spellings | std::views::keys, &Variable::isCrayPointee))
    return "it uses Cray pointers";
  if (procedure.endLabel != source.statements[procedure.end].label)
    return "its END has a label and follows CONTAINS";
  if (procedure.recursive && procedure.savesAll)
    return "it is RECURSIVE and has a SAVE statement without a list";
  return {};
}

bool isLeadingElement(const Path &path) {
  const auto &[array, subscripts] = path.front();
  if (path.size() > 1 || array->storage != Storage::Dummy || !array->type.isInteger() ||
      subscripts.size() != 1 || (array->shape != Shape::Explicit && array->shape != Shape::AssumedSize))
    return false;
  const auto index = constantOf(subscripts.front());
  const auto lower = constantOf(array->bounds.front().lower);
  return index && lower && *index >= *lower && *index - *lower < leadingCount;
}

bool finalizesAny(const std::vector<const Variable *> &locals) {
  return std::ranges::any_of(
      locals, [](const Variable *local) { return diesWithScope(*local) && mayFinalize(local->type); });
}

} // namespace

bool isDefinedHere(const Procedure &procedure) {
  if (procedure.kind == ProcedureKind::StatementFunction || procedure.kind == ProcedureKind::Interface)
    return false;
  return procedure.fingerprint.empty() && (procedure.hasBody || !procedure.obstacle.empty()) &&
         (!procedure.host || isDefinedHere(*procedure.host));
}

bool diesWithScope(const Variable &variable) {
  return !variable.pointer && (variable.storage == Storage::Local || variable.value);
}

FileSummary::FileSummary(const Program &program, const std::vector<LaunchSite> &regions)
    : source_(program.source), aliases_(program) {
  chooseProcedures(program);
  for (const Procedure *procedure : translated_) {
    checkSpecifications(*procedure);
    walkDivisible(procedure->body, [&](const Stmt &stmt) {
      const StatementEffects &effects = effects_[&stmt] = facts::effectsOf(stmt, contextOf(*procedure));
      ownModifications_[procedure].add(effects);
      for (const CallSite &site : effects.calls) callees_[procedure].insert(site.call->procedure);
    });
  }
  findOffloading(regions);
  findExposed(regions);
  for (auto &[procedure, reads] : aware_)
    reads.polymorphicDummy |= std::ranges::any_of(
        procedure->dummies, [&](const Variable *dummy) { return dummy && isReadAhead(*dummy); });
}

void FileSummary::chooseProcedures(const Program &program) {
  for (const Procedure &procedure : program.procedures) {
    if (!isDefinedHere(procedure)) continue;
    const std::string obstacle = whyUntranslated(program.source, procedure);
    if (obstacle.empty()) {
      translated_.push_back(&procedure);
      continue;
    }
    remarks_.push_back({procedure.location,
                        Outcome::Untranslated,
                        "'" + procedure.name + "' is compiled as it is: " + obstacle,
                        {},
                        program.source.statements[std::max(procedure.end, 0)].endLine});
  }
}

void FileSummary::checkSpecifications(const Procedure &procedure) {
  const StatementEffects effects = facts::effectsOf(procedure.specifications, contextOf(procedure));
  EntryReads reads;
  std::string culprit;
  if (effects.opaque || !effects.calls.empty()) culprit = "a function";
  for (const SourceAccess &access : effects.accesses) {
    const Path path = pathOf(access.designator);
    const Variable &root = *path.front().variable;
    Type declared = root.type;
    declared.polymorphic = false;
    const bool isLeading = root.type.polymorphic && isCompact(declared) && path.size() == 2 &&
                           liesInLeadingBytes(declared, *path.back().variable);
    const bool noticedByCaller = root.storage == Storage::Dummy && root.owner == &procedure &&
                                 root.shape == Shape::Scalar && !root.isIndirect() &&
                                 (isSmall(declared) || isLeading);
    reads.polymorphicDummy |= noticedByCaller && root.type.polymorphic;
    // Which of the host's variables are exposed is not known yet.
    if (root.owner && root.owner != &procedure) exposed_.insert(&root);
    if (noticedByCaller || !mayBeResident(path)) continue;
    if (root.storage == Storage::Common && root.rank() == 0 && root.type.isArithmeticOrLogical() &&
        !root.pointer)
      reads.inCommon.push_back(&root);
    else if (root.owner == &procedure && isLeadingElement(path))
      reads.leadingElements = true;
    else
      culprit = "'" + toString(access.designator) + "'";
  }
  if (culprit.empty())
    aware_.emplace(&procedure, reads);
  else
    remarks_.push_back(
        {procedure.location,
         Outcome::Serial,
         "calls of '" + procedure.name + "' bring all data back to the host: its declarations use " + culprit,
         {{procedure.location, "entry-reads", "its declarations use " + culprit,
           "Pass the bounds of its arrays as scalar arguments."}}});
}

void FileSummary::findOffloading(const std::vector<LaunchSite> &regions) {
  for (const LaunchSite &region : regions) offloading_.insert(region.procedure);
  const auto mayMoveData = [&](const Stmt &stmt) {
    const auto found = effects_.find(&stmt);
    if (found == effects_.end()) return false;
    const StatementEffects &effects = found->second;
    return effects.opaque || !effects.finalized.empty() || finalizesAny(stmt.locals) ||
           std::ranges::any_of(effects.calls,
                               [&](const CallSite &site) { return kindOf(*site.call) != CalleeKind::Quiet; });
  };
  for (bool grew = true; grew;) {
    grew = false;
    for (const Procedure *procedure : translated_)
      if (!mayOffload(*procedure) &&
          (finalizesAny(procedure->locals) || contains(procedure->body, mayMoveData)))
        grew = offloading_.insert(procedure).second;
  }
}

void FileSummary::findExposed(const std::vector<LaunchSite> &regions) {
  const auto exposeAll = [&](const ExprPtr &expr) {
    walk(expr, [&](const ExprPtr &node) {
      if (node->op == Op::Variable) exposed_.insert(node->variable);
    });
  };
  for (const LaunchSite &region : regions)
    for (const Operand &operand : region.operands) {
      exposeAll(operand.object);
      std::ranges::for_each(operand.words, exposeAll);
    }
  for (const auto &[stmt, effects] : effects_) {
    const bool quiet = std::ranges::all_of(
        effects.calls, [&](const CallSite &site) { return kindOf(*site.call) == CalleeKind::Quiet; });
    // Even a quiet callee can move an allocation.
    for (const ExprPtr &actual : effects.passed)
      if (const Variable *root = rootOf(actual); !quiet || root->allocatable || holdsDescriptors(root->type))
        exposed_.insert(root);
    if (stmt->kind == Kind::Call)
      for (const ExprPtr &object : effects.rebound) exposed_.insert(rootOf(object));
    if (stmt->kind == Kind::SelectType) exposed_.insert(rootOf(stmt->value));
    for (const Association &association : stmt->associations) exposed_.insert(rootOf(association.selector));
  }
  for (const Procedure *procedure : translated_)
    walkExprs(procedure->body, [&](const ExprPtr &node) {
      if (node->op == Op::Unknown || calls(*node, Intrinsic::Loc)) exposeAll(node);
    });
}

CalleeKind FileSummary::kindOf(const Expr &call) const {
  const Procedure *callee = call.procedure;
  if (call.callee) return CalleeKind::Indirect;
  if (!callee) return CalleeKind::Foreign;
  if (isAware(*callee) && argumentsAgree(actualLetters(call).c_str(), dummyLetters(*callee).c_str()))
    return mayOffload(*callee) ? CalleeKind::Offloads : CalleeKind::Quiet;
  return isDefinedHere(*callee) || callee->symbol.empty() ? CalleeKind::Foreign : CalleeKind::Elsewhere;
}

const Modifications &FileSummary::modificationsOf(const Procedure &callee) const {
  const auto [entry, isNew] = allModifications_.try_emplace(&callee);
  std::set<const Procedure *> seen{&callee};
  std::vector<const Procedure *> waiting(isNew ? 1 : 0, &callee);
  while (!waiting.empty()) {
    const Procedure *next = waiting.back();
    waiting.pop_back();
    if (const auto own = ownModifications_.find(next); own != ownModifications_.end())
      entry->second.add(own->second);
    if (const auto called = callees_.find(next); called != callees_.end())
      for (const Procedure *procedure : called->second)
        if (seen.insert(procedure).second) waiting.push_back(procedure);
  }
  return entry->second;
}

Modifications FileSummary::modificationsOf(const StatementEffects &effects) const {
  Modifications modified;
  modified.add(effects);
  for (const CallSite &site : effects.calls)
    if (site.call->procedure) modified.add(modificationsOf(*site.call->procedure));
  return modified;
}

bool FileSummary::isExposed(const Variable &variable) const {
  const bool own = variable.storage == Storage::Local || variable.storage == Storage::Saved ||
                   variable.storage == Storage::Result;
  return !own || !variable.owner || variable.target || variable.equivalenced || exposed_.contains(&variable);
}

/// Whether a scalar variable may lie inside an array, and its procedure has to say so itself.
bool FileSummary::mayBeElement(const Variable &scalar) const {
  // C_F_POINTER can make an array of a structure.
  if (scalar.pointer ||
      (scalar.target && scalar.type.derived && isPlain(scalar.type) && scalar.storage != Storage::Dummy))
    return true;
  if (scalar.allocatable || scalar.value) return false;
  if (scalar.storage == Storage::Dummy)
    return !isSmall(scalar.type) || !scalar.owner || mayOffload(*scalar.owner);
  if (scalar.storage == Storage::Associate) {
    const auto selector = aliases_.selectors.find(&scalar);
    return selector == aliases_.selectors.end() ||
           (isDesignator(*selector->second) && mayBeResident(pathOf(selector->second)));
  }
  return scalar.storage == Storage::Common || scalar.equivalenced;
}

/// Whether callers bring back the scalar components of a CLASS dummy. Notices in a small routine would keep
/// gfortran from optimising the loops into which it is inlined.
bool FileSummary::isReadAhead(const Variable &dummy) const {
  return dummy.storage == Storage::Dummy && dummy.type.polymorphic && dummy.type.derived &&
         dummy.shape == Shape::Scalar && !dummy.isIndirect() && dummy.intent == Intent::In && dummy.owner &&
         !dummy.owner->elemental && !mayOffload(*dummy.owner) &&
         isSmall({Category::Derived, 0, dummy.type.derived});
}

bool FileSummary::mayBeResident(const Path &path) const {
  const Variable &root = *path.front().variable;
  const auto isPlainScalar = [](const Part &part) { return !part.isArray() && !part.variable->isIndirect(); };
  if (path.back().variable->type.isArithmeticOrLogical() && isReadAhead(root) &&
      std::ranges::all_of(path, isPlainScalar))
    return false;
  if (root.storage == Storage::Constant || root.storage == Storage::Index ||
      root.storage == Storage::Temporary)
    return false;
  const bool throughPointer =
      std::ranges::any_of(path, [](const Part &part) { return part.variable->pointer; });
  if (!throughPointer && !isExposed(root)) return false;
  const std::size_t start = storageStart(path);
  const Variable &first = *path[start].variable;
  const Variable &leaf = *path.back().variable;
  // Procedures or C pointers. An array of TYPE(*), which may be anything, is a dummy without subscripts.
  const bool mayBeAssumedType = (first.storage == Storage::Dummy || first.storage == Storage::Associate) &&
                                first.shape != Shape::Scalar && first.shape != Shape::Explicit &&
                                !first.isIndirect() && path[start].subscripts.empty();
  if (first.type.category == Category::Other && !first.type.polymorphic && !mayBeAssumedType) return false;
  if (first.type.category == Category::Character)
    return first.pointer || (root.target && path[start].isArray()) || first.equivalenced ||
           first.storage == Storage::Common || first.storage == Storage::Associate;
  if (first.storage == Storage::Dummy && first.shape == Shape::Scalar && !first.isIndirect() &&
      !first.value && !mayBeElement(first))
    return false;
  if (leaf.type.polymorphic || holdsArrays(leaf.type)) return true;
  for (std::size_t i = path.size(); i-- > start;) {
    if (holdsDescriptors(path[i].variable->type)) return false;
    if (path[i].isArray()) return true;
  }
  return mayBeElement(first);
}

} // namespace f90cuda::host
