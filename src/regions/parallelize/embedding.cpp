#include "regions/parallelize/embedding.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "analysis/scalars.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

bool haveSameValues(const Range &one, const Range &other) {
  const bool isReversed = !areEqual(one.step, other.step);
  return (!isReversed || (hasUnitStep(one) && hasUnitStep(other))) &&
         areEqual(one.first, isReversed ? other.last : other.first) &&
         areEqual(one.last, isReversed ? other.first : other.last);
}

class Embedder {
public:
  Embedder(const std::vector<Loop> &chain, Symbols &symbols)
      : chain_(chain), symbols_(symbols), changes_(chain[0]), result_{chain[0].stmt()} {
    walk(chain[0], [&](const Stmt &stmt) { ++assignments_[assignedBy(stmt)]; });
    for (const Loop level : chain) {
      Range &range = result_.band.emplace_back(level->range);
      if (level != chain[0]) range.index = &symbols.newVariable(range.index->name, range.index->type);
    }
  }

  std::optional<Embedding> run() {
    result_.nest = withBody(chain_[0], place(chain_[0]->body, 1, changes_.without(chain_[0].index())));
    return isPossible_ ? std::optional(std::move(result_)) : std::nullopt;
  }

private:
  bool fits(const Stmt &stmt, std::size_t level) const {
    return level < chain_.size() && stmt.is<Do>() && stmt.get<Do>().mark != Mark::Serial &&
           haveSameValues(stmt.get<Do>().range, result_.band[level]);
  }

  /// A loop over angles or groups may run at one point. One over the grid would hold up a whole diagonal.
  bool isOverGrid(const Stmt &stmt) const {
    return contains(stmt, [&](const Stmt &inner) {
      return inner.is<Do>() && std::ranges::any_of(result_.band, [&](const Range &range) {
               const Range &own = inner.get<Do>().range;
               return constantOf(simplified(own.last - own.first - range.last + range.first)).has_value();
             });
    });
  }

  /// `varying` is what may change while the statements run.
  Body place(const Body &body, std::size_t level, Changes varying) {
    if (level == chain_.size()) return result_.leaves.emplace_back(body);
    if (std::ranges::any_of(body, &Stmt::is<Label>)) isPossible_ = false;
    Body placed, loose;
    bool isAfter = false;
    const auto flush = [&] {
      if (!loose.empty()) placed.push_back(pinned(std::exchange(loose, {}), level, isAfter, varying));
    };
    for (const Stmt &stmt : body) {
      const Assign *assign = asScalarAssign(stmt);
      const Statements rest(&stmt + 1, body.data() + body.size());
      if (assign && assignments_[assignedBy(stmt)] == 1 && varying.isInvariant(assign->value) &&
          readsOf(assignedBy(stmt), rest) == readsOf(assignedBy(stmt), chain_[0])) {
        flush();
        result_.repeatable.push_back(assignedBy(stmt));
        result_.leaves.push_back({placed.emplace_back(stmt)});
        varying = varying.without(assignedBy(stmt));
      } else if (fits(stmt, level)) {
        flush();
        placed.push_back(renamed(Loop(stmt), level, varying));
        isAfter = true;
      } else {
        isPossible_ = isPossible_ && (isShort(stmt) || fits(stmt, level + 1) || !isOverGrid(stmt));
        loose.push_back(stmt);
      }
    }
    flush();
    return placed;
  }

  Stmt renamed(Loop loop, std::size_t level, const Changes &varying) {
    Range range = loop->range;
    result_.oldIndices.push_back(std::exchange(range.index, result_.band[level].index));
    Body body = loop->body;
    substitute(body, loop.index(), reference(range.index));
    return makeDo(loop.location(), range, place(body, level + 1, varying), symbols_.newId());
  }

  Stmt pinned(const Body &body, std::size_t level, bool isAfter, const Changes &varying) {
    const Range &range = result_.band[level];
    const ExprPtr isItsTrip = binary(Op::Equal, reference(range.index), isAfter ? range.last : range.first);
    const std::size_t first = result_.leaves.size();
    Body inner = place(body, level + 1, varying);
    const Location &location = body[0].location;
    for (Body &leaf : std::span(result_.leaves).subspan(first))
      if (leaf.size() != 1 || !has(result_.repeatable, assignedBy(leaf[0])))
        leaf = {makeIf(location, isItsTrip, std::move(leaf))};
    return makeDo(location, range, {makeIf(location, isItsTrip, std::move(inner))}, symbols_.newId());
  }

  const std::vector<Loop> &chain_;
  Symbols &symbols_;
  const Changes changes_;
  std::map<const Variable *, int> assignments_;
  Embedding result_;
  bool isPossible_ = true;
};

} // namespace

std::optional<Embedding> embed(const std::vector<Loop> &chain, Symbols &symbols) {
  return Embedder(chain, symbols).run();
}

} // namespace f90cuda::regions
