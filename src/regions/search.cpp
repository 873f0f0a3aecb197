#include "regions/search.h"

#include "analysis/nests.h"
#include "facts/array_temporaries.h"
#include "regions/candidates.h"
#include "regions/neighbours.h"
#include "regions/obstacles.h"
#include "regions/waiting.h"

namespace f90cuda::regions {

using namespace ir;
using loops::Refusal, loops::RefusalCode;

namespace {

// Budgets, which keep the time to compile a procedure within bounds.
constexpr std::size_t deepestSearch = 12;
constexpr std::size_t mostRegions = 500;
constexpr int mostAttempts = 4000;

std::string inCapitals(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return name;
}

std::vector<AimedPointer> aimedPointersOf(const loops::HostView &host) {
  std::vector<AimedPointer> pointers;
  std::ranges::transform(host.lastingPointers, std::back_inserter(pointers), &loops::LastingPointer::host);
  return pointers;
}

class Search {
public:
  Search(Program &program, const Procedure &procedure, const SearchOptions &options,
         std::vector<Remark> &remarks)
      : program_(program), procedure_(procedure), options_(options), remarks_(remarks),
        liveness_(program, procedure) {}

  Found run() {
    if (procedure_.elemental) return {};
    search(procedure_.body, 0, true);
    for (const FoundRegion &found : regions_)
      for (const loops::Argument &argument : found.compiled.planned.interface.arguments)
        if (!argument.data->parts.empty()) offloaded_.insert(rootOf(argument.data->designator));
    followData(procedure_.body);
    std::map<int, int> order;
    walk(procedure_.body, [&](const Stmt &stmt) { order.emplace(stmt.id, order.size()); });
    std::ranges::stable_sort(regions_, {}, [&](const FoundRegion &found) {
      return std::pair(order[found.site.first], !found.isFused);
    });
    return {std::move(regions_), std::move(waiting_)};
  }

private:
  Candidate candidateFor(Goal goal, std::span<const Stmt> statements) const {
    return {.goal = goal,
            .source = {.procedure = procedure_,
                       .statements = statements,
                       .directives = options_.directives,
                       .strictFp = options_.strictFp,
                       .addressTaken = options_.addressTaken},
            .original = statements,
            .endLine = endLineOf(statements.back())};
  }

  int endLineOf(const Stmt &stmt) const {
    return program_.source.statements[stmt.tail != noStatement ? stmt.tail : stmt.head].endLine;
  }

  /// Throws a Refusal.
  FoundRegion attempt(const Candidate &candidate) {
    if (regions_.size() >= mostRegions || ++attempts_ > mostAttempts)
      throw Refusal(RefusalCode::TooLarge,
                    "its procedure is too long to analyse any further, and would gain from being split");
    CompiledRegion compiled = compile(candidate, liveness_, options_.log);
    LaunchSite site{.procedure = &procedure_,
                    .first = candidate.original.front().id,
                    .last = candidate.original.back().id,
                    .result = candidate.source.result,
                    .operands = compiled.planned.interface.operands,
                    .aimedPointers = aimedPointersOf(compiled.planned.region.host),
                    .reallocated = compiled.planned.region.host.reallocated,
                    .work = compiled.estimate.work,
                    .workIsGuessed = compiled.estimate.isGuessed};
    return {std::move(site), std::move(compiled), candidate.goal == Goal::Fused};
  }

  Remark &remark(const Stmt &stmt, Outcome outcome, const std::string &message) {
    remarkOf_[&stmt] = remarks_.size();
    return remarks_.emplace_back(Remark{stmt.location, outcome, message, {}, endLineOf(stmt)});
  }

  void staysSerial(const Stmt &stmt, const std::string &noun, const Refusal &refusal, bool explain) {
    options_.log.record(stmt.location, explain ? nameOf(Goal::Parallel) : "inside a region", refusal);
    if (!explain) return;
    Remark &made = remark(stmt, Outcome::Serial, noun + " stays serial: " + refusal.text);
    made.isMinor = refusal.code == RefusalCode::TooShort;
    made.repeats = isMeantToBeSerial(stmt);
    const bool isWhole = isCandidate(stmt) && noun == nounFor(stmt);
    made.obstacles = isWhole && !made.repeats ? obstaclesOf(refusal, candidateFor(Goal::Parallel, {&stmt, 1}),
                                                            liveness_, options_.log.timings)
                                              : std::vector{obstacleOf(refusal, stmt.location)};
  }

  const Variable &newResult(const ExprPtr &part, const std::string &name) {
    Variable result{.name = name, .type = part->type, .owner = &procedure_};
    if (part->op == Op::Call || facts::needsArrayTemporary(*part)) {
      result.shape = Shape::Deferred;
      result.allocatable = true;
      result.bounds.resize(part->rank);
    } else if (part->rank > 0) {
      result.shape = Shape::Explicit;
      result.bounds = {{integer(1), integer(part->args[0]->rank)}};
    }
    return program_.addVariable(std::move(result));
  }

  /// Tries a refused assignment again, without `calls`, which the host then makes first. Returns what that
  /// adds to its remark.
  std::string takeAfterCalls(Candidate candidate, const std::vector<Subexpression> &calls) {
    if (calls.empty()) return "";
    std::vector<KeptCall> kept;
    kept.reserve(calls.size());
    for (const Subexpression &call : calls)
      kept.push_back({call, &newResult(call.value, call.value->procedure->name + "_result")});
    Stmt rest = candidate.source.statements.front();
    rest.value = facts::afterCalls(rest.value, kept);
    candidate.source.statements = {&rest, 1};
    try {
      regions_.push_back(attempt(candidate));
    } catch (const Refusal &refusal) {
      options_.log.record(rest.location, "after its calls", refusal);
      return "";
    }
    regions_.back().site.kept = std::move(kept);
    return "; while a GPU is in use, it runs in parallel once its functions have returned";
  }

  void takeReduction(const Stmt &stmt, const Subexpression &reduction, bool explain) {
    const Variable &result =
        newResult(reduction.value, "f90cuda_result" + std::to_string(program_.variables.size()));
    const std::string name = result.allocatable ? "array argument" : inCapitals(reduction.value->name);
    const Stmt alone = assignment(stmt.location, reference(&result), reduction.value);
    Candidate candidate = candidateFor(Goal::Parallel, {&stmt, 1});
    candidate.source.statements = {&alone, 1};
    candidate.source.result = &result;
    candidate.source.resultName = name;
    candidate.endLine = program_.source.statements[stmt.head].endLine;
    try {
      if (mayDisturb(stmt, reduction.value))
        throw Refusal(RefusalCode::SideEffects, "the statement also calls a function that is not PURE");
      regions_.push_back(attempt(candidate));
      regions_.back().site.reduction = reduction;
      if (explain) remark(stmt, Outcome::Parallel, name + " runs in parallel");
    } catch (const Refusal &refusal) {
      staysSerial(stmt, name, refusal, explain);
      const std::string added = takeAfterCalls(candidate, callsInTheWay(stmt, &reduction, refusal));
      if (added.empty()) return;
      regions_.back().site.reduction = reduction;
      if (explain) remarks_.back().message += added;
    }
  }

  /// Throws a Refusal.
  void take(const Stmt &stmt, std::size_t depth, bool explain) {
    if (depth > deepestSearch || loopDepthOf(stmt) > deepestSearch)
      throw Refusal(RefusalCode::TooLarge, "it is nested too deeply");
    Candidate candidate = candidateFor(Goal::Parallel, {&stmt, 1});
    if (stmt.kind == Kind::Do || stmt.kind == Kind::Concurrent)
      candidate.searchInside = [&] {
        const std::size_t before = regions_.size();
        search(stmt.body, depth + 1, false);
        return regions_.size() > before;
      };
    regions_.push_back(attempt(candidate));
    if (!explain) return;
    remark(stmt, Outcome::Parallel,
           nounFor(stmt) + " runs in parallel" + regions_.back().compiled.description)
        .obstacles = doubtsOf(regions_.back().compiled.planned.region);
    walk(stmt, [&](const Stmt &inner) {
      if (&inner != &stmt && (isCandidate(inner) || inner.kind == Kind::While))
        remark(inner, Outcome::Parallel,
               nounFor(inner) + " is part of the region at line " + std::to_string(stmt.location.line))
            .isMinor = true;
    });
  }

  /// Returns its place among the waiting loops.
  std::optional<std::size_t> waitForLink(const Stmt &stmt) {
    if (stmt.kind != Kind::Do || waiting_.size() >= mostRegions || ++attempts_ > mostAttempts)
      return std::nullopt;
    try {
      waiting_.push_back(prepareForLink(candidateFor(Goal::Waiting, {&stmt, 1}), liveness_, options_.log));
      return waiting_.size() - 1;
    } catch (const Refusal &refusal) {
      options_.log.record(stmt.location, nameOf(Goal::Waiting), refusal);
      return std::nullopt;
    }
  }

  void search(const Body &body, std::size_t depth, bool explain) {
    for (const Stmt &stmt : body) {
      if (isMarkedSerial(stmt)) {
        staysSerial(stmt, nounFor(stmt), analysis::markedSerial(stmt.location), explain);
        continue;
      }
      std::optional<std::size_t> waiting;
      const std::size_t found = regions_.size();
      if (isCandidate(stmt)) {
        try {
          take(stmt, depth, explain);
          continue;
        } catch (const Refusal &refusal) {
          staysSerial(stmt, nounFor(stmt), refusal, explain);
          if (refusal.code == RefusalCode::MissingBody) waiting = waitForLink(stmt);
          if (waiting && explain) remarks_.back().message += "; the link will try again";
          const std::string added =
              takeAfterCalls(candidateFor(Goal::Parallel, {&stmt, 1}), callsInTheWay(stmt, nullptr, refusal));
          if (explain) remarks_.back().message += added;
        }
      } else if (stmt.kind == Kind::While) {
        staysSerial(stmt, nounFor(stmt), analysis::unknownTrips(stmt.location), explain);
      }
      if (stmt.kind == Kind::Where || stmt.kind == Kind::Forall) continue;
      for (const Subexpression &reduction : stmt.reductions) takeReduction(stmt, reduction, explain);
      search(stmt.body, depth + (stmt.kind == Kind::Do ? 1 : 0), explain);
      search(stmt.otherwise, depth, explain);
      if (waiting) waiting_[*waiting].loop.hasInnerRegions = regions_.size() > found;
    }
    for (std::span<const Stmt> rest = body; !rest.empty();) rest = rest.subspan(takeNeighbours(rest));
  }

  bool isMarkedSerial(const Stmt &stmt) const {
    return options_.directives.before(stmt) == facts::Directive::Serial;
  }

  /// Makes one region of as many of the first statements as become one loop, and returns how many to pass.
  /// Each keeps its own region too, for when their sizes differ or their arrays overlap.
  std::size_t takeNeighbours(std::span<const Stmt> rest) {
    std::optional<FoundRegion> longest;
    std::span<const Stmt> fused;
    try {
      for (const std::size_t length : fusibleLengths(rest, regions_)) {
        longest = attempt(candidateFor(Goal::Fused, rest.first(length)));
        fused = rest.first(length);
      }
    } catch (const Refusal &refusal) {
      options_.log.record(rest[0].location, nameOf(Goal::Fused), refusal);
    }
    if (!longest) return 1;
    const loops::Region &region = longest->compiled.planned.region;
    const std::string first = std::to_string(region.location.line), last = std::to_string(region.endLine);
    const std::string lines = first == last ? "line " + first : "lines " + first + " to " + last;
    const char *const fate =
        longest->compiled.simpleNest ? " are fused" : " keep their reductions on the GPU";
    for (const Stmt &stmt : fused)
      if (remarkOf_.contains(&stmt)) remarks_[remarkOf_[&stmt]].message += "; the loops of " + lines + fate;
    regions_.push_back(std::move(*longest));
    return fused.size();
  }

  bool holdsRegion(const Stmt &stmt) const {
    bool holds = false;
    walk(stmt, [&](const Stmt &inner) {
      holds = holds || std::ranges::any_of(
                           regions_, [&](const FoundRegion &found) { return found.site.first == inner.id; });
    });
    return holds;
  }

  void follow(std::span<const Stmt> statements) {
    const Stmt &first = statements.front();
    bool storesOffloaded = storesAcrossColumns(first);
    for (const Stmt &stmt : statements)
      walk(stmt, [&](const Stmt &inner) {
        storesOffloaded = storesOffloaded || offloaded_.contains(rootOf(inner.target));
      });
    if (!storesOffloaded) return;
    try {
      regions_.push_back(attempt(candidateFor(Goal::OneThread, statements)));
    } catch (const Refusal &refusal) {
      // It runs on the host, as its remark says already.
      return options_.log.record(first.location, nameOf(Goal::OneThread), refusal);
    }
    const bool isNew = !remarkOf_.contains(&first);
    Remark &known = isNew ? remark(first, Outcome::FollowsData, "assignment runs where its data is")
                          : remarks_[remarkOf_[&first]];
    known.outcome = Outcome::FollowsData;
    known.isMinor |= isNew;
    if (!isNew) known.message += "; while it is short, it runs where its data is";
  }

  /// Boundary work on the arrays of parallel regions goes to one thread of the device, to save moving them.
  void followData(const Body &body) {
    std::span<const Stmt> run;
    const auto flush = [&] {
      if (!run.empty()) follow(std::exchange(run, {}));
    };
    for (const Stmt &stmt : body) {
      if (stmt.label != 0 || !storesElement(stmt)) flush();
      const auto isItsRegion = [&](const FoundRegion &found) {
        return found.site.first == stmt.id && !found.site.reduction;
      };
      if (isMarkedSerial(stmt) || std::ranges::any_of(regions_, isItsRegion)) {
        flush();
      } else if (storesElement(stmt)) {
        run = {run.empty() ? &stmt : run.data(), run.size() + 1};
      } else if (isCandidate(stmt) && !holdsRegion(stmt)) {
        follow({&stmt, 1});
      } else if (stmt.kind != Kind::While || holdsRegion(stmt)) {
        followData(stmt.body);
        followData(stmt.otherwise);
      }
    }
    flush();
  }

  Program &program_;
  const Procedure &procedure_;
  const SearchOptions &options_;
  std::vector<Remark> &remarks_;
  facts::Liveness liveness_;
  std::vector<FoundRegion> regions_;
  std::vector<WaitingSite> waiting_;
  int attempts_ = 0;
  loops::VariableSet offloaded_;
  std::map<const Stmt *, std::size_t> remarkOf_;
};

} // namespace

Found findRegions(Program &program, const Procedure &procedure, const SearchOptions &options,
                  std::vector<Remark> &remarks) {
  return Search(program, procedure, options, remarks).run();
}

} // namespace f90cuda::regions
