// The loops that one CPU thread runs over its part of a nest.
#include "codegen/kernel_text.h"
#include "codegen/totals.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/simplify.h"

#include <algorithm>

namespace f90cuda::codegen {

using namespace ir;
using namespace transform;
using analysis::Changes;

void KernelText::writeCpuOperator(CodeWriter &out) {
  out.line();
  out.open(
      "__attribute__((always_inline)) void operator()(Totals &totals, const Box &part, int worker) const");
  declareTables(out);
  for (const analysis::Reduction &reduction : kernel_.reductions)
    out.line(declared(*reduction.variable) + " = totals." + reduction.variable->name + ";");
  const bool hasJumps = contains(
      kernel_.body, [](const Stmt &stmt) { return stmt.kind == Kind::Abandon || stmt.kind == Kind::While; });
  const auto clauses = simdClauses(kernel_);
  const bool isVector = clauses && !hasJumps && kernel_.selections.empty() && kernel_.scattered.empty() &&
                        kernel_.privateArrays.empty();
  int braces = 0;
  int axis = 0;
  for (const BandLoop *loop : cpuOrder(kernel_)) {
    const Range &range = loop->range;
    const std::string &index = range.index->name;
    if (!loop->parallel) {
      out.line(declared(*range.index) + ";");
      braces += printer_.openLoop(range, Changes(kernel_.body), out);
      continue;
    }
    const std::string begin = "part.begin[" + std::to_string(axis) + "]";
    std::string end = "part.end[" + std::to_string(axis++) + "]";
    if (!loop->rectangular) end = "fortran::min(" + end + ", Index(" + printer_.expr(tripCount(range)) + "))";
    if (kernel_.inLockstep && loop == cpuOrder(kernel_).back()) {
      writeLockstep(begin, end, out);
      break;
    }
    const std::int64_t step = countingStep(range);
    const auto valueAt = [&](const std::string &trip) {
      return printer_.operand(range.first) + " + " +
             (step == 1 ? trip : trip + " * " + printer_.operand(range.step));
    };
    // The index itself must be the counter for the vectoriser to see that accesses are contiguous.
    out.line(step != 0 ? "const " + declared(*range.index) + "End = " + valueAt(end) + ";"
                       : "const Index " + index + "End = " + end + ";");
    if (isVector && loop == cpuOrder(kernel_).back()) out.line("#pragma omp simd" + *clauses);
    if (step != 0) {
      out.open("for (" + declared(*range.index) + " = " + valueAt(begin) + "; " + index +
               (step > 0 ? " < " : " > ") + index + "End; " + index + " += " + std::to_string(step) + ")");
    } else {
      out.open("for (Index " + index + "Trip = " + begin + "; " + index + "Trip < " + index + "End; ++" +
               index + "Trip)");
      declareIndex(*loop, index + "Trip", out);
    }
    ++braces;
  }
  printer_.vectorLoops = &draft_.vectorLoops;
  if (!kernel_.inLockstep) writeIteration("worker", out);
  while (braces-- > 0) out.close();
  for (const analysis::Reduction &reduction : kernel_.reductions)
    out.line("totals." + reduction.variable->name + " = " + reduction.variable->name + ";");
  out.close();
}

void KernelText::writeLockstep(const std::string &begin, const std::string &end, CodeWriter &out) {
  // Enough vectors to hide the latency of a chain of operations, and few enough for the first cache.
  const std::string width = "128";
  const auto inner = kernel_.body.begin() + static_cast<std::ptrdiff_t>(kernel_.innerLoop);
  const Body before(kernel_.body.begin(), inner), after(inner + 1, kernel_.body.end());
  const Variable *step = inner->ranges[0].index;
  analysis::VariableSet lasting = analysis::scalarFlow(inner->body).exposed;
  lasting.merge(analysis::scalarFlow(after).exposed);
  const auto forEachLane = [&](const Body &body) {
    if (body.empty()) return;
    if (const auto clauses = simdClauses(kernel_)) out.line("#pragma omp simd" + *clauses);
    out.open("for (int lane = 0; lane < laneCount; ++lane)");
    declareIndex(*cpuOrder(kernel_).back(), "firstLane + lane", out);
    for (const Variable *scalar : kernel_.privates)
      if (scalar != step)
        out.line(lasting.contains(scalar) ? "auto &" + scalar->name + " = " + scalar->name + "Lanes[lane];"
                                          : declared(*scalar) + "{};");
    printer_.statements(body, out);
    out.close();
  };

  out.open("for (Index firstLane = " + begin + "; firstLane < " + end + "; firstLane += " + width + ")");
  out.line("const int laneCount = fortran::min(" + end + " - firstLane, Index(" + width + "));");
  for (const Variable *scalar : kernel_.privates)
    if (scalar != step && lasting.contains(scalar)) out.line(declared(*scalar) + "Lanes[" + width + "]{};");
  forEachLane(before);
  out.line(declared(*step) + ";");
  int braces = printer_.openLoop(inner->ranges[0], Changes(kernel_.body), out);
  forEachLane(inner->body);
  while (braces-- > 0) out.close();
  forEachLane(after);
  out.close();
}

} // namespace f90cuda::codegen
