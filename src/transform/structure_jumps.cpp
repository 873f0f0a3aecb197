#include "transform/structure_jumps.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <set>

namespace f90cuda::transform {

using namespace ir;

namespace {

std::multiset<int> targetsIn(const Body &body) {
  std::multiset<int> targets;
  walk(body, [&](const Stmt &stmt) { targets.insert(stmt.jumps.begin(), stmt.jumps.end()); });
  return targets;
}

void dropUnusedLabels(Body &body, const std::multiset<int> &targets) {
  std::erase_if(
      body, [&](const Stmt &stmt) { return stmt.kind == Kind::Continue && !targets.contains(stmt.label); });
  for (Stmt &stmt : body) {
    dropUnusedLabels(stmt.body, targets);
    dropUnusedLabels(stmt.otherwise, targets);
  }
}

bool endsInJump(const Body &body) { return !body.empty() && body.back().kind == Kind::Goto; }

/// Moves what follows an If into the branch that does not jump, as far as the next label that is reached from
/// elsewhere.
bool absorbFollowers(Body &body, std::size_t position, const std::multiset<int> &targets) {
  Stmt &choice = body[position];
  if (endsInJump(choice.body) == endsInJump(choice.otherwise)) return false;
  const int target = (endsInJump(choice.body) ? choice.body : choice.otherwise).back().jumps[0];
  const auto first = body.begin() + position + 1;
  auto last = std::find_if(first, body.end(), [&](const Stmt &stmt) { return stmt.label == target; });
  for (bool settled = false; !settled;) {
    const std::multiset<int> inside = targetsIn(Body(first, last));
    const auto entered = std::find_if(first, last, [&](const Stmt &stmt) {
      return stmt.label != 0 && inside.count(stmt.label) != targets.count(stmt.label);
    });
    settled = entered == last;
    last = entered;
  }
  if (first == last) return false;
  append(endsInJump(choice.body) ? choice.otherwise : choice.body, Body(first, last));
  body.erase(first, last);
  return true;
}

/// `next` holds the labels that control reaches anyway at the end of `body`.
bool improve(Body &body, const std::set<int> &next, const std::multiset<int> &targets) {
  bool changed = false;
  for (std::size_t position = 0; position < body.size(); ++position) {
    if (body[position].kind == Kind::If) changed = absorbFollowers(body, position, targets) || changed;
    std::set<int> following;
    std::size_t after = position + 1;
    for (; after < body.size() && body[after].kind == Kind::Continue; ++after)
      following.insert(body[after].label);
    if (after == body.size()) following.insert(next.begin(), next.end());
    Stmt &stmt = body[position];
    if (stmt.kind == Kind::Goto && following.contains(stmt.jumps[0])) {
      stmt = {.kind = Kind::Continue};
      changed = true;
    } else if (stmt.kind == Kind::If) {
      changed = improve(stmt.body, following, targets) || changed;
      changed = improve(stmt.otherwise, following, targets) || changed;
      if (stmt.body.empty() && !stmt.otherwise.empty()) {
        stmt.condition = logicalNot(stmt.condition);
        std::swap(stmt.body, stmt.otherwise);
      }
    } else {
      changed = improve(stmt.body, {}, targets) || changed;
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

} // namespace f90cuda::transform
