#include "frontend/jumps.h"

#include "frontend/unsupported.h"

#include <algorithm>

namespace f90cuda::frontend {
namespace {

/// A statement, as a place in its Body.
struct Place {
  const ir::Body *body;
  std::size_t index;
};

bool canReach(const Place &from, int label) {
  const ir::Body &body = *from.body;
  const auto target = std::ranges::find(body, label, &ir::Stmt::label);
  if (target == body.end()) return false;
  if (target->head != ir::noStatement || target == body.begin()) return true;
  // A label on END IF or END SELECT follows its construct here, but is inside it in the text.
  const ir::Stmt &previous = *std::prev(target);
  const bool endsPrevious = target->tail != ir::noStatement && target->tail == previous.tail;
  return !endsPrevious || &previous == &body[from.index];
}

void check(const ir::Body &body, std::vector<Place> &path) {
  for (std::size_t index = 0; index < body.size(); ++index) {
    const ir::Stmt &stmt = body[index];
    path.push_back({&body, index});
    for (const int label : stmt.jumps)
      if (std::ranges::none_of(path, [&](const Place &place) { return canReach(place, label); }))
        throw UnsupportedProcedure{"line " + std::to_string(stmt.location.line) +
                                   " jumps into a construct, to label " + std::to_string(label)};
    check(stmt.body, path);
    check(stmt.otherwise, path);
    path.pop_back();
  }
}

} // namespace

void checkJumps(const ir::Body &body) {
  std::vector<Place> path;
  check(body, path);
}

} // namespace f90cuda::frontend
