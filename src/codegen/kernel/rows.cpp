// A kernel whose inner loop threads may share: what comes before that loop, one trip of it, and what follows.
#include "codegen/kernel/methods.h"
#include "codegen/kernel/totals.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

class RowsWriter {
public:
  RowsWriter(const Rows &rows, IterationWriter &iteration)
      : rows_(rows), iteration_(iteration), kernel_(iteration.kernel), out_(iteration.out),
        exprs_(iteration.statements.exprs), inner_(kernel_.body[rows.innerLoop]) {}

  void run() {
    out_.open("struct Row");
    for (const Variable *scalar : rows_.state) out_.line(declared(*scalar) + ";");
    out_.line(typeName(inner_.index()->type) + " firstEntry;");
    out_.close(";");
    out_.line();
    writeBegin();
    writeEntry();
    writeEnd();
  }

private:
  void declareScalars(const VariableList &skipped) {
    iteration_.declareTables();
    for (const Variable *scalar : rows_.state)
      if (!has(skipped, scalar)) out_.line(declared(*scalar) + " = rowState." + scalar->name + ";");
    for (const Variable *scalar : kernel_.privates)
      if (!has(skipped, scalar) && !has(rows_.state, scalar)) out_.line(declared(*scalar) + "{};");
  }

  void writeBegin() {
    out_.open("F90CUDA_INLINE Index begin(Index flatTrip, Row &rowState) const");
    iteration_.declareTables();
    iteration_.declareFlatIndices();
    for (const Variable *scalar : kernel_.privates) out_.line(declared(*scalar) + "{};");
    iteration_.statements.write(Statements(kernel_.body).first(rows_.innerLoop), out_);
    for (const Variable *scalar : rows_.state)
      out_.line("rowState." + scalar->name + " = " + scalar->name + ";");
    out_.line("rowState.firstEntry = " + exprs_.expr(inner_->range.first) + ";");
    out_.line("return " + exprs_.expr(tripCount(inner_->range)) + ";");
    out_.close();
  }

  void writeEntry() {
    const Range &range = inner_->range;
    out_.open("F90CUDA_INLINE void entry(const Row &rowState, Index entryTrip, Totals &totals) const");
    VariableList totals;
    for (const Reduction &reduction : kernel_.reductions) totals.push_back(reduction.variable);
    declareScalars(totals);
    bindReductions(kernel_, out_);
    out_.line(range.index->name + " = rowState.firstEntry + entryTrip" +
              (constantOf(range.step) == 1 ? ";" : " * " + exprs_.operand(range.step) + ";"));
    iteration_.statements.write(inner_->body, out_);
    out_.close();
  }

  void writeEnd() {
    out_.open("F90CUDA_INLINE void end(Row &rowState, const Totals &totals) const");
    declareScalars({});
    if (rows_.redoIf)
      for (const Reduction &total : kernel_.reductions)
        out_.line("const " + declared(*total.variable) + "AtStart = " + total.variable->name + ";");
    applyTotals(kernel_, out_);
    if (rows_.redoIf) {
      out_.open("if (" + exprs_.expr(rows_.redoIf) + ")");
      out_.line("// The order of the entries may have mattered.");
      for (const Reduction &total : kernel_.reductions)
        out_.line(total.variable->name + " = " + total.variable->name + "AtStart;");
      iteration_.statements.writeLoop(inner_, "#pragma unroll 1", out_);
      out_.close();
    }
    iteration_.statements.write(Statements(kernel_.body).subspan(rows_.innerLoop + 1), out_);
    out_.close();
  }

  const Rows &rows_;
  IterationWriter &iteration_;
  const Kernel &kernel_;
  CodeWriter &out_;
  const ExprPrinter &exprs_;
  Loop inner_;
};

} // namespace

void writeMethods(const Rows &rows, IterationWriter &iteration) { RowsWriter(rows, iteration).run(); }

} // namespace f90cuda::codegen
