// The CUDA kernels that run a body: which forms it gets, and with what limits.
#include "analysis/cost.h"
#include "codegen/kernel_text.h"
#include "codegen/totals.h"

#include <algorithm>

namespace f90cuda::codegen {

using namespace ir;
using namespace transform;

namespace {

/// Left alone, nvcc gives such a reduction so many registers that too few threads hide its loads. A larger
/// one would spill.
bool fitsFewRegisters(const Kernel &kernel) {
  constexpr int mostOperations = 400;
  constexpr std::size_t mostTotals = 8;
  const int operations = analysis::operationsOf(kernel.body);
  return hasTotals(kernel) && operations > analysis::lightBody && operations <= mostOperations &&
         !analysis::hasLoop(kernel.body) && kernel.privateArrays.empty() &&
         kernel.reductions.size() <= mostTotals;
}

} // namespace

/// Whether it spends enough on addresses to be worth compiling a second time, with 32-bit offsets.
bool KernelText::gainsFromNarrowOffsets() const {
  constexpr int manyAccesses = 5;
  return kernel_.schedule == Schedule::Map && !kernel_.forCpu && !analysis::hasLongLoop(kernel_.body) &&
         std::ranges::count_if(analysis::accessesIn(kernel_.body), [&](const analysis::Access &access) {
           return access.array()->rank() > 1 &&
                  std::ranges::count(kernel_.privateArrays, access.array()) == 0;
         }) >= manyAccesses;
}

bool KernelText::suitsMerging() const {
  constexpr int mostOperations = 16;
  return kernel_.schedule == Schedule::Map && !kernel_.forCpu && !hasTotals(kernel_) && !usesWorkers_ &&
         !hasNarrowForm_ && kernel_.fastestFirst.size() <= 3 &&
         analysis::operationsOf(kernel_.body) <= mostOperations && !analysis::hasLongLoop(kernel_.body) &&
         std::ranges::all_of(analysis::variablesIn(kernel_.body), [&](const Variable *variable) {
           return variable->rank() == 0 || draft_.hostData(variable);
         });
}

std::string KernelText::narrowCondition() const {
  std::vector<std::string> tests;
  for (const Variable *array : shared_)
    if (hasNarrowForm_ && array->rank() > 1) tests.push_back(array->name + "Operand.hasNarrowOffsets()");
  return joined(tests, " && ");
}

void KernelText::writeEntryPoints(CodeWriter &out) const {
  out.line("#ifdef __CUDACC__");
  if (kernel_.schedule == Schedule::Map) {
    const std::string bounds = fitsFewRegisters(kernel_) ? "threadsPerBlock, 4" : "threadsPerBlock";
    const auto writeEntry = [&](const std::string &suffix, const std::string &type) {
      out.line("extern \"C\" __global__ void __launch_bounds__(" + bounds + ")");
      out.open(name_ + suffix + "(const " + type + " body, const Grid grid, const Workspace space)");
      out.line("mapKernel(body, grid, space);");
      out.close();
    };
    writeEntry("_kernel", hasNarrowForm_ ? name_ + "<Index>" : name_);
    if (!narrowCondition().empty()) writeEntry("_narrow", name_ + "<int>");
  } else {
    const char *kind = kernel_.schedule == Schedule::Histogram ? "HISTOGRAM_KERNEL"
                       : kernel_.schedule == Schedule::Drawing ? "DRAWING_KERNEL"
                       : kernel_.uniformRows                   ? "UNIFORM_ROWS_KERNELS"
                                                               : "ROWS_KERNELS";
    out.line(std::string("F90CUDA_") + kind + "(" + name_ + ")");
  }
  out.line("#endif");
  out.line();
}

} // namespace f90cuda::codegen
