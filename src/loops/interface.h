// What the host program passes to a region's launcher, and what the launcher tests before it goes on.
#pragma once

#include "ir/launch_site.h"
#include "loops/region.h"

namespace f90cuda::loops {

/// One piece of host data that the launcher uses.
struct Argument {
  const HostData *data;
  int firstWord = 0; ///< For data with a route, that of its anchor.
  bool written = false;
  bool mayMove = false; ///< See ir::Operand.
  int family = 0;       ///< Shared by different components of one array.
  /// The runtime tests it for overlap with the others. False for a scalar that nothing can alias.
  bool hasFootprint = false;
  /// Its footprint is cut to the memory that exists, for neither its bounds nor speculated subscripts are
  /// sure.
  bool isConfined = false;
};

/// Where the launcher finds an inquiry's value: among the bounds of an array that it has anyway, or else in a
/// word.
struct InquirySource {
  HostInquiry inquiry;
  const Variable *array = nullptr;
  int dimension = 0;
  int word = 0;
};

/// Two arrays that may be the very same, for no element is read after it is stored.
struct ExactAlias {
  const Variable *stored = nullptr;
  const Variable *read = nullptr;
  /// Set unless one statement reads and stores each element. The reads then come from a copy, and this
  /// precomputable test must hold.
  ExprPtr copiedIf;
};

struct Requirement {
  ExprPtr condition;
};

struct Interface {
  std::vector<ir::Operand> operands;
  std::vector<Argument> arguments;
  std::vector<InquirySource> inquiries;
  std::vector<ExactAlias> exactAliases;
  VariableList locals; ///< The launcher's other scalars.
  /// The region's preconditions. Each requirement comes as early as it can, because it may be what makes the
  /// next read safe.
  std::vector<Choice<Requirement, HostRead>> checks;
};

} // namespace f90cuda::loops
