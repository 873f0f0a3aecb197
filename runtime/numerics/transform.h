// What an FFTW plan computes, and how that is done with transforms of dense arrays, which cuFFT is best at.
#pragma once

#include "kernels/magnitudes.h"
#include "numerics/line_steps.h"
#include "support/span.h"

#include <array>
#include <optional>
#include <vector>

namespace f90cuda::runtime::numerics {

enum class Domain : std::uint8_t { Complex, RealToComplex, ComplexToReal, RealToReal };

/// Strides count the elements of each side's own type.
struct Axis {
  Index count;
  Index in;
  Index out;
};

enum class Side : std::uint8_t { In, Out };

struct Transform {
  Domain domain = Domain::Complex;
  bool isDouble = true;
  bool isForward = true;
  std::vector<Axis> axes; ///< The spectrum of a real array has only half of the last.
  std::vector<Axis> batch;
  std::vector<RealKind> kinds; ///< For each of the axes.

  std::size_t realBytes() const { return isDouble ? 8 : 4; }
  /// Of an element, in real numbers.
  int width(Side side) const;
  Index elements(Side side) const;
  /// From the lowest byte to the highest.
  Span spanOf(Side side, const void *array) const;
  /// Only if it has passes.
  Elements inputAt(const void *array) const;
  Index countOf(const Axis &axis, Side side) const;
};

/// Transforms of neighbouring arrays without gaps, in C's order of dimensions.
struct DenseTransform {
  Domain domain;
  bool isDouble;
  int rank = 0;
  std::array<int, 3> counts{};
  int batch = 1;

  auto operator<=>(const DenseTransform &) const = default;
  std::size_t bytes(Side side) const;
};

/// A step that is absent is not needed: cuFFT then uses the program's array. The steps' addresses are not
/// set.
struct Pass {
  std::optional<LineStep> before;
  DenseTransform transform;
  std::optional<LineStep> after;
};

/// The first pass goes from `in` to `out`, and the rest work in `out`. None if cuFFT cannot do it.
std::vector<Pass> passesOf(const Transform &transform, const void *in, const void *out);

/// Where the passes' data lies. The scratch is large enough for that side of any of their transforms.
struct PassMemory {
  void *in;
  void *out;
  void *scratchIn;
  void *scratchOut;
};

/// `runTransform` takes a DenseTransform, its input and its output.
template <class RunStep, class RunTransform>
void runPasses(const std::vector<Pass> &passes, PassMemory memory, const RunStep &runStep,
               const RunTransform &runTransform) {
  const auto runBetween = [&](LineStep step, void *array, void *dense) {
    step.array = array;
    step.dense = dense;
    runStep(step);
  };
  for (const auto &[before, transform, after] : passes) {
    if (before) runBetween(*before, memory.in, memory.scratchIn);
    runTransform(transform, before ? memory.scratchIn : memory.in, after ? memory.scratchOut : memory.out);
    if (after) runBetween(*after, memory.out, memory.scratchOut);
    memory.in = memory.out;
  }
}

} // namespace f90cuda::runtime::numerics
