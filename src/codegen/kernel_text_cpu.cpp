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

analysis::VariableList KernelText::tallied() const {
  analysis::VariableList arrays;
  if (!isForDevice())
    std::ranges::copy_if(kernel_.scattered, std::back_inserter(arrays),
                         [&](const Variable *array) { return draft_.hostData(array) != nullptr; });
  return arrays;
}

void KernelText::openCpuLoop(const BandLoop &loop, const std::string &begin, const std::string &end,
                             const std::string &pragma, CodeWriter &out) const {
  const Range &range = loop.range;
  const std::string &index = range.index->name;
  const std::int64_t step = range.index->type.kind >= 4 ? constantOf(range.step).value_or(0) : 0;
  const auto valueAt = [&](const std::string &trip) {
    return bounds_.operand(range.first) + " + " +
           (step == 1 ? trip : trip + " * " + bounds_.operand(range.step));
  };
  const auto open = [&](const std::string &control) {
    if (!pragma.empty()) out.line(pragma);
    out.open("for (" + control + ")");
  };
  const std::string trip = index + "Trip";
  // For the vectoriser to see how accesses move, the index must be counted in its own type.
  if (countingStep(range) != 0) {
    out.line("const " + declared(*range.index) + "End = " + valueAt(end) + ";");
    open(declared(*range.index) + " = " + valueAt(begin) + "; " + index + (step > 0 ? " < " : " > ") + index +
         "End; " + index + " += " + std::to_string(step));
  } else if (step != 0) {
    out.line("const " + declared(*range.index) + "First = " + valueAt(begin) + ";");
    out.line("const " + declared(*range.index) + "Count = " + end + " - " + begin + ";");
    open(declared(*range.index) + "Trip = 0; " + trip + " < " + index + "Count; ++" + trip);
    out.line("const " + declared(*range.index) + " = " + index + "First + " + trip + " * " +
             bounds_.operand(range.step) + ";");
  } else {
    out.line("const Index " + index + "End = " + end + ";");
    open("Index " + trip + " = " + begin + "; " + trip + " < " + index + "End; ++" + trip);
    declareIndex(loop, trip, out);
  }
}

void KernelText::writeCpuOperator(CodeWriter &out) {
  out.line();
  out.open(
      "__attribute__((always_inline)) void operator()(Totals &totals, const Box &part, int worker) const");
  declareTables(out);
  for (const analysis::Reduction &reduction : kernel_.reductions)
    out.line(declared(*reduction.variable) + " = totals." + reduction.variable->name + ";");
  for (const Variable *array : tallied())
    out.line("const auto " + array->name + "Bins = " + array->name + "Tally->of(worker);");
  const bool hasJumps = contains(
      kernel_.body, [](const Stmt &stmt) { return stmt.kind == Kind::Abandon || stmt.kind == Kind::While; });
  const auto clauses = simdClauses(kernel_);
  const bool isVector = clauses && !hasJumps && kernel_.selections.empty() && kernel_.scattered.empty() &&
                        kernel_.privateArrays.empty();
  int braces = 0;
  int axis = 0;
  for (const BandLoop *loop : cpuOrder(kernel_)) {
    const Range &range = loop->range;
    if (!loop->parallel) {
      out.line(declared(*range.index) + ";");
      braces += bounds_.openLoop(range, Changes(kernel_.body), out);
      continue;
    }
    const std::string begin = "part.begin[" + std::to_string(axis) + "]";
    std::string end = "part.end[" + std::to_string(axis++) + "]";
    if (!loop->rectangular) end = "fortran::min(" + end + ", Index(" + bounds_.expr(tripCount(range)) + "))";
    if (kernel_.inLockstep && loop == cpuOrder(kernel_).back()) {
      writeLockstep(begin, end, out);
      break;
    }
    const bool isSimd = isVector && loop == cpuOrder(kernel_).back();
    openCpuLoop(*loop, begin, end, isSimd ? "#pragma omp simd" + *clauses : "", out);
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
  const std::string width = usesWorkers_ ? "mostLanes" : "lockstepLanes";
  const Range &across = cpuOrder(kernel_).back()->range;
  const LaneScalars scalars = laneScalars(kernel_.body);
  declarePrivateArrays("worker", out);
  printer_.perLane = kernel_.privateArrays;
  out.open("for (Index firstLane = " + begin + "; firstLane < " + end + "; firstLane += " + width + ")");
  out.line("const int laneCount = fortran::min(" + end + " - firstLane, Index(" + width + "));");
  // Counted from here in its own type, the index cannot wrap, and the vectoriser sees contiguous accesses.
  out.line("const " + declared(*across.index) + "First = " + printer_.operand(across.first) +
           " + firstLane * " + printer_.operand(across.step) + ";");
  for (const Variable *scalar : kernel_.privates)
    if (scalars.shared.contains(scalar))
      out.line(declared(*scalar) + ";");
    else if (scalars.lasting.contains(scalar))
      out.line(declared(*scalar) + "Lanes[lockstepLanes]{};");
  writeInLanes(kernel_.body, scalars, out);
  out.close();
}

void KernelText::writeInLanes(const Body &body, const LaneScalars &scalars, CodeWriter &out) {
  const Range &across = cpuOrder(kernel_).back()->range;
  for (const Body &piece : lockstepPieces(body)) {
    const Stmt &first = piece[0];
    if (!isSharedByLanes(piece)) {
      const auto clauses = simdClauses(kernel_);
      if (clauses && !analysis::hasAbandon(piece)) out.line("#pragma omp simd" + *clauses);
      out.open("for (int lane = 0; lane < laneCount; ++lane)");
      out.line("const " + declared(*across.index) + " = " + across.index->name + "First + lane" +
               (constantOf(across.step) == 1 ? ";" : " * " + printer_.operand(across.step) + ";"));
      for (const Variable *scalar : analysis::variablesIn(piece))
        if (std::ranges::count(kernel_.privates, scalar) != 0 && !scalars.shared.contains(scalar))
          out.line(scalars.lasting.contains(scalar)
                       ? "auto &" + scalar->name + " = " + scalar->name + "Lanes[lane];"
                       : declared(*scalar) + "{};");
      writeStatements(piece, out);
      out.close();
    } else if (first.kind == Kind::Do) {
      int braces = printer_.openLoop(first.ranges[0], Changes(first), out);
      writeInLanes(first.body, scalars, out);
      while (braces-- > 0) out.close();
    } else {
      out.open("if (" + printer_.expr(first.condition) + ")");
      writeInLanes(first.body, scalars, out);
      if (!first.otherwise.empty()) out.reopen("else");
      writeInLanes(first.otherwise, scalars, out);
      out.close();
    }
  }
}

} // namespace f90cuda::codegen
