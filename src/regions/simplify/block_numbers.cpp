#include "regions/simplify/block_numbers.h"

#include "analysis/accesses.h"
#include "analysis/polynomial.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// If `expr` divides exactly: by how much it exceeds the number of the iteration, which counts from 0.
std::optional<int> leadOf(const Expr &expr, const Range &range) {
  if (expr.op != Op::Divide || !expr.type.isInteger() || !areEqual(expr.args[1], range.step))
    return std::nullopt;
  const ExprPtr travelled = reference(range.index) - range.first;
  for (const int lead : {0, 1})
    if (areEqual(expr.args[0], travelled + integer(lead) * range.step)) return lead;
  return std::nullopt;
}

bool numbersBlocks(Loop loop) {
  const Range &range = loop->range;
  // isl follows a division by a constant, which is enough for a small body.
  if (hasUnitStep(range) || (constantOf(range.step) && !hasLoop(loop->body)) || jumpsOut(loop->body) ||
      !Changes(loop).isPrecomputable(range))
    return false;
  return std::ranges::any_of(accessesIn(loop->body), [&](const Access &access) {
    return contains(access.element, [&](const Expr &node) { return leadOf(node, range).has_value(); });
  });
}

/// Returns the statement that gives the old index its final value.
Stmt renumber(Do &loop, const Location &location, Symbols &symbols) {
  const Range old = loop.range;
  const Type type = old.index->type;
  const ExprPtr block = symbols.newScalar("block", indexType);
  rewrite(loop.body, [&](const ExprPtr &node) {
    const std::optional<int> lead = leadOf(*node, old);
    return lead ? convert(block + integer(*lead), node->type) : nullptr;
  });
  substitute(loop.body, old.index, convert(old.first + block * old.step, type));
  loop.range = {block->variable, integer(0), tripCount(old) - integer(1), integer(1)};
  return makeAssign(location, reference(old.index), convert(old.first + tripCount(old) * old.step, type));
}

} // namespace

void countBlocks(Body &body, Symbols &symbols) {
  for (std::size_t position = 0; position < body.size(); ++position) {
    Stmt &stmt = body[position];
    for (Body &inner : bodiesOf(stmt)) countBlocks(inner, symbols);
    if (stmt.is<Do>() && numbersBlocks(Loop(stmt)))
      body.insert(body.begin() + ++position, renumber(stmt.get<Do>(), stmt.location, symbols));
  }
}

} // namespace f90cuda::regions
