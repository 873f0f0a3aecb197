// A walk over the parse tree. Unlike Flang's own, it is compiled once for all visitors and stays out of
// directives, which are half of the tree's types.
#pragma once

#include "frontend/flang/flang.h"

namespace f90cuda::frontend {

/// Each `enter` returns whether to go on into the node.
class TreeVisitor {
public:
  virtual ~TreeVisitor() = default;
  virtual void statement(parser::CharBlock /*source*/, std::optional<parser::Label> /*label*/) {}
  virtual void jump(parser::Label /*target*/) {}
  virtual bool enter(const parser::Expr &) { return true; }
  virtual bool enter(const parser::Variable &) { return true; }
  virtual bool enter(const parser::Name &) { return true; }
  virtual bool enter(const parser::FunctionReference &) { return true; }
  virtual bool enter(const parser::AcImpliedDo &) { return true; }
  virtual bool enter(const parser::InputImpliedDo &) { return true; }
  virtual bool enter(const parser::OutputImpliedDo &) { return true; }
  virtual bool enter(const parser::IoUnit &) { return true; }
  virtual bool enter(const parser::IoControlSpec::Asynchronous &) { return true; }
  virtual bool enter(const parser::AllocateObject &) { return true; }
  virtual bool enter(const parser::AllocateCoarraySpec &) { return true; }
  virtual bool enter(const parser::PointerObject &) { return true; }
  virtual bool enter(const parser::AllocOpt::Mold &) { return true; }
  virtual bool enter(const parser::LabelDoStmt &) { return true; }
  virtual bool enter(const parser::NonLabelDoStmt &) { return true; }
  virtual bool enter(const parser::EndDoStmt &) { return true; }
  virtual bool enter(const parser::EntryStmt &) { return true; }
  virtual bool enter(const parser::StmtFunctionStmt &) { return true; }
  virtual bool enter(const parser::IntrinsicStmt &) { return true; }
  virtual bool enter(const parser::TypeDeclarationStmt &) { return true; }
  virtual bool enter(const parser::ExternalStmt &) { return true; }
  virtual bool enter(const parser::ProcDecl &) { return true; }
  virtual bool enter(const parser::TypeBoundProcedurePart &) { return true; }
  virtual bool enter(const parser::UseStmt &) { return true; }
  virtual bool enter(const parser::ModuleStmt &) { return true; }
  virtual bool enter(const parser::SubmoduleStmt &) { return true; }
};

template <typename T, typename... Ts> constexpr bool isOneOf = (std::is_same_v<T, Ts> || ...);

template <typename T>
constexpr bool isDirective =
    isOneOf<T, parser::CompilerDirective, parser::OpenMPConstruct, parser::OpenMPDeclarativeConstruct,
            parser::OpenMPMisplacedEndDirective, parser::OpenMPInvalidDirective, parser::OpenACCConstruct,
            parser::OpenACCDeclarativeConstruct, parser::OpenACCRoutineConstruct,
            parser::AccEndCombinedDirective, parser::CUFKernelDoConstruct>;

template <typename T> void descend(const T &node, TreeVisitor &visitor);

template <typename... Ts> void descendEach(TreeVisitor &visitor, const Ts &...nodes) {
  (descend(nodes, visitor), ...);
}

template <typename T> void descend(const std::list<T> &nodes, TreeVisitor &visitor) {
  for (const T &node : nodes) descend(node, visitor);
}

template <typename T> void descend(const std::optional<T> &node, TreeVisitor &visitor) {
  if (node) descend(*node, visitor);
}

template <typename... Ts> void descend(const std::variant<Ts...> &node, TreeVisitor &visitor) {
  ((std::holds_alternative<Ts>(node) ? descend(*std::get_if<Ts>(&node), visitor) : void()), ...);
}

template <typename Tuple, std::size_t... Indices>
void descendTuple(const Tuple &nodes, TreeVisitor &visitor, std::index_sequence<Indices...> /*indices*/) {
  (descend(std::get<Indices>(nodes), visitor), ...);
}

template <typename... Ts> void descend(const std::tuple<Ts...> &nodes, TreeVisitor &visitor) {
  descendTuple(nodes, visitor, std::index_sequence_for<Ts...>{});
}

template <typename T> void descend(const T &node, TreeVisitor &visitor) {
  if constexpr (requires { visitor.enter(node); })
    if (!visitor.enter(node)) return;
  if constexpr (requires { node.statement, node.label; }) visitor.statement(node.source, node.label);

  if constexpr (isDirective<T>)
    return;
  else if constexpr (isOneOf<T, parser::ErrLabel, parser::EndLabel, parser::EorLabel, parser::AltReturnSpec>)
    visitor.jump(node.v);
  else if constexpr (!std::is_same_v<decltype(bare(node)), const T &>)
    descend(bare(node), visitor);
  else if constexpr (requires { node.statement; })
    descend(node.statement, visitor);
  else if constexpr (requires { node.u; })
    descend(node.u, visitor);
  else if constexpr (requires { node.t; })
    descend(node.t, visitor);
  else if constexpr (requires { node.v; })
    descend(node.v, visitor);
  else if constexpr (requires { node.lower; })
    descendEach(visitor, node.name, node.lower, node.upper, node.step);
  else if constexpr (isOneOf<T, parser::ReadStmt, parser::WriteStmt>)
    descendEach(visitor, node.iounit, node.format, node.controls, node.items);
  else if constexpr (std::is_same_v<T, parser::ArrayElement>)
    descendEach(visitor, node.base, node.subscripts);
  else if constexpr (isOneOf<T, parser::StructureComponent, parser::CoindexedNamedObject>)
    descend(node.base, visitor);
  else if constexpr (std::is_same_v<T, parser::CallStmt>)
    descend(node.call, visitor);
}

} // namespace f90cuda::frontend
