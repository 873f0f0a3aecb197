// Kernels in which a device's thread runs whole iterations.
#include "codegen/kernel/methods.h"
#include "codegen/kernel/totals.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

const std::string &nameOf(const StreamUse &use) { return rootOf(use.element)->name; }

void writeLayout(const DeviceMap &map, const Kernel &kernel, CodeWriter &out) {
  out.line("static constexpr Layout layout{.rank = " + std::to_string(kernel.fastestFirst.size()) +
           ", .lanes = " + std::to_string(map.lanes) + ", .batch = " + std::to_string(map.batch) +
           (kernel.usesWorkers() ? ", .usesWorkers = true" : "") +
           (map.widestBlock != 0 ? ", .widestBlock = " + std::to_string(map.widestBlock) : "") +
           (map.runsLong ? ", .runsLong = true" : "") + (map.diverges ? ", .diverges = true" : "") +
           (kernel.limitsTrips() ? ", .inOrder = true};" : "};"));
  if (map.streams.empty()) return;
  std::vector<std::string> aligned;
  aligned.reserve(map.streams.size());
  for (const StreamUse &use : map.streams)
    aligned.push_back(nameOf(use) + "Stream.alignedAt(at, layout.lanes)");
  out.line("Index lead() const { return " + nameOf(map.streams[0]) + "Stream.lead(); }");
  out.line("bool alignedAt(Index at) const { return " + joined(aligned, " && ") + "; }");
}

/// Returns the braces to close.
int openBand(const DeviceMap &map, const IterationWriter &iteration) {
  const Kernel &kernel = iteration.kernel;
  int braces = 0;
  if (!map.streams.empty()) {
    iteration.out.open("for (int lane = 0; lane < Lanes; ++lane)");
    ++braces;
  }
  for (const BandLoop &loop : kernel.band) {
    if (!loop.parallel) continue;
    const auto axis =
        std::ranges::find(kernel.fastestFirst, &loop - kernel.band.data()) - kernel.fastestFirst.begin();
    const std::string trip = "at[" + std::to_string(axis) + "]";
    if (!loop.rectangular)
      iteration.out.line("if (" + trip + " >= " + iteration.bounds.expr(tripCount(loop.range)) + ") return;");
    iteration.declareIndex(loop, map.streams.empty() ? trip : trip + " + lane");
  }
  for (const BandLoop &loop : kernel.band)
    if (!loop.parallel) braces += iteration.openSerialLoop(loop);
  return braces;
}

void writeFlatOperator(const std::string &head, IterationWriter &iteration) {
  iteration.out.line();
  iteration.out.open(head);
  iteration.declareTables();
  bindReductions(iteration.kernel, iteration.out);
  iteration.declareFlatIndices();
  iteration.writeIteration("");
  iteration.out.close();
}

} // namespace

void writeMethods(const DeviceMap &map, IterationWriter &iteration) {
  const Kernel &kernel = iteration.kernel;
  CodeWriter &out = iteration.out;
  ExprPrinter &exprs = iteration.statements.exprs;
  if (map.bypassesCache) exprs.usedOnce = kernel.captured({Capture::Kind::Input, Capture::Kind::Output});
  writeLayout(map, kernel, out);
  out.line();
  out.open("template <int Lanes> F90CUDA_INLINE void operator()(Totals &totals, const Point<" +
           std::to_string(kernel.fastestFirst.size()) + ", Lanes> &at) const");
  if (kernel.limitsTrips()) out.line("if (totals.wasAbandoned) return;");
  iteration.declareTables();
  bindReductions(kernel, out);
  for (const StreamUse &use : map.streams) {
    out.line("Pack<" + typeName(rootOf(use.element)->type) + ", Lanes> " + nameOf(use) +
             (use.loaded ? " = " + nameOf(use) + "Stream.at<Lanes>(at[0]);" : ";"));
    exprs.elements[rootOf(use.element)] = nameOf(use) + "[lane]";
  }
  const int braces = openBand(map, iteration);
  for (const ExprPtr &element : map.prefetches)
    out.line("f90cuda::prefetch(" + exprs.address(element) + ");");
  iteration.writeIteration("at.worker");
  out.closeAll(braces);
  for (const StreamUse &use : map.streams)
    if (use.stored) out.line(nameOf(use) + "Stream.at<Lanes>(at[0]) = " + nameOf(use) + ";");
  out.close();
}

void writeMethods(const Histogram &, IterationWriter &iteration) {
  writeFlatOperator("template <class Bins> F90CUDA_INLINE void operator()(Totals &totals, Bins &bins, Index "
                    "flatTrip) const",
                    iteration);
}

void writeMethods(const Teams &teams, IterationWriter &iteration) {
  writeFlatOperator("F90CUDA_INLINE void operator()(Index " + teams.number->name + ", Index flatTrip) const",
                    iteration);
}

void writeMethods(const Drawing &, IterationWriter &iteration) {
  writeFlatOperator(
      "F90CUDA_INLINE void operator()(Totals &totals, Generator &generator, Index flatTrip) const",
      iteration);
}

} // namespace f90cuda::codegen
