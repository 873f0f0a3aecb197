#include "codegen/launcher/steps.h"

#include "codegen/cpp/statements.h"
#include "codegen/launcher/launch.h"
#include "codegen/launcher/operands.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

void writeAllocations(const Sequence &sequence, std::span<const NamedKernel> kernels, CodeWriter &out) {
  using enum Allocation::Kind;
  std::vector<std::string> perWorker;
  std::vector<std::string> attempts;
  for (const auto &[kind, array, stride] : sequence.allocations) {
    const std::string operand = array->name + "Operand";
    out.line(kind == Table ? tableDeclaration(*array)
                           : arrayType("ArrayOperand", *array, {stride}) + " " + operand + "({0, " +
                                 boundsOf(*array) + "});");
    if (kind == PerWorker) perWorker.push_back("&" + operand);
    if (kind == Shared) attempts.push_back(operand + ".allocate(execution)");
  }
  if (!perWorker.empty()) {
    out.line("Workers workers;");
    attempts.push_back("allocateForWorkers(execution, {" + joined(perWorker) + "}, work.parallelism, " +
                       (sequence.hasWorkersInLockstep ? "true" : "false") + ", workers)");
  }
  if (sequence.needsStopFlag) {
    out.line("int *const stopFlag = newStopFlag(execution);");
    attempts.emplace_back("stopFlag");
  }
  for (const Step &step : sequence.steps) {
    const NamedKernel *named = step.is<Launch>() ? &kernels[step.get<Launch>().kernel] : nullptr;
    if (!named || !named->kernel.relay || !named->kernel.relay->isFirst) continue;
    out.line("Relay<" + named->relayedType + "> theRelay(execution);");
    attempts.emplace_back("theRelay.allocate()");
  }
  if (!attempts.empty())
    declineUnless(joined(attempts, " && "), "there is no memory for its temporaries", out);
  for (const auto &[kind, array, stride] : sequence.allocations)
    if (kind == Shared) out.line("const auto " + array->name + " = " + array->name + "Operand.array();");
}

/// For the kernels that have no other form.
void requireNarrowOffsets(const Sequence &sequence, std::span<const NamedKernel> kernels, CodeWriter &out) {
  std::set<std::string> tests;
  walk(sequence.steps, [&](const Step &step) {
    const auto *launch = step.as<Launch>();
    if (!launch) return;
    const Kernel &kernel = kernels[launch->kernel].kernel;
    if (const auto *map = kernel.schedule.as<DeviceMap>(); !map || map->hasWideForm) return;
    for (const Variable *array : kernel.captured({Capture::Kind::Input, Capture::Kind::Output}))
      if (array->rank() > 1) tests.insert(array->name + "Operand.hasNarrowOffsets()");
  });
  if (!tests.empty())
    declineUnless(joined(std::vector(tests.begin(), tests.end()), " && "), "an array is too large", out);
}

std::string callOf(const Routine &routine) {
  const ExprPrinter printer = ExprPrinter::forLauncher();
  const auto matrix = [&](const Matrix &operand) {
    const std::string corner = printer.address(operand.corner);
    return "{" +
           joined({corner, printer.expr(operand.rows), printer.expr(operand.columns),
                   printer.address(operand.below) + " - " + corner,
                   printer.address(operand.beside) + " - " + corner}) +
           "}";
  };
  const auto overElements = [&](const std::string &name, const ExprPtr &first, const ExprPtr &count) {
    return name + "(execution, " + printer.address(first) + ", " + printer.expr(count) + ")";
  };
  return match<std::string>(
      routine.node,
      [&](const Matmul &call) {
        const std::string text = "f90cuda::matmul<" + typeName(call.product.corner->type) + ">(execution, " +
                                 joined({matrix(call.product), matrix(call.left), matrix(call.right)}) + ")";
        return call.mayAbandon ? "if (!" + text + ") return abandonRegion(execution)" : text;
      },
      [&](const RandomFill &call) { return overElements("randomStream.fill", call.first, call.count); },
      [&](const ExclusiveScan &call) { return overElements("exclusiveScan", call.first, call.count); });
}

class StepWriter {
public:
  StepWriter(std::span<const NamedKernel> kernels, CodeWriter &out) : kernels_(kernels), out_(out) {}

  void write(const Steps &steps) {
    for (const Step &step : steps)
      match(
          step.node, [&](const Launch &launch) { writeLaunch(launch, kernels_[launch.kernel], out_); },
          [&](const Routine &routine) { out_.line(callOf(routine) + ";"); },
          [&](const Stmt &stmt) { statements_.write(stmt, out_); },
          [&](const Branch &branch) { branch.tested.empty() ? writeBranch(branch) : writeTests(branch); },
          [&](const Repeat &loop) {
            const int braces = openLoop(loop.range, !readsArray(loop.range.last), statements_.exprs, out_);
            write(loop.body);
            out_.closeAll(braces);
          });
  }

private:
  void writeTests(const Branch &tests) {
    out_.open("if (" + statements_.exprs.expr(tests.condition) + ")");
    out_.line("static std::uint64_t passedKey = 0;");
    out_.open("if (const std::uint64_t testedKey = " + keyOf(tests.tested) + "; testedKey != passedKey)");
    write(tests.taken);
    out_.line("passedKey = testedKey;");
    out_.closeAll(2);
  }

  void writeBranch(const Branch &branch) {
    out_.open("if (" + statements_.exprs.expr(branch.condition) + ")");
    write(branch.taken);
    const Steps *rest = &branch.otherwise;
    while (const Branch *next = rest->size() == 1 ? rest->front().as<Branch>() : nullptr) {
      if (!next->tested.empty()) break;
      out_.reopen("else if (" + statements_.exprs.expr(next->condition) + ")");
      write(next->taken);
      rest = &next->otherwise;
    }
    if (!rest->empty()) out_.reopen("else");
    write(*rest);
    out_.close();
  }

  std::span<const NamedKernel> kernels_;
  CodeWriter &out_;
  StatementPrinter statements_;
};

} // namespace

void writeSequence(const Sequence &sequence, std::span<const NamedKernel> kernels, CodeWriter &out) {
  writeAllocations(sequence, kernels, out);
  requireNarrowOffsets(sequence, kernels, out);
  StepWriter(kernels, out).write(sequence.steps);
}

} // namespace f90cuda::codegen
