#include "analysis/integer_sets.h"

#include "analysis/effort.h"
#include "analysis/polynomial.h"

#include <isl/constraint.h>
#include <isl/id.h>
#include <isl/options.h>
#include <isl/space.h>
#include <isl/val.h>

#include <algorithm>

namespace f90cuda::analysis {

using namespace loops;

namespace {

constexpr unsigned long operationBudget = 400000;
constexpr int mostAlternatives = 12;

isl_ctx *context() {
  static isl_ctx *const shared = [] {
    isl_ctx *created = isl_ctx_alloc();
    isl_options_set_on_error(created, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(created, operationBudget);
    return created;
  }();
  return shared;
}

std::int64_t takeInteger(isl_val *value) {
  const std::int64_t result = isl_val_get_num_si(value);
  isl_val_free(value);
  return result;
}

Set compare(Op op, const Affine &left, const Affine &right) {
  switch (op) {
  case Op::Less: return isl_pw_aff_lt_set(left, right);
  case Op::LessEqual: return isl_pw_aff_le_set(left, right);
  case Op::Equal: return isl_pw_aff_eq_set(left, right);
  case Op::NotEqual: return isl_pw_aff_ne_set(left, right);
  case Op::GreaterEqual: return isl_pw_aff_ge_set(left, right);
  default: return isl_pw_aff_gt_set(left, right);
  }
}

/// Whether it is a product that looks like a step of a hash, which overflows on purpose. A subscript itself
/// cannot do that, but what is compared or reduced to one can.
bool mayWrap(const Expr &product) {
  if (product.op != Op::Multiply) return false;
  const std::int64_t largestStride = std::int64_t{1} << (product.type.kind == 8 ? 40 : 14);
  return std::ranges::any_of(product.args, [&](const ExprPtr &factor) {
    const std::int64_t value = constantOf(factor).value_or(0);
    return value > largestStride || value < -largestStride;
  });
}

template <class Drop> Set projectOut(Set set, const Drop &drop) {
  for (int position = isl_set_dim(set.get(), isl_dim_param) - 1; position >= 0 && set.get(); --position)
    if (drop(isl_set_get_dim_name(set.get(), isl_dim_param, position)))
      set = isl_set_project_out(set, isl_dim_param, position, 1);
  return set;
}

} // namespace

Set both(const Set &left, const Set &right) { return isl_set_intersect(left, right); }
Set either(const Set &left, const Set &right) { return isl_set_coalesce(isl_set_union(left, right)); }
Set without(const Set &left, const Set &right) { return isl_set_subtract(left, right); }
bool isEmpty(const Set &set) { return isl_set_is_empty(set.get()) == isl_bool_true; }

IntegerSets::IntegerSets(Changes varying) : varying_(std::move(varying)) {
  Effort::spend();
  isl_ctx_reset_operations(context());
  isl_ctx_reset_error(context());
}

Set IntegerSets::everything() const { return isl_set_universe(isl_space_params_alloc(context(), 0)); }
Set IntegerSets::nothing() const { return isl_set_empty(isl_space_params_alloc(context(), 0)); }

Affine IntegerSets::constant(std::int64_t value) const {
  return isl_pw_aff_val_on_domain(everything(), isl_val_int_from_si(context(), value));
}

Affine IntegerSets::named(const std::string &name) const {
  return isl_pw_aff_param_on_domain_id(everything(), isl_id_alloc(context(), name.c_str(), nullptr));
}

Affine IntegerSets::unknown(const Instance &instance, const std::string &name) const {
  return named(instance.name + name);
}

Affine IntegerSets::index(const Instance &instance, Loop loop) const {
  return unknown(instance, std::to_string(std::ranges::find(instance.enclosing, Enclosing{&loop.stmt()}) -
                                          instance.enclosing.begin()));
}

Affine IntegerSets::parameter(const ExprPtr &expr) {
  const std::size_t position =
      std::ranges::find_if(parameters_, [&](const ExprPtr &old) { return equal(old, expr); }) -
      parameters_.begin();
  if (position == parameters_.size()) parameters_.push_back(expr);
  return named("p" + std::to_string(position));
}

ExprPtr IntegerSets::parameterNamed(const char *name) const {
  return name && name[0] == 'p' ? parameters_[std::stoul(name + 1)] : nullptr;
}

Affine IntegerSets::affine(const ExprPtr &expr, const Instance &instance) {
  if (const auto value = constantOf(expr)) return constant(*value);
  if (expr->op == Op::Variable)
    for (const Enclosing &outer : instance.enclosing)
      if (outer.index() == expr->variable) return index(instance, Loop(*outer.stmt));
  const bool isInvariant = varying_.isInvariant(expr);
  // Taking apart a MAX or a quotient that never changes would only multiply the cases.
  const bool linear = expr->op == Op::Add || expr->op == Op::Subtract || expr->op == Op::Multiply ||
                      expr->op == Op::Negate || isTransparent(*expr);
  if (linear || !isInvariant)
    if (Affine result = operation(expr, instance); result.get()) return result;
  return isInvariant ? parameter(expr) : Affine();
}

Affine IntegerSets::operation(const ExprPtr &expr, const Instance &instance) {
  const auto arg = [&](int position) { return affine(expr->args[position], instance); };
  const auto isConstant = [](const ExprPtr &operand) { return constantOf(simplified(operand)); };
  if (isTransparent(*expr)) return arg(0);
  if ((expr->op == Op::Intrinsic || expr->op == Op::Divide) && contains(expr, mayWrap)) return {};
  const bool isBinary = expr->args.size() == 2 && expr->op != Op::Index && expr->args[1]->type.isInteger();
  const std::int64_t right = isBinary ? isConstant(expr->args[1]).value_or(0) : 0;
  switch (expr->op) {
  case Op::Negate: return isl_pw_aff_neg(arg(0));
  case Op::Add: return isl_pw_aff_add(arg(0), arg(1));
  case Op::Subtract: return isl_pw_aff_sub(arg(0), arg(1));
  case Op::Multiply:
    if (right != 0) return isl_pw_aff_mul(arg(0), constant(right));
    if (const auto left = isConstant(expr->args[0])) return isl_pw_aff_mul(constant(*left), arg(1));
    return {};
  case Op::Divide: return right > 0 ? isl_pw_aff_tdiv_q(arg(0), constant(right)) : nullptr;
  case Op::Intrinsic:
    if (calls(*expr, Intrinsic::Mod) && right > 0) return isl_pw_aff_tdiv_r(arg(0), constant(right));
    if (calls(*expr, Intrinsic::Modulo) && right > 0)
      return isl_pw_aff_mod_val(arg(0), isl_val_int_from_si(context(), right));
    if (calls(*expr, Intrinsic::Max)) return isl_pw_aff_max(arg(0), arg(1));
    if (calls(*expr, Intrinsic::Min)) return isl_pw_aff_min(arg(0), arg(1));
    return {};
  default: return {};
  }
}

Set IntegerSets::condition(const ExprPtr &expr, bool holds, const Instance &instance, bool &exact) {
  if (expr->op == Op::Parentheses) return condition(expr->args[0], holds, instance, exact);
  if (expr->op == Op::Not) return condition(expr->args[0], !holds, instance, exact);
  if (expr->op == Op::And || expr->op == Op::Or) {
    const Set left = condition(expr->args[0], holds, instance, exact);
    const Set right = condition(expr->args[1], holds, instance, exact);
    return (expr->op == Op::And) == holds ? both(left, right) : either(left, right);
  }
  Set whenTrue;
  if (isComparison(expr->op) && expr->args[0]->type.isInteger() && !contains(expr, mayWrap))
    whenTrue = compare(expr->op, affine(expr->args[0], instance), affine(expr->args[1], instance));
  else if (varying_.isInvariant(expr))
    whenTrue = compare(Op::Greater, parameter(select(expr, integer(1), integer(0))), constant(0));
  if (whenTrue.get()) return holds ? whenTrue : Set(isl_set_complement(whenTrue));
  exact = false;
  return everything();
}

Set IntegerSets::iterations(Loop loop, const Instance &instance, bool &exact) {
  const Range &range = loop->range;
  const Affine value = index(instance, loop);
  const Affine first = affine(range.first, instance);
  const Affine last = affine(range.last, instance);
  const auto step = constantOf(range.step);
  exact = exact && step && first.get() && last.get();
  Set result = everything();
  if (!step || *step == 0) return result;
  if (last.get()) result = compare(*step > 0 ? Op::LessEqual : Op::GreaterEqual, value, last);
  if (!first.get()) return result;
  result = both(result, compare(*step > 0 ? Op::GreaterEqual : Op::LessEqual, value, first));
  if (std::abs(*step) == 1) return result;
  return both(result, isl_pw_aff_zero_set(isl_pw_aff_mod_val(
                          isl_pw_aff_sub(value, first), isl_val_int_from_si(context(), std::abs(*step)))));
}

Set IntegerSets::where(const Enclosing &outer, const Instance &instance, bool &exact) {
  // The construct's own expressions see only the loops around it.
  const std::vector<Enclosing> around(instance.enclosing.begin(),
                                      std::ranges::find(instance.enclosing, outer) + 1);
  const Instance scope{instance.name, around};
  if (const If *choice = outer.branch()) return condition(choice->condition, outer.taken, scope, exact);
  if (const Do *loop = outer.loop()) {
    const Range &range = loop->range;
    if (!mentions(range.first, range.index) && !mentions(range.last, range.index))
      return iterations(Loop(*outer.stmt), scope, exact);
  }
  exact = false;
  return everything();
}

Set IntegerSets::domain(const Instance &instance) {
  Set result = everything();
  bool exact = true;
  for (const Enclosing &outer : instance.enclosing) result = both(result, where(outer, instance, exact));
  return result;
}

Set IntegerSets::exists(char instance, Set set) {
  return projectOut(std::move(set), [&](const char *name) { return name[0] == instance; });
}

Set IntegerSets::onlyPrecomputable(Set set, const Changes &region) const {
  return projectOut(std::move(set), [&](const char *name) {
    const ExprPtr meaning = parameterNamed(name);
    return !meaning || !region.isPrecomputable(meaning);
  });
}

ExprPtr IntegerSets::toCondition(const Set &set) const {
  const Set simple = isl_set_coalesce(isl_set_remove_redundancies(isl_set_remove_divs(set)));
  if (!simple.get() || isl_set_n_basic_set(simple.get()) > mostAlternatives) return nullptr;
  ExprPtr any = logical(false);
  isl_basic_set_list *alternatives = isl_set_get_basic_set_list(simple.get());
  bool complete = alternatives != nullptr;
  for (int alternative = 0; alternative < isl_basic_set_list_size(alternatives); ++alternative) {
    isl_basic_set *part = isl_basic_set_list_get_at(alternatives, alternative);
    isl_constraint_list *constraints = isl_basic_set_get_constraint_list(part);
    ExprPtr all = logical(true);
    for (int number = 0; number < isl_constraint_list_size(constraints); ++number) {
      isl_constraint *constraint = isl_constraint_list_get_at(constraints, number);
      Polynomial sum;
      for (int position = 0; position < isl_constraint_dim(constraint, isl_dim_param); ++position)
        if (const auto factor =
                takeInteger(isl_constraint_get_coefficient_val(constraint, isl_dim_param, position)))
          sum.push_back(
              {factor, {parameterNamed(isl_constraint_get_dim_name(constraint, isl_dim_param, position))}});
      const Op op = isl_constraint_is_equality(constraint) == isl_bool_true ? Op::Equal : Op::GreaterEqual;
      const ExprPtr limit = integer(-takeInteger(isl_constraint_get_constant_val(constraint)));
      all = binary(Op::And, all, binary(op, toExpr(sum), limit));
      isl_constraint_free(constraint);
    }
    any = binary(Op::Or, any, all);
    isl_constraint_list_free(constraints);
    isl_basic_set_free(part);
  }
  isl_basic_set_list_free(alternatives);
  complete = complete && isl_ctx_last_error(context()) != isl_error_quota;
  return complete ? any : nullptr;
}

} // namespace f90cuda::analysis
