#include "regions/schedule/registers.h"

#include "analysis/cost.h"
#include "analysis/faults.h"
#include "analysis/polynomial.h"
#include "loops/listing.h"
#include "regions/parallelize/unroll.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Subscripts without their constant terms, and those terms. Places with the same base are the same element
/// exactly if their offsets are equal too.
struct Place {
  std::string base;
  std::vector<std::int64_t> offsets;

  auto operator<=>(const Place &) const = default;
};

Place placeOf(const ExprPtr &element) {
  Place place{rootOf(element)->name};
  for (const ExprPtr &subscript : subscriptsOf(element)) {
    std::int64_t &offset = place.offsets.emplace_back();
    Polynomial terms = expand(subscript);
    for (const Term &term : terms) offset += term.factors.empty() ? term.coefficient : 0;
    std::erase_if(terms, [](const Term &term) { return term.factors.empty(); });
    place.base += "," + toString(toExpr(terms));
  }
  return place;
}

/// Whether only a few components lie between the elements of neighbouring trips.
bool isAlongMemory(const ExprPtr &element, const Variable *index) {
  const auto subscripts = subscriptsOf(element);
  const auto moved =
      std::ranges::find_if(subscripts, [&](const ExprPtr &each) { return mentions(each, index); });
  return std::all_of(subscripts.begin(), moved,
                     [](const ExprPtr &each) { return constantOf(simplified(each)).has_value(); });
}

/// The same for the few components that lie side by side.
Place lineOf(const ExprPtr &element) {
  Place place = placeOf(element);
  if (constantOf(simplified(subscriptsOf(element)[0]))) place.offsets[0] = 0;
  return place;
}

bool hasHarmlessSubscripts(const ExprPtr &element) {
  return std::ranges::all_of(subscriptsOf(element), [](const ExprPtr &each) { return cannotFault(each); });
}

struct Held {
  ExprPtr element;
  ExprPtr scalar;
  std::size_t firstUse = 0; ///< Positions in the body.
  std::optional<std::size_t> lastStore;
  bool isLoaded = false;
  bool isSurelyUsed = false;
  bool isSurelyStored = false;
  ExprPtr source;  ///< What it starts from, if not from memory.
  ExprPtr storeIf; ///< Set if the store is not always needed.
};

class Registers {
public:
  Registers(Body &body, Kernel &kernel, Symbols &symbols) : body_(body), kernel_(kernel), symbols_(symbols) {
    findElements();
    for (Held &held : elements) held.scalar = newScalar(held, "Own");
  }

  std::vector<Held> elements;

  ExprPtr newScalar(const Held &held, const std::string &suffix) {
    const Variable *array = rootOf(held.element);
    return reference(kernel_.privates.emplace_back(&symbols_.newVariable(array->name + suffix, array->type)));
  }

  const Held *find(const ExprPtr &element) const {
    const auto found = numbers_.find(placeOf(element));
    return found == numbers_.end() ? nullptr : &elements[found->second];
  }

  /// Loads start together, as far as there are registers for them. `first` follows what needs no load.
  void rewriteBody(const Body &first) {
    const ExprRewriter inScalar = [&](const ExprPtr &node) {
      const Held *held = node->op == Op::Index ? find(node) : nullptr;
      return held ? held->scalar : nullptr;
    };
    rewrite(body_, inScalar);
    std::vector<Body> before(body_.size()), after(body_.size());
    Body result;
    std::size_t start = 0;
    for (const Held &held : elements) {
      const Location &location = body_[held.firstUse].location;
      if (held.source) {
        result.push_back(makeAssign(location, held.scalar, held.source));
      } else if (held.isLoaded) {
        if (before[start].size() >= mostLoadsInFlight) start = held.firstUse;
        before[start].push_back(makeAssign(location, held.scalar, held.element));
      }
      if (!held.lastStore) continue;
      const Stmt store = makeAssign(body_[*held.lastStore].location, held.element, held.scalar);
      after[*held.lastStore].push_back(held.storeIf ? makeIf(store.location, held.storeIf, {store}) : store);
    }
    append(result, first);
    for (std::size_t position = 0; position < body_.size(); ++position) {
      append(result, std::move(before[position]));
      result.push_back(std::move(body_[position]));
      append(result, std::move(after[position]));
    }
    body_ = std::move(result);
  }

private:
  /// An array that is stored counts only if all its accesses can be told apart, and are sure to be made.
  void findElements() {
    const Changes changes(body_);
    std::map<const Variable *, std::string> bases;
    VariableSet excluded;
    for (std::size_t position = 0; position < body_.size(); ++position)
      for (const Access &access : accessesIn(body_[position])) {
        const Variable *array = access.array();
        const bool isNear =
            array->storage == Storage::Constant || (has(kernel_.privateArrays, array) && isLocalArray(array));
        const bool isFixed = changes.isPrecomputable(access.subscripts());
        if (changes.has(array) &&
            (!isFixed || bases.try_emplace(array, placeOf(access.element).base).first->second !=
                             placeOf(access.element).base))
          excluded.insert(array);
        if (!isNear && isFixed && !access.implied) add(access, position);
      }
    for (const Held &held : elements)
      if (changes.has(rootOf(held.element)) &&
          (!held.isSurelyUsed || (held.lastStore && !held.isSurelyStored)))
        excluded.insert(rootOf(held.element));
    std::erase_if(elements, [&](const Held &held) {
      return !held.isSurelyUsed || excluded.contains(rootOf(held.element));
    });
    numbers_.clear();
    for (const Held &held : elements) numbers_.emplace(placeOf(held.element), numbers_.size());
  }

  void add(const Access &access, std::size_t position) {
    const auto [found, isNew] = numbers_.try_emplace(placeOf(access.element), elements.size());
    if (isNew)
      elements.push_back({.element = access.element,
                          .firstUse = position,
                          .isLoaded = !access.write || !access.isMadeOnce()});
    Held &held = elements[found->second];
    held.isSurelyUsed |= access.isMadeOnce();
    held.isSurelyStored |= access.isMadeOnce() && access.write;
    if (access.write) held.lastStore = position;
  }

  Body &body_;
  Kernel &kernel_;
  Symbols &symbols_;
  std::map<Place, std::size_t> numbers_;
};

} // namespace

ExprPtr isInRange(const Range &range, const ExprPtr &index) {
  return binary(constantOf(range.step) > 0 ? Op::LessEqual : Op::GreaterEqual, index, range.last);
}

Body withoutShortLoops(const Body &body) {
  const ExprPtr work = estimateWork(body, [](const ExprPtr &span) { return constantOf(span).has_value(); });
  return constantOf(work).value_or(INT64_MAX) > mostUnrolledOperations
             ? body
             : unrolled(body, [](Loop) { return true; });
}

Body keepInRegisters(Stmt &loop, bool loadsAhead, Kernel &kernel, Symbols &symbols) {
  const Range &range = loop.get<Do>().range;
  Body &body = loop.get<Do>().body;
  const ExprPtr index = convert(reference(range.index), indexType);
  const auto at = [&](const Held &held, const ExprPtr &value) {
    return substitute(held.element, range.index, value);
  };
  const Changes changes(body);
  Registers registers(body, kernel, symbols);
  std::vector<const Held *> sources;
  std::size_t carried = 0, loaded = 0;
  for (const Held &held : registers.elements) {
    sources.push_back(held.isLoaded ? registers.find(at(held, index + range.step)) : nullptr);
    if (held.isLoaded) ++(sources.back() ? carried : loaded);
  }
  const bool carries = carried <= mostCarriedElements;
  loadsAhead = loadsAhead && carries && loaded <= mostLoadsInFlight;
  const ExprPtr hasNext = isInRange(range, index + range.step);
  Body first, ahead, last;
  for (std::size_t number = 0; number < sources.size() && carries; ++number) {
    Held &held = registers.elements[number];
    if (const Held *next = registers.find(at(held, index - range.step));
        next && next->lastStore && next != &held)
      held.storeIf = logicalNot(hasNext);
    // With a subscript such as k/2, the next trip may load what this one stores. And a store into a piece of
    // memory that is still being loaded holds up its whole warp.
    const bool isSafe = !changes.has(rootOf(held.element)) ||
                        placeOf(at(held, index + range.step)).base == placeOf(held.element).base;
    const bool mayLoadAhead = loadsAhead && isSafe &&
                              !(held.lastStore && !held.storeIf && isAlongMemory(held.element, range.index));
    if (!held.isLoaded || (!sources[number] && !mayLoadAhead)) continue;
    held.source = registers.newScalar(held, "Next");
    first.push_back(makeAssign(loop.location, held.source, at(held, range.first)));
    if (sources[number])
      last.push_back(makeAssign(loop.location, held.source, sources[number]->scalar));
    else
      ahead.push_back(makeAssign(loop.location, held.source, at(held, index + range.step)));
  }
  // The work arrays of all workers are more than the cache holds, so those gain nothing.
  if (loadsAhead && std::ranges::all_of(kernel.privateArrays, isLocalArray)) {
    std::set<Place> asked;
    for (std::size_t number = 0; number < sources.size(); ++number)
      if (const Held &held = registers.elements[number]; held.isLoaded && !sources[number] &&
                                                         hasHarmlessSubscripts(held.element) &&
                                                         asked.insert(lineOf(held.element)).second)
        loop.get<Do>().prefetches.push_back(at(held, index + integer(prefetchedTrips) * range.step));
  }
  registers.rewriteBody(ahead.empty() ? Body{} : Body{makeIf(loop.location, hasNext, ahead)});
  append(body, std::move(last));
  return first;
}

void keepPointInRegisters(Kernel &kernel, Symbols &symbols) {
  if (holds<Goto>(kernel.body)) return;
  kernel.body = withoutShortLoops(kernel.body);
  Registers registers(kernel.body, kernel, symbols);
  VariableSet readFromMemory;
  for (const Held &held : registers.elements)
    if (held.isLoaded) readFromMemory.insert(rootOf(held.element));
  const Range &planes = kernel.band[0].range, &along = kernel.band.back().range;
  VariableSet prefetched;
  for (Held &held : registers.elements) {
    const Variable *array = rootOf(held.element);
    if (!readFromMemory.contains(array) && !mentions(held.element, planes.index))
      held.storeIf = binary(Op::Equal, reference(planes.index), planes.last);
    if (held.isLoaded && hasHarmlessSubscripts(held.element) && mentions(held.element, along.index) &&
        prefetched.insert(array).second)
      kernel.schedule.get<Fronts>().prefetches.push_back(substitute(
          held.element, along.index, reference(along.index) + integer(prefetchedPoints) * along.step));
  }
  registers.rewriteBody({});
}

} // namespace f90cuda::regions
