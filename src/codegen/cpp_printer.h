// Lowered expressions and statements as C++.
#pragma once

#include "analysis/effects.h"
#include "codegen/code_writer.h"

#include <map>

namespace f90cuda::codegen {

std::string typeName(const ir::Type &type);
/// `double x`, for a scalar.
inline std::string declared(const ir::Variable &scalar) { return typeName(scalar.type) + " " + scalar.name; }
/// The step of a loop whose index can be its counter, or 0.
std::int64_t countingStep(const ir::Range &range);
/// An array's first stride, as far as it is known at compile time.
enum class Step : std::uint8_t { One, Any, Interleaved };
/// `Array<double, 2>`, for `kind` "Array".
std::string arrayType(const std::string &kind, const ir::Variable &array, Step step,
                      bool takesOffset = false);
std::string localArrayType(const ir::Variable &array);
/// The declaration of a constant array, with its values.
std::string tableDeclaration(const ir::Variable &table);

class CppPrinter {
public:
  /// A launcher reads elements through the runtime, and may evaluate an expression ahead of its guards.
  bool inLauncher = false;
  /// So may a kernel, with the bounds of its loops.
  bool aheadOfGuards = false;
  /// Loop indices and array bounds, whose sums do not overflow.
  analysis::VariableSet counters;
  /// Arrays whose accesses go through the iteration's Speculation.
  analysis::VariableList checked;
  /// Before it has chosen a place, it reads them on the host.
  bool peeks = false;
  /// Whether nvcc compiles it too.
  bool forDevice = false;
  /// What to print for any element of these arrays.
  std::map<const ir::Variable *, std::string> elements;
  /// Loops to mark as free of dependences through memory.
  const std::set<int> *vectorLoops = nullptr;
  std::map<int, int> unrolling;
  /// Arrays that have an interleaved copy for each value of `lane`.
  analysis::VariableList perLane;
  /// Arrays whose elements are not worth a place in the cache.
  analysis::VariableList usedOnce;
  /// Prints a statement in its own way and returns true, or leaves it to the printer.
  std::function<bool(const ir::Stmt &)> special;

  std::string expr(const ir::ExprPtr &expr) const { return print(expr, 0); }
  /// In parentheses, unless it is a name, a call or the like.
  std::string operand(const ir::ExprPtr &expr) const;
  std::string subscripts(const ir::ExprPtr &element) const;
  std::string address(const ir::ExprPtr &element) const;
  void statements(const ir::Body &body, CodeWriter &out);
  /// Opens a loop over all of a range, whose index is declared already. Returns the braces to close.
  int openLoop(const ir::Range &range, const analysis::Changes &inside, CodeWriter &out,
               const std::string &pragma = "") const;

private:
  std::string print(const ir::ExprPtr &expr, int context) const;
  /// For an integer that would be no valid subscript or bound if its own sums and products overflowed.
  std::string linear(const ir::ExprPtr &expr, int context = 0) const;
  bool mayOverflow(const ir::Expr &expr) const;
  std::string inUnsigned(const ir::ExprPtr &expr, int context) const;
  std::string operation(const ir::Expr &expr, int context) const;
  std::string intrinsic(const ir::Expr &call, int context) const;
  void statement(const ir::Stmt &stmt, CodeWriter &out);

  int lastLine_ = 0;
};

} // namespace f90cuda::codegen
