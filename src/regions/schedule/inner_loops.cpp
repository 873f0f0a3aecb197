#include "regions/schedule/inner_loops.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"

namespace f90cuda::regions {

using namespace loops;
using namespace analysis;

namespace {

/// Makes the band's serial loops part of the body, where the thread runs them anyway.
void sinkSerialLoops(Kernel &kernel) {
  if (!kernel.selections.empty() || !kernel.keepEntryValue.empty() || !kernel.isRectangular()) return;
  for (int level = static_cast<int>(kernel.band.size()) - 1; level >= 0; --level) {
    if (kernel.band[level].parallel) continue;
    const Range range = kernel.band[level].range;
    kernel.body = {makeDo(kernel.location, range, std::move(kernel.body))};
    kernel.privates.push_back(range.index);
    kernel.band.erase(kernel.band.begin() + level);
    for (int &other : kernel.fastestFirst) other -= other > level ? 1 : 0;
  }
}

void replaceLoads(Stmt &stmt, const ExprPtr &element, const ExprPtr &value) {
  const auto replace = [&](const ExprPtr &node) { return equal(node, element) ? value : nullptr; };
  if (auto *assign = stmt.as<Assign>()) {
    assign->value = rewrite(assign->value, replace);
    return;
  }
  replaceEachExpr(stmt, [&](const ExprPtr &expr) { return rewrite(expr, replace); });
  for (Body &body : bodiesOf(stmt))
    for (Stmt &inner : body) replaceLoads(inner, element, value);
}

class LoopRewriter {
public:
  LoopRewriter(Stmt loop, Kernel &kernel, Symbols &symbols)
      : kernel_(kernel), symbols_(symbols), loop_(std::move(loop)), body_(loop_.get<Do>().body),
        range_(loop_.get<Do>().range) {}

  Body run() {
    for (const Variable *array : variablesIn(body_))
      if (array->rank() > 0) carry(array);
    Body result;
    if (!firstValues_.empty())
      result.push_back(makeIf(loop_.location, isInRange(range_.first), std::move(firstValues_)));
    const std::vector<ExprPtr> elements = batchableLoads();
    if (elements.empty() || elements.size() > mostPipelinedLoads)
      result.push_back(std::move(loop_));
    else
      append(result, inBatches(elements));
    return result;
  }

private:
  ExprPtr isInRange(const ExprPtr &index) const {
    return binary(constantOf(range_.step) > 0 ? Op::LessEqual : Op::GreaterEqual, index, range_.last);
  }

  ExprPtr newScalar(const std::string &name, Type type) {
    return reference(kernel_.privates.emplace_back(&symbols_.newVariable(name, type)));
  }

  /// Whether each trip has another element, which the index alone picks.
  bool advances(const Access &access) const {
    return Changes(body_).isPrecomputable(access.subscripts()) &&
           std::ranges::any_of(access.subscripts(), [&](const ExprPtr &s) {
             return constantOf(slope(s, range_.index)).value_or(0) != 0;
           });
  }

  void carry(const Variable *array) {
    const std::vector<Access> accesses = accessesTo(array, accessesIn(body_));
    const auto store = std::ranges::find_if(accesses, &Access::write);
    if (std::ranges::count_if(accesses, &Access::write) != 1 || !store->enclosing.empty() ||
        !advances(*store))
      return;
    const ExprPtr earlier = substitute(store->element, range_.index, reference(range_.index) - range_.step);
    const auto isEarlier = [&](const Access &access) { return sameElement(access.element, earlier); };
    const auto load = std::ranges::find_if(
        accesses, [&](const Access &access) { return isEarlier(access) && access.isMadeOnce(); });
    if (load == accesses.end()) return;

    const ExprPtr previous = newScalar(array->name + "Previous", array->type);
    const ExprPtr latest = newScalar(array->name + "Latest", array->type);
    firstValues_.push_back(
        makeAssign(loop_.location, previous, substitute(load->element, range_.index, range_.first)));
    for (const Access &access : accesses)
      if (isEarlier(access)) replaceLoads(loop_, access.element, previous);
    const auto place = body_.begin() + (store->stmt - body_.data());
    const Stmt compute =
        makeAssign(place->location, latest, std::exchange(place->get<Assign>().value, latest));
    body_.insert(place, compute);
    body_.push_back(makeAssign(body_.back().location, previous, latest));
  }

  /// The elements that every trip loads, and that no earlier trip stores.
  std::vector<ExprPtr> batchableLoads() const {
    const std::vector<Access> accesses = accessesIn(body_);
    std::vector<ExprPtr> elements;
    if (std::ranges::none_of(accesses, &Access::write) || operationsOf(body_) > mostPipelinedOperations)
      return {};
    for (const Access &access : accesses) {
      const bool mayBeStored = std::ranges::any_of(accesses, [&](const Access &store) {
        return store.write && store.array() == access.array() &&
               (&store < &access || !equal(store.element, access.element));
      });
      const bool isNear = access.array()->storage == Storage::Constant;
      const auto isIt = [&](const ExprPtr &other) { return equal(other, access.element); };
      if (!access.write && access.isMadeOnce() && !mayBeStored && !isNear && advances(access) &&
          std::ranges::none_of(elements, isIt))
        elements.push_back(access.element);
    }
    return elements;
  }

  Stmt unrolledLoop(const Range &range, int trips, Body body) const {
    return {{Do{.range = range, .body = std::move(body), .unroll = trips}}, loop_.location};
  }

  Stmt whileInRange(const ExprPtr &index, Body body) const {
    return {{While{.condition = isInRange(index), .body = std::move(body), .unroll = 1}}, loop_.location};
  }

  Body inBatches(const std::vector<ExprPtr> &elements) {
    const Location &location = loop_.location;
    const int depth =
        elements.size() == 1 && operationsOf(body_) < tinyTrip ? 2 * pipelineDepth : pipelineDepth;
    const ExprPtr ahead = newScalar("ahead", range_.index->type);
    const Range batch{ahead->variable, integer(0, ahead->type), integer(depth - 1, ahead->type),
                      integer(1, ahead->type)};
    const ExprPtr index = reference(range_.index);
    const ExprPtr later = index + ahead * range_.step;
    body_.push_back(makeAssign(location, index, convert(index + range_.step, index->type)));
    Stmt remainder = whileInRange(index, body_);
    Body loads;
    for (const ExprPtr &wanted : elements) {
      const Variable *array = rootOf(wanted);
      const Variable &values =
          symbols_.newArray(array->name + "Ahead", array->type, {{integer(0), integer(depth - 1)}});
      kernel_.privateArrays.push_back(&values);
      const ExprPtr value = element(reference(&values), {ahead});
      loads.push_back(makeAssign(location, value, substitute(wanted, range_.index, later)));
      for (Stmt &stmt : body_) {
        const bool stores = Changes(stmt).has(array);
        if (!stores || stmt.is<Assign>()) replaceLoads(stmt, wanted, value);
        if (stores) break;
      }
    }
    const ExprPtr lastOfBatch = convert(index, indexType) + integer((depth - 1) * *constantOf(range_.step));
    return {makeAssign(location, index, convert(range_.first, index->type)),
            whileInRange(lastOfBatch, {unrolledLoop(batch, depth, std::move(loads)),
                                       unrolledLoop(batch, depth, std::move(body_))}),
            std::move(remainder)};
  }

  Kernel &kernel_;
  Symbols &symbols_;
  Stmt loop_;
  Body &body_;
  const Range range_;
  Body firstValues_;
};

bool isPlainInnerLoop(const Stmt &stmt) {
  const auto *loop = stmt.as<Do>();
  if (!loop || isShort(stmt) || holds<Do, While, Label, Goto, Abandon>(loop->body)) return false;
  const Range &range = loop->range;
  const Changes changes(stmt);
  // With a longer step, the index could overflow before it passes the last value.
  return range.index->type.kind >= 4 && hasUnitStep(range) && changes.isPrecomputable(range.first) &&
         changes.isPrecomputable(range.last);
}

void rewriteLoops(Body &body, Kernel &kernel, Symbols &symbols) {
  Body result;
  for (Stmt &stmt : body) {
    if (isPlainInnerLoop(stmt)) {
      append(result, LoopRewriter(std::move(stmt), kernel, symbols).run());
      continue;
    }
    for (Body &inner : bodiesOf(stmt)) rewriteLoops(inner, kernel, symbols);
    result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

} // namespace

void pipelineInnerLoops(Plan &plan, Symbols &symbols) {
  if (constantOf(plan.parallelism) == 1) return;
  for (Kernel &kernel : plan.kernels) {
    const auto *map = kernel.schedule.as<DeviceMap>();
    // A scattered sum must keep its form, to become an Accumulate.
    if (!map || !map->streams.empty() || !kernel.scattered.empty()) continue;
    sinkSerialLoops(kernel);
    rewriteLoops(kernel.body, kernel, symbols);
  }
}

} // namespace f90cuda::regions
