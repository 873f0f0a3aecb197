#include "regions/lower/flatten.h"

#include "analysis/polynomial.h"
#include "facts/declarations.h"
#include "facts/designators.h"
#include "facts/routes.h"
#include "facts/visibility.h"
#include "ir/print.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

/// The nodes of a path, from its root.
std::vector<ExprPtr> stepsOf(ExprPtr path) {
  std::vector<ExprPtr> steps{path};
  while (path->op != Op::Variable) steps.insert(steps.begin(), path = path->args[0]);
  return steps;
}

std::string nameOf(const ExprPtr &path) {
  std::string name;
  for (const ExprPtr &step : stepsOf(path))
    if (step->variable) name += (name.empty() ? "" : "_") + step->variable->name;
  return name;
}

std::optional<std::int64_t> constantExtent(const Bounds &bounds) {
  const auto lower = constantOf(bounds.lower);
  const auto upper = constantOf(bounds.upper);
  return lower && upper ? std::optional(std::max<std::int64_t>(*upper - *lower + 1, 0)) : std::nullopt;
}

bool hasDescriptor(const Variable &array) {
  return array.storage == Storage::Associate ||
         (array.shape != Shape::Explicit && array.shape != Shape::AssumedSize);
}

Trust trustOf(const HostData &data) {
  if (data.joinsViews) return data.isPatches() ? Trust::True : Trust::Pointee;
  const ExprPtr &outermost = data.parts.back();
  const Trust own = facts::trustOf(*outermost->variable);
  if (own == Trust::Whole) return data.contiguous ? own : Trust::True;
  const bool throughPointer = std::ranges::any_of(
      stepsOf(outermost), [](const ExprPtr &step) { return step->variable && step->variable->pointer; });
  return own == Trust::True && throughPointer ? Trust::Pointee : own;
}

/// Whether the host can read a scalar without testing anything first.
bool isAlwaysThere(const ExprPtr &designator) {
  return std::ranges::all_of(stepsOf(designator), [](const ExprPtr &step) {
    return step->variable && !step->variable->optional && !step->variable->isIndirect();
  });
}

bool cannotTrap(const Expr &operation) {
  if (!operation.type.isInteger()) return false;
  if (operation.op == Op::Divide || infoOf(operation).isRemainder)
    return constantOf(operation.args[1]).value_or(0) > 0;
  return (operation.op >= Op::Negate && operation.op <= Op::Multiply) ||
         calls(operation, Intrinsic::Max, Intrinsic::Min) || analysis::isTransparent(operation);
}

/// Why a region cannot use a variable that its procedure has no name for.
Refusal whyUnreachable(const ExprPtr &designator) {
  const Variable &root = *rootOf(designator);
  if (root.storage == Storage::Saved && root.owner)
    return {RefusalCode::SavedState, "'" + root.owner->name + "' keeps state in '" + root.name + "'"};
  for (const ExprPtr &step : stepsOf(designator))
    if (step->variable && step->variable->isPrivate && !step->variable->module.empty())
      return {RefusalCode::HiddenVariable,
              "'" + step->variable->name + "' is private to module '" + step->variable->module + "'"};
  return {RefusalCode::HiddenVariable, "'" + toString(designator) + "' cannot be reached from here"};
}

bool sameStorage(const Variable &one, const Variable &other) {
  const auto sameBounds = [](const Bounds &a, const Bounds &b) {
    return constantOf(a.lower) == constantOf(b.lower) && constantOf(a.upper) == constantOf(b.upper);
  };
  return other.storage == Storage::Common && one.commonSymbol == other.commonSymbol &&
         one.commonOffset == other.commonOffset && one.type == other.type && one.pointer == other.pointer &&
         one.type.category != Category::Character && one.isVolatile == other.isVolatile &&
         std::ranges::equal(one.bounds, other.bounds, sameBounds);
}

} // namespace

bool isKernelType(const Type &type) {
  return type.isArithmeticOrLogical() && type.kind <= 8 && (!type.isFloating() || type.kind >= 4);
}

Flattener::Flattener(const SourceCode &source, Region &region)
    : procedure_(source.procedure), symbols_(region.symbols), host_(region.host),
      commonBySymbol_(source.hasOpaqueCalls || source.offer) {
  for (const ir::Stmt &outer : source.statements)
    walk(outer, [&](const ir::Stmt &stmt) {
      if (stmt.target && stmt.target->op == Op::Variable) assigned_.insert(stmt.target->variable);
      for (const Range &range : stmt.ranges) assigned_.insert(range.index);
    });
}

bool Flattener::guardCanPass(const ExprPtr &designator, const std::string &key) const {
  const Variable *root = rootOf(designator);
  if (commonBySymbol_ && root->storage == Storage::Common && !facts::storageSymbolOf(*root).empty())
    return false;
  if (host_.offer) return host_.offer->contains(key);
  return (host_.result && root == host_.result) || facts::canName(procedure_, designator);
}

/// The innermost structure around it whose address the guard can pass. Null if there is none.
ExprPtr Flattener::anchorOf(const ExprPtr &designator) const {
  if (host_.offer || designator->op == Op::Variable) return nullptr;
  const ExprPtr &parent = designator->args[0];
  const bool isInherited =
      parent->op == Op::Component && facts::isParentComponent(parent->args[0]->type, *parent->variable);
  return parent->rank == 0 && !isInherited && facts::canName(procedure_, parent) ? parent : anchorOf(parent);
}

void Flattener::findRoute(HostData &data) const {
  const ExprPtr anchor = anchorOf(data.parts.empty() ? data.designator : data.parts.back());
  data.route = facts::routeTo(data.designator, anchor);
  if (!data.route || data.joinsViews) throw whyUnreachable(data.designator);
  for (const ExprPtr &part : data.parts)
    for (int dimension = 0; dimension < part->variable->rank(); ++dimension) {
      const auto found = facts::routeToDimension(part, dimension, anchor);
      if (!found) throw whyUnreachable(data.designator);
      data.dimensions.push_back(*found);
    }
}

void Flattener::findRoute(HostInquiry &asked) const {
  const ExprPtr anchor = anchorOf(asked.object);
  const Expr &inquiry = *asked.inquiry;
  const bool isBound = inquiry.op == Op::LowerBound || inquiry.op == Op::Extent;
  const auto found =
      isBound ? facts::routeToDimension(asked.object, inquiry.dimension, anchor) : std::nullopt;
  asked.route = facts::routeTo(asked.object, anchor);
  if (found) asked.dimension = *found;
  if (!asked.route || (inquiry.op != Op::Constant && asked.dimension.descriptor.empty()))
    throw whyUnreachable(asked.object);
}

ExprPtr Flattener::hostRoot(const ExprPtr &root) {
  const Variable &variable = *root->variable;
  if (variable.isVolatile)
    throw Refusal(RefusalCode::Volatile, "'" + variable.name + "' may change at any time");
  if (variable.storage == Storage::Temporary || variable.storage == Storage::Constant)
    throw Refusal(RefusalCode::UnsupportedType,
                  "'" + variable.name + "' has allocatable or pointer components");
  if (variable.storage != Storage::Common) return root;
  const auto isSame = [&](const Variable *other) { return sameStorage(variable, *other); };
  if (const auto known = std::ranges::find_if(commonRoots_, isSame); known != commonRoots_.end())
    return reference(*known);
  const auto own = std::ranges::find_if(procedure_.locals, isSame);
  return reference(commonRoots_.emplace_back(own != procedure_.locals.end() ? *own : &variable));
}

ExprPtr Flattener::hostSubscript(const ExprPtr &subscript) {
  if (subscript->op == Op::Constant || subscript->op == Op::LowerBound) return subscript;
  const auto isInHostTerms = [&](const HostData &data) { return equal(data.designator, subscript); };
  if (std::ranges::any_of(host_.data, isInHostTerms)) return subscript;
  if (const HostData *data = subscript->op == Op::Variable ? host_.find(subscript->variable) : nullptr) {
    if (isAlwaysThere(data->designator) && !data->byAddress()) {
      fixedScalars_.insert(subscript->variable);
      return data->designator;
    }
  }
  if (!cannotTrap(*subscript))
    throw Refusal(RefusalCode::MovingObject,
                  "the subscript '" + toString(subscript) +
                      "' selects an object with allocatable or pointer components");
  std::vector<ExprPtr> args;
  for (const ExprPtr &arg : subscript->args) args.push_back(hostSubscript(arg));
  return withArgs(*subscript, std::move(args));
}

bool Flattener::isMovingView(const Expr &path) const {
  if (path.op != Op::Component || !path.variable->isIndirect() || path.rank == 0 || !isKernelType(path.type))
    return false;
  const Expr &holder = *path.args[0];
  if (holder.op != Op::Index || holder.args.size() != 2 || holder.type.polymorphic ||
      facts::trustOf(*holder.args[0]->variable) == Trust::AssumedSize)
    return false;
  return contains(holder.args[1], [&](const Expr &node) {
    if (node.op != Op::Variable) return false;
    const HostData *data = host_.find(node.variable);
    return data ? assigned_.contains(data->designator->variable)
                : node.variable->storage == Storage::Temporary;
  });
}

ExprPtr Flattener::firstSubscript(const ExprPtr &array, int dimension) {
  const ExprPtr lower = boundsOf(array, dimension).first;
  return constantOf(lower) ? lower : inquiry(Op::LowerBound, array, dimension);
}

ExprPtr Flattener::firstView(const Expr &path) {
  const ExprPtr holders = toHost(path.args[0]->args[0]);
  const ExprPtr first = component(element(holders, {firstSubscript(holders, 0)}), path.variable);
  const ExprPtr test = ask(first, intrinsic(Intrinsic::EvenlySpaced, indexType, {first}), "IsEven");
  if (!has(viewTests_, test->variable)) viewTests_.push_back(test->variable);
  return first;
}

ExprPtr Flattener::toHost(const ExprPtr &path) {
  if (path->op == Op::Variable) return hostRoot(path);
  if (isMovingView(*path)) return firstView(*path);
  std::vector<ExprPtr> args{toHost(path->args[0])};
  for (std::size_t arg = 1; arg < path->args.size(); ++arg) args.push_back(hostSubscript(path->args[arg]));
  return withArgs(*path, std::move(args));
}

ExprPtr Flattener::ask(const ExprPtr &object, const ExprPtr &inquiry, const std::string &suffix,
                       const std::string &procedureSymbol) {
  for (const HostInquiry &old : host_.inquiries)
    if (equal(old.object, object) && equal(old.inquiry, inquiry) && old.procedureSymbol == procedureSymbol)
      return reference(old.variable);
  HostInquiry asked{.object = object, .inquiry = inquiry, .procedureSymbol = procedureSymbol};
  if (!guardCanPass(object, keyOf(asked))) findRoute(asked);
  asked.variable = &symbols_.newVariable(nameOf(object) + suffix, inquiry->type, Storage::Dummy);
  return reference(host_.inquiries.emplace_back(std::move(asked)).variable);
}

std::pair<ExprPtr, ExprPtr> Flattener::boundsOf(const ExprPtr &array, int dimension) {
  const Variable &declared = *array->variable;
  if (declared.shape == Shape::AssumedRank)
    throw Refusal(RefusalCode::UnknownShape, "'" + declared.name + "' has an assumed rank");
  const Bounds &bounds = declared.bounds[dimension];
  const bool isDeclared = declared.shape != Shape::Deferred && declared.storage != Storage::Associate;
  const auto lower = constantOf(isDeclared ? bounds.lower : nullptr);
  if (const auto extent = constantExtent(bounds); extent && isDeclared)
    return {integer(*lower), integer(*extent)};
  const ExprPtr object = toHost(array);
  const std::string number = std::to_string(dimension + 1);
  const bool isOpen = declared.shape == Shape::AssumedSize && dimension + 1 == declared.rank();
  return {lower ? integer(*lower) : ask(object, inquiry(Op::LowerBound, object, dimension), "Lower" + number),
          isOpen ? nullptr : ask(object, inquiry(Op::Extent, object, dimension), "Extent" + number)};
}

ExprPtr Flattener::exists(const ExprPtr &path) {
  return binary(Op::NotEqual, ask(toHost(path), integer(1), "Exists"), integer(0));
}

ExprPtr Flattener::hasDeclaredType(const ExprPtr &path) {
  const ExprPtr object = toHost(path);
  const ExprPtr test = intrinsic(Intrinsic::SameTypeAs, indexType, {object});
  if (!host_.offer && !facts::canName(procedure_, test))
    throw Refusal(RefusalCode::IndirectCall,
                  "it calls a binding of '" + toString(object) + "', whose type is known only at run time");
  return binary(Op::NotEqual, ask(object, test, "HasDeclaredType"), integer(0));
}

ExprPtr Flattener::isAimedAt(const ExprPtr &pointer, const ExprPtr &target) {
  const ExprPtr test = intrinsic(Intrinsic::Associated, logicalType, {pointer, target});
  return binary(Op::NotEqual, ask(pointer, select(test, integer(1), integer(0)), "IsAimed"), integer(0));
}

ExprPtr Flattener::isProcedure(const ExprPtr &callee, const std::string &symbol) {
  return binary(Op::NotEqual, ask(callee, inquiry(Op::Address, callee), "Matches", symbol), integer(0));
}

ExprPtr Flattener::holdsText(const ExprPtr &path, const ExprPtr &constant) {
  const ExprPtr object = toHost(path);
  const ExprPtr test = select(binary(Op::Equal, object, constant), integer(1), integer(0));
  return binary(Op::NotEqual, ask(object, test, "Matches"), integer(0));
}

std::pair<ExprPtr, ExprPtr> Flattener::placeOfText(const ExprPtr &path) {
  const ExprPtr object = toHost(path);
  return {ask(object, inquiry(Op::Address, object), "Address"),
          ask(object, intrinsic(Intrinsic::Len, indexType, {object}), "Length")};
}

VariableList Flattener::leavesOf(const ExprPtr &path) {
  if (isKernelType(path->type)) return {rootOf(flattenTemporary(path))};
  VariableList leaves;
  if (path->type.derived)
    for (const Variable *member : path->type.derived->components)
      std::ranges::copy(leavesOf(component(path, member)), std::back_inserter(leaves));
  return leaves;
}

const Variable *Flattener::table(const std::string &name, const ExprPtr &literal,
                                 std::vector<Bounds> bounds) {
  for (const Variable *old : tables_)
    if (old->initial == literal) return old;
  Variable &variable = symbols_.newArray(name, literal->type, std::move(bounds));
  variable.storage = Storage::Constant;
  variable.initial = literal;
  return tables_.emplace_back(&variable);
}

ExprPtr Flattener::flattenTemporary(const ExprPtr &path) {
  std::vector<const Variable *> key;
  std::vector<ExprPtr> subscripts;
  for (const ExprPtr &step : stepsOf(path))
    if (step->op == Op::Index)
      subscripts.insert(subscripts.begin(), step->args.begin() + 1, step->args.end());
    else
      key.push_back(step->variable);
  if (key.size() == 1) return path;
  const Variable *&leaf = temporaryLeaves_[key];
  if (!leaf) {
    Variable &variable = symbols_.newVariable(nameOf(path), path->type);
    for (const Variable *part : key)
      variable.bounds.insert(variable.bounds.begin(), part->bounds.begin(), part->bounds.end());
    if (variable.rank() > 0) variable.shape = Shape::Explicit;
    symbols_.scopesOf(&variable) = symbols_.scopesOf(key[0]);
    leaf = &variable;
  }
  return subscripts.empty() ? reference(leaf) : element(reference(leaf), subscripts);
}

const Variable *Flattener::addHostData(HostData data) {
  for (const HostData &old : host_.data)
    if (equal(old.designator, data.designator) && old.parts.size() == data.parts.size()) return old.variable;
  if (!guardCanPass(data.designator, keyOf(data))) findRoute(data);
  Variable &variable = symbols_.newVariable(nameOf(data.designator), data.designator->type, Storage::Dummy);
  for (const ExprPtr &part : data.parts)
    for (int dimension = 0; dimension < part->variable->rank(); ++dimension) {
      const auto [lower, extent] = boundsOf(part, dimension);
      variable.bounds.push_back({lower, extent ? lower + extent - integer(1) : nullptr});
    }
  if (!data.parts.empty()) {
    const Variable &fastest = *data.parts[0]->variable;
    variable.shape = Shape::Explicit;
    data.dense = data.designator->op == Op::Index && equal(data.designator->args[0], data.parts[0]) &&
                 fastest.storage != Storage::Associate &&
                 (!hasDescriptor(fastest) || fastest.allocatable || fastest.contiguous);
    data.contiguous =
        data.dense && (data.parts.size() == 1 || data.isPatches()) && !facts::mayHaveStridedColumns(fastest);
    data.trust = trustOf(data);
    if (data.trust == Trust::AssumedSize) variable.bounds.back().upper = nullptr;
  }
  data.variable = &variable;
  return host_.data.emplace_back(std::move(data)).variable;
}

ExprPtr Flattener::flatten(const ExprPtr &path) {
  if (!isKernelType(path->type))
    throw Refusal(RefusalCode::UnsupportedType, "kernels have no type " + toString(path->type));
  if (path->op == Op::RealPart || path->op == Op::ImaginaryPart)
    return intrinsic(path->op == Op::RealPart ? "real" : "aimag", path->type, {flatten(path->args[0])});
  const std::vector<ExprPtr> steps = stepsOf(path);
  if (std::ranges::count(tables_, steps[0]->variable) != 0) return path;
  if (steps[0]->variable->storage == Storage::Temporary) return flattenTemporary(path);

  std::size_t lastFixed =
      steps[0]->variable == host_.result && !host_.result->allocatable ? steps.size() - 1 : 0;
  for (std::size_t number = 1; number < steps.size() && lastFixed + 1 < steps.size(); ++number) {
    const Expr &step = *steps[number];
    if (step.op == Op::Index ? !facts::isPlain(step.type) : step.variable->isIndirect()) lastFixed = number;
  }
  HostData data{.designator = toHost(steps[lastFixed])};
  std::vector<ExprPtr> subscripts;
  if (isMovingView(*steps[lastFixed])) {
    data.joinsViews = true;
    data.parts = {data.designator->args[0]->args[0]};
    subscripts = {steps[lastFixed - 1]->args[1]};
  }
  for (std::size_t number = lastFixed + 1; number < steps.size(); ++number) {
    const Expr &step = *steps[number];
    if (step.op == Op::Component) {
      data.designator = component(data.designator, step.variable);
      continue;
    }
    std::vector<ExprPtr> firsts;
    for (std::size_t dimension = 0; dimension + 1 < step.args.size(); ++dimension)
      firsts.push_back(firstSubscript(data.designator, static_cast<int>(dimension)));
    data.parts.insert(data.parts.begin(), data.designator);
    data.designator = element(data.designator, firsts);
    subscripts.insert(subscripts.begin(), step.args.begin() + 1, step.args.end());
  }
  const ExprPtr flat = reference(addHostData(std::move(data)));
  return subscripts.empty() ? flat : element(flat, subscripts);
}

} // namespace f90cuda::regions
