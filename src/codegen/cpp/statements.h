// Lowered statements as C++.
#pragma once

#include "codegen/cpp/expressions.h"

namespace f90cuda::codegen {

/// The step of a loop whose index can be its counter, or 0.
std::int64_t countingStep(const ir::Range &range);

/// Opens a loop over all of a range, whose index is declared already. Returns the braces to close.
int openLoop(const ir::Range &range, bool hasFixedEnd, const ExprPrinter &printer, CodeWriter &out,
             const std::string &pragma = "");

class StatementPrinter {
public:
  /// For a launcher.
  StatementPrinter() : exprs(ExprPrinter::forLauncher()) {}
  StatementPrinter(const loops::Kernel &kernel, ExprPrinter printer)
      : exprs(std::move(printer)), kernel_(&kernel) {}

  /// For scalar code in a device's function, which returns false to abandon the region.
  static StatementPrinter forConclusion() {
    StatementPrinter printer;
    printer.exprs = {.forDevice = true};
    return printer;
  }

  ExprPrinter exprs;

  void write(loops::Statements statements, CodeWriter &out);
  void writeLoop(loops::Loop loop, const std::string &pragma, CodeWriter &out);

private:
  void writeOne(const loops::Stmt &stmt, CodeWriter &out);
  void writeShared(loops::Loop nest, CodeWriter &out);
  void writeAssign(const loops::Assign &assign, CodeWriter &out) const;
  void writeAccumulate(const loops::Accumulate &sum, CodeWriter &out) const;
  void writeIf(const loops::If &choice, CodeWriter &out);
  void writeAbandon(CodeWriter &out) const;
  void writeReallocate(const loops::Reallocate &request, CodeWriter &out) const;

  const loops::Kernel *kernel_ = nullptr;
  int lastLine_ = 0;
};

} // namespace f90cuda::codegen
