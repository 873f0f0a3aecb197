// Chooses what the host program passes to a region's launcher.
#pragma once

#include "ir/launch_site.h"
#include "transform/plan.h"

namespace f90cuda::transform {

/// One piece of host data that the launcher uses.
struct Argument {
  const HostData *data;
  int firstWord = 0; ///< Unused if the data is reached by address.
  bool written = false;
  bool mayMove = false; ///< See ir::Operand.
  int family = 0;       ///< Shared by different components of one array.
};

/// Where the launcher finds a fact: among the bounds of an array that it has anyway, or else in a word.
struct FactSource {
  const HostFact *fact;
  const ir::Variable *array = nullptr;
  int dimension = 0;
  int word = 0;
};

struct Interface {
  std::vector<ir::Operand> operands;
  std::vector<Argument> arguments;
  std::vector<FactSource> facts;
  /// A stored array and one that is read, which may be the very same: each element is read only to be stored.
  std::vector<std::pair<const ir::Variable *, const ir::Variable *>> twins;
  analysis::VariableList locals; ///< The launcher's other scalars.
};

Interface makeInterface(const Draft &draft, const Plan &plan);

struct HostEstimate {
  ir::ExprPtr work;
  bool isGuessed = false;
};

/// An estimate of the region's operations that the host can always evaluate.
HostEstimate hostEstimate(const Draft &draft);

} // namespace f90cuda::transform
