#include "regions/schedule/inner_loops.h"

#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "regions/schedule/registers.h"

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
    // A small trip starts its loads in batches. A large one has enough of them to start those of the next.
    const bool isSmall =
        operationsOf(body_) <= mostPipelinedOperations && accessesIn(body_).size() <= 2 * mostPipelinedLoads;
    Body result;
    if (Body first = keepInRegisters(loop_, !isSmall, kernel_, symbols_); !first.empty())
      result.push_back(makeIf(loop_.location, isInRange(range_, range_.first), std::move(first)));
    const std::vector<ExprPtr> elements = isSmall ? batchableLoads() : std::vector<ExprPtr>{};
    if (elements.empty() || elements.size() > mostPipelinedLoads)
      result.push_back(std::move(loop_));
    else
      append(result, inBatches(elements));
    return result;
  }

private:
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

  /// The elements that every trip loads, and that no earlier trip stores.
  std::vector<ExprPtr> batchableLoads() const {
    const std::vector<Access> accesses = accessesIn(body_);
    std::vector<ExprPtr> elements;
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
    return {{While{.condition = isInRange(range_, index), .body = std::move(body), .unroll = 1}},
            loop_.location};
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
};

/// nvcc does well by itself with a loop that stores nothing.
bool isPlainInnerLoop(const Stmt &stmt) {
  const auto *loop = stmt.as<Do>();
  if (!loop || isShort(stmt) || hasLongLoop(loop->body) || holds<Label, Goto, Abandon>(loop->body))
    return false;
  const Range &range = loop->range;
  const Changes changes(stmt);
  // With a longer step, the index could overflow before it passes the last value.
  return range.index->type.kind >= 4 && hasUnitStep(range) && changes.isPrecomputable(range.first) &&
         changes.isPrecomputable(range.last) && std::ranges::any_of(changes.variables(), isArray);
}

bool storesBeyondRegisters(const Stmt &loop, const Kernel &kernel) {
  return std::ranges::any_of(accessesIn(loop), [&](const Access &access) {
    return access.write && !(has(kernel.privateArrays, access.array()) && isLocalArray(access.array()));
  });
}

void rewriteLoops(Body &body, Kernel &kernel, Symbols &symbols) {
  Body result;
  for (Stmt &stmt : body) {
    if (isPlainInnerLoop(stmt)) {
      Body &trip = stmt.get<Do>().body;
      if (storesBeyondRegisters(stmt, kernel)) trip = withoutShortLoops(trip);
      if (!hasLoop(trip)) {
        append(result, LoopRewriter(std::move(stmt), kernel, symbols).run());
        continue;
      }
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
    if (kernel.schedule.is<Fronts>()) keepPointInRegisters(kernel, symbols);
    const auto *map = kernel.schedule.as<DeviceMap>();
    // A scattered sum must keep its form, to become an Accumulate.
    if (!map || !map->streams.empty() || !kernel.scattered.empty()) continue;
    sinkSerialLoops(kernel);
    rewriteLoops(kernel.body, kernel, symbols);
  }
}

} // namespace f90cuda::regions
