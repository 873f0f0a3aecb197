#include "host/plain_copy.h"

#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace ir;
namespace {

/// A longer nest gains too little for the time that gfortran would take over the copy.
constexpr int mostStatements = 40;
/// The same for the sake of calls, which gain only where the callee is inlined at link time.
constexpr int mostStatementsWithCalls = 8;

bool hasName(const SourceStatement &statement) {
  const std::string text = squeezed(statement.text);
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_$");
  return end != std::string::npos && text[end] == ':';
}

/// The added code in some statements.
struct Contents {
  bool hasNotices = false;
  bool hasRegions = false;
  bool hasCalls = false;
  bool isNeeded = false; ///< Some of it has work to do even while nothing is on a device.
  std::vector<MarkerTest> callees;

  void add(const Step &step) {
    const Calling &calling = step.calling;
    hasNotices |= !step.before.empty() || !step.hoisted.empty() || !step.after.empty();
    hasRegions |= !step.launches.empty() || !step.reductions.empty();
    hasCalls |= calling.needed;
    callees.insert(callees.end(), calling.markers.begin(), calling.markers.end());
    isNeeded |= calling.foreign || calling.offloadsHere || !calling.indirect.empty() ||
                !calling.libraries.empty() || !calling.foreignIfPresent.empty() || !step.lent.empty() ||
                !step.leaving.empty() || !step.atEnd.empty() || step.leavesFirst ||
                std::ranges::any_of(step.reductions,
                                    [](const Launch &launch) { return launch.reductionCalls.needed; });
  }
};

class Chooser {
public:
  Chooser(Plan &plan, const Procedure &procedure, const Source &source) : plan_(plan), source_(source) {
    walk(procedure.body,
         [&](const Stmt &stmt) { jumpTargets_.insert(stmt.jumps.begin(), stmt.jumps.end()); });
  }

  void choose(const Body &body) {
    for (const Stmt &stmt : body) {
      const auto step = plan_.steps.find(&stmt);
      if (step == plan_.steps.end()) continue;
      for (Launch &launch : step->second.launches) launch.coversInside = coversInside(*launch.region);
      if (chooseCopy(stmt, step->second)) continue;
      choose(stmt.body);
      choose(stmt.otherwise);
    }
  }

private:
  void gather(const Stmt &stmt, const Stmt *leftOut, Contents &contents) const {
    walk(stmt, [&](const Stmt &inner) {
      if (const auto found = plan_.steps.find(&inner); found != plan_.steps.end() && &inner != leftOut)
        contents.add(found->second);
    });
  }

  /// A region inside may be far larger than a guess.
  bool coversInside(const Region &region) const {
    Contents contents;
    for (const Stmt *stmt = region.first; stmt <= region.last; ++stmt) gather(*stmt, nullptr, contents);
    return region.work && !region.workIsGuessed && !contents.hasCalls && !contents.isNeeded;
  }

  /// Whether it declares nothing, and has no names and no label that a jump leads to.
  bool canBeCopied(const Stmt &loop) const {
    if (loop.head == noStatement || loop.tail - loop.head > mostStatements) return false;
    for (StatementId id = loop.head; id <= loop.tail; ++id)
      if (const SourceStatement &statement = source_.statements[id];
          hasName(statement) || (id > loop.head && jumpTargets_.contains(statement.label)))
        return false;
    return !contains(loop.body, [&](const Stmt &stmt) {
      const bool isDeclaration = stmt.kind == Kind::Continue && stmt.head != noStatement &&
                                 squeezed(source_.statements[stmt.head].text) != "continue";
      return isDeclaration || stmt.kind == Kind::Unknown || stmt.kind == Kind::Return ||
             (stmt.kind == Kind::Block && stmt.associations.empty()) ||
             (stmt.kind == Kind::Concurrent && !stmt.controlText.empty());
    });
  }

  bool chooseCopy(const Stmt &loop, Step &step) const {
    if (loop.kind != Kind::Do || step.calling.needed || !step.reductions.empty() || !canBeCopied(loop))
      return false;
    Contents inside;
    gather(loop, &loop, inside);
    if (inside.isNeeded) return false;
    if (inside.hasRegions) {
      Launch *own = step.launches.empty() ? nullptr : &step.launches.back();
      if (own && own->coversInside && own->region->last == &loop) step.plainCopy = PlainCopy::IfTooSmall;
    } else if (inside.hasCalls ? loop.tail - loop.head <= mostStatementsWithCalls : inside.hasNotices) {
      step.plainCopy = PlainCopy::IfIdle;
      step.quietCallees = std::move(inside.callees);
    }
    return step.plainCopy != PlainCopy::None;
  }

  Plan &plan_;
  const Source &source_;
  std::set<int> jumpTargets_;
};

} // namespace

void choosePlainCopies(Plan &plan, const Procedure &procedure, const Source &source) {
  Chooser(plan, procedure, source).choose(procedure.body);
}

std::vector<CopiedStatement> plainCopyOf(const Stmt &loop, const Source &source) {
  std::map<StatementId, TextRange> labels;
  std::map<StatementId, int> loopsEnded;
  walk(loop, [&](const Stmt &stmt) {
    if (stmt.form != Form::LabelledDo) return;
    labels[stmt.head] = stmt.part;
    ++loopsEnded[stmt.tail];
  });
  std::vector<CopiedStatement> copy;
  for (StatementId id = loop.head; id <= loop.tail; ++id) {
    std::string text = source.statements[id].text;
    if (const auto label = labels.find(id); label != labels.end()) {
      const std::size_t next = text.find_first_not_of(' ', label->second.end);
      const std::size_t end = next != std::string::npos && text[next] == ',' ? next + 1 : label->second.end;
      text = text.substr(0, label->second.begin) + ' ' + text.substr(end);
    }
    const int ends = loopsEnded[id] - (squeezed(text) == "enddo" ? 1 : 0);
    copy.push_back({id, std::move(text)});
    copy.insert(copy.end(), std::max(ends, 0), {id, "end do"});
  }
  return copy;
}

} // namespace f90cuda::host
