// The comments `!f90cuda serial` and `!f90cuda parallel`, with which a user overrules the analysis.
#pragma once

#include "ir/program.h"
#include "ir/remark.h"
#include "ir/waiting_loop.h"

namespace f90cuda::facts {

enum class Directive : std::uint8_t {
  None,
  Serial,   ///< The statement's loops all run in order.
  Parallel, ///< The loop's iterations are independent, whatever the subscripts suggest.
};

class Directives {
public:
  /// Adds a remark for each one that means nothing.
  Directives(const ir::Program &program, std::vector<ir::Remark> &remarks);
  /// Those that were stored with a loop.
  Directives(const ir::Stmt &stmt, const ir::WaitingLoop &loop);
  Directive before(const ir::Stmt &stmt) const;

private:
  std::map<const ir::Stmt *, Directive> found_;
};

} // namespace f90cuda::facts
