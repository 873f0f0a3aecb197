// Designators, operators and constructors, as Values.
#include "analysis/polynomial.h"
#include "ir/print.h"
#include "transform/lowering.h"

#include <algorithm>

namespace f90cuda::transform {

using namespace ir;

namespace {

constexpr std::size_t largestTable = 4096;

bool isConstantList(const ExprPtr &expr) {
  return expr && expr->op == Op::ArrayLiteral && !expr->args.empty() && expr->args.size() <= largestTable &&
         isKernelType(expr->type) &&
         std::ranges::all_of(expr->args, [](const ExprPtr &item) { return item->op == Op::Constant; });
}

bool isUnstable(const ExprPtr &lowered) {
  return analysis::readsArray(lowered) || contains(lowered, analysis::isRandomDraw);
}

} // namespace

Value Lowering::fromScalar(const ExprPtr &lowered) {
  return {.type = lowered->type, .at = [lowered](const Subscripts &, Body &) { return lowered; }};
}

Value Lowering::fromOffsets(Type type, std::vector<ExprPtr> extents,
                            std::function<ExprPtr(const Subscripts &, Body &)> element) {
  std::vector<ExprPtr> lowers(extents.size(), integer(1));
  return {.type = type,
          .lowers = std::move(lowers),
          .extents = std::move(extents),
          .at = [element = std::move(element)](Subscripts offsets, Body &out) {
            for (ExprPtr &offset : offsets) offset = offset - integer(1, offset->type);
            return element(offsets, out);
          }};
}

Value Lowering::rebased(Value value, const std::vector<ExprPtr> &lowers) {
  if (std::ranges::equal(lowers, value.lowers,
                         [](const ExprPtr &a, const ExprPtr &b) { return equal(a, b); }))
    return value;
  value.at = [at = value.at, old = value.lowers, lowers](Subscripts subscripts, Body &out) {
    for (std::size_t dimension = 0; dimension < subscripts.size(); ++dimension)
      subscripts[dimension] =
          analysis::toExpr(analysis::expand(subscripts[dimension] + old[dimension] - lowers[dimension]));
    return at(subscripts, out);
  };
  value.lowers = lowers;
  return value;
}

Subscripts Lowering::subscriptsAt(const Value &value, const Subscripts &offsets) {
  Subscripts subscripts;
  for (int dimension = 0; dimension < value.rank(); ++dimension)
    subscripts.push_back(value.lowers[dimension] + offsets[dimension]);
  return subscripts;
}

ExprPtr Lowering::read(const Value &value, const Subscripts &subscripts, Body &out) {
  const ExprPtr element = value.at(subscripts, out);
  return value.isVariable ? flattener_.flatten(element) : element;
}

ExprPtr Lowering::readAt(const Value &value, const Subscripts &offsets, Body &out) {
  return read(value, subscriptsAt(value, offsets), out);
}

ExprPtr Lowering::sizeOf(const Value &value) {
  ExprPtr size = integer(1);
  for (const ExprPtr &extent : value.extents) {
    if (!extent) throw Refusal("the size of an assumed-size array is not known");
    size = size * extent;
  }
  return size;
}

Subscripts Lowering::unravel(ExprPtr position, const std::vector<ExprPtr> &extents) {
  Subscripts offsets;
  position = convert(position, indexType);
  for (std::size_t dimension = 0; dimension + 1 < extents.size(); ++dimension) {
    const ExprPtr extent = maximum(extents[dimension], integer(1));
    offsets.push_back(intrinsic("mod", indexType, {position, extent}));
    position = binary(Op::Divide, position, extent);
  }
  offsets.push_back(position);
  return offsets;
}

ExprPtr Lowering::ravel(const Subscripts &offsets, const std::vector<ExprPtr> &extents) {
  ExprPtr position = convert(offsets.back(), indexType);
  for (std::size_t dimension = offsets.size() - 1; dimension-- > 0;)
    position = offsets[dimension] + extents[dimension] * position;
  return position;
}

Variable &Lowering::newTemporary(const std::string &name, Type type) {
  Variable &variable = draft_.newVariable(name, type);
  draft_.freshIn[&variable] = {loops_.begin(), loops_.end()};
  return variable;
}

ExprPtr Lowering::saved(const ExprPtr &lowered, const std::string &name, Body &out) {
  ExprPtr copy = reference(&newTemporary(name, lowered->type));
  out.push_back(set(copy, lowered));
  return copy;
}

ExprPtr Lowering::stable(const ExprPtr &lowered, Body &out) {
  if (isUnstable(lowered)) return saved(lowered, "index", out);
  walk(lowered, [&](const ExprPtr &node) {
    if (node->op == Op::Variable) frame().pinned.insert(node->variable);
  });
  return lowered;
}

Value Lowering::temporary(const std::string &name, Type type, const std::vector<ExprPtr> &extents,
                          Body &out) {
  type.polymorphic = false;
  if (!isPlain(type) || type.category == Category::Character || (type.derived && type.derived->finalizable))
    throw Refusal("kernels cannot hold '" + name + "', of type " + toString(type));
  Variable &variable = newTemporary(name, type);
  // The bounds are final only once scalars have been substituted, so they stay in a statement until then.
  Stmt declaration{.kind = Kind::Allocate, .location = location_, .reads = extents, .locals = {&variable}};
  for (const ExprPtr &extent : extents) {
    if (!extent) throw Refusal("the size of an assumed-size array is not known");
    variable.shape = Shape::Explicit;
    variable.bounds.push_back({integer(1), extent});
  }
  if (!extents.empty() && type.category != Category::Derived) out.push_back(std::move(declaration));
  return {.type = type,
          .lowers = std::vector(extents.size(), integer(1)),
          .extents = extents,
          .at =
              [path = reference(&variable)](const Subscripts &subscripts, Body &) {
                return subscripts.empty() ? path : element(path, subscripts);
              },
          .isVariable = true,
          .strided = true};
}

Value Lowering::materialized(const Value &value, Body &out) {
  Value copy = temporary("value", value.type, value.extents, out);
  forEachElement(value.extents, true, out,
                 [&](const Subscripts &offsets, Body &body) { copyElement(copy, value, offsets, body); });
  return copy;
}

Value Lowering::fromPath(const ExprPtr &path) {
  Value result{.type = path->type, .isVariable = true, .strided = true, .whole = path};
  for (int dimension = 0; dimension < path->rank; ++dimension) {
    const auto [lower, extent] = flattener_.boundsOf(path, dimension);
    result.lowers.push_back(lower);
    result.extents.push_back(extent);
  }
  result.at = [path](const Subscripts &subscripts, Body &) {
    return subscripts.empty() ? path : element(path, subscripts);
  };
  return result;
}

const std::optional<Value> *Lowering::binding(const Variable *variable) const {
  for (auto scope = frames_.rbegin(); scope != frames_.rend(); ++scope)
    if (const auto found = scope->bindings.find(variable); found != scope->bindings.end())
      return &found->second;
  return nullptr;
}

Value Lowering::variableValue(const Variable *variable, Body &out) {
  if (const std::optional<Value> *bound = binding(variable)) {
    if (!*bound) throw Refusal("it uses '" + variable->name + "', which is absent");
    return **bound;
  }
  if (variable->storage == Storage::Constant) {
    if (!variable->initial) throw Refusal("the value of '" + variable->name + "' is not known");
    if (isConstantList(variable->initial))
      return fromPath(reference(flattener_.table(variable->name, variable->initial, variable->bounds)));
    std::vector<ExprPtr> lowers;
    for (const Bounds &bounds : variable->bounds) lowers.push_back(scalar(bounds.lower, out));
    return rebased(value(variable->initial, out), lowers);
  }
  const bool isCallees = std::ranges::count(frames_, variable->owner, &Frame::procedure) != 0 &&
                         variable->owner && variable->storage != Storage::Common &&
                         variable->storage != Storage::Saved;
  if (isCallees || variable->shape == Shape::AssumedRank)
    throw Refusal("kernels cannot hold '" + variable->name + "'");
  return fromPath(reference(variable));
}

Value Lowering::componentOf(const Value &parent, const Variable *member) {
  Body ignored;
  Value first = fromPath(component(parent.at(parent.lowers, ignored), member));
  if (parent.rank() == 0) return first;
  // The member's own subscripts, if it has any, come first. section() removes them.
  Value result = rebased(parent, std::vector(parent.lowers.size(), integer(1)));
  result.at = [at = result.at, member](const Subscripts &subscripts, Body &out) {
    const auto own = subscripts.begin() + member->rank();
    const ExprPtr path = component(at({own, subscripts.end()}, out), member);
    return member->rank() == 0 ? path : element(path, {subscripts.begin(), own});
  };
  result.lowers.insert(result.lowers.begin(), first.lowers.begin(), first.lowers.end());
  result.extents.insert(result.extents.begin(), first.extents.begin(), first.extents.end());
  return {.type = member->type,
          .lowers = result.lowers,
          .extents = result.extents,
          .at = result.at,
          .isVariable = true,
          .strided = parent.strided};
}

ExprPtr Lowering::subscript(const ExprPtr &expr, Body &out) {
  if (analysis::isTransparent(*expr)) return subscript(expr->args[0], out);
  const ExprPtr lowered = scalar(expr, out);
  return binding_ ? stable(lowered, out) : lowered;
}

Value Lowering::section(const Expr &expr, Body &out) {
  const Value array = value(expr.args[0], out);
  Value result{.type = array.type, .isVariable = array.isVariable, .strided = array.strided};
  std::vector<Value> selectors;
  const auto fixedBound = [&](const ExprPtr &bound) {
    const ExprPtr lowered = subscript(bound, out);
    return isUnstable(lowered) && expr.rank > 0 ? saved(lowered, "bound", out) : lowered;
  };
  for (int dimension = 0; dimension < array.rank(); ++dimension) {
    const std::size_t arg = dimension + 1;
    const ExprPtr selector = arg < expr.args.size() ? expr.args[arg] : triplet(nullptr, nullptr);
    if (selector->op == Op::Triplet) {
      const ExprPtr first = selector->args[0] ? fixedBound(selector->args[0]) : array.lowers[dimension];
      const ExprPtr step = selector->args[2] ? fixedBound(selector->args[2]) : integer(1);
      ExprPtr extent = array.extents[dimension];
      if (selector->args[0] || selector->args[1] || constantOf(step) != 1) {
        const ExprPtr last =
            selector->args[1] ? fixedBound(selector->args[1]) : array.lowers[dimension] + extent - integer(1);
        extent = tripCount({nullptr, integer(0), analysis::toExpr(analysis::expand(last - first)), step});
      }
      selectors.push_back(fromOffsets(indexType, {extent}, [first, step](const Subscripts &offsets, Body &) {
        return first + offsets[0] * step;
      }));
    } else if (selector->rank > 0) {
      selectors.push_back(rebased(value(selector, out), {integer(1)}));
      if (binding_) selectors.back() = materialized(selectors.back(), out);
      result.strided = false;
    } else {
      selectors.push_back(fromScalar(fixedBound(selector)));
    }
    if (selectors.back().rank() == 0) continue;
    result.lowers.push_back(integer(1));
    result.extents.push_back(selectors.back().extents[0]);
  }
  const auto select = [this, selectors](const Subscripts &subscripts, Body &body) {
    Subscripts all;
    auto next = subscripts.begin();
    for (const Value &selector : selectors)
      all.push_back(read(selector, selector.rank() > 0 ? Subscripts{*next++} : Subscripts{}, body));
    return all;
  };
  result.at = [select, at = array.at](const Subscripts &subscripts, Body &body) {
    return at(select(subscripts, body), body);
  };
  if (result.rank() > 0) return result;
  result.parent = std::make_shared<Value>(array);
  result.start = select({}, out);
  if (array.isVariable && array.whole) result.whole = result.at({}, out);
  return result;
}

Value Lowering::operand(const ExprPtr &expr, bool ofArray, Body &out) {
  Value result = value(expr, out);
  if (!ofArray || result.rank() > 0) return result;
  if (result.type.category == Category::Derived) return materialized(result, out);
  const ExprPtr lowered = read(result, {}, out);
  const bool mayBeStored = contains(lowered, [&](const Expr &node) {
    const HostData *data =
        node.op == Op::Variable && node.rank > 0 ? draft_.hostData(node.variable) : nullptr;
    return data ? rootOf(data->designator) == beingAssigned_
                : node.variable && node.variable == beingAssigned_;
  });
  return fromScalar(mayBeStored ? saved(lowered, "value", out) : lowered);
}

Value Lowering::elementwise(const ExprPtr &expr, Body &out) {
  if (!isKernelType(expr->type)) throw Refusal("kernels have no type " + toString(expr->type));
  std::vector<std::optional<Value>> operands;
  std::vector<ExprPtr> extents;
  bool costly = false;
  for (const ExprPtr &arg : expr->args) {
    operands.push_back(arg ? std::optional(operand(arg, expr->rank > 0, out)) : std::nullopt);
    if (arg && extents.empty()) extents = operands.back()->extents;
    costly = costly || (arg && operands.back()->costly);
  }
  const auto compute = [this, expr, operands](const Subscripts &offsets, Body &body) {
    std::vector<ExprPtr> args;
    for (const auto &each : operands) args.push_back(each ? readAt(*each, offsets, body) : nullptr);
    if (expr->op == Op::Intrinsic) return elementalIntrinsic(*expr, std::move(args));
    if (expr->op == Op::Not) return logicalNot(args[0]);
    if (expr->op == Op::RealPart || expr->op == Op::ImaginaryPart)
      return intrinsic(expr->op == Op::RealPart ? "real" : "aimag", expr->type, args);
    if (args.size() == 2) return binary(expr->op, args[0], args[1]);
    if (expr->op == Op::Convert && constantOf(args[0])) return convert(args[0], expr->type);
    return makeExpr({.op = expr->op, .type = expr->type, .args = std::move(args)});
  };
  if (extents.empty()) return fromScalar(compute({}, out));
  Value result = fromOffsets(expr->type, extents, compute);
  result.costly = costly;
  return result;
}

Value Lowering::literalItems(const Type &type, std::span<const ExprPtr> items, Body &out) {
  if (items.size() == 1 && items[0]->op == Op::ImpliedDo && items[0]->args.size() == 4 &&
      !hasCall(items[0])) {
    const ExprPtr &implied = items[0];
    const auto bound = [&](int arg) { return read(operand(implied->args[arg], true, out), {}, out); };
    const Range range{implied->variable, bound(0), bound(1), implied->args[2] ? bound(2) : integer(1)};
    const auto itemAt = [this, implied, range, type, bindings = frame().bindings](const ExprPtr &trip,
                                                                                  Body &body) {
      const Scoped scope(frame().bindings, bindings);
      frame().bindings[range.index] = fromScalar(convert(range.first + trip * range.step, range.index->type));
      return literalItems(type, std::span(implied->args).subspan(3), body);
    };
    Body probeCode;
    const Variable &probe = newTemporary("trip", indexType);
    const Value sample = itemAt(reference(&probe), probeCode);
    const ExprPtr each = sample.extents[0];
    if (mentions(each, &probe) || !analysis::Changes(probeCode).spare(each))
      throw Refusal("the parts of an array constructor differ in size");
    Value result = fromOffsets(type, {each * tripCount(range)}, [=](const Subscripts &offsets, Body &body) {
      const Subscripts at =
          constantOf(each) == 1 ? Subscripts{integer(0), offsets[0]} : unravel(offsets[0], {each, nullptr});
      return itemAt(at[1], body).at({at[0] + integer(1)}, body);
    });
    result.isVariable = sample.isVariable;
    return result;
  }
  std::vector<Value> parts;
  ExprPtr size = integer(0);
  for (const ExprPtr &item : items) {
    if (item->op == Op::ImpliedDo && items.size() == 1)
      throw Refusal("an implied DO has several items, or a call");
    const Value part = item->op == Op::ImpliedDo ? literalItems(type, {&item, 1}, out) : value(item, out);
    parts.push_back(fromOffsets(type, {sizeOf(part)}, [part](const Subscripts &offsets, Body &body) {
      return part.at(subscriptsAt(part, part.rank() > 0 ? unravel(offsets[0], part.extents) : Subscripts{}),
                     body);
    }));
    parts.back().isVariable = part.isVariable;
    size = size + sizeOf(part);
  }
  if (parts.size() == 1) return parts[0];
  Value joined = temporary("list", type, {size}, out);
  ExprPtr filled = integer(0);
  for (const Value &part : parts) {
    const Value place = rebased(joined, {integer(1) - filled});
    const auto copy = [&](const Subscripts &offsets, Body &body) {
      Value slot = place;
      slot.lowers = {integer(1)};
      copyElement(slot, part, offsets, body);
    };
    if (constantOf(part.extents[0]) == 1)
      copy({integer(0)}, out);
    else
      forEachElement(part.extents, true, out, copy);
    filled = filled + part.extents[0];
  }
  return joined;
}

Value Lowering::literal(const ExprPtr &expr, Body &out) {
  std::vector<ExprPtr> extents;
  for (const std::int64_t extent : expr->extents) extents.push_back(integer(extent));
  if (isConstantList(expr)) {
    if (extents.empty()) extents = {integer(static_cast<std::int64_t>(expr->args.size()))};
    std::vector<Bounds> bounds;
    bounds.reserve(extents.size());
    for (const ExprPtr &extent : extents) bounds.push_back({integer(1), extent});
    return rebased(fromPath(reference(flattener_.table("table", expr, bounds))),
                   std::vector(extents.size(), integer(1)));
  }
  Value list = literalItems(expr->type, expr->args, out);
  if (extents.size() < 2) return list;
  Value shaped = fromOffsets(expr->type, extents, [list, extents](const Subscripts &offsets, Body &body) {
    return list.at({ravel(offsets, extents) + integer(1)}, body);
  });
  shaped.isVariable = list.isVariable;
  return shaped;
}

Value Lowering::structure(const Expr &expr, Body &out) {
  Value result = temporary(expr.type.derived->name, expr.type, {}, out);
  for (std::size_t number = 0; number < expr.args.size(); ++number) {
    const Variable *member = expr.type.derived->components[number];
    if (const ExprPtr &given = expr.args[number] ? expr.args[number] : member->initial)
      store(componentOf(result, member), value(given, out), nullptr, out);
  }
  return result;
}

Value Lowering::value(const ExprPtr &expr, Body &out) {
  switch (expr->op) {
  case Op::Constant:
    if (!isKernelType(expr->type)) throw Refusal("kernels have no type " + toString(expr->type));
    return fromScalar(expr);
  case Op::Variable: return variableValue(expr->variable, out);
  case Op::Component: return componentOf(value(expr->args[0], out), expr->variable);
  case Op::Index: return section(*expr, out);
  case Op::LowerBound:
  case Op::UpperBound:
  case Op::Extent: {
    const Value array = value(expr->args[0], out);
    const ExprPtr &extent = array.extents[expr->dimension];
    const ExprPtr lower = convert(array.lowers[expr->dimension], indexType);
    if (expr->op == Op::LowerBound) return fromScalar(lower);
    if (!extent) throw Refusal("the size of an assumed-size array is not known");
    return fromScalar(convert(expr->op == Op::Extent ? extent : lower + extent - integer(1), indexType));
  }
  case Op::Intrinsic: return intrinsicValue(expr, out);
  case Op::Call: return call(*expr, out);
  case Op::ArrayLiteral: return literal(expr, out);
  case Op::StructureLiteral: return structure(*expr, out);
  case Op::Substring: throw Refusal("kernels have no type " + toString(expr->type));
  case Op::Triplet:
  case Op::Address:
  case Op::ImpliedDo:
  case Op::ProcedureName:
  case Op::Unknown:
    throw Refusal("an expression is not understood (line " + std::to_string(location_.line) + ")");
  default: return elementwise(expr, out);
  }
}

ExprPtr Lowering::scalar(const ExprPtr &expr, Body &out) { return read(value(expr, out), {}, out); }

} // namespace f90cuda::transform
