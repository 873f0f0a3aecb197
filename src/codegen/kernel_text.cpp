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

namespace {

bool has(const analysis::VariableList &list, const Variable *variable) {
  return std::ranges::count(list, variable) != 0;
}

/// Whether the index only ever appears in the sums that make up subscripts.
bool onlySubscripts(const ExprPtr &expr, const Variable *index, bool inSubscript) {
  if (!expr || expr->op == Op::Variable) return !expr || inSubscript || expr->variable != index;
  const bool isLinear =
      expr->type.isInteger() && (expr->op == Op::Add || expr->op == Op::Subtract || expr->op == Op::Convert);
  return std::ranges::all_of(expr->args, [&](const ExprPtr &arg) {
    return onlySubscripts(arg, index, expr->op == Op::Index || (inSubscript && isLinear));
  });
}

/// Such an index is as wide as an address, so that nvcc sees which elements neighbouring iterations share.
std::string indexDeclaration(const Kernel &kernel, const Variable &index) {
  bool isWide = std::ranges::all_of(kernel.band, [](const BandLoop &loop) { return loop.rectangular; }) &&
                kernel.schedule == Schedule::Map && !kernel.forCpu;
  walk(kernel.body, [&](const Stmt &stmt) {
    forEachExpr(stmt, [&](const ExprPtr &expr) { isWide = isWide && onlySubscripts(expr, &index, false); });
  });
  return isWide ? "Index " + index.name : declared(index);
}

} // namespace

Step stepOf(const Draft &draft, const Variable &array) {
  const HostData *data = draft.hostData(&array);
  return !data || data->dense ? Step::One : Step::Any;
}

Step privateStep(const Kernel &kernel) {
  return kernel.inLockstep ? Step::Any : kernel.forCpu ? Step::One : Step::Interleaved;
}

KernelText::KernelText(const Draft &draft, const Kernel &kernel, std::string name)
    : draft_(draft), kernel_(kernel), name_(std::move(name)) {
  printer_.forDevice = isForDevice();
  for (const HostFact &fact : draft.facts) printer_.counters.insert(fact.variable);
  for (const BandLoop &loop : kernel.band) printer_.counters.insert({loop.range.index, loop.trips});
  walk(kernel.body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Do) printer_.counters.insert(stmt.ranges[0].index);
  });
  bounds_ = printer_;
  bounds_.aheadOfGuards = true;
  printer_.checked = kernel.checkedArrays;
  hasNarrowForm_ = gainsFromNarrowOffsets();
  findMembers();
  if (usesWorkers_ && isForDevice()) printer_.usedOnce = shared_;
}

void KernelText::addArray(const Variable &array, bool written) {
  const std::string &name = array.name;
  const auto stream = std::ranges::find_if(
      kernel_.streams, [&](const StreamUse &use) { return rootOf(use.element) == &array; });
  if (array.storage == Storage::Constant) {
    tables_.push_back(&array);
  } else if (has(kernel_.privateArrays, &array)) {
    if (!hasCopyForEachWorker(kernel_, array)) return;
    usesWorkers_ = true;
    members_.push_back({arrayType("WorkerArray", array, privateStep(kernel_)) + " " + name + "Copies",
                        name + "Operand.perWorker()"});
  } else if (stream != kernel_.streams.end()) {
    const Range &range = kernel_.band[0].range;
    CppPrinter launcher;
    launcher.inLauncher = true;
    const auto addressAt = [&](const ExprPtr &index) {
      return launcher.address(replaceVariable(stream->element, range.index, index));
    };
    members_.push_back({"Stream<" + typeName(array.type) + "> " + name + "Stream",
                        "{" + addressAt(range.first) + ", " + addressAt(range.first + range.step) + "}"});
  } else {
    const bool takesOffset = hasNarrowForm_ && array.rank() > 1;
    members_.push_back(
        {arrayType(written ? "Array" : "Input", array, stepOf(draft_, array), takesOffset) + " " + name,
         written ? name : "{" + name + "}"});
    shared_.push_back(&array);
    if (!has(kernel_.checkedArrays, &array)) return;
    const std::string operand = name + "Operand";
    members_.push_back({"Reach " + name + "Reads", "reachOf(" + operand + ", " + operand + ".reads)"});
    if (written)
      members_.push_back({"Reach " + name + "Writes", "reachOf(" + operand + ", " + operand + ".writes)"});
  }
}

void KernelText::findMembers() {
  Body all = kernel_.body;
  for (auto loop = kernel_.band.rbegin(); loop != kernel_.band.rend(); ++loop)
    all = {doLoop({}, loop->range, all)};
  const Changes changes(all);
  for (const Variable *variable : analysis::variablesIn(all))
    if (variable->rank() > 0)
      addArray(*variable, changes.has(variable));
    else if (!changes.has(variable))
      members_.push_back({declared(*variable), variable->name});
    else if (has(kernel_.keepEntryValue, variable))
      members_.push_back({declared(*variable) + "OnEntry", variable->name});
  for (const Variable *array : tallied())
    members_.push_back({"const Tally<" + typeName(array->type) + "> *" + array->name + "Tally",
                        "&" + array->name + "Tally"});
  if (kernel_.limitsTrips) members_.push_back({"int *stopFlag", "stopFlag"});
  if (kernel_.inLockstep && usesWorkers_) members_.push_back({"int mostLanes", "workers.lanes"});
  if (const ExprPtr &store = kernel_.leadingStore) {
    CppPrinter launcher;
    launcher.inLauncher = true;
    members_.push_back(
        {"Index rowLead", rootOf(store)->name + ".rowLead(" + launcher.subscripts(store) + ")"});
  }
  if (kernel_.band.size() > 1 && (!kernel_.selections.empty() || kernel_.schedule != Schedule::Map))
    for (const BandLoop &loop : kernel_.band) members_.push_back({declared(*loop.trips), loop.trips->name});
}

std::string KernelText::construction() const {
  std::vector<std::string> values;
  values.reserve(members_.size());
  for (const Member &member : members_) values.push_back(member.value);
  return name_ + (hasNarrowForm_ ? "<Index>{" : "{") + joined(values) + "}";
}

void KernelText::declareIndex(const BandLoop &loop, const std::string &trip, CodeWriter &out) const {
  const Range &range = loop.range;
  const std::string steps =
      constantOf(range.step) == 1 ? trip : "(" + trip + ") * " + bounds_.operand(range.step);
  out.line("const " + indexDeclaration(kernel_, *range.index) + " = " +
           (constantOf(range.first) == 0 ? "" : bounds_.operand(range.first) + " + ") + steps + ";");
}

void KernelText::declareFlatIndices(CodeWriter &out) const {
  std::string rest = "flatTrip";
  for (const int level : kernel_.fastestFirst) {
    const BandLoop &loop = kernel_.band[level];
    declareIndex(loop, level == kernel_.fastestFirst.back() ? rest : rest + " % " + loop.trips->name, out);
    rest += " / " + loop.trips->name;
  }
}

void KernelText::declareTables(CodeWriter &out) const {
  for (const Variable *table : tables_) out.line(tableDeclaration(*table));
}

void KernelText::bindReductions(CodeWriter &out) const {
  for (const analysis::Reduction &reduction : kernel_.reductions)
    out.line(typeName(reduction.variable->type) + " &" + reduction.variable->name + " = totals." +
             reduction.variable->name + ";");
}

void KernelText::declareSpeculation(CodeWriter &out) const {
  if (kernel_.speculates)
    out.line(std::string("Speculation speculation(totals.wasAbandoned") +
             (kernel_.limitsTrips ? ", stopFlag);" : ");"));
}

void KernelText::writeIteration(const std::string &worker, CodeWriter &out) {
  declareSpeculation(out);
  for (const Variable *scalar : kernel_.privates)
    out.line(declared(*scalar) +
             (has(kernel_.keepEntryValue, scalar) ? " = " + scalar->name + "OnEntry;" : "{};"));
  declarePrivateArrays(worker, out);
  declareSelections(kernel_, out);
  writeStatements(kernel_.body, out);
  offerSelections(kernel_, printer_, out);
}

void KernelText::declarePrivateArrays(const std::string &worker, CodeWriter &out) const {
  for (const Variable *array : kernel_.privateArrays)
    out.line(hasCopyForEachWorker(kernel_, *array)
                 ? "const auto " + array->name + " = " + array->name + "Copies.of(" + worker + ");"
                 : localArrayType(*array) + " " + array->name + ";");
}

void KernelText::writeStatements(const Body &body, CodeWriter &out) {
  printer_.special = [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Abandon) {
      out.line(kernel_.speculates ? "speculation.abandon();" : "totals.wasAbandoned = true;");
      out.line("return;");
      return true;
    }
    if (stmt.kind != Kind::Assign || !has(kernel_.scattered, rootOf(stmt.target))) return false;
    const bool isChecked = has(kernel_.checkedArrays, rootOf(stmt.target));
    if (isChecked)
      out.open("if (speculation.reaches(" + printer_.address(stmt.target) + ", " + rootOf(stmt.target)->name +
               "Writes))");
    const Variable *array = rootOf(stmt.target);
    out.line((kernel_.schedule == Schedule::Histogram ? "bins.add("
              : has(tallied(), array)                 ? array->name + "Bins.add("
                                                      : "f90cuda::atomicAdd(") +
             printer_.address(stmt.target) + ", " + typeName(stmt.target->type) + "(" +
             printer_.expr(analysis::incrementOf(stmt)) + "));");
    if (isChecked) out.close();
    return true;
  };
  printer_.statements(body, out);
}

void KernelText::writeMapOperator(CodeWriter &out) {
  const std::string rank = std::to_string(kernel_.fastestFirst.size());
  out.line("static constexpr Layout layout{.rank = " + rank + ", .lanes = " + std::to_string(kernel_.lanes) +
           ", .batch = " + std::to_string(kernel_.batch) + (usesWorkers_ ? ", .usesWorkers = true" : "") +
           (kernel_.widestBlock != 0 ? ", .widestBlock = " + std::to_string(kernel_.widestBlock) : "") +
           (kernel_.limitsTrips ? ", .inOrder = true};" : "};"));
  std::vector<std::string> aligned;
  aligned.reserve(kernel_.streams.size());
  for (const StreamUse &use : kernel_.streams)
    aligned.push_back(rootOf(use.element)->name + "Stream.alignedAt(at, layout.lanes)");
  if (!aligned.empty())
    out.line("Index lead() const { return " + rootOf(kernel_.streams[0].element)->name + "Stream.lead(); }");
  if (!aligned.empty())
    out.line("bool alignedAt(Index at) const { return " + joined(aligned, " && ") + "; }");
  out.line();
  out.open("template <int Lanes> F90CUDA_INLINE void operator()(Totals &totals, const Point<" + rank +
           ", Lanes> &at) const");
  if (kernel_.limitsTrips) out.line("if (totals.wasAbandoned) return;");
  declareTables(out);
  bindReductions(out);
  for (const StreamUse &use : kernel_.streams) {
    const Variable &array = *rootOf(use.element);
    out.line("Pack<" + typeName(array.type) + ", Lanes> " + array.name +
             (use.loaded ? " = " + array.name + "Stream.at<Lanes>(at[0]);" : ";"));
    printer_.elements[&array] = array.name + "[lane]";
  }
  int braces = 0;
  if (!kernel_.streams.empty()) {
    out.open("for (int lane = 0; lane < Lanes; ++lane)");
    ++braces;
  }
  for (const BandLoop &loop : kernel_.band) {
    if (!loop.parallel) continue;
    const auto axis =
        std::ranges::find(kernel_.fastestFirst, &loop - kernel_.band.data()) - kernel_.fastestFirst.begin();
    const std::string trip = "at[" + std::to_string(axis) + "]";
    if (!loop.rectangular)
      out.line("if (" + trip + " >= " + bounds_.expr(tripCount(loop.range)) + ") return;");
    declareIndex(loop, kernel_.streams.empty() ? trip : trip + " + lane", out);
  }
  for (const BandLoop &loop : kernel_.band) {
    if (loop.parallel) continue;
    out.line(declared(*loop.range.index) + ";");
    braces += bounds_.openLoop(loop.range, Changes(kernel_.body), out);
  }
  printer_.unrolling = draft_.unrolling;
  for (const ExprPtr &element : kernel_.prefetches)
    out.line("f90cuda::prefetch(" + printer_.address(element) + ");");
  writeIteration("at.worker", out);
  while (braces-- > 0) out.close();
  for (const StreamUse &use : kernel_.streams)
    if (use.stored)
      out.line(rootOf(use.element)->name + "Stream.at<Lanes>(at[0]) = " + rootOf(use.element)->name + ";");
  out.close();
}

void KernelText::writeFlatOperator(CodeWriter &out) {
  out.line();
  out.open(kernel_.schedule == Schedule::Drawing
               ? "F90CUDA_INLINE void operator()(Totals &totals, Generator &generator, Index flatTrip) const"
               : "template <class Bins> F90CUDA_INLINE void operator()(Bins &bins, Index flatTrip) const");
  declareTables(out);
  bindReductions(out);
  declareFlatIndices(out);
  writeIteration("", out);
  out.close();
}

void KernelText::writeRowsMethods(CodeWriter &out) {
  const auto inner = kernel_.body.begin() + static_cast<std::ptrdiff_t>(kernel_.innerLoop);
  const Body before(kernel_.body.begin(), inner);
  const Range &range = inner->ranges[0];
  analysis::VariableList kept;
  for (const BandLoop &loop : kernel_.band) kept.push_back(loop.range.index);
  for (const Variable *scalar : kernel_.privates)
    if (Changes(before).has(scalar)) kept.push_back(scalar);
  const auto declareScalars = [&](const analysis::VariableList &skipped) {
    declareTables(out);
    for (const Variable *scalar : kept)
      if (!has(skipped, scalar)) out.line(declared(*scalar) + " = rowState." + scalar->name + ";");
    for (const Variable *scalar : kernel_.privates)
      if (!has(skipped, scalar) && !has(kept, scalar)) out.line(declared(*scalar) + "{};");
  };

  out.open("struct Row");
  for (const Variable *scalar : kept) out.line(declared(*scalar) + ";");
  out.line(typeName(range.index->type) + " firstEntry;");
  out.close(";");
  out.line();
  out.open("F90CUDA_INLINE Index begin(Index flatTrip, Row &rowState) const");
  declareTables(out);
  declareFlatIndices(out);
  for (const Variable *scalar : kernel_.privates) out.line(declared(*scalar) + "{};");
  printer_.statements(before, out);
  for (const Variable *scalar : kept) out.line("rowState." + scalar->name + " = " + scalar->name + ";");
  out.line("rowState.firstEntry = " + printer_.expr(range.first) + ";");
  out.line("return " + printer_.expr(tripCount(range)) + ";");
  out.close();

  out.open("F90CUDA_INLINE void entry(const Row &rowState, Index entryTrip, Totals &totals) const");
  analysis::VariableList totals;
  for (const analysis::Reduction &reduction : kernel_.reductions) totals.push_back(reduction.variable);
  declareScalars(totals);
  bindReductions(out);
  out.line(range.index->name + " = rowState.firstEntry + entryTrip" +
           (constantOf(range.step) == 1 ? ";" : " * " + printer_.operand(range.step) + ";"));
  printer_.statements(inner->body, out);
  out.close();

  out.open("F90CUDA_INLINE void end(Row &rowState, const Totals &totals) const");
  declareScalars({});
  writeRowEnd(out);
  out.close();
}

void KernelText::writeRowEnd(CodeWriter &out) {
  const auto inner = kernel_.body.begin() + static_cast<std::ptrdiff_t>(kernel_.innerLoop);
  if (kernel_.redoRowIf)
    for (const analysis::Reduction &total : kernel_.reductions)
      out.line("const " + declared(*total.variable) + "AtStart = " + total.variable->name + ";");
  applyTotals(kernel_, out);
  if (kernel_.redoRowIf) {
    out.open("if (" + printer_.expr(kernel_.redoRowIf) + ")");
    out.line("// The order of the entries may have mattered.");
    for (const analysis::Reduction &total : kernel_.reductions)
      out.line(total.variable->name + " = " + total.variable->name + "AtStart;");
    int braces = printer_.openLoop(inner->ranges[0], Changes(*inner), out, "#pragma unroll 1");
    printer_.statements(inner->body, out);
    while (braces-- > 0) out.close();
    out.close();
  }
  printer_.statements({inner + 1, kernel_.body.end()}, out);
}

void KernelText::writeStruct(CodeWriter &out) {
  out.line("// " + quoted(kernel_.location.file) + ", line " + std::to_string(kernel_.location.line));
  out.open((hasNarrowForm_ ? "template <class Offset> struct " : "struct ") + name_);
  for (const Member &member : members_) out.line(member.declaration + ";");
  writeTotalsType(kernel_, out);
  if (kernel_.schedule == Schedule::Rows)
    writeRowsMethods(out);
  else if (kernel_.schedule != Schedule::Map)
    writeFlatOperator(out);
  else if (kernel_.forCpu)
    writeCpuOperator(out);
  else
    writeMapOperator(out);
  out.close(";");
  out.line();
}

} // namespace f90cuda::codegen
