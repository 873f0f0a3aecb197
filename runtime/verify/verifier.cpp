#include "verify/verifier.h"

#include "memory/loans.h"
#include "support/floating_point_guard.h"
#include "support/messages.h"
#include "support/places.h"

#include <cstring>
#include <utility>

namespace f90cuda::runtime {
namespace {

using Subscripts = std::array<Index, ArrayLayout::maxRank>;

/// Visits, in array element order, those elements within `span` that have the subscripts above `dimension`.
template <class Visit>
void visitElements(const ArrayLayout &array, Span span, int dimension, Address first, Subscripts &subscripts,
                   Visit &visit) {
  if (dimension < 0) {
    if (contains(span, {first, first + array.elementBytes()})) visit(first, subscripts);
    return;
  }
  // The offsets from `first` at which the faster dimensions can reach the span.
  auto least = static_cast<Index>(span.begin - first);
  auto most = static_cast<Index>(span.end - 1 - first);
  for (int faster = 0; faster < dimension; ++faster)
    (array.stride(faster) > 0 ? least : most) -= array.stride(faster) * (array.extent(faster) - 1);
  const Index stride = array.stride(dimension);
  Index from = 0;
  Index to = 0;
  if (stride != 0) std::tie(from, to) = std::minmax({least / stride, most / stride});
  if (dimension < array.rank() - 1 || !array.mayPassEnd()) to = std::min(to, array.extent(dimension) - 1);
  for (Index offset = std::max(from, Index{0}); offset <= to; ++offset) {
    subscripts[dimension] = array.lower(dimension) + offset;
    visitElements(array, span, dimension - 1, first + offset * stride, subscripts, visit);
  }
}

std::string withSubscripts(std::string name, const Subscripts &subscripts) {
  for (std::size_t dimension = 0; dimension < subscripts.size(); ++dimension) {
    const std::string place = "{" + std::to_string(dimension) + "}";
    if (const std::size_t at = name.find(place); at != std::string::npos)
      name.replace(at, place.size(), std::to_string(subscripts[dimension]));
  }
  return name;
}

std::string counted(std::uint64_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

} // namespace

template <class Visit> void Verifier::forEachElement(const Kept &kept, Visit visit) {
  Subscripts subscripts{};
  if (!kept.array) return visit(kept.span.begin, subscripts);
  visitElements(*kept.array, kept.span, kept.array->rank() - 1, kept.array->first(), subscripts, visit);
}

void Verifier::keep(Execution &execution, const SourceLines &region, double operations,
                    std::span<const Compared> operands) {
  region_ = &region;
  place_ = execution.place();
  operations_ = operations;
  for (const Compared &operand : operands) {
    const Footprint &footprint = *operand.footprint;
    const bool isInput = footprint.writes.empty();
    const Span span = isInput ? intersection(footprint.reads, footprint.certain) : footprint.writes;
    if (span.empty()) continue;
    Kept &kept = kept_.emplace_back(Kept{operand.name, {operand.category, operand.bytes}, {}, span});
    if (operand.array) kept.array = *operand.array;
    kept.movedTo = operand.movedTo;
    kept.region = &region;
    if (isInput) continue;
    kept.values.resize(sizeOf(span));
    if (operand.array)
      execution.read(kept.values.data(), pointerTo(span.begin + footprint.shift), sizeOf(span));
    else
      std::memcpy(kept.values.data(), operand.value, sizeOf(span));
  }
}

Magnitudes Verifier::magnitudesOf(const Kept &kept) {
  Magnitudes magnitudes;
  forEachElement(kept, [&](Address address, const Subscripts &) {
    magnitudes.add(kept.type.load(kept.onHost(address)));
  });
  return magnitudes;
}

double Verifier::largestOperand() const {
  double largest = 0;
  for (const Kept &kept : kept_) {
    if (!kept.type.isRounded()) continue;
    fetch_(spanAt(kept.onHost(kept.span.begin), sizeOf(kept.span)));
    largest = std::max(largest, magnitudesOf(kept).largest());
  }
  return largest;
}

void Verifier::compare(const Kept &output) {
  const NumberType type = output.type;
  if (std::memcmp(output.onHost(output.span.begin), output.values.data(), output.values.size()) == 0) return;
  const Magnitudes magnitudes = magnitudesOf(output);
  const double typical = magnitudes.median();
  const double tolerance = type.tolerance(tolerance_, operations_ / magnitudes.count());
  std::optional<double> largest;
  // Another process may have stored into these between the two runs.
  IntervalSet lent;
  if (output.array) loans().collect(output.span, false, lent);
  forEachElement(output, [&](Address address, const Subscripts &subscripts) {
    const void *original = output.onHost(address);
    const void *parallel = &output.values[address - output.span.begin];
    if (type.agree(original, parallel, tolerance, typical) || lent.touches({address, address + 1})) return;
    // The terms of a sum may be in no array, as sines are.
    if (!largest) largest = std::max(largestOperand(), output.array ? 0.0 : 1.0);
    const bool mayBeCancellation = type.agree(original, parallel, tolerance, *largest);
    if (mayBeCancellation && !warnedOf_.insert(region_).second) return;
    const std::string difference = region_->lines() + ": " + withSubscripts(output.name, subscripts) +
                                   " is " + type.text(parallel) + " on " + nameOf(place_) + ", but " +
                                   type.text(original) + " in the original code";
    if (mayBeCancellation)
      return warn("%s; that may be rounding, if it came from values near %.1g", difference.c_str(), *largest);
    failed_ = true;
    if (type.isRounded()) fatal("%s (the relative tolerance is %.2g)", difference.c_str(), tolerance);
    fatal("%s", difference.c_str());
  });
}

std::string Verifier::describe(Address address) const {
  std::string text;
  for (const auto &[first, kept] : latest_) {
    const Address unmoved = address - kept.shift;
    if (!contains(kept.span, {unmoved, unmoved + 1})) continue;
    Kept element = kept;
    const Address reach = kept.array->elementBytes();
    element.span = {unmoved + 1 - reach, unmoved + reach};
    forEachElement(element, [&](Address, const Subscripts &subscripts) {
      text = withSubscripts(kept.name, subscripts) + ", which " + kept.region->lines() + " used";
    });
  }
  return text.empty() ? "data that a region used" : text;
}

void Verifier::moveToDevice(const Kept &output, Tracker &tracker) {
  const Span span = spanAt(output.onHost(output.span.begin), sizeOf(output.span));
  IntervalSet lent;
  loans().collect(span, true, lent);
  // The region has left no mirror of a scalar that it took for an array.
  if (!lent.empty() || (output.shift == 0 && !tracker.mirrors(span) && sizeOf(span) <= 2 * sizeof(double)))
    return;
  tracker.openExecution();
  if (tracker.use(span) || tracker.reserve(span, {})) {
    tracker.upload({.reads = span});
    tracker.deviceWrote(span, nullptr);
  }
  tracker.closeExecution();
}

void Verifier::compare(const std::int64_t *words, Tracker *tracker) {
  const FloatingPointGuard guard;
  std::optional<Tracker::Busy> busy;
  if (tracker) {
    tracker->watcher = &residency_;
    busy.emplace(*tracker);
    residency_.regionEnded(place_);
  }
  for (Kept &kept : kept_)
    if (kept.movedTo >= 0)
      kept.shift = words[kept.movedTo] -
                   static_cast<std::intptr_t>(kept.array ? kept.array->first() : kept.span.begin);
  for (const Kept &kept : kept_) {
    if (kept.values.empty()) continue;
    fetch_(spanAt(kept.onHost(kept.span.begin), sizeOf(kept.span)));
    compare(kept);
  }
  for (Kept &kept : kept_) {
    if (!kept.array || !tracker || place_ < Place::Gpu) continue;
    if (!kept.values.empty()) moveToDevice(kept, *tracker);
    kept.values = std::vector<std::uint8_t>();
    latest_.insert_or_assign(kept.span.begin + kept.shift, std::move(kept));
  }
  ++executions_;
  verified_.insert(std::exchange(region_, nullptr));
  kept_.clear();
}

void Verifier::finish() const {
  if (failed_ || residency_.failed()) return;
  if (region_)
    fatal("%s: the region ran to its end on %s, but the original code did not", region_->lines().c_str(),
          nameOf(place_));
  std::string text =
      "verified " + counted(executions_, "execution") + " of " + counted(verified_.size(), "region");
  if (unverified_ > 0)
    text += "; " + std::to_string(unverified_) + " more could not be undone, and ran serially";
  note("%s", text.c_str());
}

} // namespace f90cuda::runtime
