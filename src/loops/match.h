// Cases over the kinds of a node. There is no default case, so a new kind fails to compile wherever it is not
// handled yet.
//
//     match(stmt.node, [](const Assign &assign) { ... }, [](const OneOf<Label, Goto> auto &) {}, ...);
#pragma once

#include <concepts>
#include <utility>
#include <variant>

namespace f90cuda::loops {

template <class Node, class... Kinds>
concept OneOf = (std::same_as<std::remove_const_t<Node>, Kinds> || ...);

namespace detail {

template <class... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};

struct FutureKind {};

} // namespace detail

template <class Result = void, class Node, class... Cases> Result match(Node &&node, Cases... cases) {
  static_assert(!(std::invocable<Cases &, detail::FutureKind &> || ...), "a case must name its kinds");
  return std::visit<Result>(detail::Overloaded<Cases...>{std::move(cases)...}, std::forward<Node>(node));
}

/// A variant that is asked for its kind more briefly.
template <class... Kinds> struct Choice {
  std::variant<Kinds...> node;

  template <class... Asked> bool is() const { return (std::holds_alternative<Asked>(node) || ...); }
  /// Null if it is of another kind.
  template <class Kind> const Kind *as() const { return std::get_if<Kind>(&node); }
  template <class Kind> Kind *as() { return std::get_if<Kind>(&node); }
  template <class Kind> const Kind &get() const { return std::get<Kind>(node); }
  template <class Kind> Kind &get() { return std::get<Kind>(node); }
};

} // namespace f90cuda::loops
