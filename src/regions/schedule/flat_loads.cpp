#include "regions/schedule/flat_loads.h"

#include "analysis/polynomial.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Joins a subscript and the next, if they are the remainder and the quotient of a division by the extent.
/// Returns that extent, or null.
ExprPtr join(std::vector<ExprPtr> &subscripts, std::size_t dimension, const Bounds &bounds) {
  const Polynomial offset = expand(subscripts[dimension] - bounds.lower);
  if (offset.size() != 1 || offset[0].coefficient != 1 || offset[0].factors.size() != 1 ||
      !calls(*offset[0].factors[0], Intrinsic::Mod))
    return nullptr;
  const ExprPtr &position = offset[0].factors[0]->args[0];
  const ExprPtr &divisor = offset[0].factors[0]->args[1];
  const bool isAtLeastOne = calls(*divisor, Intrinsic::Max) && constantOf(divisor->args[1]) == 1;
  const ExprPtr quotient = binary(Op::Divide, position, divisor);
  if (!areEqual(isAtLeastOne ? divisor->args[0] : divisor, bounds.upper - bounds.lower + integer(1)) ||
      !contains(subscripts[dimension + 1], [&](const Expr &node) { return node.op == Op::Divide; }))
    return nullptr;
  const Polynomial rest = expand(subscripts[dimension + 1] - quotient);
  if (rest.size() >= expand(subscripts[dimension + 1]).size()) return nullptr;
  subscripts[dimension] = bounds.lower + position;
  subscripts[dimension + 1] = toExpr(rest);
  return divisor;
}

} // namespace

void flattenLoads(Body &body, const Changes &nest, const HostView &host) {
  rewrite(body, [&](const ExprPtr &load) -> ExprPtr {
    const HostData *data = load->op == Op::Index ? host.find(rootOf(load)) : nullptr;
    if (!data || nest.has(data->variable)) return nullptr;
    std::vector<ExprPtr> subscripts(load->args.begin() + 1, load->args.end());
    ExprPtr isPacked;
    for (std::size_t dimension = subscripts.size() - 1; dimension-- > 0;)
      if (const ExprPtr extent = join(subscripts, dimension, data->variable->bounds[dimension])) {
        const ExprPtr own = intrinsic(
            Intrinsic::IsPacked, logicalType,
            {load->args[0], integer(static_cast<std::int64_t>(dimension)), convert(extent, indexType)});
        isPacked = isPacked ? binary(Op::And, isPacked, own) : own;
      }
    if (!isPacked) return nullptr;
    const ExprPtr flat = element(load->args[0], subscripts);
    return data->contiguous ? flat : select(isPacked, flat, load);
  });
}

} // namespace f90cuda::regions
