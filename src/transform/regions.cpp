#include "transform/regions.h"

#include "analysis/cost.h"
#include "analysis/liveness.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/walk.h"
#include "transform/describe.h"
#include "transform/fuse.h"
#include "transform/inner_loops.h"
#include "transform/lower.h"
#include "transform/neighbours.h"
#include "transform/parallelize.h"
#include "transform/simplify.h"

#include <algorithm>
#include <utility>

namespace f90cuda::transform {

using namespace ir;

namespace {

/// One GPU thread is slow, so work follows its data only up to this many operations.
constexpr std::int64_t mostWorkForOneThread = 100000;
// Budgets, which keep the time to compile a procedure within bounds.
constexpr std::size_t deepestSearch = 12;
constexpr std::size_t mostRegions = 500;
constexpr int mostDrafts = 4000;

using Statements = std::vector<const Stmt *>;

bool isCandidate(const Stmt &stmt) {
  switch (stmt.kind) {
  case Kind::Do:
  case Kind::Concurrent:
  case Kind::Forall:
  case Kind::Where: return true;
  case Kind::Assign: return stmt.target->rank > 0;
  case Kind::Call: {
    const Expr &call = *stmt.value;
    const bool isElemental =
        call.op == Op::Call ? call.procedure && call.procedure->elemental : call.name == "random_number";
    return isElemental &&
           std::ranges::any_of(call.args, [](const ExprPtr &arg) { return arg && arg->rank > 0; });
  }
  default: return false;
  }
}

std::size_t loopDepthOf(const Stmt &stmt) {
  std::size_t depth = 0;
  for (const Body *body : {&stmt.body, &stmt.otherwise})
    for (const Stmt &inner : *body) depth = std::max(depth, loopDepthOf(inner));
  return depth + (stmt.kind == Kind::Do ? 1 : 0);
}

bool storesElement(const Stmt &stmt) {
  return stmt.kind == Kind::Assign && analysis::readsArray(stmt.target) && analysis::readsArray(stmt.value) &&
         stmt.reductions.empty();
}

/// Whether a loop stores along a later dimension only, as on the left edge of a grid. The host would fetch
/// nearly all of the array for that.
bool storesAcrossColumns(const Stmt &loop) {
  if (loop.kind != Kind::Do) return false;
  const analysis::Changes changes(loop);
  return contains(loop.body, [&](const Stmt &stmt) {
    const ExprPtr &target = stmt.target;
    return target && target->op == Op::Index && target->rank == 0 && target->args.size() > 2 &&
           rootOf(target)->storage != Storage::Local && changes.spare(target->args[1]) &&
           mentions(target->args.back(), loop.ranges[0].index);
  });
}

std::string nounFor(const Stmt &stmt) {
  if (stmt.kind == Kind::Where) return "WHERE";
  if (stmt.kind == Kind::Forall) return "FORALL";
  if (stmt.kind == Kind::Call) return "call";
  return stmt.kind != Kind::Assign ? "loop" : stmt.target->rank > 0 ? "array assignment" : "assignment";
}

/// Whether every array of the host's is known to be tiny, whatever the loop's bounds say.
bool hasOnlyTinyArrays(const Draft &draft) {
  bool any = false;
  for (const Variable *variable : analysis::variablesIn(draft.body)) {
    if (variable->rank() == 0 || !draft.hostData(variable)) continue;
    if (!variable->bounds.back().upper ||
        constantOf(sizeOf(*variable)).value_or(INT64_MAX) >= analysis::fewIterations)
      return false;
    any = any || analysis::Changes(draft.body).has(variable);
  }
  return any;
}

class Finder {
public:
  Finder(Program &program, const Procedure &procedure, const RegionOptions &options,
         std::vector<Remark> &remarks)
      : program_(program), procedure_(procedure), options_(options), remarks_(remarks),
        liveness_(program, procedure) {}

  std::vector<PlannedRegion> run() {
    if (procedure_.elemental) return {};
    search(procedure_.body, 0, true);
    for (const PlannedRegion &found : regions_)
      for (const Argument &argument : found.interface.arguments)
        if (!argument.data->parts.empty()) offloaded_.insert(rootOf(argument.data->designator));
    followData(procedure_.body);
    for (PlannedRegion &found : regions_) pipelineInnerLoops(*found.draft, found.plan);
    std::map<int, int> order;
    walk(procedure_.body, [&](const Stmt &stmt) { order.emplace(stmt.id, order.size()); });
    std::ranges::stable_sort(regions_, {}, [&](const PlannedRegion &found) {
      return std::pair(order[found.region.first], !found.isFused);
    });
    return std::move(regions_);
  }

private:
  /// `original` are the statements of the procedure that these stand for.
  std::unique_ptr<Draft> lowered(const Statements &statements, std::span<const Stmt> original,
                                 const Variable *result) {
    if (regions_.size() >= mostRegions || ++drafts_ > mostDrafts)
      throw Refusal("its procedure is too long to analyse any further, and would gain from being split");
    const auto isLive = [this, original, result](const Variable *variable) {
      return variable == result || liveness_.isLiveAfter(original.back(), variable);
    };
    auto draft = std::make_unique<Draft>(
        procedure_,
        DraftOptions{.strictFp = options_.strictFp,
                     .directives = &options_.directives,
                     .result = result,
                     .canName =
                         [this, result](const ExprPtr &designator) {
                           return rootOf(designator) == result || options_.canName(procedure_, designator);
                         },
                     .isLive = isLive,
                     .isLiveElsewhere =
                         [this, original, result](const Variable *variable) {
                           return variable == result || liveness_.isLiveElsewhere(original, variable);
                         }});
    lower(*draft, statements);
    simplify(*draft);
    return draft;
  }

  PlannedRegion planned(std::unique_ptr<Draft> draft, Plan plan, const Stmt &first, const Stmt &last) const {
    const StatementId tail = last.tail != noStatement ? last.tail : last.head;
    return {.region = {.procedure = &procedure_,
                       .first = first.id,
                       .last = last.id,
                       .reallocated = draft->reallocated},
            .location = first.location,
            .endLine = program_.source.statements[tail].endLine,
            .draft = std::move(draft),
            .plan = std::move(plan)};
  }

  PlannedRegion inParallel(const Stmt &stmt, const Stmt &original, const Variable *result) {
    std::unique_ptr<Draft> draft = lowered({&stmt}, {&original, 1}, result);
    if (!analysis::hasLongLoop(draft->body) || (!result && hasOnlyTinyArrays(*draft)))
      throw Refusal("it is too short to gain from threads");
    return inParallel(std::move(draft), original, original);
  }

  PlannedRegion inParallel(std::unique_ptr<Draft> draft, const Stmt &first, const Stmt &last) const {
    parallelize(*draft);
    Plan plan = planKernels(*draft);
    if (std::ranges::any_of(draft->requirements,
                            [](const ExprPtr &condition) { return constantOf(condition) == 0; }))
      throw Refusal("what it needs to run in parallel never holds");
    const HostEstimate estimate = hostEstimate(*draft);
    PlannedRegion found = planned(std::move(draft), std::move(plan), first, last);
    found.region.work = estimate.work;
    found.region.workIsGuessed = estimate.isGuessed;
    return found;
  }

  void add(PlannedRegion found) {
    found.interface = makeInterface(*found.draft, found.plan);
    found.region.operands = found.interface.operands;
    regions_.push_back(std::move(found));
  }

  void remark(const Stmt &stmt, Outcome outcome, const std::string &message) {
    remarks_.push_back({stmt.location, outcome, message});
    remarkOf_[&stmt] = remarks_.size() - 1;
  }

  void takeReductions(const Stmt &stmt, bool explain) {
    for (const ReductionReference &reduction : stmt.reductions) {
      const ExprPtr &value = reduction.value;
      Variable result{.name = "f90cuda_result" + std::to_string(program_.variables.size()),
                      .type = value->type,
                      .owner = &procedure_};
      if (value->rank > 0) {
        result.shape = Shape::Explicit;
        result.bounds = {{integer(1), integer(value->args[0]->rank)}};
      }
      const Variable &variable = program_.addVariable(std::move(result));
      std::string name = value->name;
      std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
      try {
        // A function elsewhere in the statement might change what is reduced.
        forEachExpr(stmt, [&](const ExprPtr &expr) {
          if (contains(expr, [&](const Expr &node) {
                const bool isOwnCall = stmt.kind == Kind::Call && &node == stmt.value.get();
                return node.op == Op::Unknown ||
                       (node.op == Op::Call && !isOwnCall && !(node.procedure && node.procedure->pure) &&
                        !contains(value, [&](const Expr &own) { return own.procedure == node.procedure; }));
              }))
            throw Refusal("the statement also calls a function that is not PURE");
        });
        PlannedRegion found =
            inParallel(assignment(stmt.location, reference(&variable), value), stmt, &variable);
        found.region.reduction = reduction;
        found.region.result = &variable;
        found.endLine = program_.source.statements[stmt.head].endLine;
        if (explain) remark(stmt, Outcome::Parallel, name + " runs in parallel");
        add(std::move(found));
      } catch (const Refusal &refusal) {
        if (explain) remark(stmt, Outcome::Serial, name + " stays serial: " + refusal.reason);
      }
    }
  }

  void take(const Stmt &stmt, std::size_t depth, bool explain) {
    PlannedRegion found = inParallel(stmt, stmt, nullptr);
    Draft &draft = *found.draft;
    const std::size_t before = regions_.size();
    const bool isDo = stmt.kind == Kind::Do || stmt.kind == Kind::Concurrent;
    if (isDo && (draft.doubtful || constantOf(found.plan.wideEnough) != 1))
      search(stmt.body, depth + 1, false);
    const bool hasInner = regions_.size() > before;
    if (hasInner) draft.require(found.plan.wideEnough);
    if (explain) {
      remark(stmt, Outcome::Parallel,
             nounFor(stmt) + " runs in parallel" + describe(draft, found.plan, hasInner));
      for (const Body *body : {&stmt.body, &stmt.otherwise})
        walk(*body, [&](const Stmt &inner) {
          if (isCandidate(inner) || inner.kind == Kind::While)
            remark(inner, Outcome::Parallel,
                   nounFor(inner) + " is part of the region at line " + std::to_string(stmt.location.line));
        });
    }
    add(std::move(found));
  }

  void search(const Body &body, std::size_t depth, bool explain) {
    for (const Stmt &stmt : body) {
      if (isMarkedSerial(stmt)) {
        if (explain) remark(stmt, Outcome::Serial, nounFor(stmt) + " stays serial: " + markedSerial);
        continue;
      }
      if (isCandidate(stmt)) {
        try {
          if (depth > deepestSearch || loopDepthOf(stmt) > deepestSearch)
            throw Refusal("it is nested too deeply");
          take(stmt, depth, explain);
          continue;
        } catch (const Refusal &refusal) {
          if (explain) remark(stmt, Outcome::Serial, nounFor(stmt) + " stays serial: " + refusal.reason);
        }
      } else if (stmt.kind == Kind::While && explain) {
        remark(stmt, Outcome::Serial,
               "loop stays serial: the number of its iterations is not known when it starts");
      }
      if (stmt.kind == Kind::Where || stmt.kind == Kind::Forall) continue;
      takeReductions(stmt, explain);
      search(stmt.body, depth + (stmt.kind == Kind::Do ? 1 : 0), explain);
      search(stmt.otherwise, depth, explain);
    }
    for (std::span<const Stmt> rest = body; !rest.empty();) rest = rest.subspan(takeNeighbours(rest));
  }

  bool isMarkedSerial(const Stmt &stmt) const {
    return options_.directives.before(stmt) == Directive::Serial;
  }

  /// Makes one region of as many of the first statements as become one loop, and returns how many to pass.
  /// Each keeps its own region too, for when their sizes differ or their arrays overlap.
  std::size_t takeNeighbours(std::span<const Stmt> rest) {
    std::optional<PlannedRegion> longest;
    for (const std::size_t length : fusibleLengths(rest, regions_)) {
      Statements statements;
      for (const Stmt &stmt : rest.first(length)) statements.push_back(&stmt);
      try {
        std::unique_ptr<Draft> draft = lowered(statements, rest.first(length), nullptr);
        if (!fuse(*draft)) break;
        PlannedRegion found = inParallel(std::move(draft), rest[0], rest[length - 1]);
        if (!simpleKernel(found)) break;
        longest = std::move(found);
      } catch (const Refusal &) {
        break;
      }
    }
    if (!longest) return 1;
    const std::size_t length = std::ranges::find(rest, longest->region.last, &Stmt::id) - rest.begin() + 1;
    const std::string first = std::to_string(longest->location.line), last = std::to_string(longest->endLine);
    const std::string lines = first == last ? "line " + first : "lines " + first + " to " + last;
    for (const Stmt &stmt : rest.first(length))
      if (remarkOf_.contains(&stmt))
        remarks_[remarkOf_[&stmt]].message += "; the loops of " + lines + " are fused";
    longest->isFused = true;
    add(std::move(*longest));
    return length;
  }

  bool holdsRegion(const Stmt &stmt) const {
    bool holds = false;
    walk(stmt, [&](const Stmt &inner) {
      holds = holds || std::ranges::any_of(regions_, [&](const PlannedRegion &found) {
                return found.region.first == inner.id;
              });
    });
    return holds;
  }

  void follow(const Statements &statements) {
    bool storesOffloaded = storesAcrossColumns(*statements.front());
    for (const Stmt *stmt : statements)
      walk(*stmt, [&](const Stmt &inner) {
        storesOffloaded = storesOffloaded || offloaded_.contains(rootOf(inner.target));
      });
    if (!storesOffloaded) return;
    try {
      std::unique_ptr<Draft> draft = lowered(statements, {statements.front(), statements.size()}, nullptr);
      const analysis::Changes changes(draft->body);
      bool isBounded = !draft->body.empty() && !analysis::hasAbandon(draft->body) &&
                       !analysis::jumpsBack(draft->body) &&
                       !contains(draft->body, [](const Stmt &stmt) { return stmt.kind == Kind::While; });
      const ExprPtr work = analysis::estimateWork(
          draft->body,
          [&](const ExprPtr &span) { return isBounded = isBounded && changes.precomputable(span); },
          analysis::Estimate::Most);
      const ExprPtr isLittle = binary(Op::LessEqual, work, integer(mostWorkForOneThread));
      if (!isBounded || constantOf(isLittle) == 0) return;
      draft->require(isLittle);
      Plan plan = planOneThread(*draft);
      add(planned(std::move(draft), std::move(plan), *statements.front(), *statements.back()));
    } catch (const Refusal &) {
      return; // It runs on the host, as its remark says already.
    }
    const Stmt &first = *statements.front();
    if (!remarkOf_.contains(&first))
      return remark(first, Outcome::FollowsData, "assignment runs where its data is");
    Remark &known = remarks_[remarkOf_[&first]];
    known.outcome = Outcome::FollowsData;
    known.message += "; while it is short, it runs where its data is";
  }

  /// Boundary work on the arrays of parallel regions goes to one thread of the device, to save moving them.
  void followData(const Body &body) {
    Statements run;
    const auto flush = [&] {
      if (!run.empty()) follow(std::exchange(run, {}));
    };
    for (const Stmt &stmt : body) {
      if (stmt.label != 0 || !storesElement(stmt)) flush();
      if (isMarkedSerial(stmt) || std::ranges::any_of(regions_, [&](const PlannedRegion &found) {
            return found.region.first == stmt.id && !found.region.reduction;
          })) {
        flush();
      } else if (storesElement(stmt)) {
        run.push_back(&stmt);
      } else if (isCandidate(stmt) && !holdsRegion(stmt)) {
        follow({&stmt});
      } else if (stmt.kind != Kind::While || holdsRegion(stmt)) {
        followData(stmt.body);
        followData(stmt.otherwise);
      }
    }
    flush();
  }

  Program &program_;
  const Procedure &procedure_;
  const RegionOptions &options_;
  std::vector<Remark> &remarks_;
  analysis::Liveness liveness_;
  std::vector<PlannedRegion> regions_;
  int drafts_ = 0;
  analysis::VariableSet offloaded_;
  std::map<const Stmt *, std::size_t> remarkOf_;
};

} // namespace

std::vector<PlannedRegion> findRegions(Program &program, const Procedure &procedure,
                                       const RegionOptions &options, std::vector<Remark> &remarks) {
  return Finder(program, procedure, options, remarks).run();
}

} // namespace f90cuda::transform
