#include "host/step.h"

#include "host/early.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace ir;
namespace {

void add(Notices &notices, const Access &access, const Changes &changes, const Survey &survey) {
  const Path path = pathOf(access.designator);
  if (!access.unlisted && !survey.mayBeResident(path)) return;
  if (std::optional<Notice> notice = noticeFor(access, changes)) {
    notices.list.push_back(std::move(*notice));
    return;
  }
  const Variable *root = path.front().variable;
  const bool throughPointer =
      std::ranges::any_of(path, [](const Part &part) { return part.variable->pointer; });
  if (root->storage == Storage::Constant || (!throughPointer && !survey.isExposed(*root))) return;
  notices.everything = true;
  if (std::ranges::find(notices.named, root) == notices.named.end()) notices.named.push_back(root);
}

/// Whether no callee can reach it, other than as an argument.
bool isPrivateToCaller(const Path &path, const Effects &effects) {
  const Variable &root = *path.front().variable;
  const bool hostsCallee = std::ranges::any_of(effects.calls, [&](const CallSite &site) {
    return !site.call->procedure || (site.call->procedure->host && site.call->procedure->host == root.owner);
  });
  return (root.storage == Storage::Local || root.storage == Storage::Result) && !root.target &&
         !root.equivalenced && !hostsCallee &&
         std::ranges::none_of(path, [](const Part &part) { return part.variable->pointer; });
}

bool isPure(const CallSite &site) { return site.call->procedure && site.call->procedure->pure; }

/// What the callee's arguments let it change.
Changes argumentChanges(const CallSite &site, const Survey &survey) {
  const Procedure *callee = site.call->procedure;
  const Role role = survey.roleOf(*site.call);
  const bool isKnown = role == Role::Quiet || role == Role::Offloads;
  Effects effects;
  for (std::size_t i = 0; i < site.call->args.size(); ++i) {
    const ExprPtr &actual = site.call->args[i];
    const Variable *dummy = callee && i < callee->dummies.size() ? callee->dummies[i] : nullptr;
    if (!rootOf(actual) || (dummy && !dummy->pointer && (dummy->intent == Intent::In || dummy->value)))
      continue;
    if (isKnown && dummy && !dummy->isIndirect() && !dummy->type.derived &&
        !survey.changesOf(*callee).stores({{dummy}}))
      continue;
    effects.modified.push_back(actual);
    if (dummy && dummy->isIndirect()) effects.rebound.push_back(actual);
  }
  Changes changes;
  changes.add(effects);
  return changes;
}

class StepPlanner {
public:
  StepPlanner(Step &step, const Stmt &stmt, const Effects &effects, const Survey &survey)
      : step_(step), stmt_(stmt), effects_(effects), survey_(survey) {}

  void plan() {
    step_.waits = effects_.readsClock;
    findChanges();
    planCalling();
    for (const Access &access : effects_.accesses) planAccess(access);
    if (step_.calling.foreign) {
      step_.after = {};
      step_.calling.makeForeign();
      return;
    }
    if (!offloads_ || !hasAfter()) return;
    for (const ExprPtr &scalar : effects_.untyped)
      if (const auto notice = noticeFor(scalar, Mode::Write); notice && !survey_.mayBeResident(notice->path))
        step_.after.list.push_back(*notice);
  }

private:
  bool hasAfter() const {
    return stmt_.jumps.empty() && (stmt_.kind == Kind::Call || stmt_.kind == Kind::Assign);
  }

  void planCalling() {
    Calling &calling = step_.calling;
    calling.foreign = effects_.opaque;
    calling.temporaries = effects_.temporaries;
    for (const ExprPtr &object : effects_.finalized)
      if (!isRepeatable(object) || object->rank > pathOf(object).back().variable->rank())
        calling.foreign = true;
      else
        calling.foreignIfPresent.push_back(object);
    for (const CallSite &site : effects_.calls) planCall(site);
    calling.needed = offloads_ || calling.foreign;
  }

  void planCall(const CallSite &site) {
    Calling &calling = step_.calling;
    const Expr &call = *site.call;
    const Role role = survey_.roleOf(call);
    offloads_ |= role != Role::Quiet;
    if (role == Role::Foreign) {
      calling.foreign = true;
    } else if (role == Role::Indirect) {
      calling.foreign |= !isRepeatable(call.callee) || call.callee->rank > 0 ||
                         (site.conditional && !isAlwaysSafe(call.callee));
      calling.indirect.push_back(site.call);
    } else if (role == Role::Elsewhere) {
      const std::string &symbol = call.procedure->symbol;
      calling.markers.push_back({symbol, planLeadingElements(site, symbol), site.scalarArguments});
      if (const auto library = planLibraryCall(site, midway_, hasAfter(), survey_))
        addLibraryCall(site, *library);
    } else {
      const EntryReads &reads = survey_.entryReadsOf(*call.procedure);
      calling.readsBounds |= !reads.inCommon.empty();
      if (reads.leadingElements) planLeadingElements(site, "");
    }
  }

  void addLibraryCall(const CallSite &site, const LibraryCall &library) {
    Calling &calling = step_.calling;
    calling.libraries.push_back(library);
    // Another function could put an argument on a device after its notice. Under Caller::Library, which a
    // subroutine gets for the sake of its callbacks, that function brings everything back.
    const bool mayBeDisturbed = std::ranges::any_of(effects_.calls, [&](const CallSite &other) {
      return &other != &site && !other.isSubroutine && survey_.roleOf(*other.call) != Role::Quiet;
    });
    if (!library.isNarrow) return;
    calling.markers.back().mayBeLibrary = true;
    narrowCalls_[site.call.get()] = calling.libraries.size() - 1;
    if (site.isSubroutine || mayBeDisturbed) calling.callsBack.push_back(library.symbol);
  }

  /// Returns whether the call has arguments that could be read so, and all of them are seen to.
  bool planLeadingElements(const CallSite &site, const std::string &symbol) {
    const Expr &call = *site.call;
    bool any = false;
    bool complete = true;
    for (std::size_t i = 0; i < call.args.size(); ++i) {
      const ExprPtr &actual = call.args[i];
      const Variable *dummy = i < call.procedure->dummies.size() ? call.procedure->dummies[i] : nullptr;
      if (!actual || !actual->type.isInteger() ||
          (dummy && dummy->shape != Shape::Explicit && dummy->shape != Shape::AssumedSize))
        continue;
      const Path path = isDesignator(*actual) ? pathOf(actual) : Path{};
      if (actual->rank == 0 && (path.empty() || !path.back().isArray())) continue;
      any = true;
      if (path.empty() || !survey_.mayBeResident(path)) continue;
      const std::optional<Notice> notice =
          noticeFor({.designator = actual, .conditional = site.conditional}, {});
      const bool exact = notice && isRepeatable(actual) && (!site.conditional || isAlwaysSafe(actual));
      if (exact)
        step_.calling.leading.push_back({*notice, symbol});
      else if (symbol.empty())
        add(step_.before, {.designator = actual, .unlisted = true}, {}, survey_);
      else
        complete = false;
    }
    return any && complete;
  }

  /// What may change between the notices and the accesses: by functions, or by an earlier part of the
  /// statement.
  void findChanges() {
    if (stmt_.kind == Kind::Io || isIndivisible(stmt_)) midway_.add(Effects{.modified = effects_.modified});
    for (const CallSite &site : effects_.calls) {
      if (site.isSubroutine || isPure(site)) continue;
      midway_.add(argumentChanges(site, survey_));
      if (site.call->procedure) midway_.add(survey_.changesOf(*site.call->procedure));
    }
  }

  void planAccess(const Access &access) {
    const Path path = pathOf(access.designator);
    Access asGiven = access;
    // A function may read the old value after the notice.
    if (!effects_.calls.empty()) asGiven.mode = std::min(access.mode, Mode::Write);
    if (offloads_ && access.ifScattered) {
      const LibraryCall *library = narrowCallOf(access);
      if (access.loops.empty() && !access.conditional)
        step_.calling.foreignIfScattered.push_back({access.designator, library ? library->symbol : ""});
      else
        step_.calling.foreign = true;
    } else if (offloads_ && (access.unlisted || survey_.mayBeResident(path))) {
      if (isStoredAfterCalls(access)) {
        if (planLateStore(access, path)) return;
      } else if (isDisturbed(access, path)) {
        step_.calling.foreign = true;
      }
    }
    if (!effects_.calls.empty() && midway_.rebinds(path) && survey_.mayBeResident(path))
      asGiven.unlisted = true;
    if (!leaveToLibrary(asGiven)) add(step_.before, asGiven, midway_, survey_);
  }

  bool leaveToLibrary(const Access &access) {
    if (!access.startsBuffer || !survey_.mayBeResident(pathOf(access.designator))) return false;
    LibraryCall *library = narrowCallOf(access);
    const std::optional<Notice> notice = noticeFor(access, midway_);
    if (library && notice) library->unlessLibrary.push_back(*notice);
    return library && notice;
  }

  LibraryCall *narrowCallOf(const Access &access) const {
    const auto found = narrowCalls_.find(access.call);
    return found == narrowCalls_.end() ? nullptr : &step_.calling.libraries[found->second];
  }

  bool isStoredAfterCalls(const Access &access) const {
    return stmt_.kind == Kind::Assign && access.designator == stmt_.target && access.mode != Mode::Read &&
           !access.call;
  }

  /// A function may put the left side on a device between the notice and the store, so another notice follows
  /// the statement. Returns whether that one is enough.
  bool planLateStore(const Access &access, const Path &path) {
    const std::optional<Notice> notice = noticeFor(access, survey_.changesOf(effects_));
    const bool exact = notice && notice->mode == Mode::Overwrite && access.designator->rank == 0;
    if (!notice || (!exact && mayBeStoredByFunction(access, path, true))) {
      step_.calling.foreign = true;
      return false;
    }
    step_.after.list.push_back(*notice);
    if (!exact) step_.after.list.back().mode = Mode::Write;
    return exact;
  }

  /// Whether a callee that offloads may run between the notice and the access, and make the notice untrue.
  bool isDisturbed(const Access &access, const Path &path) const {
    const bool isArgument = access.call && !access.copied;
    if (access.mode == Mode::Read || (isArgument && !isIndivisible(stmt_))) {
      const bool sharedWithOther = access.mode != Mode::Read && isPassedToOtherFunction(access, path);
      return sharedWithOther || mayBeStoredByFunction(access, path, stmt_.kind == Kind::Io);
    }
    const bool alsoPassed = std::ranges::any_of(
        effects_.passed, [&](const ExprPtr &actual) { return rootOf(actual) == path.front().variable; });
    return alsoPassed || !isPrivateToCaller(path, effects_);
  }

  bool isPassedToOtherFunction(const Access &access, const Path &path) const {
    if (survey_.roleOf(*access.call) == Role::Offloads) return false;
    return std::ranges::any_of(effects_.calls, [&](const CallSite &site) {
      return site.call.get() != access.call && !site.isSubroutine &&
             survey_.roleOf(*site.call) != Role::Quiet &&
             std::ranges::any_of(site.call->args, [&](const ExprPtr &actual) {
               return rootOf(actual) == path.front().variable && (actual->rank > 0 || !isSmall(actual->type));
             });
    });
  }

  /// A function may not change what the rest of its statement uses, but only when `distrust` is false is that
  /// believed of one in another file.
  bool mayBeStoredByFunction(const Access &access, const Path &path, bool distrust) const {
    if (std::ranges::none_of(path, [](const Part &part) { return part.isArray(); }) && !access.unlisted &&
        isSmall(access.designator->type))
      return false;
    return std::ranges::any_of(effects_.calls, [&](const CallSite &site) {
      const Role role = survey_.roleOf(*site.call);
      if (site.isSubroutine || isPure(site) || role == Role::Quiet || site.call.get() == access.call)
        return false;
      if (argumentChanges(site, survey_).stores(path)) return true;
      if (isPrivateToCaller(path, effects_)) return false;
      return role == Role::Offloads ? survey_.changesOf(*site.call->procedure).stores(path) : distrust;
    });
  }

  Step &step_;
  const Stmt &stmt_;
  const Effects &effects_;
  const Survey &survey_;
  bool offloads_ = false;
  Changes midway_;
  std::map<const Expr *, std::size_t> narrowCalls_; ///< Their places in `calling.libraries`.
};

} // namespace

void planStep(Step &step, const Stmt &stmt, const Effects &effects, const Survey &survey) {
  StepPlanner(step, stmt, effects, survey).plan();
}

Notices noticesFor(const std::vector<Access> &accesses, const Survey &survey) {
  Notices notices;
  for (const Access &access : accesses) add(notices, access, {}, survey);
  notices.list = merged(notices.list);
  return notices;
}

} // namespace f90cuda::host
