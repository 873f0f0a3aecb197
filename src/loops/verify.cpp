#include "loops/verify.h"

#include "loops/listing.h"

#include <stdexcept>

namespace f90cuda::loops {
namespace {

void ensure(bool holds, const char *rule) {
  if (!holds) throw std::logic_error(rule);
}

void ensure(bool holds, const char *rule, const ExprPtr &expr) {
  if (!holds) throw std::logic_error(rule + (": " + toString(expr)));
}

enum class Place : std::uint8_t { LoweredRegion, SettledRegion, Kernel };

class Verifier {
public:
  Verifier(const Region &region, Place place) : symbols_(region.symbols), place_(place) {}

  void value(const ExprPtr &expr) const {
    ensure(expr != nullptr, "an expression is missing");
    ensure(expr->type.isArithmeticOrLogical(), "a value is neither a number nor a logical", expr);
    switch (expr->op) {
    case Op::Constant: return;
    case Op::Variable: return ensure(isScalar(own(expr)), "a whole array is used as a value", expr);
    case Op::Index: return element(expr);
    case Op::Intrinsic: return call(expr);
    default:
      ensure(expr->op >= Op::Convert && expr->op <= Op::NotEquivalent, "an expression is not lowered", expr);
      ensure(expr->args.size() == (expr->op <= Op::Not ? 1U : 2U), "an operand is missing", expr);
      for (const ExprPtr &arg : expr->args) value(arg);
    }
  }

  void valueOf(Category category, const char *rule, const ExprPtr &expr) const {
    value(expr);
    ensure(expr->type.category == category, rule, expr);
  }

  void condition(const ExprPtr &expr) const {
    valueOf(Category::Logical, "a condition is not logical", expr);
  }
  void count(const ExprPtr &expr) const { valueOf(Category::Integer, "a bound is not an integer", expr); }

  void element(const ExprPtr &expr) const {
    ensure(expr && expr->op == Op::Index && expr->args[0]->op == Op::Variable, "it is not an element", expr);
    ensure(own(expr->args[0])->rank() == std::ssize(subscriptsOf(expr)), "an element has another rank", expr);
    for (const ExprPtr &subscript : subscriptsOf(expr))
      valueOf(Category::Integer, "a subscript is not an integer", subscript);
  }

  void range(const Range &range) const {
    ensure(symbols_.owns(range.index) && isScalar(range.index) && range.index->type.isInteger(),
           "a loop's index is not an integer of the region's");
    for (const ExprPtr &bound : {range.first, range.last, range.step}) count(bound);
  }

  void routine(const Routine &call) const {
    match(
        call.node,
        [&](const Matmul &matmul) {
          for (const Matrix *matrix : {&matmul.product, &matmul.left, &matmul.right}) {
            for (const ExprPtr &extent : {matrix->rows, matrix->columns}) count(extent);
            for (const ExprPtr &place : {matrix->corner, matrix->below, matrix->beside}) element(place);
          }
        },
        [&](const OneOf<RandomFill, ExclusiveScan> auto &fill) {
          element(fill.first);
          count(fill.count);
        });
  }

  void statements(Statements body) {
    walk(body, [&](const Stmt &stmt) { statement(stmt); });
  }

private:
  const Variable *own(const ExprPtr &reference) const {
    ensure(symbols_.owns(reference->variable), "a variable is not the region's", reference);
    return reference->variable;
  }

  void call(const ExprPtr &expr) const {
    using enum IntrinsicFamily;
    const IntrinsicFamily family = infoOf(*expr).family;
    ensure(family == Exact || family == Rounded || family == LoweredOnly || family == SpeculationCheck,
           "kernels do not have an intrinsic", expr);
    const bool takesArray = calls(*expr, Intrinsic::IsPacked);
    for (const ExprPtr &arg : std::span(expr->args).subspan(takesArray ? 1 : 0)) value(arg);
  }

  void store(const ExprPtr &target, const ExprPtr &stored) const {
    value(target);
    ensure(target->op == Op::Variable || target->op == Op::Index, "an expression is assigned", target);
    ensure(rootOf(target)->storage != Storage::Constant, "a constant is assigned", target);
    valueOf(target->type.category, "a value is not converted to its target's type", stored);
  }

  void statement(const Stmt &stmt) {
    const auto allCounts = [&] { forEachExpr(stmt, [&](const ExprPtr &expr) { count(expr); }); };
    match(
        stmt.node, [&](const Assign &assign) { store(assign.target, assign.value); },
        [&](const Accumulate &sum) {
          ensure(place_ == Place::Kernel, "an accumulation is outside a kernel");
          element(sum.element);
          store(sum.element, sum.increment);
        },
        [&](const Do &loop) { range(loop.range); },
        [&](const While &loop) {
          if (loop.condition) condition(loop.condition);
        },
        [&](const If &choice) { condition(choice.condition); },
        [&](const Label &label) {
          ensure(label.id > 0 && labels_.insert(label.id).second, "a label is used twice");
        },
        [&](const Goto &jump) { ensure(jump.label > 0, "a jump has no label"); },
        [&](const Abandon &abandon) {
          ensure(!abandon.refusal || place_ == Place::LoweredRegion, "a refusal is still put off");
        },
        [&](const DeclareTemporary &declaration) {
          ensure(place_ == Place::LoweredRegion, "a temporary's size is not settled");
          ensure(declaration.array->rank() == std::ssize(declaration.extents),
                 "a temporary has another rank");
          allCounts();
        },
        [&](const Reallocate &) {
          ensure(place_ != Place::Kernel, "a kernel reallocates");
          allCounts();
        },
        [&](const LibraryCall &call) {
          ensure(place_ != Place::Kernel, "a kernel calls the library");
          routine(call.routine);
        });
  }

  const Symbols &symbols_;
  Place place_;
  std::set<int> labels_;
};

/// The scalars that an iteration may assign.
VariableSet scalarsWithRoles(const Kernel &kernel) {
  VariableSet scalars(kernel.privates.begin(), kernel.privates.end());
  for (const Reduction &reduction : kernel.reductions) scalars.insert(reduction.variable);
  for (const Selection &selection : kernel.selections) {
    scalars.insert({selection.key, selection.found});
    scalars.insert(selection.values.begin(), selection.values.end());
  }
  return scalars;
}

void verifySchedule(const Kernel &kernel, const Verifier &verifier) {
  match(
      kernel.schedule.node,
      [&](const DeviceMap &map) {
        for (const StreamUse &use : map.streams) verifier.element(use.element);
        for (const ExprPtr &element : map.prefetches) verifier.element(element);
        ensure(map.streams.empty() || kernel.band.size() == 1, "a nest of loops has streams");
      },
      [&](const CpuNest &nest) { ensure(nest.order.size() == kernel.band.size(), "a nest omits a loop"); },
      [&](const Rows &rows) {
        ensure(rows.innerLoop < kernel.body.size() && kernel.body[rows.innerLoop].is<Do>(),
               "rows have no loop");
        ensure(!hasJump(kernel.body), "a row holds a jump");
      },
      [&](const Fronts &) { ensure(!hasAbandon(kernel.body), "a wavefront may be abandoned"); },
      [&](const Levels &levels) {
        ensure(kernel.band.size() == 1 && !kernel.hasTotals(), "levels are not of one plain loop");
        walkExprs(levels.inspection, [&](const ExprPtr &node) {
          if (node->op == Op::Index) verifier.element(node);
        });
      },
      [&](const Teams &teams) {
        ensure(!kernel.hasTotals() && kernel.isAllParallel(), "teams have totals, or a serial loop");
        verifier.condition(teams.isChosen);
        for (const ExprPtr &count : {teams.most, teams.width}) verifier.count(count);
      },
      [&](const Histogram &) { ensure(kernel.scattered.size() == 1, "a histogram has not one array"); },
      [&](const Drawing &drawing) { verifier.count(drawing.draws); });
}

void verifySteps(const Plan &plan, const Sequence &sequence, const Region &region, bool onDevice) {
  Verifier verifier(region, Place::SettledRegion);
  walk(sequence.steps, [&](const Step &step) {
    match(
        step.node,
        [&](const Launch &launch) {
          ensure(launch.kernel < plan.kernels.size(), "a launch has no kernel");
          const Schedule &schedule = plan.kernels[launch.kernel].schedule;
          ensure(onDevice ? !schedule.is<CpuNest>() : !schedule.is<DeviceMap>(),
                 "a kernel is for another target");
        },
        [&](const Routine &call) { verifier.routine(call); },
        [&](const Stmt &stmt) {
          verifier.statements(stmt);
          ensure(std::ranges::all_of(Changes(stmt).variables(), isScalar), "the launcher stores an element");
        },
        [&](const Branch &branch) { verifier.condition(branch.condition); },
        [&](const Repeat &loop) { verifier.range(loop.range); });
  });
}

} // namespace

void verify(const Region &region, Stage stage) {
  Verifier verifier(region, stage == Stage::Lowered ? Place::LoweredRegion : Place::SettledRegion);
  verifier.statements(region.body);
  for (const HostRead &read : region.preconditions.reads) verifier.element(read.element);
  for (const Inspection &inspection : region.preconditions.inspections)
    Verifier(region, Place::SettledRegion).statements(inspection.code);
  for (const ExprPtr &requirement : region.preconditions.requirements) {
    verifier.condition(requirement);
    ensure(!readsArray(requirement), "a requirement reads an array", requirement);
  }
}

void verify(const Kernel &kernel, const Region &region) {
  Verifier verifier(region, Place::Kernel);
  for (const BandLoop &loop : kernel.band) verifier.range(loop.range);
  ensure(std::ssize(kernel.fastestFirst) == std::ranges::count(kernel.band, true, &BandLoop::parallel) &&
             !kernel.fastestFirst.empty(),
         "a kernel's parallel loops are not all ranked");
  verifier.statements(kernel.body);
  ensure(!jumpsOut(kernel.body), "a jump leaves a kernel");
  const VariableSet roles = scalarsWithRoles(kernel);
  walk(kernel.body, [&](const Stmt &stmt) {
    if (const Variable *assigned = assignedBy(stmt);
        assigned && isScalar(assigned) && !roles.contains(assigned))
      ensure(false, "iterations share a scalar that they assign", reference(assigned));
  });
  verifySchedule(kernel, verifier);
  if (!kernel.relay) return;
  verifier.statements(kernel.relay->conclusion);
  ensure(kernel.schedule.is<DeviceMap>() && (kernel.relay->isLast || !kernel.reductions.empty()),
         "a kernel has nothing to relay");
}

void verify(const PlannedRegion &planned, Stage stage) {
  verify(planned.region, stage);
  for (const Kernel &kernel : planned.plan.kernels) verify(kernel, planned.region);
  verifySteps(planned.plan, planned.plan.device, planned.region, true);
  verifySteps(planned.plan, planned.plan.cpu, planned.region, false);
}

} // namespace f90cuda::loops
