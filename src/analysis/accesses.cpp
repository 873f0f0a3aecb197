#include "analysis/accesses.h"

#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::analysis {

using namespace ir;

namespace {

class Collector {
public:
  std::vector<Access> accesses;

  void visit(const Body &body) {
    for (const Stmt &stmt : body) visit(stmt);
  }

  void visit(const Stmt &stmt) {
    passed_.insert(stmt.label);
    pending_.erase(stmt.label);
    forEachRead(stmt, [&](const ExprPtr &read) { addReads(read, stmt, false); });
    if (stmt.target && stmt.target->op == Op::Index) add(stmt.target, stmt).write = true;
    switch (stmt.kind) {
    case Kind::Goto:
      if (!passed_.contains(stmt.jumps[0])) pending_.insert(stmt.jumps[0]);
      break;
    case Kind::If: visitBranches(stmt); break;
    case Kind::Do:
    case Kind::While: {
      const std::size_t outside = leavableDepth_;
      if (jumpsOut(stmt.body)) leavableDepth_ = guards_.size() + 1;
      visitUnder({&stmt}, stmt.body);
      leavableDepth_ = outside;
      break;
    }
    default: visit(stmt.body);
    }
  }

private:
  Access &add(const ExprPtr &element, const Stmt &stmt) {
    return accesses.emplace_back(Access{.element = element,
                                        .stmt = &stmt,
                                        .guards = guards_,
                                        .skippable = !pending_.empty() || leavableDepth_ > 0,
                                        .bypasses = pending_,
                                        .leavableDepth = leavableDepth_});
  }

  void addReads(const ExprPtr &expr, const Stmt &stmt, bool lazy) {
    const bool shortCircuits = expr->op == Op::And || expr->op == Op::Or;
    for (std::size_t arg = 0; arg < expr->args.size(); ++arg)
      if (expr->args[arg])
        addReads(expr->args[arg], stmt,
                 lazy || (shortCircuits && arg == 1) || (expr->name == "merge" && arg < 2));
    if (expr->op == Op::Index) add(expr, stmt).skippable |= lazy;
  }

  void visitUnder(Guard guard, const Body &body) {
    guards_.push_back(guard);
    visit(body);
    guards_.pop_back();
  }

  void visitBranches(const Stmt &stmt) {
    const std::size_t first = accesses.size();
    visitUnder({&stmt, true}, stmt.body);
    const std::size_t middle = accesses.size();
    visitUnder({&stmt, false}, stmt.otherwise);
    const std::size_t end = accesses.size();
    const auto storesAlways = [&](const Access &access) {
      return access.write && !access.skippable && access.guards.size() == guards_.size() + 1;
    };
    const Changes changes(stmt);
    for (std::size_t one = first; one < middle; ++one)
      for (std::size_t other = middle; other < end && storesAlways(accesses[one]); ++other)
        if (storesAlways(accesses[other]) && equal(accesses[one].element, accesses[other].element) &&
            std::ranges::all_of(accesses[one].subscripts(),
                                [&](const ExprPtr &s) { return changes.spare(s); })) {
          Access &both = add(ExprPtr(accesses[one].element), stmt);
          both.write = both.implied = true;
          break;
        }
  }

  std::vector<Guard> guards_;
  std::set<int> passed_;
  std::set<int> pending_;
  std::size_t leavableDepth_ = 0;
};

} // namespace

bool Access::isUnconditional() const {
  return !skippable &&
         std::ranges::all_of(guards, [](const Guard &guard) { return guard.stmt->kind == Kind::Do; });
}

std::vector<Access> accessesIn(const Body &body) {
  Collector collector;
  collector.visit(body);
  return std::move(collector.accesses);
}

std::vector<Access> accessesIn(const Stmt &stmt) {
  Collector collector;
  collector.visit(stmt);
  return std::move(collector.accesses);
}

std::vector<Access> accessesTo(const Variable *array, const std::vector<Access> &accesses) {
  std::vector<Access> chosen;
  std::ranges::copy_if(accesses, std::back_inserter(chosen),
                       [&](const Access &access) { return access.array() == array; });
  return chosen;
}

} // namespace f90cuda::analysis
