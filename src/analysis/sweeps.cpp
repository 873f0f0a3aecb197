#include "analysis/sweeps.h"

#include "analysis/cost.h"
#include "analysis/hull.h"
#include "analysis/polynomial.h"

namespace f90cuda::analysis {

using namespace loops;

namespace {

struct Candidate {
  Loop loop;
  ExprPtr span;
  VariableSet arrays; ///< Those along whose first dimension it moves.
};

/// A precomputable upper bound, or null.
ExprPtr widest(const ExprPtr &span, const Changes &region) {
  if (region.isPrecomputable(span)) return span;
  if (isTransparent(*span)) return widest(span->args[0], region);
  if (!calls(*span, Intrinsic::Min, Intrinsic::Max) || span->args.size() != 2) return nullptr;
  const ExprPtr one = widest(span->args[0], region);
  const ExprPtr other = widest(span->args[1], region);
  if (one && other) return calls(*span, Intrinsic::Min) ? minimum(one, other) : maximum(one, other);
  return calls(*span, Intrinsic::Max) ? nullptr : one ? one : other;
}

std::vector<Candidate> candidatesIn(Statements statements, const Changes &region) {
  std::vector<Candidate> candidates;
  walk(statements, [&](const Stmt &stmt) {
    const auto *loop = stmt.as<Do>();
    if (!loop || constantOf(loop->range.step) != 1 || !Changes(stmt).isInvariant(loop->range)) return;
    Candidate candidate{Loop(stmt), widest(spanOf(loop->range), region)};
    if (!candidate.span || constantOf(candidate.span).value_or(fewestColumns) + 1 < fewestColumns) return;
    for (const Access &access : accessesIn(loop->body))
      if (constantOf(slope(access.subscripts()[0], loop->range.index)) == 1)
        candidate.arrays.insert(access.array());
    if (!candidate.arrays.empty()) candidates.push_back(std::move(candidate));
  });
  return candidates;
}

/// The arrays of the loop that moves along the most, and of all that share its span or an array with those.
VariableSet columnArrays(const std::vector<Candidate> &candidates) {
  const Candidate &busiest =
      *std::ranges::max_element(candidates, {}, [](const Candidate &each) { return each.arrays.size(); });
  VariableSet arrays = busiest.arrays;
  const auto isKnown = [&](const Variable *array) { return arrays.contains(array); };
  for (std::size_t known = 0; known != arrays.size();) {
    known = arrays.size();
    for (const Candidate &candidate : candidates)
      if (std::ranges::any_of(candidate.arrays, isKnown) || areEqual(candidate.span, busiest.span))
        arrays.insert(candidate.arrays.begin(), candidate.arrays.end());
  }
  return arrays;
}

} // namespace

bool Sweeps::has(const Stmt &stmt) const {
  return stmt.is<Do>() && std::ranges::count(loops, Loop(stmt)) != 0;
}

Sweeps sweepsIn(Statements statements, const Changes &region) {
  const std::vector<Candidate> candidates = candidatesIn(statements, region);
  if (candidates.empty()) return {};
  const VariableSet arrays = columnArrays(candidates);
  Sweeps sweeps;
  std::vector<ExprPtr> spans;
  for (const auto &[loop, span, own] : candidates) {
    const auto isThis = [&](const Stmt &stmt) { return &stmt == &loop.stmt(); };
    if (!arrays.contains(*own.begin()) || (!sweeps.loops.empty() && contains(sweeps.loops.back(), isThis)))
      continue;
    sweeps.loops.push_back(loop);
    if (std::ranges::any_of(spans, [&](const ExprPtr &old) { return areEqual(old, span); })) continue;
    sweeps.widestSpan = spans.empty() ? span : maximum(sweeps.widestSpan, span);
    spans.push_back(span);
  }
  return sweeps;
}

} // namespace f90cuda::analysis
