#include "regions/lower/value.h"

#include "analysis/polynomial.h"
#include "analysis/thresholds.h"

namespace f90cuda::regions {

using namespace loops;

Value fromScalar(const ExprPtr &lowered) {
  return {.type = lowered->type, .at = [lowered](const Subscripts &, Body &) { return lowered; }};
}

Value fromOffsets(Type type, std::vector<ExprPtr> extents, Element element) {
  std::vector<ExprPtr> lowers(extents.size(), integer(1));
  return {.type = type,
          .lowers = std::move(lowers),
          .extents = std::move(extents),
          .at = [element = std::move(element)](Subscripts offsets, Body &out) {
            for (ExprPtr &offset : offsets) offset = offset - integer(1, offset->type);
            return element(offsets, out);
          }};
}

Value listOf(Type type, const std::vector<ExprPtr> &items) {
  return fromOffsets(type, {integer(std::ssize(items))}, [items, type](const Subscripts &offsets, Body &) {
    ExprPtr chosen = convert(items.back(), type);
    for (std::int64_t item = std::ssize(items) - 1; item-- > 0;)
      chosen = select(binary(Op::Equal, offsets[0], integer(item)), convert(items[item], type), chosen);
    return chosen;
  });
}

Value rebased(Value value, const std::vector<ExprPtr> &lowers) {
  if (std::ranges::equal(lowers, value.lowers,
                         [](const ExprPtr &a, const ExprPtr &b) { return equal(a, b); }))
    return value;
  value.at = [at = value.at, old = value.lowers, lowers](Subscripts subscripts, Body &out) {
    for (std::size_t dimension = 0; dimension < subscripts.size(); ++dimension)
      subscripts[dimension] =
          analysis::simplified(subscripts[dimension] + old[dimension] - lowers[dimension]);
    return at(subscripts, out);
  };
  value.lowers = lowers;
  return value;
}

Subscripts subscriptsAt(const Value &value, const Subscripts &offsets) {
  Subscripts subscripts;
  for (int dimension = 0; dimension < value.rank(); ++dimension)
    subscripts.push_back(value.lowers[dimension] + offsets[dimension]);
  return subscripts;
}

ExprPtr sizeOf(const Value &value) {
  ExprPtr size = integer(1);
  for (const ExprPtr &extent : value.extents) size = size * known(extent);
  return size;
}

ExprPtr known(const ExprPtr &extent) {
  if (!extent) throw Refusal(RefusalCode::UnknownShape, "the size of an assumed-size array is not known");
  return extent;
}

Subscripts unravel(ExprPtr position, const std::vector<ExprPtr> &extents) {
  Subscripts offsets;
  position = convert(position, indexType);
  for (std::size_t dimension = 0; dimension + 1 < extents.size(); ++dimension) {
    const ExprPtr extent = maximum(extents[dimension], integer(1));
    offsets.push_back(intrinsic(Intrinsic::Mod, indexType, {position, extent}));
    position = binary(Op::Divide, position, extent);
  }
  offsets.push_back(position);
  return offsets;
}

ExprPtr ravel(const Subscripts &offsets, const std::vector<ExprPtr> &extents) {
  ExprPtr position = convert(offsets.back(), indexType);
  for (std::size_t dimension = offsets.size() - 1; dimension-- > 0;)
    position = offsets[dimension] + extents[dimension] * position;
  return position;
}

std::vector<ExprPtr> conformed(std::vector<ExprPtr> extents, const std::vector<ExprPtr> &others) {
  if (extents.empty()) return others;
  for (std::size_t dimension = 0; dimension < std::min(extents.size(), others.size()); ++dimension)
    if (!constantOf(extents[dimension]) && constantOf(others[dimension]) &&
        constantOf(others[dimension]) < analysis::fewIterations)
      extents[dimension] = others[dimension];
  return extents;
}

bool isUnstable(const ExprPtr &lowered) { return readsArray(lowered) || contains(lowered, isRandomDraw); }

} // namespace f90cuda::regions
