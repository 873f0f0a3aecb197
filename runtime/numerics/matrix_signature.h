// The routines of BLAS and LAPACK that are served, and what their arguments mean.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace f90cuda::runtime::numerics {

struct MatrixArgument {
  enum class Role : std::uint8_t {
    Option,
    Size,
    Scalar,
    Read, ///< This and the next three are arrays.
    Updated,
    Stored, ///< Nothing of it is read.
    Scaled, ///< Updated, or stored if beta is zero.
    Info
  };

  Role role;
  /// An option's, a size's or a scalar's letter, or an array's extents. matrix_signature.cpp lists them.
  std::string_view letters;
  char condition = 0; ///< If that option is not 'N', the extents are `otherwise`.
  std::string_view otherwise;

  bool isArray() const { return role >= Role::Read && role <= Role::Scaled; }
  bool isPivots() const { return isArray() && letters == "P"; }
  /// Whether an increment or a leading dimension follows it.
  bool hasStride() const { return isArray() && letters != "P" && letters != "p"; }
};

struct MatrixSignature {
  std::string name;      ///< As "dgemm".
  std::string_view stem; ///< As "gemm".
  char type;             ///< s, d, c or z.
  std::vector<MatrixArgument> arguments;
  /// The numbers of the arrays, from '0', whose elements multiply each other in a term of its sums. Empty if
  /// libraries agree on when it overflows.
  std::string_view factors;
  char result; ///< `v` for a value of its type, `r` for a real, `i` for an index, or 0.
  /// Each term is a factor and the letters of the sizes that it multiplies.
  std::vector<std::pair<int, std::string_view>> tenthsOfOperations;
  double launchesForEachRow; ///< The steps of a solver wait for each other, as if they were so many launches.

  bool isComplex() const { return type == 'c' || type == 'z'; }
  bool isDouble() const { return type == 'd' || type == 'z'; }
  bool isLapack() const { return arguments.back().role == MatrixArgument::Role::Info; }
  bool hasTriangle() const {
    return std::ranges::any_of(arguments, [](const MatrixArgument &one) { return one.letters == "u"; });
  }
  bool solves() const { return isLapack() || stem.ends_with("sv") || stem == "trsm"; }
  std::size_t realBytes() const { return isDouble() ? 8 : 4; }
  std::size_t elementBytes() const { return realBytes() * (isComplex() ? 2 : 1); }
};

/// By gfortran's name for the linker.
std::optional<MatrixSignature> matrixSignatureOf(std::string_view symbol);

} // namespace f90cuda::runtime::numerics
