#include "host/plan/new_arrays.h"

#include "facts/escapes.h"
#include "facts/type_properties.h"
#include "facts/visibility.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

bool isAllocatableArray(const ExprPtr &designator) {
  return designator->variable && designator->variable->allocatable && designator->rank > 0 &&
         designator->type.isArithmeticOrLogical();
}

/// Whether it means the same object while that object's components change.
bool isStable(const ExprPtr &designator) {
  if (!isDesignator(*designator) || rootOf(designator)->storage == Storage::Constant ||
      rootOf(designator)->isVolatile)
    return false;
  return std::ranges::all_of(pathOf(designator), [](const Part &part) {
    return std::ranges::all_of(part.subscripts, [](const ExprPtr &subscript) {
      const ExprPtr &value = subscript->op == Op::Convert ? subscript->args[0] : subscript;
      return value->op == Op::Constant || (value->op == Op::Variable && isLoneScalar(value));
    });
  });
}

/// False if assigning the components one by one might not do what assigning the whole does.
bool addComponents(const DeepCopy::Part &object, const Procedure &procedure, DeepCopy &copy) {
  return std::ranges::all_of(object.target->type.derived->components, [&](const Variable *member) {
    const Type &type = member->type;
    if (member->pointer || type.category == Category::Other || !isAccessible(procedure, *member))
      return false;
    const DeepCopy::Part part{component(object.target, member), component(object.source, member)};
    if (type.derived)
      return !member->allocatable && member->rank() == 0 && !type.derived->parameterized &&
             addComponents(part, procedure, copy);
    copy.components.push_back(part);
    return !member->allocatable || member->rank() == 0 || type.isArithmeticOrLogical();
  });
}

std::optional<DeepCopy> planAssignment(const Stmt &stmt, const Procedure &procedure) {
  const Type &type = stmt.target->type;
  if (!holdsAllocatables(type) || mayFinalize(type) || type != stmt.value->type || stmt.target->rank > 0 ||
      type.derived->definedAssignment || type.derived->parameterized || !isStable(stmt.target) ||
      !isStable(stmt.value) || pathOf(stmt.target).back().variable->storage == Storage::Associate)
    return std::nullopt;
  // The assignment might have to allocate it.
  if (stmt.target->variable && stmt.target->variable->allocatable) return std::nullopt;
  DeepCopy copy{{stmt.target, stmt.value}};
  return addComponents(copy.whole, procedure, copy) ? std::optional(copy) : std::nullopt;
}

std::optional<DeepCopy> planAllocation(const Stmt &stmt) {
  if (stmt.objects.size() != 1 || stmt.reads.size() != 1 || stmt.hasMold || !stmt.writes.empty())
    return std::nullopt;
  const ExprPtr &target = stmt.objects.front();
  const ExprPtr &source = stmt.reads.front();
  const bool isPlainCopy = isAllocatableArray(target) && isStable(target) && source->variable &&
                           source->type == target->type && source->rank == target->rank && isStable(source) &&
                           isSimplyContiguous(pathOf(source));
  return isPlainCopy ? std::optional(DeepCopy{{target, source}}) : std::nullopt;
}

/// The IR lists SOURCE= among the bounds.
bool maySpecifySource(std::string text) {
  std::erase(text, ' ');
  return text.find(",source=") != std::string::npos;
}

} // namespace

bool DeepCopy::moves(const ExprPtr &source) const {
  if (components.empty()) return equal(whole.source, source);
  return isAllocatableArray(source) &&
         std::ranges::any_of(components, [&](const Part &part) { return equal(part.source, source); });
}

std::optional<DeepCopy> planDeepCopy(const Stmt &stmt, const Procedure &procedure, const FileSummary &file) {
  // The copy puts data on a device, which the procedure's callers must expect.
  if (!file.mayOffload(procedure)) return std::nullopt;
  std::optional<DeepCopy> copy;
  if (stmt.kind == Kind::Assign) copy = planAssignment(stmt, procedure);
  if (stmt.kind == Kind::Allocate) copy = planAllocation(stmt);
  if (!copy) return std::nullopt;
  std::vector<DeepCopy::Part> arrays = copy->components.empty() ? std::vector{copy->whole} : copy->components;
  std::erase_if(arrays, [&](const DeepCopy::Part &part) { return !copy->moves(part.source); });
  const bool areNoticed = std::ranges::all_of(arrays, [&](const DeepCopy::Part &part) {
    return file.mayBeResident(pathOf(part.target)) && file.mayBeResident(pathOf(part.source)) &&
           noticeFor(part.target, AccessMode::Write) && noticeFor(part.source, AccessMode::Read);
  });
  return !arrays.empty() && areNoticed ? copy : std::nullopt;
}

std::vector<Notice> undefinedAfter(const Stmt &stmt, const FileSummary &file) {
  if (stmt.kind != Kind::Allocate || maySpecifySource(file.source().statements[stmt.head].text) ||
      !file.effectsOf(stmt).calls.empty() || file.effectsOf(stmt).opaque)
    return {};
  // With STAT=, an array that was allocated already keeps its values.
  std::vector<ExprPtr> succeeded;
  for (const ExprPtr &status : stmt.writes) {
    if (!status->type.isInteger()) continue;
    if (status->op != Op::Variable) return {};
    succeeded.push_back(binary(Op::Equal, status, integer(0, status->type)));
  }
  std::vector<Notice> arrays;
  for (const ExprPtr &object : stmt.objects) {
    if (object->rank == 0 || !object->type.isArithmeticOrLogical() || !isStable(object) ||
        !file.mayBeResident(pathOf(object)))
      continue;
    if (std::optional<Notice> notice = noticeFor(object, AccessMode::Write)) {
      notice->conditions = succeeded;
      arrays.push_back(std::move(*notice));
    }
  }
  return arrays;
}

bool startsUndefined(const Variable &local) {
  constexpr double leastBytes = 4096;
  return local.storage == Storage::Local && local.owner && local.owner->kind != ProcedureKind::Main &&
         local.rank() > 0 && local.type.isArithmeticOrLogical() && !local.equivalenced && !local.isVolatile &&
         !isStaticBySize(local) && (bytesOf(local) == 0 || bytesOf(local) >= leastBytes);
}

} // namespace f90cuda::host
