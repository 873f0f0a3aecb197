#include "host/step.h"

#include "host/early.h"
#include "host/signatures.h"
#include "ir/build.h"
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

bool mayHoldAddress(const Type &type) {
  return type.isInteger() ? type.kind == 4 || type.kind == 8 : type.isFloating() && type.bytes() == 8;
}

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
    for (const ExprPtr &array : effects_.viewed) planLoan(array);
    // Only F90CUDA_VERIFY has a use for these: it protects pages, which such an array may share.
    for (const ExprPtr &array : effects_.transferred)
      if (const auto notice = noticeFor(array, Mode::Read);
          notice && !survey_.mayBeResident(notice->path) && array->variable->storage != Storage::Constant)
        step_.before.list.push_back(*notice);
    step_.calling.held = merged(step_.calling.held);
    if (!step_.calling.foreign) return;
    step_.after = {};
    step_.calling.makeForeign();
  }

private:
  bool hasAfter() const {
    return stmt_.jumps.empty() && (stmt_.kind == Kind::Call || stmt_.kind == Kind::Assign);
  }

  /// A region that sweeps over the view covers the descriptors between, which the host uses without notices.
  void planLoan(const ExprPtr &array) {
    if (const auto notice = noticeFor({.designator = array, .mode = Mode::Write}, midway_))
      step_.lent.list.push_back(*notice);
    else
      step_.lent.everything = true;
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
    calling.offloadsHere |= role == Role::Offloads;
    const bool isKnown = role == Role::Quiet || role == Role::Offloads;
    if (isKnown ? survey_.entryReadsOf(*call.procedure).polymorphicDummy : role != Role::Foreign)
      planPolymorphicDummies(site);
    if (role == Role::Foreign) {
      calling.foreign = true;
    } else if (role == Role::Indirect) {
      calling.foreign |= !isRepeatable(call.callee) || call.callee->rank > 0 ||
                         (site.conditional && !isAlwaysSafe(call.callee));
      calling.indirect.push_back(site.call);
    } else if (role == Role::Elsewhere) {
      const std::string &symbol = call.procedure->symbol;
      calling.markers.push_back(
          {symbol, actualLetters(call), planLeadingElements(site, symbol), site.scalarArguments});
      for (const ExprPtr &actual : site.scalarArguments ? call.args : std::vector<ExprPtr>{})
        if (actual && actual->op == Op::Variable && mayHoldAddress(actual->type))
          calling.markers.back().handles.push_back({.path = pathOf(actual)});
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

  /// The callee's declarations may read the part that a small declared type has. A small actual argument has
  /// its notice already.
  void planPolymorphicDummies(const CallSite &site) {
    const Expr &call = *site.call;
    for (std::size_t i = 0; call.procedure && i < std::min(call.args.size(), call.procedure->dummies.size());
         ++i) {
      const ExprPtr &actual = call.args[i];
      const Variable *dummy = call.procedure->dummies[i];
      if (!actual || !dummy || !dummy->type.polymorphic || !dummy->type.derived || dummy->isIndirect() ||
          !isSmall({Category::Derived, 0, dummy->type.derived}) || !isDesignator(*actual) ||
          actual->rank > 0 || isSmall(actual->type) || holdsDescriptors(actual->type) ||
          !survey_.mayBeResident(pathOf(actual)))
        continue;
      if (isRepeatable(actual) && (!site.conditional || isAlwaysSafe(actual) || actual->op == Op::Variable))
        step_.calling.leading.push_back({{.path = pathOf(actual)}, "", largestSmallBytes});
      else
        add(step_.before, {.designator = actual, .unlisted = true}, {}, survey_);
    }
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
        step_.calling.leading.push_back({*notice, symbol, leadingCount * actual->type.bytes()});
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
      if (isStoredAfterCalls(access) && planLateStore(access)) return;
      if (isDisturbed(access, path)) hold(asGiven, path);
    }
    if (access.copied && access.mode == Mode::Read && !hasVectorSubscript(path) &&
        survey_.mayBeResident(path))
      if (const auto notice = noticeFor(access, midway_)) step_.calling.harmlessStores.push_back(*notice);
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

  /// The notice for a store to one element can follow the statement, and then fetches nothing.
  bool planLateStore(const Access &access) {
    const std::optional<Notice> notice = noticeFor(access, survey_.changesOf(effects_));
    const bool exact = notice && notice->mode == Mode::Overwrite && access.designator->rank == 0;
    if (!exact) return false;
    step_.after.list.push_back(*notice);
    step_.calling.harmlessStores.push_back(*notice);
    return true;
  }

  void hold(const Access &access, const Path &path) {
    const std::optional<Notice> notice = midway_.rebinds(path) ? std::nullopt : noticeFor(access, midway_);
    if (notice)
      step_.calling.held.push_back(*notice);
    else
      step_.calling.foreign = true;
  }

  /// Whether a callee that may offload can return between the notice and the access, having used the data.
  bool isDisturbed(const Access &access, const Path &path) const {
    const bool isStore = access.mode != Mode::Read;
    if (!isStore && !access.designator->type.derived && isLoneScalar(access.designator)) return false;
    return std::ranges::any_of(effects_.calls, [&](const CallSite &site) {
      const bool isOwn = site.call.get() == access.call;
      const bool comesFirst = isOwn ? isStore && (access.copied || isIndivisible(stmt_)) : !site.isSubroutine;
      if (!comesFirst || survey_.roleOf(*site.call) == Role::Quiet || (!isStore && isPure(site)))
        return false;
      return !isPrivateToCaller(path, effects_) ||
             std::ranges::any_of(effects_.passed, [&](const ExprPtr &actual) {
               return rootOf(actual) == path.front().variable;
             });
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
