#include "regions/simplify/structure_jumps.h"

#include "loops/walk.h"

namespace f90cuda::regions {

using namespace loops;

namespace {

std::multiset<int> targetsIn(Statements statements) {
  std::multiset<int> targets;
  walk(statements, [&](const Stmt &stmt) {
    if (const auto *jump = stmt.as<Goto>()) targets.insert(jump->label);
  });
  return targets;
}

/// 0 unless it is a Label.
int labelOf(const Stmt &stmt) { return stmt.is<Label>() ? stmt.get<Label>().id : 0; }

void dropUnusedLabels(Body &body, const std::multiset<int> &targets) {
  std::erase_if(body, [&](const Stmt &stmt) { return stmt.is<Label>() && !targets.contains(labelOf(stmt)); });
  for (Stmt &stmt : body)
    for (Body &inner : bodiesOf(stmt)) dropUnusedLabels(inner, targets);
}

bool endsInJump(const Body &body) { return !body.empty() && body.back().is<Goto>(); }

/// Moves what follows an If into the branch that does not jump, as far as the next label that is reached from
/// elsewhere.
bool absorbFollowers(Body &body, std::size_t position, const std::multiset<int> &targets) {
  If &choice = body[position].get<If>();
  const bool jumpsIfTrue = endsInJump(choice.taken());
  if (jumpsIfTrue == endsInJump(choice.otherwise())) return false;
  const int target = choice.branch(jumpsIfTrue).back().get<Goto>().label;
  const auto first = body.begin() + position + 1;
  auto last = std::ranges::find(first, body.end(), target, labelOf);
  for (bool settled = false; !settled;) {
    const std::multiset<int> inside = targetsIn(Statements(first, last));
    const auto entered = std::find_if(first, last, [&](const Stmt &stmt) {
      return inside.count(labelOf(stmt)) != targets.count(labelOf(stmt));
    });
    settled = entered == last;
    last = entered;
  }
  if (first == last) return false;
  append(choice.branch(!jumpsIfTrue), Body(first, last));
  body.erase(first, last);
  return true;
}

/// `next` holds the labels that control reaches anyway at the end of `body`.
bool improve(Body &body, const std::set<int> &next, const std::multiset<int> &targets) {
  bool changed = false;
  for (std::size_t position = 0; position < body.size(); ++position) {
    if (body[position].is<If>()) changed = absorbFollowers(body, position, targets) || changed;
    std::set<int> following;
    std::size_t after = position + 1;
    for (; after < body.size() && body[after].is<Label>(); ++after) following.insert(labelOf(body[after]));
    if (after == body.size()) following.insert(next.begin(), next.end());
    Stmt &stmt = body[position];
    if (const auto *jump = stmt.as<Goto>(); jump && following.contains(jump->label)) {
      stmt = makeLabel(0); // The next round drops it.
      changed = true;
    }
    If *choice = stmt.as<If>();
    for (Body &inner : bodiesOf(stmt))
      changed = improve(inner, choice ? following : std::set<int>(), targets) || changed;
    if (choice && choice->taken().empty() && !choice->otherwise().empty()) {
      choice->condition = logicalNot(choice->condition);
      std::swap(choice->taken(), choice->otherwise());
    }
  }
  return changed;
}

} // namespace

void structureJumps(Body &body) {
  for (bool changed = true; changed;) {
    const std::multiset<int> targets = targetsIn(body);
    dropUnusedLabels(body, targets);
    changed = improve(body, {}, targets);
  }
}

} // namespace f90cuda::regions
