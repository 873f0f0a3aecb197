#include "host/hoist.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>
#include <utility>

namespace f90cuda::host {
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

/// What running a statement, with all in it, does to notices given before.
struct Summary {
  bool unsettles = false; ///< Data may go to a device.
  bool jumps = false;
  Changes changes;
};

class Hoister {
public:
  Hoister(Plan &plan, const Procedure &procedure, const Survey &survey) : plan_(plan), survey_(survey) {
    walk(procedure.body, [&](const Stmt &stmt) {
      for (const int label : stmt.jumps) ++jumpsTo_[label];
    });
    for (const Stmt &stmt : procedure.body) summarize(stmt);
    settle(gather(procedure.body));
    prune(procedure.body, {});
    batch(procedure.body);
  }

private:
  const Summary &summarize(const Stmt &stmt) {
    const Step &step = plan_.steps[&stmt];
    Summary summary{.unsettles = step.calling.needed || !step.calling.foreignIfPresent.empty() ||
                                 !step.reductions.empty(),
                    .jumps = mayJump(stmt),
                    .changes = survey_.changesOf(survey_.effectsOf(stmt))};
    if (!isIndivisible(stmt))
      for (const Body *body : {&stmt.body, &stmt.otherwise})
        for (const Stmt &inner : *body) {
          const Summary &part = summarize(inner);
          summary.unsettles |= part.unsettles || !plan_.steps[&inner].launches.empty();
          summary.jumps |= part.jumps;
          summary.changes.add(part.changes);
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

  static void settle(const std::vector<Pending> &pending) {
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
    Step &step = plan_.steps[&stmt];
    std::vector<Pending> own;
    for (Notice &notice : std::exchange(step.before.list, {})) {
      const bool certain = !notice.early;
      own.push_back({std::move(notice), &step.before, certain});
    }
    if (isIndivisible(stmt)) return own;
    std::vector<Pending> inner = stmt.kind == Kind::While ? std::exchange(own, {}) : std::vector<Pending>{};
    for (const Body *body : {&stmt.body, &stmt.otherwise})
      std::ranges::move(gather(*body), std::back_inserter(inner));
    const Summary &summary = summaries_[&stmt];
    const bool sealed = isLoop(stmt) && (summary.unsettles || hasSideEntrance(stmt));
    for (Pending &item : inner) {
      bool moves = !sealed && !stmt.hasUse && !usesOwnNames(item.notice, stmt);
      if (moves && isLoop(stmt))
        moves = leaveLoop(item, stmt, step);
      else
        item.certain &= stmt.kind == Kind::Block;
      if (moves)
        own.push_back(std::move(item));
      else
        item.place->list.push_back(std::move(item.notice));
    }
    return own;
  }

  bool leaveLoop(Pending &item, const Stmt &loop, Step &step) {
    const bool certain = item.certain && !loop.condition;
    std::optional<Notice> outside =
        hoisted(item.notice, loop.ranges, summaries_[&loop].changes, certain, summaries_[&loop].jumps);
    if (!outside) return false;
    item = {std::move(*outside), loop.kind == Kind::While ? &step.hoisted : &step.before, certain};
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
      Step &step = plan_.steps[&stmt];
      const Summary &summary = summaries_[&stmt];
      const auto forgetChanged = [&] {
        if (summary.unsettles) given.clear();
        std::erase_if(given, [&](const Notice &notice) { return isAffected(notice, summary.changes); });
      };
      if (jumpsTo_.contains(stmt.label) || !step.launches.empty() || !step.reductions.empty()) given.clear();
      prune(step.hoisted, given);
      if (stmt.kind == Kind::While) forgetChanged();
      prune(step.before, given);
      step.after.list = merged(step.after.list);
      forgetChanged();
      if (!isIndivisible(stmt) && (!stmt.body.empty() || !stmt.otherwise.empty())) {
        if (!jumpsTo_.empty() && hasSideEntrance(stmt)) given.clear();
        prune(stmt.body, given);
        prune(stmt.otherwise, given);
      }
      if (step.regionsEnded > 0) given.clear();
    }
  }

  /// Moves the notices of a run of statements to its first, so that one test serves them all and gfortran can
  /// optimise across the run.
  void batch(const Body &body) {
    Notices *first = nullptr;
    Changes since;
    bool passesOtherNotices = false;
    for (const Stmt &stmt : body) {
      Step &step = plan_.steps[&stmt];
      const Summary &summary = summaries_[&stmt];
      const bool isApart = jumpsTo_.contains(stmt.label) || !step.launches.empty() ||
                           !step.reductions.empty() || stmt.kind == Kind::While || stmt.kind == Kind::Case ||
                           stmt.head == noStatement || stmt.form == Form::ElseIf;
      // An overwrite drops the device's values, which a notice that it passed would have fetched.
      const auto canMove = [&](const Notice &notice) {
        return !isAffected(notice, since) && (notice.mode != Mode::Overwrite || !passesOtherNotices);
      };
      if (isApart) {
        first = nullptr;
      } else if (first && !step.before.everything && std::ranges::all_of(step.before.list, canMove)) {
        std::ranges::move(std::exchange(step.before.list, {}), std::back_inserter(first->list));
      } else if (!step.before.empty()) {
        first = &step.before;
        since = {};
        passesOtherNotices = false;
      }
      since.add(summary.changes);
      passesOtherNotices |= stmt.kind != Kind::Assign || !survey_.effectsOf(stmt).calls.empty();
      if (summary.unsettles || summary.jumps || step.regionsEnded > 0 ||
          (!jumpsTo_.empty() && hasSideEntrance(stmt)))
        first = nullptr;
      if (isIndivisible(stmt)) continue;
      batch(stmt.body);
      batch(stmt.otherwise);
    }
  }

  Plan &plan_;
  const Survey &survey_;
  std::map<int, int> jumpsTo_; ///< How many statements may jump to each label.
  std::map<const Stmt *, Summary> summaries_;
};

} // namespace

void hoistNotices(Plan &plan, const Procedure &procedure, const Survey &survey) {
  const Hoister hoister(plan, procedure, survey);
}

} // namespace f90cuda::host
