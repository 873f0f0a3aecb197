// What becomes of a program's own OpenMP and OpenACC constructs. The front end has lowered their statements
// as serial code, and each construct now meets one of three fates:
//
// - It is adopted if one thread would do just what many do. Its worksharing loops may then become regions,
//   and each keeps a combined directive of its own for when it runs as written.
// - Otherwise it is kept as it is, and becomes one statement that is not understood.
// - If not even that is possible, as for an orphaned directive, its procedure is left to gfortran.
#pragma once

#include "ir/directive_lines.h"
#include "ir/program.h"
#include "ir/remark.h"

namespace f90cuda::facts {

/// A statement that stands between directives when it runs as written.
struct DirectedStatement {
  std::vector<std::string> opening;
  std::vector<std::string> closing;
  bool isThreaded = false;
};

struct ProcedureThreading {
  std::map<int, DirectedStatement> statements; ///< By `id`.
  std::vector<int> droppedLines;               ///< The directives that those replace, or that do nothing.
  std::vector<int> deviceStarts;               ///< Those of them that `startsOpenACCDevice` replaces.
  bool startsDeviceOnEntry = false;            ///< One comes before the first statement.
  bool hidesCalls = false;                     ///< One of the statements has a call inside.
};

using Threading = std::map<const ir::Procedure *, ProcedureThreading>;

/// gfortran's OpenACC library starts its device, the host, at the first directive that runs. Before then most
/// of its routines crash, and afterwards `acc_init` does. So this directive, which does nothing else, runs
/// just when one of the program's would have.
constexpr const char *startsOpenACCDevice = "!$acc wait";

/// Must come straight after the front end. Changes the procedures whose constructs are not adopted.
Threading settleDirectives(ir::Program &program, ir::DirectiveDialect dialect,
                           std::vector<ir::Remark> &remarks);

} // namespace f90cuda::facts
