#include "regions/simplify/host_reads.h"

#include "analysis/accesses.h"
#include "analysis/scalar_values.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Each round can follow one more subscript that is itself an element.
constexpr int mostRounds = 3;

/// The launcher cannot check a subscript of a dummy whose declaration may lie. So it reads such an element
/// only if the loops around the access run. False if it cannot know that.
bool requireReached(Region &region, const Access &access, const Changes &changes) {
  if (region.host.find(access.array())->trust <= Trust::True) return true;
  ExprPtr runs = logical(true);
  for (const Enclosing &outer : access.enclosing)
    runs = binary(Op::And, runs, binary(Op::Greater, tripCount(outer.loop()->range), integer(0)));
  if (!changes.isPrecomputable(runs) || constantOf(runs) == 0) return false;
  region.preconditions.require(runs);
  return true;
}

/// Whether a routine of the library takes the element's address.
bool locatesOperand(const ExprPtr &element, const Body &body) {
  bool found = false;
  walk(body, [&](const Stmt &stmt) {
    if (const auto *call = stmt.as<LibraryCall>())
      forEachExpr(call->routine, [&](const ExprPtr &operand) { found = found || equal(operand, element); });
  });
  return found;
}

/// Returns whether it found any more.
bool readElementsOnHost(Region &region) {
  std::vector<HostRead> &reads = region.preconditions.reads;
  const auto scalarFor = [&](const ExprPtr &element) {
    const auto read =
        std::ranges::find_if(reads, [&](const HostRead &old) { return equal(old.element, element); });
    return read == reads.end() ? nullptr : read->scalar;
  };
  const Changes changes(region.body);
  const std::size_t before = reads.size();
  for (const Access &access : accessesIn(region.body)) {
    if (access.element->type.isFloating() || !region.host.has(access.array()) ||
        region.host.find(access.array())->isPatches() || changes.has(access.array()) ||
        !changes.isPrecomputable(access.subscripts()) || scalarFor(access.element) ||
        locatesOperand(access.element, region.body))
      continue;
    const bool isFixed = std::ranges::all_of(
        access.subscripts(), [](const ExprPtr &subscript) { return constantOf(subscript).has_value(); });
    if (isFixed || (access.isUnconditional() && requireReached(region, access, changes)))
      reads.push_back({&region.symbols.newVariable(access.array()->name + "Element", access.element->type,
                                                   Storage::Dummy),
                       access.element});
  }
  if (reads.empty()) return false;
  rewrite(region.body, [&](const ExprPtr &node) {
    const Variable *scalar = scalarFor(node);
    return scalar ? reference(scalar) : nullptr;
  });
  return reads.size() > before;
}

} // namespace

void substituteKnownValues(Region &region) {
  for (int round = 0; round == 0 || (round <= mostRounds && readElementsOnHost(region)); ++round)
    region.body = withScalarsSubstituted(std::move(region.body));
}

} // namespace f90cuda::regions
