// The loops that one CPU thread runs over its part of a nest.
#include "codegen/kernel/methods.h"
#include "codegen/kernel/totals.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

/// Over the trips from `begin` up to `end`.
void openPart(const BandLoop &loop, const std::string &begin, const std::string &end,
              const std::string &pragma, const IterationWriter &iteration) {
  CodeWriter &out = iteration.out;
  const ExprPrinter &bounds = iteration.bounds;
  const Range &range = loop.range;
  const std::string &index = range.index->name;
  const std::int64_t step = range.index->type.kind >= 4 ? constantOf(range.step).value_or(0) : 0;
  const auto valueAt = [&](const std::string &trip) {
    return bounds.operand(range.first) + " + " +
           (step == 1 ? trip : trip + " * " + bounds.operand(range.step));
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
             bounds.operand(range.step) + ";");
  } else {
    out.line("const Index " + index + "End = " + end + ";");
    open("Index " + trip + " = " + begin + "; " + trip + " < " + index + "End; ++" + trip);
    iteration.declareIndex(loop, trip);
  }
}

class LockstepWriter {
public:
  LockstepWriter(const Lockstep &lockstep, const Range &across, IterationWriter &iteration)
      : lockstep_(lockstep), across_(across), iteration_(iteration), out_(iteration.out),
        exprs_(iteration.statements.exprs) {}

  void run(const std::string &begin, const std::string &end) {
    const Kernel &kernel = iteration_.kernel;
    const std::string width = kernel.usesWorkers() ? "mostLanes" : "lockstepLanes";
    iteration_.declarePrivateArrays("worker");
    exprs_.perLane = kernel.privateArrays;
    out_.open("for (Index firstLane = " + begin + "; firstLane < " + end + "; firstLane += " + width + ")");
    out_.line("const int laneCount = fortran::min(" + end + " - firstLane, Index(" + width + "));");
    // Counted from here in its own type, the index cannot wrap, and the vectoriser sees contiguous accesses.
    out_.line("const " + declared(*across_.index) + "First = " + exprs_.operand(across_.first) +
              " + firstLane * " + exprs_.operand(across_.step) + ";");
    for (const Variable *scalar : kernel.privates)
      if (lockstep_.shared.contains(scalar))
        out_.line(declared(*scalar) + ";");
      else if (lockstep_.lasting.contains(scalar))
        out_.line(declared(*scalar) + "Lanes[lockstepLanes]{};");
    write(lockstep_.phases);
    out_.close();
  }

private:
  void write(const std::vector<Phase> &phases) {
    for (const Phase &phase : phases)
      match(
          phase.node, [&](const EachLane &piece) { writeEachLane(piece); },
          [&](const SharedLoop &loop) {
            const int braces = openLoop(loop.range, loop.hasFixedEnd, exprs_, out_);
            write(loop.body);
            out_.closeAll(braces);
          },
          [&](const SharedIf &choice) {
            out_.open("if (" + exprs_.expr(choice.condition) + ")");
            write(choice.taken);
            if (!choice.otherwise.empty()) out_.reopen("else");
            write(choice.otherwise);
            out_.close();
          });
  }

  void writeEachLane(const EachLane &piece) {
    if (piece.isSimd) out_.line(simdPragma(iteration_.kernel));
    out_.open("for (int lane = 0; lane < laneCount; ++lane)");
    out_.line("const " + declared(*across_.index) + " = " + across_.index->name + "First + lane" +
              (constantOf(across_.step) == 1 ? ";" : " * " + exprs_.operand(across_.step) + ";"));
    for (const Variable *scalar : piece.scalars)
      out_.line(lockstep_.lasting.contains(scalar)
                    ? "auto &" + scalar->name + " = " + scalar->name + "Lanes[lane];"
                    : declared(*scalar) + "{};");
    iteration_.statements.write(piece.body, out_);
    out_.close();
  }

  const Lockstep &lockstep_;
  const Range &across_;
  IterationWriter &iteration_;
  CodeWriter &out_;
  ExprPrinter &exprs_;
};

void writeLoops(const CpuNest &nest, IterationWriter &iteration) {
  int braces = 0;
  int axis = 0;
  for (const int level : nest.order) {
    const BandLoop &loop = iteration.kernel.band[level];
    if (!loop.parallel) {
      braces += iteration.openSerialLoop(loop);
      continue;
    }
    const std::string begin = "part.begin[" + std::to_string(axis) + "]";
    std::string end = "part.end[" + std::to_string(axis++) + "]";
    if (!loop.rectangular)
      end = "fortran::min(" + end + ", Index(" + iteration.bounds.expr(tripCount(loop.range)) + "))";
    const bool isInnermost = level == nest.order.back();
    if (nest.lockstep && isInnermost) {
      LockstepWriter(*nest.lockstep, loop.range, iteration).run(begin, end);
    } else {
      openPart(loop, begin, end, nest.isSimd && isInnermost ? simdPragma(iteration.kernel) : "", iteration);
      ++braces;
    }
  }
  if (!nest.lockstep) iteration.writeIteration("worker");
  iteration.out.closeAll(braces);
}

} // namespace

void writeMethods(const CpuNest &nest, IterationWriter &iteration) {
  CodeWriter &out = iteration.out;
  out.line();
  out.open(
      "__attribute__((always_inline)) void operator()(Totals &totals, const Box &part, int worker) const");
  iteration.declareTables();
  for (const Reduction &reduction : iteration.kernel.reductions)
    out.line(declared(*reduction.variable) + " = totals." + reduction.variable->name + ";");
  for (const Variable *array : nest.tallied)
    out.line("const auto " + array->name + "Bins = " + array->name + "Tally->of(worker);");
  writeLoops(nest, iteration);
  for (const Reduction &reduction : iteration.kernel.reductions)
    out.line("totals." + reduction.variable->name + " = " + reduction.variable->name + ";");
  out.close();
}

} // namespace f90cuda::codegen
