// What code that is added to a procedure can name.
#pragma once

#include "ir/program.h"

namespace f90cuda::facts {

/// The module that holds it or its host; empty if there is none.
const std::string &moduleOf(const ir::Procedure &procedure);
/// Whether it, or a host procedure of its, has the name.
bool declares(const ir::Procedure &procedure, const std::string &name);
/// The name under which the variable is visible without another USE; empty if there is none.
std::string visibleName(const ir::Procedure &procedure, const ir::Variable &variable);
/// Whether another USE would make it visible.
bool canImport(const ir::Procedure &procedure, const ir::Variable &variable);

/// Whether code in `procedure` may select this component.
bool isAccessible(const ir::Procedure &procedure, const ir::Variable &member);
/// Whether `member` is the part that `parent` inherits.
bool isParentComponent(const ir::Type &parent, const ir::Variable &member);

/// Whether host code in `procedure` can name `designator`, which may come from a procedure that it calls.
bool canName(const ir::Procedure &procedure, const ir::ExprPtr &designator);

} // namespace f90cuda::facts
