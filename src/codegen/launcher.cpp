#include "codegen/launcher.h"

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "analysis/hull.h"
#include "codegen/compared.h"
#include "codegen/copy_back.h"
#include "codegen/estimates.h"
#include "codegen/footprints.h"
#include "codegen/totals.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "transform/checkpoint.h"
#include "transform/nest.h"

#include <algorithm>

namespace f90cuda::codegen {

using namespace ir;
using namespace transform;

namespace {

/// Whether an array, or another scalar, may share a scalar's storage.
bool mayAlias(const HostData &data) {
  const Variable &root = *rootOf(data.designator);
  const bool isOwn =
      root.storage == Storage::Local || root.storage == Storage::Saved || root.storage == Storage::Module;
  return data.designator->op != Op::Variable || !isOwn || root.target || root.isIndirect() ||
         root.equivalenced;
}

bool isReshape(const Stmt &stmt) {
  return stmt.kind == Kind::If && !stmt.body.empty() && stmt.body[0].kind == Kind::Allocate;
}

class LauncherWriter {
public:
  LauncherWriter(const PlannedRegion &region, const std::vector<KernelText> &kernels, CodeWriter &out)
      : region_(region), draft_(*region.draft), plan_(region.plan), kernels_(kernels), out_(out) {
    printer_.inLauncher = true;
    printer_.special = [this](const Stmt &stmt) { return writeSpecial(stmt); };
  }

  void run(const std::string &name) {
    out_.open("F90CUDA_LAUNCHER std::int32_t " + name + "(Index *words)");
    out_.line("static Site theSite{" + quoted(region_.location.file) + ", " +
              std::to_string(region_.location.line) + ", " + std::to_string(region_.endLine) + "};");
    out_.line("Execution execution(theSite, module);");
    out_.line("if (!execution.possible()) return declined;");
    for (const std::string &symbol : draft_.requiredSymbols)
      declineUnless(symbolName(symbol) + " != nullptr",
                    "a procedure that it inlines has changed since it was compiled");
    writeOperands();
    writePeeksAndRequirements();
    for (const Stmt &stmt : draft_.body)
      if (isForeseenReshape(stmt)) printer_.statements({stmt}, out_);
    writePlacement();
    out_.open("if (execution.onDevice())");
    writeSteps(plan_.device);
    out_.reopen("else");
    if (plan_.cpu.empty()) out_.line("return declined;");
    writeSteps(plan_.cpu);
    for (const auto &[loop, counters] : draft_.tripCounters)
      out_.line(counters.trips->name + "History.record(" + counters.starts->name + ", " +
                counters.trips->name + ");");
    out_.close();
    writeSetAside(region_, out_);
    if (draws()) out_.line("randomStream.close();");
    out_.line("execution.commit();");
    for (const Argument &argument : region_.interface.arguments)
      if (const Variable &variable = *argument.data->variable; argument.written && variable.rank() == 0)
        out_.line(variable.name + "Operand.store(" + variable.name + ");");
    out_.line("return ran;");
    out_.close();
    out_.line();
  }

private:
  void declineUnless(const std::string &condition, const std::string &reason) {
    out_.line("if (!(" + condition + "))");
    out_.line("  return decline(execution, " + quoted(reason) + ");");
  }

  bool isForeseenReshape(const Stmt &stmt) const {
    return isReshape(stmt) && analysis::Changes(draft_.body).precomputable(stmt.condition);
  }

  bool calls(const std::string &routine) const {
    return contains(plan_.device, [&](const Stmt &step) {
      return step.kind == Kind::Block && step.value->name == routine;
    });
  }

  bool draws() const {
    return calls("random_fill") ||
           std::ranges::count(plan_.kernels, Schedule::Drawing, &Kernel::schedule) > 0;
  }

  std::string boundsOf(const Variable &array) const {
    std::vector<std::string> texts;
    for (const Bounds &bounds : array.bounds)
      texts.insert(texts.end(), {printer_.expr(bounds.lower), printer_.expr(bounds.upper)});
    return joined(texts);
  }

  void writeScalar(const Variable &scalar, const std::string &label, const std::string &address,
                   bool written) {
    out_.line("ScalarOperand<" + typeName(scalar.type) + "> " + scalar.name + "Operand(execution, " +
              quoted(label) + ", " + address + (written ? ", true);" : ", false);"));
    out_.line(typeName(scalar.type) + " " + scalar.name + " = " + scalar.name + "Operand.load();");
  }

  void writeArgument(const Argument &argument) {
    static const char *const trusts[] = {"Whole", "Token", "True", "Pointee", "Declared", "AssumedSize"};
    const HostData &data = *argument.data;
    const Variable &variable = *data.variable;
    const Variable &root = *rootOf(data.designator);
    const std::string operand = variable.name + "Operand";
    const std::string common =
        "Index(" + symbolName(root.commonSymbol) + " + " + std::to_string(root.commonOffset) + ")";
    if (variable.rank() > 0 || mayAlias(data)) footprints_.push_back("&" + operand);
    if (variable.rank() == 0)
      return writeScalar(variable, draft_.describe(&variable),
                         data.byAddress ? common : "words[" + std::to_string(argument.firstWord) + "]",
                         argument.written);
    std::string words = "words + " + std::to_string(argument.firstWord);
    if (data.byAddress) {
      words = variable.name + "Words";
      out_.line("const Index " + words + "[] = {" + common + ", " + boundsOf(variable) + "};");
    }
    out_.line(arrayType("ArrayOperand", variable, stepOf(draft_, variable)) + " " + operand + "(" +
              quoted(draft_.describe(&variable)) + ", Trust::" + trusts[static_cast<int>(data.trust)] + ", " +
              words + (data.contiguous ? ", true);" : ", false);"));
    if (argument.family != 0) out_.line(operand + ".family = " + std::to_string(argument.family) + ";");
    if (data.reshaped) out_.line(operand + ".markReshaped();");
    arrays_.push_back(&variable);
  }

  void writeOperands() {
    const Interface &interface = region_.interface;
    for (const Argument &argument : interface.arguments) writeArgument(argument);
    // An array that is read under another name would not keep its old values for the original code.
    if (!analysis::hasAbandon(draft_.body) || draft_.speculates || needsCheckpoint(draft_))
      for (const auto &[stored, read] : interface.twins)
        out_.line(read->name + "Operand.mayBe(" + stored->name + "Operand);");
    for (const FactSource &source : interface.facts) {
      const Op op = source.fact->inquiry->op;
      const std::string value = !source.array ? "words[" + std::to_string(source.word) + "]"
                                : op == Op::Constant
                                    ? source.array->name + "Operand.exists()"
                                    : source.array->name +
                                          (op == Op::Extent ? "Operand.extent(" : "Operand.lower(") +
                                          std::to_string(source.dimension) + ")";
      out_.line("const Index " + source.fact->variable->name + " = " + value + ";");
    }
    for (const Variable *scalar : interface.locals)
      out_.line(typeName(scalar->type) + " " + scalar->name + "{};");
  }

  /// Each requirement is tested as soon as it can be, because it may be what makes the next peek safe.
  void writePeeksAndRequirements() {
    std::vector<ExprPtr> untested = draft_.requirements;
    const auto testWithout = [&](const analysis::Changes &unread) {
      std::erase_if(untested, [&](const ExprPtr &condition) {
        if (!unread.spare(condition)) return false;
        declineUnless(printer_.expr(condition), "a run-time test of its loops failed");
        return true;
      });
    };
    for (auto next = draft_.peeks.begin();; ++next) {
      testWithout(analysis::Changes(Body(next, draft_.peeks.end())));
      if (next == draft_.peeks.end()) return;
      const Stmt &peek = *next;
      const Variable &scalar = *peek.target->variable;
      const Variable *array = rootOf(peek.value);
      writeScalar(scalar, draft_.describe(array),
                  array->name + "Operand.hostAddress({" + printer_.subscripts(peek.value) + "})", false);
      footprints_.push_back("&" + scalar.name + "Operand");
    }
  }

  void writePlacement() {
    const bool mayAbandon = needsCheckpoint(draft_);
    const bool mayBeHeld =
        std::ranges::any_of(kernels_, [](const KernelText &text) { return text.mergedNumber.has_value(); });
    out_.line();
    writeEstimates(draft_, plan_, mayBeHeld, out_);
    std::vector<std::string> usable;
    for (const Variable *array : arrays_) usable.push_back(array->name + "Operand.usable()");
    for (const Variable *array : arrays_)
      if (draft_.speculates && draft_.hostData(array)->trust > Trust::True)
        usable.push_back("confineToMemory(" + array->name + "Operand)");
    if (!usable.empty())
      declineUnless(joined(usable, " && "), "an array is missing, or is used outside its bounds");
    out_.line("if (!begin(execution, " + (footprints_.empty() ? "" : "{" + joined(footprints_) + "}, ") +
              "work)) return declined;");
    for (const std::string routine : {"scan", "matmul"})
      if (calls(routine))
        declineUnless(routine + "Available(execution)", "the runtime was built without CUDA");
    if (draws()) {
      out_.line("RandomStream randomStream;");
      declineUnless("randomAvailable(execution) && randomStream.open()",
                    "the random numbers cannot be reproduced");
    }
    if (mayAbandon) declineUnless("execution.checkpoint()", "there is no memory for a checkpoint");
    out_.line();
    for (const Variable *array : arrays_)
      out_.line("const auto " + array->name + " = " + array->name + "Operand.array();");
  }

  /// Everything is allocated before the first kernel, after which there is no way back.
  void writeTemporaries(const Body &steps) {
    Body all = steps;
    std::map<const Variable *, const Kernel *> owners;
    walk(steps, [&](const Stmt &step) {
      if (const Kernel *kernel = launchedBy(plan_, step)) {
        append(all, kernel->body);
        for (const Variable *array : kernel->privateArrays) owners[array] = kernel;
      }
    });
    std::vector<std::string> copied;
    std::vector<std::string> allocations;
    analysis::VariableList shared;
    bool inLockstep = false;
    for (const Variable *array : analysis::variablesIn(all)) {
      if (array->storage == Storage::Constant) out_.line(tableDeclaration(*array));
      const Kernel *owner = owners[array];
      if (array->rank() == 0 || array->storage != Storage::Temporary ||
          (owner && !hasCopyForEachWorker(*owner, *array)))
        continue;
      out_.line(arrayType("ArrayOperand", *array, owner ? privateStep(*owner) : Step::One) + " " +
                array->name + "Operand({0, " + boundsOf(*array) + "});");
      if (owner) {
        copied.push_back("&" + array->name + "Operand");
        inLockstep = owner->inLockstep;
      } else {
        allocations.push_back(array->name + "Operand.allocate(execution)");
        shared.push_back(array);
      }
    }
    if (!copied.empty()) {
      out_.line("Workers workers;");
      allocations.push_back("allocateForWorkers(execution, {" + joined(copied) + "}, work.parallelism, " +
                            (inLockstep ? "true" : "false") + ", workers)");
    }
    if (contains(steps, [&](const Stmt &step) {
          const Kernel *kernel = launchedBy(plan_, step);
          return kernel && kernel->limitsTrips;
        })) {
      out_.line("int *const stopFlag = newStopFlag(execution);");
      allocations.emplace_back("stopFlag");
    }
    if (!allocations.empty())
      declineUnless(joined(allocations, " && "), "there is no memory for its temporaries");
    for (const Variable *array : shared)
      out_.line("const auto " + array->name + " = " + array->name + "Operand.array();");
  }

  void writeSteps(Body steps) {
    std::erase_if(steps, [&](const Stmt &step) { return isForeseenReshape(step); });
    writeTemporaries(steps);
    printer_.statements(steps, out_);
  }

  void declareTrips(const Kernel &kernel) {
    IntervalPrinter intervals;
    intervals.isKnown = [&](const ExprPtr &expr) {
      return std::ranges::none_of(kernel.band,
                                  [&](const BandLoop &loop) { return mentions(expr, loop.range.index); });
    };
    for (const BandLoop &loop : kernel.band) {
      const std::string bounds = intervals(loop.range);
      const std::string most =
          "fortran::min(interval::mostTrips(" + bounds + "), interval::mostTrips(" +
          intervals({nullptr, integer(0), analysis::spanOf(loop.range), loop.range.step}) + "))";
      out_.line("const Index " + loop.trips->name + " = " +
                (loop.rectangular ? printer_.expr(tripCount(loop.range)) : most) + ";");
      intervals.indices[loop.range.index] = "interval::loop(" + bounds + ")";
    }
  }

  /// The number under which the runtime keeps what it has learnt of the rows' lengths.
  std::string rowsKey(const Kernel &kernel) const {
    Body start(kernel.body.begin(), kernel.body.begin() + static_cast<std::ptrdiff_t>(kernel.innerLoop) + 1);
    start.back().body.clear();
    std::string key = "0";
    for (const Variable *array : analysis::variablesIn(start))
      if (array->rank() > 0 && array->type.isInteger() && draft_.hostData(array))
        key = "mixVersion(" + key + ", execution, " + array->name + "Operand)";
    return key;
  }

  std::string runCall(const Kernel &kernel, const KernelText &text) {
    std::vector<std::string> counts;
    if (!text.isForDevice()) {
      for (const BandLoop *loop : cpuOrder(kernel))
        if (loop->parallel) counts.push_back(loop->trips->name);
      for (const Variable *array : text.tallied())
        out_.line("const Tally " + array->name + "Tally(execution, " + array->name +
                  "Operand.firstWritten(), " + array->name + "Operand.countWritten(), " +
                  joined(counts, " * ") + ");");
      return (kernel.isSearch ? "runSearch<" : "runThreads<") + text.name() + "::Totals>(execution, {" +
             joined(counts) + "}, " + text.construction() + (kernel.isSearch ? ", searchedShare)" : ")");
    }
    for (const int level : kernel.fastestFirst) counts.push_back(kernel.band[level].trips->name);
    const bool isRows = kernel.schedule == Schedule::Rows;
    out_.line((isRows ? "static RowsKernels" : "static Kernel") +
              (" theKernel{&module, " + quoted(text.name() + (isRows ? "" : "_kernel")) +
               (text.mergedNumber ? ", &mergedKernel, " + std::to_string(*text.mergedNumber) : "") + "};"));
    const std::string bodyAndCount = text.construction() + ", " + joined(counts, " * ");
    switch (kernel.schedule) {
    case Schedule::Map: {
      const std::string isNear = text.narrowCondition();
      if (!isNear.empty())
        out_.line("static Kernel narrowKernel{&module, " + quoted(text.name() + "_narrow") + "};");
      return "runMap(execution, " + (isNear.empty() ? "" : isNear + " ? narrowKernel : ") + "theKernel, " +
             text.construction() + ", {" + joined(counts) + (text.usesWorkers() ? "}, workers)" : "})");
    }
    case Schedule::Drawing:
      return "runDrawing(execution, theKernel, randomStream, " + bodyAndCount + ", " +
             printer_.expr(kernel.draws) + ")";
    case Schedule::Histogram: {
      const std::string bins = kernel.scattered[0]->name + "Operand";
      return "runHistogram(execution, theKernel, " + bodyAndCount + ", " + bins + ".firstWritten(), " + bins +
             ".countWritten())";
    }
    default:
      return "runRows(execution, theKernel, " + bodyAndCount + ", " +
             (kernel.uniformRows
                  ? "UniformRows{" + printer_.expr(tripCount(kernel.body[kernel.innerLoop].ranges[0])) +
                        (kernel.adjacentRows ? ", Adjacent::Rows})" : "})")
                  : rowsKey(kernel) + ")");
    }
  }

  void writeLaunch(const Kernel &kernel, const KernelText &text, const Stmt *copyBack) {
    out_.open();
    declareTrips(kernel);
    const std::string call = runCall(kernel, text);
    const bool returnsTotals = hasTotals(kernel) && kernel.schedule != Schedule::Rows;
    if (copyBack) {
      std::vector<std::string> trips;
      trips.reserve(kernel.band.size());
      for (const BandLoop &loop : kernel.band) trips.push_back(loop.trips->name);
      out_.open("if (!exchangeMemory(execution, " + rootOf(copyBack->target)->name + "Operand, " +
                rootOf(copyBack->value)->name + "Operand, " + joined(trips, " * ") + "))");
    }
    out_.line((returnsTotals ? "const auto totals = " : "") + call + ";");
    if (copyBack) out_.close();
    for (const Variable *array : text.tallied()) out_.line(array->name + "Tally.addUp();");
    if (returnsTotals) applyTotals(kernel, out_);
    out_.close();
  }

  void writeLibraryCall(const Expr &call) {
    const auto &args = call.args;
    if (call.name != "matmul")
      return out_.line((call.name == "scan" ? "exclusiveScan(execution, " : "randomStream.fill(execution, ") +
                       printer_.address(args[0]) + ", " + printer_.expr(args[1]) + ");");
    constexpr std::size_t perMatrix = 5;
    std::vector<std::string> matrices;
    for (std::size_t first = 0; first < args.size(); first += perMatrix) {
      const std::string corner = printer_.address(args[first + 2]);
      matrices.push_back("{" +
                         joined({corner, printer_.expr(args[first]), printer_.expr(args[first + 1]),
                                 printer_.address(args[first + 3]) + " - " + corner,
                                 printer_.address(args[first + 4]) + " - " + corner}) +
                         "}");
    }
    out_.line("f90cuda::matmul<" + typeName(call.type) + ">(execution, " + joined(matrices) + ");");
  }

  bool writeSpecial(const Stmt &stmt) {
    if (stmt.kind == Kind::Abandon) {
      out_.line("return abandonRegion(execution);");
    } else if (stmt.kind == Kind::Allocate) {
      for (std::size_t word = 0; word < stmt.reads.size(); ++word)
        out_.line("words[" + std::to_string(word) + "] = " + printer_.expr(stmt.reads[word]) + ";");
      out_.line("return reshape;");
    } else if (const Kernel *kernel = launchedBy(plan_, stmt)) {
      writeLaunch(*kernel, kernels_[*constantOf(stmt.value->args[0])], finalCopyBack(draft_, plan_, *kernel));
    } else if (stmt.kind == Kind::Block) {
      writeLibraryCall(*stmt.value);
    } else {
      return false;
    }
    return true;
  }

  const PlannedRegion &region_;
  const Draft &draft_;
  const Plan &plan_;
  const std::vector<KernelText> &kernels_;
  CodeWriter &out_;
  CppPrinter printer_;
  std::vector<std::string> footprints_;
  analysis::VariableList arrays_;
};

} // namespace

std::string symbolName(const std::string &symbol) {
  std::string name = "Symbol_" + symbol;
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

void writeLauncher(const PlannedRegion &region, const std::vector<KernelText> &kernels,
                   const std::string &name, CodeWriter &out) {
  LauncherWriter(region, kernels, out).run(name);
}

} // namespace f90cuda::codegen
