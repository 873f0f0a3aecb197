#include "facts/liveness.h"

#include "facts/definitions.h"
#include "facts/escapes.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::facts {

using namespace ir;

namespace {

bool isWhole(const ExprPtr &expr, const Variable *variable) {
  return expr && expr->op == Op::Variable && expr->variable == variable;
}

bool kills(const Stmt &stmt, const Variable *variable) {
  if (stmt.kind == Kind::Do) return stmt.ranges[0].index == variable;
  return stmt.kind == Kind::Assign && isWhole(stmt.target, variable);
}

/// The statements whose own expressions may read it.
std::unordered_set<const Stmt *> readersOf(const Variable *variable, const Body &body, bool readByCalls) {
  const auto mayRead = [&](const Expr &node) {
    return node.op == Op::Unknown || (node.op == Op::Call && readByCalls) ||
           (node.op == Op::Variable && node.variable == variable);
  };
  std::unordered_set<const Stmt *> readers;
  walk(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Unknown) readers.insert(&stmt);
    forEachExpr(stmt, [&](const ExprPtr &expr) {
      const bool isOnlyDefined = (&expr == &stmt.target && kills(stmt, variable)) ||
                                 (stmt.kind == Kind::Deallocate && isWhole(expr, variable));
      if (!isOnlyDefined && contains(expr, mayRead)) readers.insert(&stmt);
    });
  });
  return readers;
}

/// Backward flow for one variable, repeated until what is known at jump targets settles.
class Trace {
public:
  std::unordered_set<const Stmt *> liveAfter;
  bool liveOnEntry = false;

  Trace(const Body &body, const Variable *variable, const std::unordered_set<const Stmt *> &readers,
        bool saved, std::span<const Stmt> ignored)
      : variable_(variable), readers_(readers), ignored_(ignored) {
    for (std::size_t known = SIZE_MAX; known != facts();) {
      known = facts();
      liveOnExit_ = saved && liveOnEntry;
      liveOnEntry = flow(body, liveOnExit_);
    }
  }

private:
  std::size_t facts() const { return labels_.size() + nextTrips_.size() + (liveOnEntry ? 1 : 0); }

  bool isIgnored(const Stmt &stmt) const {
    return std::ranges::any_of(ignored_, [&](const Stmt &own) { return &own == &stmt; });
  }

  bool reads(const Stmt &stmt) const { return readers_.contains(&stmt); }

  bool flow(const Body &body, bool live) {
    for (auto stmt = body.rbegin(); stmt != body.rend(); ++stmt) {
      if (live) liveAfter.insert(&*stmt);
      if (live) exits_.insert(stmt->id);
      if (!isIgnored(*stmt)) live = flow(*stmt, live);
      if (live && stmt->label != 0) labels_.insert(stmt->label);
    }
    return live;
  }

  bool flow(const Stmt &stmt, bool after) {
    bool live = after;
    switch (stmt.kind) {
    case Kind::Do:
    case Kind::While:
    case Kind::Concurrent:
    case Kind::Forall: {
      const bool tested = stmt.condition && reads(stmt);
      live = flow(stmt.body, after || tested || nextTrips_.contains(stmt.id)) || after || tested;
      if (live) nextTrips_.insert(stmt.id);
      break;
    }
    case Kind::If: {
      const bool otherwise = flow(stmt.otherwise, after);
      live = flow(stmt.body, after) || otherwise;
      break;
    }
    case Kind::Block:
      // An associate name reads its selector wherever the name is used.
      live = flow(stmt.body, after);
      if (reads(stmt)) walk(stmt.body, [&](const Stmt &inner) { liveAfter.insert(&inner); });
      break;
    case Kind::Exit: live = exits_.contains(stmt.construct); break;
    case Kind::Cycle: live = nextTrips_.contains(stmt.construct); break;
    case Kind::Return: live = liveOnExit_; break;
    case Kind::Stop: live = false; break;
    default:
      // Alternatives, or masked assignments: any or none of them may take effect.
      for (const Body *body : {&stmt.body, &stmt.otherwise})
        for (const Stmt &inner : *body) live = flowAlternative(inner, after) || live;
      if (stmt.kind == Kind::SelectType && reads(stmt))
        walk(stmt.body, [&](const Stmt &inner) { liveAfter.insert(&inner); });
    }
    live = live || std::ranges::any_of(stmt.jumps, [&](int label) { return labels_.contains(label); });
    return (live && !kills(stmt, variable_)) || reads(stmt);
  }

  bool flowAlternative(const Stmt &stmt, bool after) {
    return stmt.kind == Kind::Case ? flow(stmt.body, after) : flow(stmt, after);
  }

  const Variable *variable_;
  const std::unordered_set<const Stmt *> &readers_;
  std::span<const Stmt> ignored_;
  bool liveOnExit_ = false;
  std::set<int> labels_;
  std::set<int> exits_;
  std::set<int> nextTrips_;
};

/// Whether some of what is reached through a variable of this type may be reached in other ways too.
bool holdsPointers(const Type &type, std::set<const DerivedType *> seen = {}) {
  if (!type.derived || !seen.insert(type.derived).second) return false;
  return type.polymorphic || std::ranges::any_of(type.derived->components, [&](const Variable *component) {
           return component->pointer || holdsPointers(component->type, seen);
         });
}

} // namespace

Liveness::Liveness(const Program &program, const Procedure &procedure) : procedure_(procedure) {
  for (const Procedure &other : program.procedures)
    if (other.host == &procedure) contained_.push_back(&other);
}

bool Liveness::isVisibleOutside(const Variable *variable) const {
  // The caller may read a saved variable whose address was kept.
  const bool saved = variable->storage == Storage::Saved && !procedure_.recursive && !hasLeaked(variable);
  return (variable->storage != Storage::Local && !saved && !variable->value) ||
         variable->owner != &procedure_ || variable->target || variable->pointer || variable->equivalenced ||
         variable->inNamelist || variable->isVolatile || holdsPointers(variable->type) ||
         (variable->type.derived && variable->type.derived->finalizable) ||
         ((variable->rank() > 0 || variable->type.derived) && hasLeaked(variable));
}

bool Liveness::hasLeaked(const Variable *variable) const {
  const auto [entry, isNew] = leaked_.try_emplace(variable);
  if (isNew) entry->second = mayLeakAddress(procedure_, variable);
  return entry->second;
}

const Liveness::Known &Liveness::knownOf(const Variable *variable) {
  const auto [entry, isNew] = known_.try_emplace(variable);
  Known &known = entry->second;
  if (!isNew) return known;
  const bool readByCalls =
      hasLeaked(variable) || std::ranges::any_of(contained_, [&](const Procedure *inner) {
        return !inner->hasBody || !inner->obstacle.empty() ||
               Trace(inner->body, variable, readersOf(variable, inner->body, false), false, {}).liveOnEntry ||
               std::ranges::any_of(inner->specifications,
                                   [&](const ExprPtr &expr) { return mentions(expr, variable); });
      });
  known.readers = readersOf(variable, procedure_.body, readByCalls);
  // The main program is never entered again.
  known.isKept = variable->storage == Storage::Saved ||
                 (procedure_.kind != ProcedureKind::Main && isStaticBySize(*variable));
  known.liveAfter = Trace(procedure_.body, variable, known.readers, known.isKept, {}).liveAfter;
  return known;
}

bool Liveness::isLiveAfter(const Stmt &stmt, const Variable *variable) {
  return isVisibleOutside(variable) || knownOf(variable).liveAfter.contains(&stmt);
}

bool Liveness::isLiveElsewhere(std::span<const Stmt> statements, const Variable *variable) {
  if (isVisibleOutside(variable)) return true;
  const Known &known = knownOf(variable);
  const Stmt *last = &statements.back();
  return known.liveAfter.contains(last) &&
         Trace(procedure_.body, variable, known.readers, known.isKept, statements).liveAfter.contains(last);
}

bool isOwnersAlone(const Variable &saved) {
  return saved.owner && !saved.owner->recursive && !saved.target && !saved.isIndirect() &&
         !saved.equivalenced && !saved.inNamelist && !saved.isVolatile &&
         !isSeenByInternalProcedures(&saved) && !mayLeakAddress(*saved.owner, &saved);
}

bool isLiveOnEntry(const Variable &saved) {
  const Body &body = saved.owner->body;
  return Trace(body, &saved, readersOf(&saved, body, false), true, {}).liveOnEntry;
}

} // namespace f90cuda::facts
