#include "numerics/transform.h"

namespace f90cuda::runtime::numerics {
namespace {

Index strideOf(const Axis &axis, Side side) { return side == Side::In ? axis.in : axis.out; }

bool isSpectrum(Domain domain, Side side) {
  return domain == (side == Side::In ? Domain::ComplexToReal : Domain::RealToComplex);
}

int widthOf(Domain domain, Side side) {
  return domain == Domain::Complex || isSpectrum(domain, side) ? 2 : 1;
}

template <class Visit> void forEachAxis(const Transform &transform, const Visit &visit) {
  std::ranges::for_each(transform.axes, visit);
  std::ranges::for_each(transform.batch, visit);
}

bool isWithinLimits(const Transform &transform) {
  // A line may double in length, and its lines be rounded up to a group.
  double items = 1;
  bool ascends = true;
  forEachAxis(transform, [&](const Axis &axis) {
    items *= static_cast<double>(axis.count);
    ascends &= axis.count == 1 || (axis.count > 1 && axis.in >= 0 && axis.out > 0);
  });
  const bool mayGrow = transform.domain == Domain::RealToReal;
  return ascends && !transform.axes.empty() &&
         transform.axes.size() + transform.batch.size() <= Lattice::mostRank &&
         items * (mayGrow ? 3 : 1) < static_cast<double>(LineStep::mostItems);
}

/// In the order of memory, without those that have one element.
std::vector<Axis> sorted(std::vector<Axis> axes) {
  std::erase_if(axes, [](const Axis &axis) { return axis.count == 1; });
  std::ranges::sort(axes, {}, &Axis::out);
  return axes;
}

bool isDense(const LineStep &step) {
  Index expected = step.length;
  for (int d = 0; d < step.lines.rank; expected *= step.lines.counts[d++])
    if (step.lines.strides[d] != expected) return false;
  return step.stride == 1;
}

std::vector<Pass> fourierPasses(const Transform &transform, const void *in, const void *out) {
  const Axis &last = transform.axes.back();
  std::vector<Axis> leading(transform.axes.begin(), transform.axes.end() - 1);
  std::erase_if(leading, [](const Axis &axis) { return axis.count == 1; });
  DenseTransform dense{transform.domain, transform.isDouble};
  if (last.count < 2 || leading.size() >= dense.counts.size()) return {};
  for (const Axis &axis : leading) dense.counts[dense.rank++] = static_cast<int>(axis.count);
  dense.counts[dense.rank++] = static_cast<int>(last.count);
  for (const Axis &axis : transform.batch) dense.batch *= static_cast<int>(axis.count);

  const auto stepFor = [&](Side side, LineStep::Action action) {
    LineStep step = lineStep(action, nullptr, nullptr, transform.countOf(last, side), strideOf(last, side),
                             transform.width(side));
    for (auto axis = leading.rbegin(); axis != leading.rend(); ++axis)
      step.lines.add(axis->count, strideOf(*axis, side));
    for (const Axis &axis : sorted(transform.batch)) step.lines.add(axis.count, strideOf(axis, side));
    step.transformedRank = static_cast<int>(leading.size());
    step.fourierPoints = static_cast<unsigned>(last.count);
    return step;
  };
  const bool isToReal = transform.domain == Domain::ComplexToReal;
  Pass pass{stepFor(Side::In, isToReal ? LineStep::PackSpectrum : LineStep::Pack), dense,
            stepFor(Side::Out, LineStep::Unpack)};
  // cuFFT wants even a real array aligned for complex numbers.
  const auto isUsable = [&](const LineStep &step, const void *array) {
    return isDense(step) && addressOf(array) % (2 * transform.realBytes()) == 0;
  };
  if (isUsable(*pass.after, out)) pass.after.reset();
  const bool mayShare = in != out || pass.after || transform.domain == Domain::Complex;
  if (!isToReal && mayShare && isUsable(*pass.before, in)) pass.before.reset();
  return {pass};
}

std::optional<Pass> realPass(const Transform &transform, std::size_t number) {
  const Axis &axis = transform.axes[number];
  const RealKind kind = transform.kinds[number];
  const Index points = fourierPointsOf(kind, axis.count);
  if (axis.count < 2) return std::nullopt;
  std::vector<Axis> others = transform.batch;
  for (const Axis &other : transform.axes)
    if (&other != &axis) others.push_back(other);
  const auto stepFor = [&](Side side, LineStep::Action action, Index length) {
    LineStep step = lineStep(action, nullptr, nullptr, length, strideOf(axis, side), 1);
    for (const Axis &other : sorted(others)) step.lines.add(other.count, strideOf(other, side));
    step.kind = kind;
    step.points = static_cast<unsigned>(axis.count);
    step.fourierPoints = static_cast<unsigned>(points);
    return step;
  };
  const LineStep before = stepFor(number == 0 ? Side::In : Side::Out, LineStep::BeforeReal,
                                  startsFromSpectrum(kind) ? points / 2 + 1 : points);
  const Domain domain = startsFromSpectrum(kind) ? Domain::ComplexToReal : Domain::RealToComplex;
  return Pass{
      before,
      {domain, transform.isDouble, 1, {static_cast<int>(points)}, static_cast<int>(before.lines.size)},
      stepFor(Side::Out, LineStep::AfterReal, axis.count)};
}

} // namespace

int Transform::width(Side side) const { return widthOf(domain, side); }

Index Transform::countOf(const Axis &axis, Side side) const {
  return isSpectrum(domain, side) && !axes.empty() && &axis == &axes.back() ? axis.count / 2 + 1 : axis.count;
}

Index Transform::elements(Side side) const {
  Index count = 1;
  forEachAxis(*this, [&](const Axis &axis) { count *= countOf(axis, side); });
  return count;
}

Span Transform::spanOf(Side side, const void *array) const {
  const auto bytes = static_cast<Index>(width(side) * realBytes());
  Span span = spanAt(array, bytes);
  forEachAxis(*this, [&](const Axis &axis) {
    const Index reach = (countOf(axis, side) - 1) * strideOf(axis, side) * bytes;
    (reach < 0 ? span.begin : span.end) += reach;
  });
  return elements(side) == 0 ? Span{} : span;
}

Elements Transform::inputAt(const void *array) const {
  static_assert(Lattice::mostRank <= Elements::mostRank);
  Elements input{array, width(Side::In)};
  Elements::Dimension *next = input.dimensions;
  forEachAxis(*this, [&](const Axis &axis) { *next++ = {countOf(axis, Side::In), axis.in}; });
  return input;
}

std::size_t DenseTransform::bytes(Side side) const {
  std::size_t reals = std::size_t{1} * batch * widthOf(domain, side);
  for (int d = 0; d < rank; ++d)
    reals *= d == rank - 1 && isSpectrum(domain, side) ? counts[d] / 2 + 1 : counts[d];
  return reals * (isDouble ? 8 : 4);
}

std::vector<Pass> passesOf(const Transform &transform, const void *in, const void *out) {
  if (!isWithinLimits(transform)) return {};
  if (transform.domain != Domain::RealToReal) return fourierPasses(transform, in, out);
  std::vector<Pass> passes;
  for (std::size_t number = 0; number < transform.axes.size(); ++number) {
    const std::optional<Pass> pass = realPass(transform, number);
    if (!pass) return {};
    passes.push_back(*pass);
  }
  return passes;
}

} // namespace f90cuda::runtime::numerics
