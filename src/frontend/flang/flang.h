// Flang's headers, and short names for what is in them.
#pragma once

#include "flang/Parser/parsing.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "flang/Support/LangOptions.h"
#include "flang/Support/default-kinds.h"

namespace f90cuda::frontend {

namespace common = Fortran::common;
namespace evaluate = Fortran::evaluate;
namespace parser = Fortran::parser;
namespace semantics = Fortran::semantics;

using semantics::Attr;
using semantics::Scope;
using semantics::Symbol;

/// What Flang's Indirection, Scalar, Integer and Logical wrappers hold.
template <typename T> const auto &bare(const T &node) {
  if constexpr (requires { node.thing; })
    return bare(node.thing);
  else if constexpr (requires {
                       typename T::element_type;
                       node.value();
                     })
    return bare(node.value());
  else
    return node;
}

/// The member of a parse tree node that has a given type.
template <typename Part, typename Node> const Part &partOf(const Node &node) {
  return std::get<Part>(node.t);
}

/// Calls `action` with the bare alternative that a variant holds. It compiles far faster than std::visit.
template <typename... Ts, typename Action> void dispatch(const std::variant<Ts...> &choice, Action action) {
  (void)((std::holds_alternative<Ts>(choice) && (action(bare(*std::get_if<Ts>(&choice))), true)) || ...);
}

} // namespace f90cuda::frontend
