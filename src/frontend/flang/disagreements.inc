// Expressions to which Flang gives another value, or other effects, than gfortran does.
#include "frontend/flang/bodies.h"
#include "frontend/intrinsics.h"

namespace f90cuda::frontend {
namespace {

/// Types that C can share are laid out alike by both compilers.
bool hasPrivateLayout(const parser::ActualArgSpec &argument) {
  const auto *expr = std::get_if<common::Indirection<parser::Expr>>(&partOf<parser::ActualArg>(argument).u);
  const semantics::SomeExpr *typed = expr ? typedExprOf(expr->value().typedExpr) : nullptr;
  const semantics::DerivedTypeSpec *type = typed ? evaluate::GetDerivedTypeSpec(typed->GetType()) : nullptr;
  return type && !type->typeSymbol().attrs().test(Attr::BIND_C);
}

bool isIntrinsicArray(const parser::ActualArgSpec &argument) {
  const auto *expr = std::get_if<common::Indirection<parser::Expr>>(&partOf<parser::ActualArg>(argument).u);
  const semantics::SomeExpr *typed = expr ? typedExprOf(expr->value().typedExpr) : nullptr;
  if (!typed || typed->Rank() == 0) return false;
  const auto *function = std::get_if<common::Indirection<parser::FunctionReference>>(&expr->value().u);
  return function && !intrinsicNameOf(function->value()).empty();
}

struct ImpureCalls : TreeVisitor {
  using TreeVisitor::enter;
  bool enter(const parser::Expr &expr) override {
    const semantics::SomeExpr *typed = typedExprOf(expr.typedExpr);
    const evaluate::ProcedureRef *call = typed ? evaluate::UnwrapProcedureRef(*typed) : nullptr;
    const Symbol *callee = call ? call->proc().GetSymbol() : nullptr;
    if (callee && !semantics::IsPureProcedure(*callee)) first = expr.source.ToString();
    return first.empty();
  }
  std::string first;
};

/// The text of one, or nothing.
template <typename Node> std::string impureCallIn(const Node &node) {
  ImpureCalls calls;
  descend(node, calls);
  return calls.first;
}

bool isConstant(const parser::Expr &expr) {
  const semantics::SomeExpr *typed = typedExprOf(expr.typedExpr);
  return typed && evaluate::IsActuallyConstant(*typed);
}

/// Flang rounds a smaller value up to it, where gfortran gives zero.
template <int Kind> bool holdsLeastSubnormal(const semantics::SomeExpr &expr) {
  const auto isLeast = [](const auto &real) {
    return real.IsSubnormal() && real.ABS().RawBits().ToUInt64() == 1;
  };
  if (const auto real =
          evaluate::GetScalarConstantValue<evaluate::Type<common::TypeCategory::Real, Kind>>(expr))
    return isLeast(*real);
  const auto pair =
      evaluate::GetScalarConstantValue<evaluate::Type<common::TypeCategory::Complex, Kind>>(expr);
  return pair && (isLeast(pair->REAL()) || isLeast(pair->AIMAG()));
}

struct Disagreements : TreeVisitor {
  using TreeVisitor::enter;
  bool enter(const parser::FunctionReference &function) override {
    const std::string name = intrinsicNameOf(function);
    const auto &arguments = partOf<std::list<parser::ActualArgSpec>>(function.v);
    if (describesCompiler(name, std::ranges::any_of(arguments, hasPrivateLayout))) found = name;
    const bool asksBounds = name == "lbound" || name == "ubound";
    // Flang drops the conversion in `lbound(real(a))`, and then gives the bounds of `a`.
    if (asksBounds && std::ranges::any_of(arguments, isIntrinsicArray)) found = name;
    // Each compiler has its own cases in which it finds a result's size without the call.
    if (found.empty() && (asksBounds || name == "size" || name == "shape" || name == "len"))
      found = impureCallIn(arguments);
    return found.empty();
  }
  bool enter(const parser::Expr &expr) override {
    if (!found.empty()) return false;
    const auto *power = std::get_if<parser::Expr::Power>(&expr.u);
    if (isConstant(expr)) {
      const semantics::SomeExpr &value = *typedExprOf(expr.typedExpr);
      // gfortran makes the call in `0*f()`.
      found = holdsLeastSubnormal<4>(value) || holdsLeastSubnormal<8>(value) ? expr.source.ToString()
                                                                             : impureCallIn(expr);
    } else if (power && isConstant(std::get<0>(power->t).value())) {
      // It makes none in `1**f()`, and three in `2**f()`.
      found = impureCallIn(expr);
    }
    return found.empty();
  }
  std::string found;
};

} // namespace

template <typename Node> std::string disagreementIn(const Node &node) {
  Disagreements disagreements;
  descend(node, disagreements);
  return disagreements.found;
}

} // namespace f90cuda::frontend
