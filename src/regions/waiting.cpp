#include "regions/waiting.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "regions/candidates.h"
#include "regions/obstacles.h"

namespace f90cuda::regions {

using namespace ir;

namespace {

/// As far as the guard can tell without reading an array or calling a function.
ExprPtr tripsOf(const Stmt &loop) {
  const Range &range = loop.ranges[0];
  const auto isCostly = [](const Expr &node) {
    const bool isArithmetic = node.op >= Op::Convert && node.op <= Op::Multiply;
    return !node.type.isInteger() || (node.op != Op::Constant && node.op != Op::Variable && !isArithmetic) ||
           (node.variable && (node.variable->isVolatile || node.variable->isIndirect()));
  };
  const bool isKnown = constantOf(range.step).value_or(0) != 0 && !contains(range.first, isCostly) &&
                       !contains(range.last, isCostly);
  return isKnown ? tripCount(range) : integer(analysis::fewIterations);
}

loops::VariableSet indicesAround(const Stmt &loop, const Procedure &procedure) {
  loops::VariableSet indices;
  walk(procedure.body, [&](const Stmt &outer) {
    if (!outer.ranges.empty() && contains(outer.body, [&](const Stmt &inner) { return &inner == &loop; }))
      for (const Range &range : outer.ranges) indices.insert(range.index);
  });
  return indices;
}

} // namespace

WaitingSite prepareForLink(Candidate candidate, facts::Liveness &liveness, PassLog &log) {
  const Stmt &loop = candidate.original[0];
  candidate.goal = Goal::Waiting;
  candidate.source.hasOpaqueCalls = true;
  candidate.indicesAround = indicesAround(loop, candidate.source.procedure);
  CompiledRegion compiled = compile(candidate, liveness, log);
  WaitingSite waiting{.site = {.procedure = &candidate.source.procedure,
                               .first = loop.id,
                               .last = loop.id,
                               .operands = compiled.planned.interface.operands,
                               .work = tripsOf(loop),
                               .workIsGuessed = true,
                               .waitsForLink = true},
                      .loop = {.statement = loop.id, .endLine = candidate.endLine, .offer = compiled.offer}};
  walk(loop, [&](const Stmt &stmt) {
    const facts::Directive directive = candidate.source.directives.before(stmt);
    if (directive == facts::Directive::Serial) waiting.loop.markedSerial.push_back(stmt.id);
    if (directive == facts::Directive::Parallel) waiting.loop.markedParallel.push_back(stmt.id);
  });
  return waiting;
}

const Stmt *statementOf(const WaitingLoop &loop, const Procedure &procedure) {
  const Stmt *found = nullptr;
  walk(procedure.body, [&](const Stmt &stmt) {
    if (stmt.id == loop.statement) found = &stmt;
  });
  return found;
}

FinishedLoop finishAtLink(const WaitingLoop &loop, const Program &program, const Procedure &procedure,
                          bool strictFp, PassLog &log) {
  const Stmt &stmt = *statementOf(loop, procedure);
  const facts::Directives directives(stmt, loop);
  facts::Liveness liveness(program, procedure);
  const Candidate candidate{.goal = Goal::Parallel,
                            .source = {.procedure = procedure,
                                       .statements = {&stmt, 1},
                                       .directives = directives,
                                       .strictFp = strictFp,
                                       .offer = &loop.offer},
                            .original = {&stmt, 1},
                            .endLine = loop.endLine,
                            .searchInside = [&] { return loop.hasInnerRegions; }};
  FinishedLoop finished{.remark = {.location = stmt.location, .endLine = loop.endLine, .isFromLink = true}};
  Remark &remark = finished.remark;
  try {
    const CompiledRegion &compiled = finished.compiled.emplace(compile(candidate, liveness, log));
    remark.outcome = Outcome::Parallel;
    remark.message = "at the link, loop runs in parallel" + compiled.description;
    remark.obstacles = doubtsOf(compiled.planned.region);
  } catch (const loops::Refusal &refusal) {
    log.record(stmt.location, nameOf(Goal::Parallel), refusal);
    remark.message = "at the link, loop stays serial: " + refusal.text;
    remark.isMinor = refusal.code == loops::RefusalCode::TooShort;
    remark.repeats = isMeantToBeSerial(stmt);
    remark.obstacles = remark.repeats ? std::vector{obstacleOf(refusal, stmt.location)}
                                      : obstaclesOf(refusal, candidate, liveness, log.timings);
  }
  return finished;
}

int weightOf(const CompiledRegion &compiled) {
  constexpr std::int64_t heaviest = 1 << 24;
  const loops::Body &body = compiled.planned.region.body;
  const auto isConstant = [](const ExprPtr &span) { return constantOf(span).has_value(); };
  std::int64_t weight = 1;
  loops::walk(body, [&](const loops::Stmt &stmt) {
    if (const auto *loop = stmt.as<loops::Do>())
      weight =
          std::max(weight, constantOf(analysis::estimateWork(loop->body, isConstant)).value_or(heaviest));
  });
  return static_cast<int>(std::min(weight, heaviest));
}

} // namespace f90cuda::regions
