#include "numerics/fftw_planners.h"

namespace f90cuda::runtime::numerics {
namespace {

using Layout = PlannerForm::Layout;

// The values are those of fftw3.h.
constexpr int forwardSign = -1;
constexpr int destroyInputFlag = 1;
constexpr int estimateFlag = 1 << 6;

bool consume(std::string_view &text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

class PlanReader {
public:
  PlanReader(const PlannerForm &form, const Words &words)
      : form_(form), words_(words), place_(form.isLegacy ? 1 : 0),
        plan_{.transform = {.domain = form.domain, .isDouble = form.isDouble}} {}

  std::optional<FftwPlan> read() {
    Transform &transform = plan_.transform;
    if (form_.layout == Layout::Basic || form_.layout == Layout::Many) {
      readRowMajor();
    } else {
      transform.axes = guruAxes();
      transform.batch = guruAxes();
      plan_.in = address();
      plan_.out = address();
    }
    if (form_.domain == Domain::Complex) transform.isForward = integer() == forwardSign;
    if (form_.domain == Domain::RealToReal) readKinds();
    const Index flags = integer();
    plan_.triesArrays = (flags & estimateFlag) == 0;
    plan_.mayDestroyInput = (flags & destroyInputFlag) != 0 || form_.domain == Domain::ComplexToReal ||
                            std::ranges::count(transform.kinds, RealKind::FromHalfComplex) != 0;
    isValid_ &= std::ranges::all_of(transform.axes, [](const Axis &axis) { return axis.count > 0; }) &&
                std::ranges::all_of(transform.batch, [](const Axis &axis) { return axis.count >= 0; });
    return isValid_ ? std::optional(std::move(plan_)) : std::nullopt;
  }

private:
  void *address() { return pointerTo(words_[place_++]); }
  Index integer() { return form_.isLegacy ? integers(1).at(0) : static_cast<int>(words_[place_++]); }

  Index rank() {
    constexpr Index most = 32;
    const Index value = integer();
    isValid_ &= value >= 0 && value <= most;
    return isValid_ ? value : 0;
  }

  /// None if the address is null.
  template <class Integer = int> std::vector<Index> integers(Index count) {
    const auto *first = static_cast<const Integer *>(address());
    if (!first) return {};
    noticeOnHost(spanAt(first, count * sizeof(Integer)), false);
    return {first, first + count};
  }

  /// A number for each dimension, in C's order. A planner with a rank in its name takes them one by one.
  std::vector<Index> forEachDimension(Index count) {
    std::vector<Index> values(form_.rank);
    for (Index &value : values) value = integer();
    if (form_.rank == 0) values = integers(count);
    if (form_.isLegacy) std::ranges::reverse(values);
    return values;
  }

  std::vector<Axis> guruAxes() {
    const Index count = rank();
    std::vector<Axis> axes;
    if (form_.isLegacy) {
      const std::vector<Index> counts = integers(count);
      const std::vector<Index> in = integers(count);
      const std::vector<Index> out = integers(count);
      for (std::size_t d = 0; d < counts.size(); ++d) axes.push_back({counts[d], in[d], out[d]});
      return axes;
    }
    const std::vector<Index> all =
        form_.layout == Layout::Guru ? integers(3 * count) : integers<Index>(3 * count);
    for (std::size_t i = 0; i < all.size(); i += 3) axes.push_back({all[i], all[i + 1], all[i + 2]});
    return axes;
  }

  void readRowMajor() {
    struct Embedding {
      std::vector<Index> extents;
      Index stride = 1;
      Index distance = 0;
    };
    Transform &transform = plan_.transform;
    for (const Index count : forEachDimension(form_.rank != 0 ? form_.rank : rank()))
      transform.axes.push_back({count});
    const bool isMany = form_.layout == Layout::Many;
    const Index howMany = isMany ? integer() : 1;
    const auto readSide = [&](void *&array) {
      array = address();
      return isMany ? Embedding{forEachDimension(std::ssize(transform.axes)), integer(), integer()}
                    : Embedding{};
    };
    const Embedding in = readSide(plan_.in);
    const Embedding out = readSide(plan_.out);
    transform.batch.assign(1, {howMany, in.distance, out.distance});
    const auto setStrides = [&](Side side, Index Axis::*member, const Embedding &embedding) {
      Index stride = embedding.stride;
      for (std::size_t d = transform.axes.size(); d-- > 0;) {
        transform.axes[d].*member = stride;
        stride *= embedding.extents.empty() ? usualExtent(transform.axes[d], side) : embedding.extents[d];
      }
    };
    setStrides(Side::In, &Axis::in, in);
    setStrides(Side::Out, &Axis::out, out);
  }

  /// A real array that is transformed in place has room for its spectrum.
  Index usualExtent(const Axis &axis, Side side) const {
    const Transform &transform = plan_.transform;
    const bool isPadded = plan_.in == plan_.out && &axis == &transform.axes.back() &&
                          transform.width(side) == 1 && form_.domain != Domain::RealToReal;
    return isPadded ? 2 * (axis.count / 2 + 1) : transform.countOf(axis, side);
  }

  /// The legacy guru interface reverses these too, though not its dimensions.
  void readKinds() {
    Transform &transform = plan_.transform;
    for (const Index kind : forEachDimension(std::ssize(transform.axes))) {
      isValid_ &= kind >= 0 && kind <= static_cast<Index>(RealKind::Sine11);
      transform.kinds.push_back(static_cast<RealKind>(kind));
    }
    isValid_ &= transform.kinds.size() == transform.axes.size();
  }

  const PlannerForm &form_;
  const Words &words_;
  std::size_t place_;
  FftwPlan plan_;
  bool isValid_ = true;
};

} // namespace

std::optional<FftwName> fftwNameOf(std::string_view symbol) {
  if (consume(symbol, "fftw_")) return FftwName{false, true, symbol};
  if (consume(symbol, "fftwf_")) return FftwName{false, false, symbol};
  if (!symbol.ends_with('_')) return std::nullopt;
  symbol.remove_suffix(1);
  if (consume(symbol, "dfftw_")) return FftwName{true, true, symbol};
  if (consume(symbol, "sfftw_")) return FftwName{true, false, symbol};
  return std::nullopt;
}

std::optional<PlannerForm> plannerFormOf(const FftwName &name) {
  PlannerForm form{name.isLegacy, name.isDouble};
  std::string_view rest = name.rest;
  if (!consume(rest, "plan_")) return std::nullopt;
  if (consume(rest, "many_")) form.layout = Layout::Many;
  if (consume(rest, "guru_")) form.layout = Layout::Guru;
  if (consume(rest, "guru64_")) form.layout = Layout::Guru64;
  if (consume(rest, "dft_r2c"))
    form.domain = Domain::RealToComplex;
  else if (consume(rest, "dft_c2r"))
    form.domain = Domain::ComplexToReal;
  else if (consume(rest, "r2r"))
    form.domain = Domain::RealToReal;
  else if (!consume(rest, "dft"))
    return std::nullopt;
  if (rest == "_1d" || rest == "_2d" || rest == "_3d") form.rank = rest[1] - '0';
  return rest.empty() || form.rank != 0 ? std::optional(form) : std::nullopt;
}

std::optional<FftwPlan> readPlan(const PlannerForm &form, const Words &words) {
  return PlanReader(form, words).read();
}

} // namespace f90cuda::runtime::numerics
