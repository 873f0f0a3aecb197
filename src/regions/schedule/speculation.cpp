#include "regions/schedule/speculation.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Whether the launcher's footprints hold exactly the elements of this access, and it has checked them.
bool isForeseen(const Access &access, const Changes &region) {
  VariableList indices;
  for (const Enclosing &outer : access.enclosing) {
    bool isKnown = !outer.stmt->is<While>();
    forEachRead(*outer.stmt, [&](const ExprPtr &read) { isKnown = isKnown && region.isPrecomputable(read); });
    if (!isKnown) return false;
    if (outer.loop()) indices.push_back(outer.index());
  }
  VariableSet moved;
  for (const ExprPtr &subscript : access.subscripts()) {
    ExprPtr rest = subscript;
    for (const Variable *index : indices) {
      const ExprPtr growth = slope(subscript, index);
      if (!growth || !region.isPrecomputable(growth)) return false;
      if (constantOf(growth) != 0 && !moved.insert(index).second) return false;
      rest = rest - growth * reference(index);
    }
    if (!region.isPrecomputable(simplified(rest))) return false;
  }
  return !access.skippable;
}

VariableList arraysToCheck(Loop nest, const Changes &inRegion, const HostView &host) {
  VariableList arrays;
  const std::vector<Access> accesses = accessesIn(nest);
  for (const Access &access : accesses) {
    const auto vouches = [&](const Access &other) {
      return equal(other.element, access.element) && other.encloses(access) && isForeseen(other, inRegion);
    };
    if (host.has(access.array()) && !has(arrays, access.array()) && std::ranges::none_of(accesses, vouches))
      arrays.push_back(access.array());
  }
  return arrays;
}

/// Takes out of `varying` the indices whose values do not depend on the data.
Changes dataDependent(Loop nest, VariableSet varying) {
  VariableSet irregular;
  walk(nest, [&](const Stmt &stmt) {
    const Variable *variable = assignedBy(stmt);
    if (!variable) return;
    if (!stmt.is<Do>() || !Changes(varying).isPrecomputable(stmt.get<Do>().range)) irregular.insert(variable);
    if (irregular.contains(variable))
      varying.insert(variable);
    else
      varying.erase(variable);
  });
  return Changes(std::move(varying));
}

class Checker {
public:
  Checker(Changes fromData, const HostView &host) : fromData_(std::move(fromData)), host_(host) {}

  bool hasChecks = false;
  bool limitsTrips = false;

  void checkStatements(Body &body) {
    Body result;
    for (Stmt &stmt : body) {
      auto *loop = stmt.as<Do>();
      const auto *jump = stmt.as<Goto>();
      const bool isOpen = mayEndEarly(stmt);
      const bool isRagged = loop && !isShort(stmt) && !fromData_.isPrecomputable(loop->range);
      replaceEachExpr(stmt, [&](const ExprPtr &expr) { return checked(expr); });
      if (loop && !constantOf(loop->range.step))
        loop->range.step = check(Intrinsic::CheckedStep, loop->range.step->type, {loop->range.step});
      if (const auto *label = stmt.as<Label>()) passed_.insert(label->id);
      for (Body &inner : bodiesOf(stmt)) checkStatements(inner);
      if (isOpen)
        bodiesOf(stmt)[0].insert(bodiesOf(stmt)[0].begin(), spend(stmt.location, integer(1)));
      else if (isRagged)
        result.push_back(spend(stmt.location, tripCount(loop->range)));
      else if (jump && passed_.contains(jump->label))
        result.push_back(spend(stmt.location, integer(1)));
      result.push_back(std::move(stmt));
    }
    body = std::move(result);
  }

private:
  ExprPtr check(Intrinsic which, Type type, std::vector<ExprPtr> args) {
    hasChecks = true;
    return intrinsic(which, type, std::move(args));
  }

  ExprPtr checked(const ExprPtr &expr) {
    std::vector<ExprPtr> args = expr->args;
    for (ExprPtr &arg : args) arg = checked(arg);
    const bool isRemainder = infoOf(*expr).isRemainder;
    if (expr->type.isInteger() && (expr->op == Op::Divide || isRemainder) &&
        constantOf(args[1]).value_or(0) <= 0) {
      if (!isRemainder) return check(Intrinsic::CheckedQuotient, expr->type, args);
      args[1] = check(Intrinsic::CheckedModulus, expr->type, {args[1]});
    }
    if (expr->op == Op::Index && !host_.has(rootOf(expr)))
      for (std::size_t arg = 1; arg < args.size(); ++arg)
        if (const Bounds &bounds = rootOf(expr)->bounds[arg - 1]; !fromData_.isPrecomputable(args[arg]))
          args[arg] = check(Intrinsic::CheckedSubscript, indexType, {args[arg], bounds.lower, bounds.upper});
    return args == expr->args ? expr : withArgs(*expr, std::move(args));
  }

  Stmt spend(const Location &location, const ExprPtr &trips) {
    limitsTrips = true;
    return makeAbandonIf(location, check(Intrinsic::ExhaustsTrips, logicalType, {trips}));
  }

  const Changes fromData_;
  const HostView &host_;
  std::set<int> passed_;
};

} // namespace

void checkSpeculation(Kernel &kernel, Loop nest, Loop whole, const Region &region) {
  const Changes inRegion(region.body);
  VariableSet varying = inRegion.variables();
  varying.insert(kernel.privates.begin(), kernel.privates.end());
  Checker checker(dataDependent(nest, std::move(varying)), region.host);
  checker.checkStatements(kernel.body);
  VariableList arrays = arraysToCheck(whole, inRegion, region.host);
  if (!checker.hasChecks && arrays.empty()) return;
  kernel.speculation = {std::move(arrays), checker.limitsTrips};
  // The checks belong to one iteration at a time.
  if (auto *onCpu = kernel.schedule.as<CpuNest>()) onCpu->lockstep.reset();
}

} // namespace f90cuda::regions
