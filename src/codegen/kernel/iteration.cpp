#include "codegen/kernel/iteration.h"

#include "codegen/kernel/totals.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

ExprPrinter printerFor(const Kernel &kernel, const HostView &host) {
  ExprPrinter printer{.forDevice = kernel.isForDevice()};
  for (const HostInquiry &asked : host.inquiries) printer.counters.insert(asked.variable);
  for (const BandLoop &loop : kernel.band) printer.counters.insert({loop.range.index, loop.trips});
  walk(kernel.body, [&](const Stmt &stmt) {
    if (const auto *loop = stmt.as<Do>()) printer.counters.insert(loop->range.index);
  });
  return printer;
}

} // namespace

IterationWriter::IterationWriter(const Kernel &written, const HostView &host, CodeWriter &writer)
    : kernel(written), out(writer), bounds(printerFor(kernel, host)), statements(kernel, bounds) {
  bounds.isAheadOfGuards = true;
  if (kernel.speculation) statements.exprs.checked = kernel.speculation->checkedArrays;
}

void IterationWriter::declareTables() const {
  for (const Variable *table : kernel.captured({Capture::Kind::Table})) out.line(tableDeclaration(*table));
}

void IterationWriter::declareIndex(const BandLoop &loop, const std::string &trip) const {
  const Range &range = loop.range;
  const auto *map = kernel.schedule.as<DeviceMap>();
  const bool isWide = map && map->wideIndices.contains(range.index);
  const std::string steps =
      constantOf(range.step) == 1 ? trip : "(" + trip + ") * " + bounds.operand(range.step);
  out.line("const " + (isWide ? "Index " + range.index->name : declared(*range.index)) + " = " +
           (constantOf(range.first) == 0 ? "" : bounds.operand(range.first) + " + ") + steps + ";");
}

void IterationWriter::declareFlatIndices() const {
  std::string rest = "flatTrip";
  for (const int level : kernel.fastestFirst) {
    const BandLoop &loop = kernel.band[level];
    declareIndex(loop, level == kernel.fastestFirst.back() ? rest : rest + " % " + loop.trips->name);
    rest += " / " + loop.trips->name;
  }
}

int IterationWriter::openSerialLoop(const BandLoop &loop) const {
  out.line(declared(*loop.range.index) + ";");
  return openLoop(loop.range, Changes(kernel.body).isPrecomputable(loop.range.last), bounds, out);
}

void IterationWriter::declarePrivateArrays(const std::string &worker) const {
  const VariableList copied = kernel.captured({Capture::Kind::WorkerCopies});
  for (const Variable *array : kernel.privateArrays)
    out.line(has(copied, array)
                 ? "const auto " + array->name + " = " + array->name + "Copies.of(" + worker + ");"
                 : localArrayType(*array) + " " + array->name + ";");
}

void IterationWriter::writeIteration(const std::string &worker) {
  if (kernel.speculation)
    out.line(std::string("Speculation speculation(totals.wasAbandoned") +
             (kernel.limitsTrips() ? ", stopFlag);" : ");"));
  for (const Variable *scalar : kernel.privates)
    out.line(declared(*scalar) +
             (has(kernel.keepEntryValue, scalar) ? " = " + scalar->name + "OnEntry;" : "{};"));
  declarePrivateArrays(worker);
  declareSelections(kernel, out);
  statements.write(kernel.body, out);
  offerSelections(kernel, statements.exprs, out);
}

} // namespace f90cuda::codegen
