#include "host/plan/hoist.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <utility>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

/// How many of the notices already given are compared with each new one.
constexpr std::size_t longestMemory = 64;

/// A notice on its way up, and where it goes if it gets no further.
struct Pending {
  Notice notice;
  Notices *place = nullptr;
  bool certain = true; ///< Control reaches it whenever it enters the body that is being hoisted from.
};

bool isLoop(const Stmt &stmt) {
  return stmt.kind == Kind::Do || stmt.kind == Kind::While || stmt.kind == Kind::Concurrent;
}

bool mayJump(const Stmt &stmt) {
  return !stmt.jumps.empty() || stmt.kind == Kind::Exit || stmt.kind == Kind::Cycle ||
         stmt.kind == Kind::Return || stmt.kind == Kind::Stop;
}

bool hasRange(const Notice &notice) {
  return std::ranges::any_of(notice.path, [](const Part &part) {
    return std::ranges::any_of(part.subscripts, [](const ExprPtr &each) { return each->op == Op::Triplet; });
  });
}

/// What running a statement, with all in it, does to notices given before.
struct StatementSummary {
  bool mayMoveData = false; ///< Data may go to a device.
  bool jumps = false;
  Modifications modified;
};

class Hoister {
public:
  Hoister(ProcedurePlan &plan, const Procedure &procedure, const FileSummary &file)
      : plan_(plan), file_(file) {
    walk(procedure.body, [&](const Stmt &stmt) {
      for (const int label : stmt.jumps) ++jumpsTo_[label];
    });
    for (const Stmt &stmt : procedure.body) summarize(stmt);
    placeAll(gather(procedure.body));
    prune(procedure.body, {});
    batch(procedure.body);
  }

private:
  const StatementSummary &summarize(const Stmt &stmt) {
    const StatementPlan &planned = plan_.statements[&stmt];
    StatementSummary summary{.mayMoveData = planned.calling.needed ||
                                            !planned.calling.foreignIfPresent.empty() ||
                                            planned.hasRegionsForParts(),
                             .jumps = mayJump(stmt),
                             .modified = file_.modificationsOf(file_.effectsOf(stmt))};
    if (!isIndivisible(stmt))
      for (const Body *body : {&stmt.body, &stmt.otherwise})
        for (const Stmt &inner : *body) {
          const StatementSummary &part = summarize(inner);
          summary.mayMoveData |= part.mayMoveData || !plan_.statements[&inner].launches.empty();
          summary.jumps |= part.jumps;
          summary.modified.add(part.modified);
        }
    return summaries_[&stmt] = std::move(summary);
  }

  /// Whether a jump from outside may enter it, which gfortran allows.
  bool hasSideEntrance(const Stmt &construct) const {
    std::map<int, int> inside;
    walk(construct, [&](const Stmt &stmt) {
      for (const int label : stmt.jumps) ++inside[label];
    });
    const auto entered = [&](const Stmt &stmt) {
      const auto all = jumpsTo_.find(stmt.label);
      return all != jumpsTo_.end() && all->second > inside[stmt.label];
    };
    return contains(construct.body, entered) || contains(construct.otherwise, entered);
  }

  static void placeAll(const std::vector<Pending> &pending) {
    for (const Pending &item : pending) item.place->list.push_back(item.notice);
  }

  std::vector<Pending> gather(const Body &body) {
    std::vector<Pending> all;
    bool certain = true;
    for (const Stmt &stmt : body) {
      for (Pending &item : gather(stmt)) {
        item.certain &= certain;
        all.push_back(std::move(item));
      }
      certain &= !summaries_[&stmt].jumps;
    }
    return all;
  }

  std::vector<Pending> gather(const Stmt &stmt) {
    StatementPlan &planned = plan_.statements[&stmt];
    std::vector<Pending> own;
    for (Notice &notice : std::exchange(planned.before.list, {})) {
      const bool certain = !notice.isSpeculative;
      own.push_back({std::move(notice), &planned.before, certain});
    }
    if (isIndivisible(stmt)) return own;
    std::vector<Pending> inner = stmt.kind == Kind::While ? std::exchange(own, {}) : std::vector<Pending>{};
    for (const Body *body : {&stmt.body, &stmt.otherwise})
      std::ranges::move(gather(*body), std::back_inserter(inner));
    const StatementSummary &summary = summaries_[&stmt];
    const bool isBarrier = isLoop(stmt) && (summary.mayMoveData || hasSideEntrance(stmt));
    for (Pending &item : inner) {
      bool moves = !isBarrier && !stmt.hasUse && !usesOwnNames(item.notice, stmt);
      if (moves && isLoop(stmt))
        moves = leaveLoop(item, stmt, planned);
      else
        item.certain &= stmt.kind == Kind::Block;
      if (moves)
        own.push_back(std::move(item));
      else
        item.place->list.push_back(std::move(item.notice));
    }
    return own;
  }

  bool leaveLoop(Pending &item, const Stmt &loop, StatementPlan &planned) {
    const bool certain = item.certain && !loop.condition;
    std::optional<Notice> outside =
        hoisted(item.notice, loop.ranges, summaries_[&loop].modified, certain, summaries_[&loop].jumps);
    if (!outside) return false;
    item = {std::move(*outside), loop.kind == Kind::While ? &planned.hoisted : &planned.before, certain};
    return true;
  }

  /// Whether the notice uses a name that means nothing, or something else, outside the construct.
  static bool usesOwnNames(const Notice &notice, const Stmt &construct) {
    const auto used = [&](const Variable *variable) { return mentions(notice, variable); };
    const Variable &root = *notice.path.front().variable;
    return std::ranges::any_of(construct.locals, used) ||
           std::ranges::any_of(construct.associations, used, &Association::name) ||
           (construct.kind == Kind::SelectType && root.storage == Storage::Associate);
  }

  void prune(Notices &notices, std::vector<Notice> &given) {
    notices.list = merged(notices.list);
    std::erase_if(notices.list, [&](const Notice &wanted) {
      return std::ranges::any_of(given, [&](const Notice &earlier) { return covers(earlier, wanted); });
    });
    given.insert(given.end(), notices.list.begin(), notices.list.end());
    if (given.size() > longestMemory) given.erase(given.begin(), given.end() - longestMemory);
  }

  void prune(const Body &body, std::vector<Notice> given) {
    for (const Stmt &stmt : body) {
      StatementPlan &planned = plan_.statements[&stmt];
      const StatementSummary &summary = summaries_[&stmt];
      const auto forgetChanged = [&] {
        if (summary.mayMoveData) given.clear();
        std::erase_if(given, [&](const Notice &notice) { return isAffected(notice, summary.modified); });
      };
      if (jumpsTo_.contains(stmt.label) || !planned.launches.empty() || planned.hasRegionsForParts())
        given.clear();
      prune(planned.hoisted, given);
      if (stmt.kind == Kind::While) forgetChanged();
      prune(planned.before, given);
      planned.after.list = merged(planned.after.list);
      forgetChanged();
      if (!isIndivisible(stmt) && (!stmt.body.empty() || !stmt.otherwise.empty())) {
        if (!jumpsTo_.empty() && hasSideEntrance(stmt)) given.clear();
        prune(stmt.body, given);
        prune(stmt.otherwise, given);
      }
      if (planned.regionsEnded > 0) given.clear();
    }
  }

  /// Moves the notices of a run of statements to its first, so that one test serves them all and gfortran can
  /// optimise across the run.
  void batch(const Body &body) {
    Notices *first = nullptr;
    Modifications since;
    bool passesOtherNotices = false;
    for (const Stmt &stmt : body) {
      StatementPlan &planned = plan_.statements[&stmt];
      const StatementSummary &summary = summaries_[&stmt];
      // The profile should name the statement that needs an array, and a test costs little beside its work.
      const bool usesArrays = stmt.kind != Kind::Assign && std::ranges::any_of(planned.before.list, hasRange);
      const bool isApart = jumpsTo_.contains(stmt.label) || !planned.launches.empty() ||
                           planned.hasRegionsForParts() || stmt.kind == Kind::While ||
                           stmt.kind == Kind::Case || stmt.head == noStatement || stmt.form == Form::ElseIf;
      // An overwrite drops the device's values, which a notice that it passed would have fetched.
      const auto canMove = [&](const Notice &notice) {
        return !isAffected(notice, since) && (notice.mode != AccessMode::Overwrite || !passesOtherNotices);
      };
      if (isApart) {
        first = nullptr;
      } else if (first && !usesArrays && !planned.before.everything &&
                 std::ranges::all_of(planned.before.list, canMove)) {
        std::ranges::move(std::exchange(planned.before.list, {}), std::back_inserter(first->list));
      } else if (!planned.before.empty()) {
        first = &planned.before;
        since = {};
        passesOtherNotices = false;
      }
      since.add(summary.modified);
      passesOtherNotices |= stmt.kind != Kind::Assign || !file_.effectsOf(stmt).calls.empty();
      if (summary.mayMoveData || summary.jumps || planned.regionsEnded > 0 ||
          (!jumpsTo_.empty() && hasSideEntrance(stmt)))
        first = nullptr;
      if (isIndivisible(stmt)) continue;
      batch(stmt.body);
      batch(stmt.otherwise);
    }
  }

  ProcedurePlan &plan_;
  const FileSummary &file_;
  std::map<int, int> jumpsTo_; ///< How many statements may jump to each label.
  std::map<const Stmt *, StatementSummary> summaries_;
};

} // namespace

void hoistNotices(ProcedurePlan &plan, const Procedure &procedure, const FileSummary &file) {
  const Hoister hoister(plan, procedure, file);
}

} // namespace f90cuda::host
