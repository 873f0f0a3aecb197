// Kernels whose iterations depend on each other, and which the runtime starts in a safe order.
#include "codegen/kernel/methods.h"
#include "codegen/kernel/totals.h"

namespace f90cuda::codegen {

using namespace loops;

void writeMethods(const Fronts &fronts, IterationWriter &iteration) {
  const Kernel &kernel = iteration.kernel;
  CodeWriter &out = iteration.out;
  const std::string rank = std::to_string(kernel.band.size());
  out.line("static constexpr Skewing theSkewing{.rank = " + rank +
           ", .skew = " + std::to_string(fronts.skew) + (fronts.isHeavy ? ", .isHeavy = true};" : "};"));
  out.line();
  out.open("F90CUDA_INLINE void operator()(Totals &totals, const Point<" + rank + "> &at) const");
  iteration.declareTables();
  bindReductions(kernel, out);
  for (std::size_t level = 0; level < kernel.band.size(); ++level)
    iteration.declareIndex(kernel.band[level], "at[" + std::to_string(level) + "]");
  for (const ExprPtr &element : fronts.prefetches)
    out.line("f90cuda::prefetch(" + iteration.statements.exprs.address(element) + ");");
  iteration.writeIteration("");
  out.close();
}

void writeMethods(const Levels &levels, IterationWriter &iteration) {
  CodeWriter &out = iteration.out;
  const auto open = [&](const std::string &head) {
    out.line();
    out.open(head);
    iteration.declareTables();
    iteration.declareFlatIndices();
  };
  open("F90CUDA_INLINE void operator()(Index flatTrip) const");
  iteration.writeIteration("");
  out.close();
  open("F90CUDA_INLINE void inspect(Index flatTrip, OtherRows &" + levels.otherTrip->name + ") const");
  for (const Variable *scalar : variablesIn(levels.inspection))
    if (has(iteration.kernel.privates, scalar)) out.line(declared(*scalar) + "{};");
  iteration.statements.write(levels.inspection, out);
  out.close();
}

} // namespace f90cuda::codegen
