#include "transform/speculation.h"

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;
using namespace analysis;

namespace {

/// Whether the launcher's footprints hold exactly the elements of this access, and it has checked them.
bool isForeseen(const Access &access, const Changes &region) {
  VariableList indices;
  for (const Guard &guard : access.guards) {
    bool isKnown = guard.stmt->kind != Kind::While;
    forEachRead(*guard.stmt, [&](const ExprPtr &read) { isKnown = isKnown && region.precomputable(read); });
    if (!isKnown) return false;
    if (guard.stmt->kind == Kind::Do) indices.push_back(guard.stmt->ranges[0].index);
  }
  VariableSet moved;
  for (const ExprPtr &subscript : access.subscripts()) {
    ExprPtr rest = subscript;
    for (const Variable *index : indices) {
      const ExprPtr growth = slope(subscript, index);
      if (!growth || !region.precomputable(growth)) return false;
      if (constantOf(growth) != 0 && !moved.insert(index).second) return false;
      rest = rest - growth * reference(index);
    }
    if (!region.precomputable(toExpr(expand(rest)))) return false;
  }
  return !access.skippable;
}

class Checker {
public:
  Checker(const Draft &draft, const Stmt &loop, Kernel &kernel)
      : draft_(draft), kernel_(kernel), region_(draft.body) {
    fromData_ = region_.variables();
    fromData_.insert(kernel.privates.begin(), kernel.privates.end());
    findRegularIndices(loop);
    const std::vector<Access> accesses = accessesIn(loop);
    for (const Access &access : accesses) {
      const auto vouches = [&](const Access &other) {
        return equal(other.element, access.element) &&
               std::ranges::mismatch(other.guards, access.guards).in1 == other.guards.end() &&
               isForeseen(other, region_);
      };
      if (draft.hostData(access.array()) && std::ranges::count(kernel.checkedArrays, access.array()) == 0 &&
          std::ranges::none_of(accesses, vouches))
        kernel.checkedArrays.push_back(access.array());
    }
  }

  bool run() {
    checkStatements(kernel_.body);
    return hasChecks_ || !kernel_.checkedArrays.empty();
  }

private:
  bool isRegular(const ExprPtr &expr) const { return Changes(fromData_).precomputable(expr); }
  bool isRegular(const Range &range) const {
    return isRegular(range.first) && isRegular(range.last) && isRegular(range.step);
  }

  /// Those whose values do not depend on the data.
  void findRegularIndices(const Stmt &loop) {
    VariableSet irregular;
    walk(loop, [&](const Stmt &stmt) {
      const Variable *variable = assignedBy(stmt);
      if (!variable) return;
      if (stmt.kind != Kind::Do || !isRegular(stmt.ranges[0])) irregular.insert(variable);
      if (irregular.contains(variable))
        fromData_.insert(variable);
      else
        fromData_.erase(variable);
    });
  }

  ExprPtr check(const std::string &name, Type type, std::vector<ExprPtr> args) {
    hasChecks_ = true;
    return intrinsic(std::string(speculationCheck) + name, type, std::move(args));
  }

  ExprPtr checked(const ExprPtr &expr) {
    std::vector<ExprPtr> args = expr->args;
    for (ExprPtr &arg : args) arg = checked(arg);
    const bool isRemainder = expr->name == "mod" || expr->name == "modulo";
    if (expr->type.isInteger() && (expr->op == Op::Divide || isRemainder) &&
        constantOf(args[1]).value_or(0) <= 0) {
      if (!isRemainder) return check("quotient", expr->type, args);
      args[1] = check("modulus", expr->type, {args[1]});
    }
    if (expr->op == Op::Index && !draft_.hostData(rootOf(expr)))
      for (std::size_t arg = 1; arg < args.size(); ++arg)
        if (const Bounds &bounds = rootOf(expr)->bounds[arg - 1]; !isRegular(args[arg]))
          args[arg] = check("within", indexType, {args[arg], bounds.lower, bounds.upper});
    return args == expr->args ? expr : withArgs(*expr, std::move(args));
  }

  Stmt spend(const Location &location, const ExprPtr &trips) {
    kernel_.limitsTrips = true;
    return conditional(location, check("exhausts", logicalType, {trips}), {abandon("")});
  }

  void checkStatements(Body &body) {
    Body result;
    for (Stmt &stmt : body) {
      const bool isDo = stmt.kind == Kind::Do;
      const bool isOpen = mayEndEarly(stmt);
      const bool isRagged = isDo && !isShort(stmt) && !isRegular(stmt.ranges[0]);
      replaceEachExpr(stmt, [&](const ExprPtr &expr) { return checked(expr); });
      if (isDo && !constantOf(stmt.ranges[0].step))
        stmt.ranges[0].step = check("nonzero", stmt.ranges[0].step->type, {stmt.ranges[0].step});
      labels_.insert(stmt.label);
      checkStatements(stmt.body);
      checkStatements(stmt.otherwise);
      if (isOpen)
        stmt.body.insert(stmt.body.begin(), spend(stmt.location, integer(1)));
      else if (isRagged)
        result.push_back(spend(stmt.location, tripCount(stmt.ranges[0])));
      else if (stmt.kind == Kind::Goto && labels_.contains(stmt.jumps[0]))
        result.push_back(spend(stmt.location, integer(1)));
      result.push_back(std::move(stmt));
    }
    body = std::move(result);
  }

  const Draft &draft_;
  Kernel &kernel_;
  Changes region_;
  VariableSet fromData_;
  std::set<int> labels_; ///< Those passed so far.
  bool hasChecks_ = false;
};

} // namespace

bool checkSpeculation(const Draft &draft, const Stmt &loop, Kernel &kernel) {
  return kernel.speculates = Checker(draft, loop, kernel).run();
}

} // namespace f90cuda::transform
