// The variables that begin and end inside a region: those of callees and BLOCKs, and the allocatables and
// pointers that it sets itself.
#include "analysis/escapes.h"
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

/// The procedure, and those of its internal procedures that it uses.
std::set<const Procedure *> familyOf(const Procedure &procedure) {
  std::set<const Procedure *> family{&procedure};
  for (std::vector<const Procedure *> left{&procedure}; !left.empty();) {
    const Procedure *member = left.back();
    left.pop_back();
    walkExprs(member->body, [&](const ExprPtr &node) {
      if (node->procedure && node->procedure->host == &procedure && family.insert(node->procedure).second)
        left.push_back(node->procedure);
    });
  }
  return family;
}

bool isOpaque(const Procedure *procedure) { return !procedure->hasBody || !procedure->obstacle.empty(); }

bool headMentions(const Stmt &stmt, const Variable *variable) {
  bool found = false;
  forEachExpr(stmt, [&](const ExprPtr &expr) { found = found || mentions(expr, variable); });
  return found;
}

bool mayDefine(const Stmt &stmt, const Variable *variable) {
  const auto isIt = [&](const ExprPtr &expr) { return rootOf(expr) == variable; };
  const auto isPassed = [&](const Expr &node) {
    if (node.op == Op::Unknown) return true;
    if (node.op == Op::ImpliedDo) return node.variable == variable;
    if (node.op != Op::Call) return false;
    if (!node.procedure) return true;
    const auto &dummies = node.procedure->dummies;
    for (std::size_t number = 0; number < node.args.size(); ++number) {
      const Variable *dummy = number < dummies.size() ? dummies[number] : nullptr;
      if (isIt(node.args[number]) && !(dummy && (dummy->intent == Intent::In || dummy->value))) return true;
    }
    return false;
  };
  const bool isIntrinsicCall = stmt.kind == Kind::Call && stmt.value->op != Op::Call;
  const bool isOnlyRead = !isIntrinsicCall && stmt.kind != Kind::Unknown && stmt.kind != Kind::Block &&
                          stmt.kind != Kind::SelectType;
  bool defines =
      isIt(stmt.target) || std::ranges::count(stmt.ranges, variable, &Range::index) != 0 ||
      std::ranges::any_of(stmt.writes, [&](const ExprPtr &item) { return mentions(item, variable); }) ||
      (!isOnlyRead && headMentions(stmt, variable));
  forEachExpr(stmt, [&](const ExprPtr &expr) { defines = defines || contains(expr, isPassed); });
  return defines;
}

/// Whether a statement outside `region` may use the target that the region gave a pointer.
bool usesOldTarget(const Body &body, const Variable *pointer, const Stmt *region, bool isNew) {
  for (const Stmt &stmt : body) {
    bool holdsRegion = false;
    walk(stmt, [&](const Stmt &inner) { holdsRegion = holdsRegion || &inner == region; });
    if (holdsRegion || stmt.label != 0) isNew = false;
    if (&stmt == region) continue;
    if (stmt.kind == Kind::PointerAssign && stmt.target->variable == pointer &&
        !mentions(stmt.value, pointer)) {
      isNew = true;
    } else if (stmt.kind != Kind::Nullify && !isNew &&
               (headMentions(stmt, pointer) || usesOldTarget(stmt.body, pointer, region, false) ||
                usesOldTarget(stmt.otherwise, pointer, region, false))) {
      return true;
    }
  }
  return false;
}

} // namespace

void Lowering::initialize(const Value &object, Body &out) {
  if (object.type.category != Category::Derived) return;
  if (!isPlain(object.type) || object.type.derived->finalizable)
    throw Refusal("an object of type '" + object.type.derived->name + "' is reset on entry to a procedure");
  forEachElement(object.extents, true, out, [&](const Subscripts &offsets, Body &body) {
    const Value element = fromPath(object.at(subscriptsAt(object, offsets), body));
    for (const Variable *member : object.type.derived->components)
      if (member->initial)
        store(componentOf(element, member), value(member->initial, body), nullptr, body);
      else
        initialize(componentOf(element, member), body);
  });
}

void Lowering::declare(const Variable &local, Body &out) {
  if (local.equivalenced || local.isVolatile)
    throw Refusal("kernels cannot hold '" + local.name + "', which is equivalenced or volatile");
  if (local.isIndirect()) {
    held_[&local] = {.depth = depth_, .isUnallocated = local.allocatable};
    return;
  }
  std::vector<ExprPtr> lowers;
  std::vector<ExprPtr> extents;
  for (const Bounds &bounds : local.bounds) {
    lowers.push_back(stable(subscript(bounds.lower, out), out));
    extents.push_back(
        tripCount({nullptr, lowers.back(), stable(subscript(bounds.upper, out), out), integer(1)}));
  }
  const Value result = rebased(temporary(local.name, local.type, extents, out), lowers);
  initialize(result, out);
  if (analysis::isStaticBySize(local))
    for (const Variable *leaf : flattener_.leavesOf(reference(rootOf(result.at(lowers, out)))))
      if (leaf->rank() > 0) draft_.staticLocals.push_back(leaf);
  frame().bindings[&local] = result;
}

/// A callee's variable that DATA or `=` initialises, and that nothing assigns, is a constant.
bool Lowering::keepsInitialValue(const Variable &variable) const {
  if (variable.storage != Storage::Saved || !variable.initial || variable.target || variable.equivalenced ||
      variable.inNamelist || variable.isVolatile || draft_.options.canName(reference(&variable)))
    return false;
  return std::ranges::none_of(familyOf(*variable.owner), [&](const Procedure *member) {
    return isOpaque(member) ||
           contains(member->body, [&](const Stmt &stmt) { return mayDefine(stmt, &variable); });
  });
}

void Lowering::hold(const ExprPtr &object, const std::function<std::optional<Value>()> &make) {
  const Variable *variable = object->op == Op::Variable ? object->variable : nullptr;
  const auto isPrivateToRegion = [&] {
    if (variable->storage != Storage::Local || variable->owner != &draft_.procedure || !only_) return false;
    const auto uses = [&](const Procedure *member) {
      return member != variable->owner && (isOpaque(member) || contains(member->body, [&](const Stmt &stmt) {
                                             return headMentions(stmt, variable);
                                           }));
    };
    return std::ranges::none_of(familyOf(draft_.procedure), uses) &&
           (variable->allocatable || !usesOldTarget(draft_.procedure.body, variable, only_, false));
  };
  const auto old = held_.find(variable);
  bool isAllowed = variable && !variable->type.polymorphic && !binding(variable);
  if (isAllowed && old == held_.end())
    isAllowed = isPrivateToRegion();
  else if (isAllowed && variable->storage == Storage::Result)
    isAllowed = old->second.isUnallocated && old->second.depth == depth_;
  else if (isAllowed)
    isAllowed = !old->second.value || old->second.depth == depth_;
  if (!isAllowed)
    throw Refusal((object->variable && object->variable->allocatable
                       ? "it allocates or deallocates (line "
                       : "it changes a pointer's target (line ") +
                  std::to_string(location_.line) + ")");
  const Scoped pins(frame().pinned, {});
  const std::optional<Value> target = make();
  held_[variable] = {target, target ? depth_ : -1, !target && variable->allocatable, frame().pinned};
}

void Lowering::allocate(const ExprPtr &object, const Value &shape, Body &out) {
  if (shape.rank() != object->rank) throw Refusal("a scalar is assigned to an unallocated array");
  hold(object, [&] {
    std::vector<ExprPtr> lowers = shape.lowers;
    std::vector<ExprPtr> extents = shape.extents;
    for (std::vector<ExprPtr> *bounds : {&lowers, &extents})
      for (ExprPtr &bound : *bounds) bound = stable(bound, out);
    const Value result = rebased(temporary(object->variable->name, object->type, extents, out), lowers);
    initialize(result, out);
    return result;
  });
}

void Lowering::allocation(const Stmt &stmt, Body &out) {
  const std::string line = " (line " + std::to_string(location_.line) + ")";
  if (stmt.kind == Kind::PointerAssign) {
    if (!stmt.reads.empty() || !stmt.value || !isDesignator(*stmt.value) ||
        stmt.target->type.category == Category::Other)
      throw Refusal("it changes a pointer's target" + line);
    return hold(stmt.target, [&] { return actual(stmt.value, out); });
  }
  // Only upper bounds can be told apart from the other operands.
  std::size_t bounds = 0;
  for (const ExprPtr &object : stmt.objects) bounds += stmt.kind == Kind::Allocate ? object->rank : 0;
  if (!stmt.writes.empty() || stmt.reads.size() != bounds ||
      std::ranges::any_of(stmt.reads,
                          [](const ExprPtr &read) { return read->rank > 0 || !read->type.isInteger(); }))
    throw Refusal("it allocates or deallocates" + line);
  auto upper = stmt.reads.begin();
  for (const ExprPtr &object : stmt.objects) {
    if (stmt.kind == Kind::Allocate) {
      if (!object->variable->allocatable) throw Refusal("it allocates or deallocates" + line);
      Value shape{.lowers = std::vector(object->rank, integer(1))};
      for (int dimension = 0; dimension < object->rank; ++dimension)
        shape.extents.push_back(maximum(convert(scalar(*upper++, out), indexType), integer(0)));
      allocate(object, shape, out);
      continue;
    }
    const auto held = held_.find(object->variable);
    const bool isOwn = held != held_.end() && held->second.value && object->variable->allocatable;
    if (stmt.kind == Kind::Deallocate && !isOwn) throw Refusal("it allocates or deallocates" + line);
    hold(object, [] { return std::nullopt; });
  }
}

/// Forgets what the current construct has allocated or associated.
void Lowering::releaseHeld() {
  for (auto &[variable, held] : held_) {
    if (held.depth != depth_) continue;
    const bool isHosts =
        variable->owner == &draft_.procedure && std::ranges::count(draft_.procedure.locals, variable) != 0;
    if (held.value && variable->allocatable && isHosts)
      throw Refusal("it leaves '" + variable->name + "' allocated");
    held = {};
  }
}

} // namespace f90cuda::transform
