#include "analysis/accesses.h"

namespace f90cuda::analysis {

using namespace loops;

namespace {

class Collector {
public:
  std::vector<Access> accesses;

  void visit(Statements statements) {
    for (const Stmt &stmt : statements) visitOne(stmt);
  }

private:
  void visitOne(const Stmt &stmt) {
    forEachRead(stmt, [&](const ExprPtr &read) { addReads(read, stmt, false); });
    match(
        stmt.node,
        [&](const Assign &assign) {
          if (assign.target->op == Op::Index) add(assign.target, stmt).write = true;
        },
        [&](const Accumulate &sum) { add(sum.element, stmt).write = true; },
        [&](const OneOf<Do, While> auto &loop) { visitLoop(stmt, loop.body); },
        [&](const If &choice) { visitBranches(stmt, choice); },
        [&](const Label &label) {
          passed_.insert(label.id);
          pending_.erase(label.id);
        },
        [&](const Goto &jump) {
          if (!passed_.contains(jump.label)) pending_.insert(jump.label);
        },
        [&](const LibraryCall &call) { visit(call.loops); },
        [](const OneOf<Abandon, DeclareTemporary, Reallocate> auto &) {});
  }

  Access &add(const ExprPtr &element, const Stmt &stmt) {
    return accesses.emplace_back(Access{.element = element,
                                        .stmt = &stmt,
                                        .enclosing = enclosing_,
                                        .skippable = !pending_.empty() || leavableDepth_ > 0,
                                        .bypasses = pending_,
                                        .leavableDepth = leavableDepth_});
  }

  void addReads(const ExprPtr &expr, const Stmt &stmt, bool lazy) {
    const bool shortCircuits = expr->op == Op::And || expr->op == Op::Or;
    const bool chooses = calls(*expr, Intrinsic::Merge);
    for (std::size_t arg = 0; arg < expr->args.size(); ++arg)
      addReads(expr->args[arg], stmt, lazy || (shortCircuits && arg == 1) || (chooses && arg < 2));
    if (expr->op == Op::Index) add(expr, stmt).skippable |= lazy;
  }

  void visitUnder(Enclosing outer, const Body &body) {
    enclosing_.push_back(outer);
    visit(body);
    enclosing_.pop_back();
  }

  void visitLoop(const Stmt &stmt, const Body &body) {
    const std::size_t outside = leavableDepth_;
    if (jumpsOut(body)) leavableDepth_ = enclosing_.size() + 1;
    visitUnder({&stmt}, body);
    leavableDepth_ = outside;
  }

  void visitBranches(const Stmt &stmt, const If &choice) {
    const std::size_t first = accesses.size();
    visitUnder({&stmt, true}, choice.taken());
    const std::size_t middle = accesses.size();
    visitUnder({&stmt, false}, choice.otherwise());
    const std::size_t end = accesses.size();
    const auto storesAlways = [&](const Access &access) {
      return access.write && !access.skippable && access.enclosing.size() == enclosing_.size() + 1;
    };
    for (std::size_t one = first; one < middle; ++one)
      for (std::size_t other = middle; other < end && storesAlways(accesses[one]); ++other)
        if (storesAlways(accesses[other]) && equal(accesses[one].element, accesses[other].element) &&
            Changes(stmt).isInvariant(accesses[one].subscripts())) {
          Access &both = add(ExprPtr(accesses[one].element), stmt);
          both.write = both.implied = true;
          break;
        }
  }

  std::vector<Enclosing> enclosing_;
  std::set<int> passed_;
  std::set<int> pending_;
  std::size_t leavableDepth_ = 0;
};

} // namespace

bool Access::isUnconditional() const {
  return !skippable && std::ranges::all_of(enclosing, &Enclosing::loop);
}

bool Access::encloses(const Access &other) const {
  return std::ranges::mismatch(enclosing, other.enclosing).in1 == enclosing.end();
}

std::vector<Access> accessesIn(Statements statements) {
  Collector collector;
  collector.visit(statements);
  return std::move(collector.accesses);
}

std::vector<Access> accessesTo(const Variable *array, const std::vector<Access> &accesses) {
  std::vector<Access> chosen;
  std::ranges::copy_if(accesses, std::back_inserter(chosen),
                       [&](const Access &access) { return access.array() == array; });
  return chosen;
}

bool movesThroughArrays(Loop loop) {
  return std::ranges::any_of(accessesIn(loop),
                             [&](const Access &access) { return mentions(access.element, loop.index()); });
}

ExprPtr soleElement(const Variable *array, const Body &body) {
  const std::vector<Access> accesses = accessesTo(array, accessesIn(body));
  const auto isFirst = [&](const Access &access) { return equal(access.element, accesses[0].element); };
  const bool isSole = !accesses.empty() && std::ranges::all_of(accesses, isFirst) &&
                      Changes(body).isPrecomputable(accesses[0].subscripts());
  return isSole ? accesses[0].element : nullptr;
}

} // namespace f90cuda::analysis
