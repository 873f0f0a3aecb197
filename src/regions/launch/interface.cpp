#include "regions/launch/interface.h"

#include "analysis/scalar_flow.h"
#include "facts/declarations.h"
#include "regions/launch/exact_aliases.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// `designator` with one subscript of `array` increased by one.
ExprPtr stepped(const ExprPtr &designator, const ExprPtr &array, int dimension) {
  std::vector<ExprPtr> args = designator->args;
  if (designator->op != Op::Index || !equal(args[0], array)) {
    args[0] = stepped(args[0], array, dimension);
  } else {
    ExprPtr &subscript = args[dimension + 1] = args[dimension + 1] + integer(1);
    // The host reads a descriptor there, which must exist.
    if (!facts::isPlain(array->type))
      subscript = minimum(subscript, inquiry(Op::UpperBound, array, dimension));
  }
  return withArgs(*designator, std::move(args));
}

bool isLocalScalar(const Expr &designator) {
  if (designator.op != Op::Variable) return false;
  const Variable &scalar = *designator.variable;
  const bool isOwn = scalar.storage == Storage::Local || scalar.storage == Storage::Result ||
                     scalar.storage == Storage::Index || scalar.storage == Storage::Temporary || scalar.value;
  return isOwn && !scalar.target && !scalar.equivalenced && !scalar.isIndirect() && !scalar.optional;
}

/// Whether an array, or another scalar, may share a scalar's storage.
bool mayAlias(const HostData &data) {
  const Variable &root = *rootOf(data.designator);
  const bool isOwn =
      root.storage == Storage::Local || root.storage == Storage::Saved || root.storage == Storage::Module;
  return data.designator->op != Op::Variable || !isOwn || root.target || root.isIndirect() ||
         root.equivalenced;
}

/// Everything that the launcher or a kernel evaluates.
VariableCollector variablesUsed(const Region &region, const Plan &plan) {
  VariableCollector used;
  for (const HostRead &read : region.preconditions.reads) {
    used.add(read.scalar);
    used.add(read.element);
  }
  used.add(region.body);
  for (const Kernel &kernel : plan.kernels) used.add(kernel.body);
  for (const Variable *scalar : region.host.lastingScalars()) used.add(scalar);
  for (const LastingText &text : region.host.lastingTexts) {
    used.add(text.address);
    used.add(text.length);
  }
  const VariableList inCode = used.list();
  for (const Inspection &inspection : region.preconditions.inspections)
    for (const Variable *input : inspection.inputs) used.add(input);
  for (const ExprPtr &requirement : region.preconditions.requirements) used.add(requirement);
  used.add(plan.parallelism);
  for (const Variable *variable : inCode)
    if (variable->storage == Storage::Temporary)
      for (const auto &[lower, upper] : variable->bounds) {
        used.add(lower);
        used.add(upper);
      }
  return used;
}

InquirySource sourceOf(const HostInquiry &asked, const std::vector<Argument> &arguments) {
  if (asked.inquiry->op == Op::Intrinsic) return {asked};
  for (const Argument &argument : arguments) {
    int skipped = 0;
    for (const ExprPtr &part : argument.data->parts) {
      const int dimension = skipped + asked.inquiry->dimension;
      const bool isKnown = asked.inquiry->op != Op::Extent || dimension >= argument.data->variable->rank() ||
                           argument.data->variable->bounds[dimension].upper;
      if (equal(part, asked.object) && isKnown) return {asked, argument.data->variable, dimension};
      skipped += part->variable->rank();
    }
  }
  return {asked};
}

/// Components of one array interleave in memory, so the runtime must not take them to overlap.
void findFamilies(std::vector<Argument> &arguments) {
  for (Argument &argument : arguments) {
    if (argument.data->parts.empty() || argument.data->contiguous || argument.data->joinsViews) continue;
    const auto first = std::ranges::find_if(arguments, [&](const Argument &other) {
      return !other.data->parts.empty() && equal(other.data->parts.back(), argument.data->parts.back());
    });
    argument.family = static_cast<int>(first - arguments.begin()) + 1;
  }
}

void orderChecks(const Preconditions &preconditions, Interface &interface) {
  std::vector<ExprPtr> untested = preconditions.requirements;
  VariableSet unread;
  for (const HostRead &read : preconditions.reads) unread.insert(read.scalar);
  const auto testWhatCanBe = [&] {
    const Changes unknown(unread);
    const auto ready = std::ranges::stable_partition(
        untested, [&](const ExprPtr &condition) { return !unknown.isInvariant(condition); });
    for (const ExprPtr &condition : ready) interface.checks.push_back({Requirement{condition}});
    untested.erase(ready.begin(), ready.end());
  };
  testWhatCanBe();
  for (const HostRead &read : preconditions.reads) {
    interface.checks.push_back({read});
    unread.erase(read.scalar);
    testWhatCanBe();
  }
}

} // namespace

ir::Operand operandFor(const HostData &data, bool written) {
  ir::Operand operand{data.designator, {inquiry(Op::Address, data.designator)}};
  if (!data.parts.empty()) operand.object = data.joinsViews ? data.parts.front() : data.parts.back();
  std::vector<ExprPtr> neighbours;
  std::size_t overall = 0;
  for (const ExprPtr &part : data.parts)
    for (int dimension = 0; dimension < part->variable->rank(); ++dimension) {
      const Bounds &bounds = data.variable->bounds[overall++];
      // With a constant lower bound, the extent is true even for an empty array, whose UBOUND is 0.
      operand.words.push_back(constantOf(bounds.lower) ? bounds.lower
                                                       : inquiry(Op::LowerBound, part, dimension));
      if (!bounds.upper || constantOf(bounds.upper))
        operand.words.push_back(bounds.upper ? bounds.upper : integer(noUpperBound));
      else if (constantOf(bounds.lower).value_or(1) != 1)
        operand.words.push_back(inquiry(Op::Extent, part, dimension) + (bounds.lower - integer(1)));
      else
        operand.words.push_back(inquiry(Op::UpperBound, part, dimension));
      if (!data.contiguous)
        neighbours.push_back(inquiry(Op::Address, stepped(data.designator, part, dimension)));
    }
  operand.words.insert(operand.words.end(), neighbours.begin(), neighbours.end());
  if (data.isPatches()) {
    const ExprPtr &holder = data.parts.front()->args[0];
    operand.words.push_back(inquiry(Op::Address, holder));
    operand.words.push_back(inquiry(Op::Address, stepped(holder, data.parts.back(), 0)));
  }
  if (data.mayHaveGaps()) {
    const ExprPtr &array = data.parts.front();
    std::vector<ExprPtr> last(array->variable->rank());
    for (int dimension = 0; dimension < std::ssize(last); ++dimension)
      last[dimension] = inquiry(Op::UpperBound, array, dimension);
    operand.words.push_back(inquiry(Op::Address, element(array, last)));
  }
  operand.isCopied = isLocalScalar(*data.designator);
  operand.isWritten = written;
  operand.mayMove = written && (data.isAllocatable() || operand.isCopied);
  return operand;
}

Interface makeInterface(const Region &region, const Plan &plan) {
  VariableCollector collector = variablesUsed(region, plan);
  const VariableList used = collector.list();
  const Changes changes(region.body);
  const VariableSet exposed = scalarFlow(region.body).exposed;
  Interface interface;
  int words = 0;
  const auto pass = [&](const std::string &key, const ir::Operand &operand) {
    if (region.host.offer) return region.host.offer->at(key);
    interface.operands.push_back(operand);
    return ir::Offered{std::exchange(words, words + static_cast<int>(operand.words.size())),
                       operand.isWritten, operand.mayMove};
  };
  const auto passAnchor = [&](const ir::Route &route) {
    return route.anchor ? pass("", {route.anchor, {inquiry(Op::Address, route.anchor)}}).firstWord : 0;
  };
  for (const Variable *variable : used) {
    const HostData *data = region.host.find(variable);
    const bool written = data && changes.has(variable) && (isArray(variable) || data->isLiveAfter);
    if (data && (written || !changes.has(variable) || exposed.contains(variable))) {
      const ir::Offered place = data->route ? ir::Offered{passAnchor(*data->route), true}
                                            : pass(keyOf(*data), operandFor(*data, written));
      if (written && !place.mayBeWritten)
        throw Refusal(RefusalCode::ArgumentMismatch,
                      "a callee changes " + region.host.quote(variable) + ", which it may not");
      interface.arguments.push_back(
          {.data = data,
           .firstWord = place.firstWord,
           .written = written,
           .mayMove = written && place.mayMove,
           .hasFootprint = isArray(variable) || mayAlias(*data),
           .isConfined = isArray(variable) && region.speculates && data->trust > Trust::True});
    } else if (isScalar(variable) && (data || variable->storage == Storage::Temporary)) {
      interface.locals.push_back(variable);
    }
  }
  findFamilies(interface.arguments);
  interface.exactAliases = findExactAliases(interface.arguments, region);
  for (const ExactAlias &alias : interface.exactAliases)
    if (alias.copiedIf) collector.add(alias.copiedIf);
  for (const HostInquiry &asked : region.host.inquiries) {
    if (!has(collector.list(), asked.variable)) continue;
    InquirySource &source = interface.inquiries.emplace_back(sourceOf(asked, interface.arguments));
    if (source.array) continue;
    source.word = asked.route ? passAnchor(*asked.route)
                              : pass(keyOf(asked), {asked.object, {asked.inquiry}}).firstWord;
  }
  orderChecks(region.preconditions, interface);
  return interface;
}

} // namespace f90cuda::regions
