#include "codegen/cpp/statements.h"

#include <cmath>
#include <stdexcept>

namespace f90cuda::codegen {

using namespace loops;

namespace {

/// `k = k + 1`, which the C++ compilers must recognise as a counter.
bool isIncrement(const Assign &assign) {
  const Expr &value = *assign.value;
  return (value.op == Op::Add || value.op == Op::Subtract) && equal(value.args[0], assign.target) &&
         std::abs(constantOf(value.args[1]).value_or(0)) == 1;
}

void writeUnrolling(int times, CodeWriter &out) {
  if (times != 0) out.line("#pragma unroll " + std::to_string(times));
}

/// The step after the last trip may overflow. A C++ compiler that can foresee that drops the trip, or the
/// loop's end. Other loops keep a signed step, without which they are not vectorised.
bool mustWrap(const Range &range) {
  constexpr double longStep = 1 << 16;
  const auto step = static_cast<double>(constantOf(range.step).value_or(0));
  const auto last = static_cast<double>(constantOf(range.last).value_or(0));
  return std::abs(step) >= longStep || std::abs(last + step) >= std::ldexp(1, 8 * range.index->type.kind - 1);
}

std::string stepOf(const Range &range) {
  const std::string &index = range.index->name;
  if (range.index->type.kind < 4 || !mustWrap(range)) return index + " += " + index + "Step";
  return index + " += Unsigned" + std::to_string(range.index->type.kind) + "(" + index + "Step)";
}

} // namespace

std::int64_t countingStep(const Range &range) {
  // With a longer step, the index could overflow before it passes the last value.
  const std::int64_t step = constantOf(range.step).value_or(0);
  return range.index->type.kind >= 4 && std::abs(step) == 1 ? step : 0;
}

int openLoop(const Range &range, bool hasFixedEnd, const ExprPrinter &printer, CodeWriter &out,
             const std::string &pragma) {
  const std::string &index = range.index->name;
  const std::string type = typeName(range.index->type);
  const std::int64_t step = countingStep(range);
  const bool isPlain = step != 0 && hasFixedEnd && !mentions(range.last, range.index);
  if (!isPlain) out.open();
  if (step == 0) {
    out.line("const " + type + " " + index + "Step = " + printer.expr(range.step) + ";");
    out.line("Index " + index + "Left = " + printer.expr(tripCount(range)) + ";");
  } else if (!isPlain) {
    out.line("const " + type + " " + index + "Last = " + printer.linear(range.last) + ";");
  }
  if (!pragma.empty()) out.line(pragma);
  const std::string start = "for (" + index + " = " + printer.linear(range.first) + "; ";
  if (step == 0)
    out.open(start + index + "Left > 0; --" + index + "Left, " + stepOf(range) + ")");
  else
    out.open(start + index + (step > 0 ? " <= " : " >= ") +
             (isPlain ? printer.linearTerm(range.last) : index + "Last") + "; " +
             (step == 1 ? "++" + index : index + " += " + std::to_string(step)) + ")");
  return isPlain ? 1 : 2;
}

void StatementPrinter::write(Statements statements, CodeWriter &out) {
  for (const Stmt &stmt : statements) {
    if (kernel_ && stmt.location.line != 0 && stmt.location.line != lastLine_) {
      lastLine_ = stmt.location.line;
      out.line("// line " + std::to_string(lastLine_));
    }
    writeOne(stmt, out);
  }
}

void StatementPrinter::writeLoop(Loop loop, const std::string &pragma, CodeWriter &out) {
  const bool hasFixedEnd = Changes(loop).isPrecomputable(loop->range.last);
  const int braces = openLoop(loop->range, hasFixedEnd, exprs, out, pragma);
  for (const ExprPtr &element : loop->prefetches)
    out.line("f90cuda::prefetch(" + exprs.address(element) + ");");
  write(loop->body, out);
  out.closeAll(braces);
}

void StatementPrinter::writeShared(Loop nest, CodeWriter &out) {
  const auto &[depth, condition] = nest->sharing.value();
  std::vector<Loop> levels = perfectNest(nest);
  levels.erase(levels.begin() + depth, levels.end());
  ExprPrinter bounds = exprs;
  bounds.isAheadOfGuards = true;
  out.open();
  std::vector<std::string> trips;
  for (const Loop level : levels) {
    const Range &range = level->range;
    out.line("const " + declared(*range.index) + "First = " + bounds.linear(range.first) + ", " +
             range.index->name + "Step = " + bounds.linear(range.step) + ";");
    trips.push_back(bounds.expr(tripCount(range)));
  }
  out.open("for (TeamLoop<" + std::to_string(depth) + "> teamLoop({" + joined(trips) + "}, " +
           bounds.expr(condition) + "); teamLoop.goesOn(); teamLoop.next())");
  for (int level = 0; level < depth; ++level) {
    const std::string &index = levels[level].index()->name;
    out.line(index + " = " + index + "First + teamLoop[" + std::to_string(level) + "] * " + index + "Step;");
  }
  write(levels.back()->body, out);
  out.closeAll(2);
}

void StatementPrinter::writeOne(const Stmt &stmt, CodeWriter &out) {
  match(
      stmt.node, [&](const Assign &assign) { writeAssign(assign, out); },
      [&](const Accumulate &sum) { writeAccumulate(sum, out); },
      [&](const Do &loop) {
        if (loop.sharing) return writeShared(Loop(stmt), out);
        writeUnrolling(loop.unroll, out);
        writeLoop(Loop(stmt), loop.isVectorizable ? "#pragma GCC ivdep" : "", out);
      },
      [&](const While &loop) {
        writeUnrolling(loop.unroll, out);
        out.open("while (" + (loop.condition ? exprs.expr(loop.condition) : "true") + ")");
        write(loop.body, out);
        out.close();
      },
      [&](const If &choice) { writeIf(choice, out); },
      [&](const Label &label) { out.line("label" + std::to_string(label.id) + ":;"); },
      [&](const Goto &jump) { out.line("goto label" + std::to_string(jump.label) + ";"); },
      [&](const Abandon &) { writeAbandon(out); },
      [&](const Reallocate &request) { writeReallocate(request, out); },
      [](const OneOf<DeclareTemporary, LibraryCall> auto &) {
        throw std::logic_error("a statement that only the passes know was left in a plan");
      });
}

void StatementPrinter::writeAssign(const Assign &assign, CodeWriter &out) const {
  const auto &[target, value] = assign;
  const Variable *array = rootOf(target);
  if (has(exprs.checked, array))
    out.line("speculation.store(" + exprs.address(target) + ", " + array->name + "Writes, " +
             exprs.expr(value) + ");");
  else if (has(exprs.usedOnce, array))
    out.line("storeOnce(" + exprs.address(target) + ", " + exprs.expr(value) + ");");
  else
    out.line(exprs.expr(target) + " = " + (isIncrement(assign) ? exprs.linear(value) : exprs.expr(value)) +
             ";");
}

void StatementPrinter::writeAccumulate(const Accumulate &sum, CodeWriter &out) const {
  const Variable *array = rootOf(sum.element);
  const std::string address = exprs.address(sum.element);
  const auto *nest = kernel_->schedule.as<CpuNest>();
  const std::string add = kernel_->schedule.is<Histogram>()   ? "bins.add"
                          : nest && has(nest->tallied, array) ? array->name + "Bins.add"
                                                              : "f90cuda::atomicAdd";
  if (kernel_->checks(array))
    out.open("if (speculation.reaches(" + address + ", " + array->name + "Writes))");
  out.line(add + "(" + address + ", " + typeName(sum.element->type) + "(" + exprs.expr(sum.increment) +
           "));");
  if (kernel_->checks(array)) out.close();
}

void StatementPrinter::writeIf(const If &choice, CodeWriter &out) {
  out.open("if (" + exprs.expr(choice.condition) + ")");
  write(choice.taken(), out);
  const Body *rest = &choice.otherwise();
  while (const If *next = rest->size() == 1 ? rest->front().as<If>() : nullptr) {
    out.reopen("else if (" + exprs.expr(next->condition) + ")");
    write(next->taken(), out);
    rest = &next->otherwise();
  }
  if (!rest->empty()) out.reopen("else");
  write(*rest, out);
  out.close();
}

void StatementPrinter::writeAbandon(CodeWriter &out) const {
  if (!kernel_) return out.line(exprs.inLauncher ? "return abandonRegion(execution);" : "return false;");
  out.line(kernel_->speculation ? "speculation.abandon();" : "totals.wasAbandoned = true;");
  out.line("return;");
}

void StatementPrinter::writeReallocate(const Reallocate &request, CodeWriter &out) const {
  int word = 0;
  for (const auto &[lower, upper] : request.bounds)
    for (const ExprPtr &bound : {lower, upper})
      out.line("words[" + std::to_string(word++) + "] = " + exprs.expr(bound) + ";");
  out.line("return askToReshape(execution);");
}

} // namespace f90cuda::codegen
