#include "regions/launch/exact_aliases.h"

#include "analysis/accesses.h"
#include "analysis/checkpoint.h"
#include "analysis/polynomial.h"
#include "regions/launch/copied_aliases.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Whether one statement makes all the accesses to both arrays, at one element that no other iteration has.
bool mayBeOneArray(const Variable *stored, const Variable *read, const std::vector<Access> &accesses,
                   const Changes &changes) {
  const std::vector<Access> stores = accessesTo(stored, accesses);
  const std::vector<Access> reads = accessesTo(read, accesses);
  if (stored->type != read->type || stores.empty() || reads.empty()) return false;
  const Access &store = stores.back();
  const auto isAlike = [&](const Access &access) {
    return access.stmt == store.stmt &&
           std::ranges::equal(access.subscripts(), store.subscripts(),
                              [](const ExprPtr &a, const ExprPtr &b) { return equal(a, b); });
  };
  const auto hasOwnDimension = [&](const Enclosing &outer) {
    const Variable *index = outer.index();
    if (!index) return outer.branch() != nullptr;
    return std::ranges::any_of(store.subscripts(), [&](const ExprPtr &subscript) {
      return changes.isPrecomputable(simplified(subscript - reference(index)));
    });
  };
  return std::ranges::all_of(stores, isAlike) && std::ranges::all_of(reads, isAlike) &&
         std::ranges::all_of(store.enclosing, hasOwnDimension);
}

/// Whether it is a plain array that may have another name too.
bool mayHaveOtherName(const Argument &argument) {
  const Variable &root = *rootOf(argument.data->designator);
  return argument.data->parts.size() == 1 && (root.storage == Storage::Dummy || root.pointer || root.target);
}

} // namespace

std::vector<ExactAlias> findExactAliases(std::vector<Argument> &arguments, const Region &region) {
  if (jumpsBack(region.body) || region.deviceMayAbandon) return {};
  const std::vector<Access> accesses = accessesIn(region.body);
  const Changes changes(region.body);
  std::vector<ExactAlias> aliases;
  for (Argument &stored : arguments)
    for (const Argument &read : arguments) {
      if (!stored.written || read.written || !mayHaveOtherName(stored) || !mayHaveOtherName(read)) continue;
      ExactAlias alias{stored.data->variable, read.data->variable};
      if (!mayBeOneArray(alias.stored, alias.read, accesses, changes)) {
        if (alias.stored->type == alias.read->type && stored.data->contiguous && read.data->contiguous &&
            !hasAbandon(region.body))
          alias.copiedIf = readsPrecedeStoresWhen(alias.stored, alias.read, accesses, region);
        if (!alias.copiedIf) continue;
      }
      if (stored.family == 0) stored.family = static_cast<int>(&stored - arguments.data()) + 1;
      aliases.push_back(alias);
    }
  // An array that is read under another name would not keep its old values for the original code.
  if (hasAbandon(region.body) && !region.speculates && !needsCheckpoint(region)) return {};
  return aliases;
}

} // namespace f90cuda::regions
