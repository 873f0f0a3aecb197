#include "codegen/kernel/relay.h"

#include "codegen/cpp/statements.h"
#include "codegen/kernel/totals.h"

namespace f90cuda::codegen {

using namespace loops;

namespace {

void writeUnpacking(const Relay &relay, CodeWriter &out) {
  for (const Variable *scalar : relay.scalars) out.line(scalar->name + " = theScalars." + scalar->name + ";");
}

} // namespace

void writeRelayedType(const NamedKernel &named, CodeWriter &out) {
  out.line("// These pass from kernel to kernel, and stay on the device.");
  out.open("struct " + named.relayedType);
  for (const Variable *scalar : named.kernel.relay->scalars) out.line(declared(*scalar) + ";");
  out.close(";");
  out.line();
}

void writeRelayMethods(const NamedKernel &named, CodeWriter &out) {
  const Kernel &kernel = named.kernel;
  const Relay &relay = *kernel.relay;
  if (!relay.isFirst) {
    out.open("F90CUDA_INLINE void takeScalars(const " + named.relayedType + " &theScalars)");
    writeUnpacking(relay, out);
    out.close();
  }
  if (relay.isLast) return;
  out.open("F90CUDA_INLINE bool passScalars(const Totals &totals, " + named.relayedType + " &theScalars)");
  applyTotals(kernel, out);
  StatementPrinter::forConclusion().write(relay.conclusion, out);
  std::vector<std::string> names;
  names.reserve(relay.scalars.size());
  for (const Variable *scalar : relay.scalars) names.push_back(scalar->name);
  out.line("theScalars = {" + joined(names) + "};");
  out.line("return true;");
  out.close();
}

void collectRelayed(const Relay &relay, CodeWriter &out) {
  out.line("const auto [theScalars, wasAbandoned] = theRelay.collect();");
  out.line("if (wasAbandoned) return abandonRegion(execution);");
  writeUnpacking(relay, out);
}

} // namespace f90cuda::codegen
