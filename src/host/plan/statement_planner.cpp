#include "host/plan/statement_planner.h"

#include "facts/safe_evaluation.h"
#include "facts/type_properties.h"
#include "host/plan/signatures.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

void add(Notices &notices, const SourceAccess &access, const Modifications &modified,
         const FileSummary &file) {
  const Path path = pathOf(access.designator);
  if (!access.unlisted && !file.mayBeResident(path)) return;
  if (std::optional<Notice> notice = noticeFor(access, modified)) {
    notices.list.push_back(std::move(*notice));
    return;
  }
  const Variable *root = path.front().variable;
  const bool throughPointer =
      std::ranges::any_of(path, [](const Part &part) { return part.variable->pointer; });
  if (root->storage == Storage::Constant || (!throughPointer && !file.isExposed(*root))) return;
  notices.everything = true;
  if (std::ranges::find(notices.named, root) == notices.named.end()) notices.named.push_back(root);
}

/// Whether no callee can reach it, other than as an argument.
bool isPrivateToCaller(const Path &path, const StatementEffects &effects) {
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
Modifications modifiedArguments(const CallSite &site, const FileSummary &file) {
  const Procedure *callee = site.call->procedure;
  const CalleeKind kind = file.kindOf(*site.call);
  const bool isKnown = kind == CalleeKind::Quiet || kind == CalleeKind::Offloads;
  StatementEffects effects;
  for (std::size_t i = 0; i < site.call->args.size(); ++i) {
    const ExprPtr &actual = site.call->args[i];
    const Variable *dummy = callee && i < callee->dummies.size() ? callee->dummies[i] : nullptr;
    if (!rootOf(actual) || (dummy && !dummy->pointer && (dummy->intent == Intent::In || dummy->value)))
      continue;
    if (isKnown && dummy && !dummy->isIndirect() && !dummy->type.derived &&
        !file.modificationsOf(*callee).stores({{dummy}}))
      continue;
    effects.modified.push_back(actual);
    if (dummy && dummy->isIndirect()) effects.rebound.push_back(actual);
  }
  Modifications modified;
  modified.add(effects);
  return modified;
}

class StatementPlanner {
public:
  StatementPlanner(StatementPlan &planned, const Stmt &stmt, const StatementEffects &effects,
                   const FileSummary &file)
      : planned_(planned), stmt_(stmt), effects_(effects), file_(file) {}

  void plan() {
    planned_.waits = effects_.readsClock;
    findModifications();
    planCalling();
    for (const SourceAccess &access : effects_.accesses)
      if (!planned_.deepCopy || !planned_.deepCopy->moves(access.designator)) planAccess(access);
    if (isAsynchronousTransfer()) lendItems();
    for (const ExprPtr &array : effects_.viewed) planLoan(array);
    // Only F90CUDA_VERIFY has a use for these: it protects pages, which such an array may share.
    for (const ExprPtr &array : effects_.transferred)
      if (const auto notice = noticeFor(array, AccessMode::Read);
          notice && !file_.mayBeResident(notice->path) && array->variable->storage != Storage::Constant)
        planned_.before.list.push_back(*notice);
    planned_.calling.held = merged(planned_.calling.held);
    if (!planned_.calling.foreign) return;
    planned_.after = {};
    planned_.calling.makeForeign();
  }

private:
  bool hasAfter() const {
    return stmt_.jumps.empty() && (stmt_.kind == Kind::Call || stmt_.kind == Kind::Assign);
  }

  /// A region that sweeps over the view covers the descriptors between, which the host uses without notices.
  void planLoan(const ExprPtr &array) {
    if (const auto notice = noticeFor({.designator = array, .mode = AccessMode::Write}, changedMeanwhile_))
      planned_.lent.list.push_back(*notice);
    else
      planned_.lent.everything = true;
  }

  bool isAsynchronousTransfer() const {
    if (stmt_.kind != Kind::Unknown) return false;
    std::string text = file_.source().statements[stmt_.head].text;
    std::erase(text, ' ');
    return text.find("asynchronous=") != std::string::npos;
  }

  /// The transfer goes on in another thread, and many statements may end it.
  void lendItems() {
    for (const ExprPtr &item : stmt_.reads)
      if (isDesignator(*item) && file_.mayBeResident(pathOf(item)))
        planLoan(wholeOf(pathOf(item), storageStart(pathOf(item)) + 1));
  }

  void planCalling() {
    CallPlan &calling = planned_.calling;
    calling.foreign = effects_.opaque;
    calling.temporaries = effects_.temporaries;
    for (const ExprPtr &object : effects_.finalized)
      if (!isRepeatable(object) || object->rank > pathOf(object).back().variable->rank())
        calling.foreign = true;
      else
        calling.foreignIfPresent.push_back(object);
    for (const CallSite &site : effects_.calls) planCall(site);
    calling.needed = offloads_ || calling.foreign || planned_.deepCopy;
  }

  void planCall(const CallSite &site) {
    CallPlan &calling = planned_.calling;
    const Expr &call = *site.call;
    const CalleeKind kind = file_.kindOf(call);
    offloads_ |= kind != CalleeKind::Quiet;
    calling.offloadsHere |= kind == CalleeKind::Offloads;
    const bool isKnown = kind == CalleeKind::Quiet || kind == CalleeKind::Offloads;
    if (isKnown ? file_.entryReadsOf(*call.procedure).polymorphicDummy : kind != CalleeKind::Foreign)
      planPolymorphicDummies(site);
    if (kind == CalleeKind::Foreign) {
      calling.foreign = true;
    } else if (kind == CalleeKind::Indirect) {
      calling.foreign |= !isRepeatable(call.callee) || call.callee->rank > 0 ||
                         (site.conditional && !isAlwaysSafe(call.callee));
      calling.indirect.push_back(site.call);
    } else if (kind == CalleeKind::Elsewhere) {
      const std::string &symbol = call.procedure->symbol;
      calling.markers.push_back(
          {symbol, actualLetters(call), planLeadingElements(site, symbol), site.scalarArguments});
      for (const ExprPtr &actual : site.scalarArguments ? call.args : std::vector<ExprPtr>{})
        if (actual && actual->op == Op::Variable && mayHoldAddress(actual->type))
          calling.markers.back().handles.push_back({.path = pathOf(actual)});
      if (const auto library = planLibraryCall(site, changedMeanwhile_, hasAfter(), file_))
        addLibraryCall(site, *library);
    } else {
      const EntryReads &reads = file_.entryReadsOf(*call.procedure);
      calling.readsBounds |= !reads.inCommon.empty();
      if (reads.leadingElements) planLeadingElements(site, "");
    }
  }

  void addLibraryCall(const CallSite &site, const LibraryCall &library) {
    CallPlan &calling = planned_.calling;
    calling.libraries.push_back(library);
    // Another function could put an argument on a device after its notice. Under Caller::Library, which a
    // subroutine gets for the sake of its callbacks, that function brings everything back.
    const bool mayBeDisturbed = std::ranges::any_of(effects_.calls, [&](const CallSite &other) {
      return &other != &site && !other.isSubroutine && file_.kindOf(*other.call) != CalleeKind::Quiet;
    });
    if (!library.isNarrow) return;
    calling.markers.back().mayBeLibrary = true;
    narrowCalls_[site.call.get()] = calling.libraries.size() - 1;
    if (site.isSubroutine || mayBeDisturbed) calling.callsBack.push_back(library.symbol);
  }

  bool variesWithin(const ExprPtr &subscript) const {
    return changedMeanwhile_.affects(subscript) || contains(subscript, [](const Expr &node) {
             return node.op == Op::Variable && node.variable->storage == Storage::Index;
           });
  }

  /// Whether another function of the statement may first change data on a device.
  bool followsOffload(const CallSite &site) const {
    return std::ranges::any_of(effects_.calls, [&](const CallSite &other) {
      return &other != &site && !other.isSubroutine && !isPure(other) &&
             file_.kindOf(*other.call) != CalleeKind::Quiet;
    });
  }

  /// The callee may read without a notice the part that a small declared type has, or the start of a compact
  /// one. A small actual argument has its notice already.
  void planPolymorphicDummies(const CallSite &site) {
    const Expr &call = *site.call;
    for (std::size_t i = 0; call.procedure && i < std::min(call.args.size(), call.procedure->dummies.size());
         ++i) {
      const ExprPtr &actual = call.args[i];
      const Variable *dummy = call.procedure->dummies[i];
      if (!actual || !dummy || !dummy->type.polymorphic || !dummy->type.derived || dummy->isIndirect())
        continue;
      const Type declared{Category::Derived, 0, dummy->type.derived};
      const bool mayBeRead = isCompact(declared) || (isSmall(declared) && !holdsDescriptors(actual->type));
      if (!mayBeRead || !isDesignator(*actual) || actual->rank > 0 || isSmall(actual->type) ||
          !file_.mayBeResident(pathOf(actual)))
        continue;
      const bool isFixed = std::ranges::none_of(pathOf(actual), [&](const Part &part) {
        return std::ranges::any_of(part.subscripts, [&](const ExprPtr &each) { return variesWithin(each); });
      });
      if (isFixed && isRepeatable(actual) && rootOf(actual)->shape != Shape::AssumedRank &&
          (!site.conditional || isAlwaysSafe(actual) || actual->op == Op::Variable))
        planned_.calling.leading.push_back(
            {{.path = pathOf(actual)}, "", largestSmallBytes, followsOffload(site)});
      else
        add(planned_.before, {.designator = actual, .unlisted = true}, {}, file_);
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
      if (path.empty() || !file_.mayBeResident(path)) continue;
      const std::optional<Notice> notice =
          noticeFor({.designator = actual, .conditional = site.conditional}, {});
      const bool exact = notice && isRepeatable(actual) && (!site.conditional || isAlwaysSafe(actual));
      if (exact)
        planned_.calling.leading.push_back({*notice, symbol, leadingCount * actual->type.bytes()});
      else if (symbol.empty())
        add(planned_.before, {.designator = actual, .unlisted = true}, {}, file_);
      else
        complete = false;
    }
    return any && complete;
  }

  /// What may change between the notices and the accesses: by functions, or by an earlier part of the
  /// statement.
  void findModifications() {
    if (stmt_.kind == Kind::Io || isIndivisible(stmt_))
      changedMeanwhile_.add(StatementEffects{.modified = effects_.modified});
    for (const CallSite &site : effects_.calls) {
      if (site.isSubroutine || isPure(site)) continue;
      changedMeanwhile_.add(modifiedArguments(site, file_));
      if (site.call->procedure) changedMeanwhile_.add(file_.modificationsOf(*site.call->procedure));
    }
  }

  void planAccess(const SourceAccess &access) {
    const Path path = pathOf(access.designator);
    SourceAccess asGiven = access;
    // A function may read the old value after the notice.
    if (!effects_.calls.empty()) asGiven.mode = std::min(access.mode, AccessMode::Write);
    if (offloads_ && access.ifScattered) {
      const LibraryCall *library = narrowCallOf(access);
      if (access.loops.empty() && !access.conditional)
        planned_.calling.foreignIfScattered.push_back({access.designator, library ? library->symbol : ""});
      else
        planned_.calling.foreign = true;
    } else if (offloads_ && (access.unlisted || file_.mayBeResident(path))) {
      if (isStoredAfterCalls(access) && planLateStore(access)) return;
      if (isDisturbed(access, path)) hold(asGiven, path);
    }
    if (access.copied && access.mode == AccessMode::Read && !hasVectorSubscript(path) &&
        file_.mayBeResident(path))
      if (const auto notice = noticeFor(access, changedMeanwhile_))
        planned_.calling.harmlessStores.push_back(*notice);
    if (!effects_.calls.empty() && changedMeanwhile_.rebinds(path) && file_.mayBeResident(path))
      asGiven.unlisted = true;
    if (!leaveToLibrary(asGiven)) add(planned_.before, asGiven, changedMeanwhile_, file_);
  }

  bool leaveToLibrary(const SourceAccess &access) {
    if (!access.startsBuffer || !file_.mayBeResident(pathOf(access.designator))) return false;
    LibraryCall *library = narrowCallOf(access);
    const std::optional<Notice> notice = noticeFor(access, changedMeanwhile_);
    if (library && notice) library->unlessLibrary.push_back(*notice);
    return library && notice;
  }

  LibraryCall *narrowCallOf(const SourceAccess &access) const {
    const auto found = narrowCalls_.find(access.call);
    return found == narrowCalls_.end() ? nullptr : &planned_.calling.libraries[found->second];
  }

  bool isStoredAfterCalls(const SourceAccess &access) const {
    return stmt_.kind == Kind::Assign && access.designator == stmt_.target &&
           access.mode != AccessMode::Read && !access.call;
  }

  /// The notice for a store to one element can follow the statement, and then fetches nothing.
  bool planLateStore(const SourceAccess &access) {
    const std::optional<Notice> notice = noticeFor(access, file_.modificationsOf(effects_));
    const bool exact = notice && notice->mode == AccessMode::Overwrite && access.designator->rank == 0;
    if (!exact) return false;
    planned_.after.list.push_back(*notice);
    planned_.calling.harmlessStores.push_back(*notice);
    return true;
  }

  void hold(const SourceAccess &access, const Path &path) {
    const std::optional<Notice> notice =
        changedMeanwhile_.rebinds(path) ? std::nullopt : noticeFor(access, changedMeanwhile_);
    if (notice)
      planned_.calling.held.push_back(*notice);
    else
      planned_.calling.foreign = true;
  }

  /// Whether a callee that may offload can return between the notice and the access, having used the data.
  bool isDisturbed(const SourceAccess &access, const Path &path) const {
    const bool isStore = access.mode != AccessMode::Read;
    if (!isStore && !access.designator->type.derived && isLoneScalar(access.designator)) return false;
    return std::ranges::any_of(effects_.calls, [&](const CallSite &site) {
      const bool isOwn = site.call.get() == access.call;
      const bool comesFirst = isOwn ? isStore && (access.copied || isIndivisible(stmt_)) : !site.isSubroutine;
      if (!comesFirst || file_.kindOf(*site.call) == CalleeKind::Quiet || (!isStore && isPure(site)))
        return false;
      return !isPrivateToCaller(path, effects_) ||
             std::ranges::any_of(effects_.passed, [&](const ExprPtr &actual) {
               return rootOf(actual) == path.front().variable;
             });
    });
  }

  StatementPlan &planned_;
  const Stmt &stmt_;
  const StatementEffects &effects_;
  const FileSummary &file_;
  bool offloads_ = false;
  Modifications changedMeanwhile_;
  std::map<const Expr *, std::size_t> narrowCalls_; ///< Their places in `calling.libraries`.
};

} // namespace

void planStatement(StatementPlan &planned, const Stmt &stmt, const StatementEffects &effects,
                   const FileSummary &file) {
  StatementPlanner(planned, stmt, effects, file).plan();
}

Notices noticesFor(const std::vector<SourceAccess> &accesses, const FileSummary &file) {
  Notices notices;
  for (const SourceAccess &access : accesses) add(notices, access, {}, file);
  notices.list = merged(notices.list);
  return notices;
}

} // namespace f90cuda::host
