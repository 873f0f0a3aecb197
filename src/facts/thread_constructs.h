// A procedure's OpenMP and OpenACC directives, parsed and matched with the statements that they govern.
#pragma once

#include "ir/directive_lines.h"
#include "ir/program.h"

#include <span>

namespace f90cuda::facts {

/// Thrown where a construct cannot be understood or adopted.
struct ThreadingObstacle {
  std::string reason;
};

struct Clause {
  std::string name;
  std::string argument; ///< Without its parentheses.
};

struct ThreadDirective {
  const ir::DirectiveLines *lines = nullptr;
  bool isEnd = false;
  std::vector<std::string> words; ///< Those that name the construct, such as `parallel` and `do`.
  std::vector<Clause> clauses;    ///< What is not understood is one more, without a name.

  bool has(std::string_view word) const;
  bool hasAny(std::initializer_list<std::string_view> some) const;
  /// It governs the next DO loop, and needs no END directive.
  bool takesLoop() const { return hasAny({"do", "simd", "loop", "distribute", "taskloop"}); }
};

struct ThreadConstruct {
  ThreadDirective directive;
  const ir::DirectiveLines *end = nullptr;
  int lastLine = 0;
  std::span<ir::Stmt> statements; ///< Neighbours in one body. Empty for a directive that stands alone.
  std::vector<ThreadConstruct> inner;
};

/// The outermost ones. `lines` are those inside the procedure. Throws a ThreadingObstacle.
std::vector<ThreadConstruct> constructsOf(ir::Procedure &procedure, const ir::Source &source,
                                          std::span<const ir::DirectiveLines> lines);

} // namespace f90cuda::facts
