#include "analysis/filled_prefix.h"

#include "analysis/polynomial.h"
#include "loops/changes.h"

#include <map>

namespace f90cuda::analysis {

using namespace loops;

namespace {

/// What is known at one point. The null variable stands for zero.
struct Marks {
  /// All elements up to the variable plus this are stored.
  std::map<const Variable *, std::int64_t> margins;
  std::map<const Variable *, std::int64_t> values;

  bool operator==(const Marks &) const = default;
};

/// No marks mean that control does not get there.
using State = std::optional<Marks>;

struct Offset {
  const Variable *base = nullptr;
  std::int64_t by = 0;
};

std::optional<Offset> offsetOf(const ExprPtr &expr) {
  if (!expr->type.isInteger()) return std::nullopt;
  Offset offset;
  for (const Term &term : expand(expr)) {
    if (term.factors.empty())
      offset.by = term.coefficient;
    else if (offset.base || term.coefficient != 1 || term.factors.size() > 1 ||
             term.factors[0]->op != Op::Variable)
      return std::nullopt;
    else
      offset.base = term.factors[0]->variable;
  }
  return offset;
}

std::optional<std::int64_t> marginOf(const ExprPtr &expr, const Marks &marks) {
  const std::optional<Offset> offset = offsetOf(expr);
  if (!offset || !marks.margins.contains(offset->base)) return std::nullopt;
  return marks.margins.at(offset->base) - offset->by;
}

/// A variable whose value is known shares what is known with the constants.
void shareWithConstants(Marks &marks) {
  std::int64_t &filled = marks.margins.at(nullptr);
  for (const auto &[variable, value] : marks.values)
    if (marks.margins.contains(variable)) filled = std::max(filled, value + marks.margins.at(variable));
  for (const auto &[variable, value] : marks.values) marks.margins[variable] = filled - value;
}

class PrefixTracer {
public:
  PrefixTracer(const Variable *array, std::int64_t lower) : array_(array), lower_(lower) {}

  bool run(const Body &body) {
    // A margin that still shrinks after these rounds would do so for ever.
    constexpr int patientRounds = 4;
    for (int round = 0; isSafe_ && (round == 0 || hasChanged_); ++round) {
      hasChanged_ = false;
      dropsShrinking_ = round >= patientRounds;
      trace(body, Marks{.margins = {{nullptr, lower_ - 1}}});
    }
    return isSafe_;
  }

private:
  State meet(const State &old, const State &other, bool dropsShrinking) const {
    if (!old || !other) return old ? old : other;
    Marks both;
    for (const auto &[variable, margin] : old->margins) {
      const auto found = other->margins.find(variable);
      if (found == other->margins.end()) continue;
      if (found->second >= margin || !dropsShrinking)
        both.margins[variable] = std::min(margin, found->second);
      else if (!variable)
        both.margins[nullptr] = lower_ - 1;
    }
    std::ranges::set_intersection(old->values, other->values, std::inserter(both.values, both.values.end()));
    return both;
  }

  const State &arrive(State &known, const State &arriving) {
    State merged = meet(known, arriving, dropsShrinking_);
    hasChanged_ |= merged != known;
    return known = std::move(merged);
  }

  static void setScalar(Marks &marks, const Variable *scalar, const ExprPtr &value) {
    const std::optional<Offset> offset = value ? offsetOf(value) : std::nullopt;
    const std::optional<std::int64_t> margin = value ? marginOf(value, marks) : std::nullopt;
    std::optional<std::int64_t> known;
    if (offset && (!offset->base || marks.values.contains(offset->base)))
      known = offset->by + (offset->base ? marks.values.at(offset->base) : 0);
    marks.margins.erase(scalar);
    marks.values.erase(scalar);
    if (margin) marks.margins[scalar] = *margin;
    if (known) marks.values[scalar] = *known;
  }

  void assign(const Assign &assignment, Marks &marks) const {
    const auto &[target, value] = assignment;
    if (target->op == Op::Variable) return setScalar(marks, target->variable, value);
    if (rootOf(target) != array_ || marginOf(target->args[1], marks) != -1) return;
    if (const std::optional<Offset> offset = offsetOf(target->args[1]))
      marks.margins[offset->base] = offset->by;
    shareWithConstants(marks);
  }

  State traceLoop(const Stmt &stmt, const Do &loop, Marks marks) {
    const Range &range = loop.range;
    const auto step = constantOf(range.step);
    const auto margin = step ? marginOf(*step > 0 ? range.last : range.first, marks) : std::nullopt;
    setScalar(marks, range.index, nullptr);
    State atStart = arrive(atLoop_[&stmt], marks);
    if (margin && atStart) atStart->margins[range.index] = *margin;
    // The index is not among the marks at the loop's head, and so none of them are left after it.
    return arrive(atLoop_[&stmt], trace(loop.body, atStart));
  }

  void checkReads(const Stmt &stmt, const Marks &marks) {
    forEachRead(stmt, [&](const ExprPtr &read) {
      walk(read, [&](const ExprPtr &node) {
        if (node->op == Op::Index && rootOf(node) == array_)
          isSafe_ = isSafe_ && marginOf(node->args[1], marks).value_or(-1) >= 0;
      });
    });
  }

  State trace(const Body &body, State state) {
    for (const Stmt &stmt : body) {
      if (const auto *label = stmt.as<Label>()) state = meet(state, atLabel_[label->id], false);
      if (state && stmt.is<While>()) state = arrive(atLoop_[&stmt], state);
      if (state) state = traceOne(stmt, std::move(*state));
    }
    return state;
  }

  State traceOne(const Stmt &stmt, Marks marks) {
    checkReads(stmt, marks);
    return match<State>(
        stmt.node,
        [&](const Assign &assignment) {
          assign(assignment, marks);
          return marks;
        },
        [&](const Do &loop) { return traceLoop(stmt, loop, marks); },
        [&](const While &loop) { return arrive(atLoop_[&stmt], trace(loop.body, marks)); },
        [&](const If &choice) {
          return meet(trace(choice.taken(), marks), trace(choice.otherwise(), marks), false);
        },
        [&](const Goto &jump) {
          arrive(atLabel_[jump.label], marks);
          return std::nullopt;
        },
        [](const Abandon &) { return std::nullopt; },
        [&](const LibraryCall &) {
          isSafe_ = false;
          return std::nullopt;
        },
        [&](const OneOf<Accumulate, Label, DeclareTemporary, Reallocate> auto &) { return marks; });
  }

  const Variable *array_;
  std::int64_t lower_;
  std::map<const Stmt *, State> atLoop_;
  std::map<int, State> atLabel_;
  bool isSafe_ = true;
  bool hasChanged_ = false;
  bool dropsShrinking_ = false;
};

} // namespace

bool readsOnlyFilledPrefix(const Variable *array, const Body &body) {
  const auto lower = array->rank() == 1 ? constantOf(array->bounds[0].lower) : std::nullopt;
  return lower && PrefixTracer(array, *lower).run(body);
}

} // namespace f90cuda::analysis
