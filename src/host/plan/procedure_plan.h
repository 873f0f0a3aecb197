// Decides what goes around each statement of a procedure: notices, hoisted as far as they can be, and what
// the callees are told. Nothing here knows how that is written.
#pragma once

#include "f90cuda/abi/notices.h"
#include "facts/threading.h"
#include "host/plan/file_summary.h"
#include "host/plan/library_call.h"
#include "host/plan/new_arrays.h"
#include "host/plan/notice.h"

namespace f90cuda::host {

/// What the host does before it uses data.
struct Notices {
  std::vector<Notice> list;
  /// Bring everything back. These variables are then named to the runtime, or GCC might assume them
  /// unchanged.
  bool everything = false;
  std::vector<const ir::Variable *> named;

  bool empty() const { return list.empty() && !everything; }
};

/// A callee in another file.
struct MarkerTest {
  std::string symbol;
  std::string actuals; ///< See signatures.h.
  bool mayReadLeadingElements = false;
  bool mayBeSealed = false;    ///< Its arguments are such that a sealed callee reaches no array.
  bool mayBeLibrary = false;   ///< It is safe as well if it is the routine that the library table means.
  std::vector<Notice> handles; ///< The arguments that could give a sealed callee an address.
};

/// An argument that gfortran copies if it is not contiguous.
struct MaybeCopied {
  ir::ExprPtr array;
  std::string library; ///< The callee's symbol, if it may be a library routine, which offloads no copy.
};

/// An argument whose first bytes the callee's declarations may read.
struct LeadingElements {
  Notice array;
  std::string symbol; ///< Of the callee, if its marker has to be asked.
  std::int64_t bytes = 0;
  bool isHeld = false; ///< As for CallPlan::held.
};

/// The value for f90cuda2_caller, and what else is done for the callees' sake.
struct CallPlan {
  bool needed = false;
  bool foreign = false;
  bool offloadsHere = false; ///< A callee in this file may.
  bool temporaries = false;
  std::optional<Caller> passesOn; ///< Its results that may stay on a device, if any.
  bool readsBounds = false;       ///< For EntryReads::inCommon.
  std::vector<LeadingElements> leading;
  std::vector<MarkerTest> markers;             ///< Foreign unless these say otherwise.
  std::vector<ir::ExprPtr> indirect;           ///< Foreign unless these calls turn out to have aware callees.
  std::vector<MaybeCopied> foreignIfScattered; ///< Foreign if one of these is not contiguous.
  std::vector<ir::ExprPtr> foreignIfPresent;   ///< Foreign if one of these exists.
  /// A callee may undo these notices before the statement makes their accesses, so they are given again
  /// whenever one returns.
  std::vector<Notice> held;
  /// Stores that need no notice first: that of an element follows it, and gfortran may copy an INTENT(IN)
  /// argument back unchanged. Verification has to be told of them.
  std::vector<Notice> harmlessStores;
  std::vector<LibraryCall> libraries;
  std::vector<std::string>
      callsBack; ///< The value is Library if one of these symbols is the library's routine.

  /// What a library keeps has to be said all the same.
  void makeForeign() { *this = {.needed = true, .foreign = true, .libraries = std::move(libraries)}; }
};

/// What ends with a procedure or a BLOCK.
struct ScopeEnd {
  std::vector<const ir::Variable *> forgotten; ///< Arrays that may be on the stack.
  std::vector<ir::ExprPtr> finalized;

  bool empty() const { return forgotten.empty() && finalized.empty(); }
};

/// What comes before a statement that is made of parts of one of the user's.
struct Evaluation {
  Notices before;
  CallPlan calling;
};

/// A region, with the notices for what its launch reads.
struct LaunchGuard {
  const ir::LaunchSite *region = nullptr;
  const ir::Stmt *first = nullptr; ///< The statements that the site names.
  const ir::Stmt *last = nullptr;
  Notices forOperands;
  Evaluation reduction;         ///< As it is written.
  std::vector<Evaluation> kept; ///< Of each of the site's kept calls.
  Evaluation afterCalls;        ///< Of what they leave.
  /// If the guard finds the region too small, nothing is on a device, and all the regions in it are too
  /// small.
  bool coversInside = false;
  bool originalIsThreaded = false;  ///< By OpenMP.
  bool startsOpenACCDevice = false; ///< A directive stands between its statements.
};

/// When a loop runs as its plain copy: see plain_copy.h.
enum class PlainCopy : std::uint8_t {
  None,
  IfTooSmall, ///< For its launch.
  IfIdle,     ///< Nothing is on a device, and no callee can put anything there.
};

/// A loop ends once `clock`, which each trip advances, reaches `end`.
struct LoopLimit {
  ir::ExprPtr clock;
  ir::ExprPtr end;
};

/// In the order in which they run. For an ELSE IF or a DO WHILE, all but `hoisted` go before each test of the
/// condition.
struct StatementPlan {
  std::vector<LaunchGuard> launches; ///< Of the regions that start here, outermost first.
  Notices hoisted;                   ///< Out of the loop that starts here.
  std::vector<LaunchGuard> reductions;
  std::optional<LaunchGuard> afterCalls; ///< What runs in place of the rest, while a device is in use.
  Notices before;
  bool waits = false;
  Notices lent; ///< Arrays that must stay right on the host from now on: see StatementEffects::viewed.
  std::vector<const ir::Variable *> declared; ///< The objects that it passes.
  CallPlan calling;
  bool leavesFirst = false; ///< It hands the procedure's token on, so that its call can be a tail call.
  ScopeEnd leaving;         ///< The BLOCKs that it jumps out of.
  std::optional<DeepCopy> deepCopy; ///< What runs in its place while anything is on a device.
  const facts::DirectedStatement *directed = nullptr;
  Notices after;
  std::vector<Notice> undefined; ///< The arrays that it has allocated.
  bool isUntested = false;       ///< The runtime is called without a test of its flags first.
  PlainCopy plainCopy = PlainCopy::None;
  std::vector<MarkerTest> quietCallees; ///< For PlainCopy::IfIdle.
  std::vector<LoopLimit> limits; ///< Of a loop over time steps, which tells the runtime at the start of each.
  int regionsEnded = 0;
  ScopeEnd atEnd; ///< Of a BLOCK.

  bool hasRegionsForParts() const { return !reductions.empty() || afterCalls; }
};

/// A procedure runs as its plain copy if nothing is on a device, and its regions are all too small.
struct PlainBody {
  std::vector<ir::ExprPtr> work;
  /// Small arrays that the copy declares again. Their addresses are then not taken, and they fit registers.
  std::vector<const ir::Variable *> ownArrays;
  bool hasCalls = false; ///< It runs only while calls are not tracked, so its callees take it for foreign.
};

struct ProcedurePlan {
  std::optional<PlainBody> plainBody;
  std::map<const ir::Stmt *, StatementPlan> statements;
  bool takesToken = false;
  bool entersAtLaunch = false; ///< It calls nothing that cares, so its token can wait for a launch.
  bool startsOpenACCDevice = false;
  std::vector<const ir::Variable *> declared; ///< Large objects, on the first entry.
  std::vector<Notice> undefined;              ///< Its own arrays, on every entry.
  Notices result;
  std::vector<Notice> resultArrays; ///< Those that may stay on a device.
  ScopeEnd atEnd;
};

ProcedurePlan planProcedure(const ir::Procedure &procedure, const FileSummary &file,
                            const std::vector<ir::LaunchSite> &regions,
                            const facts::ProcedureThreading &threading);

} // namespace f90cuda::host
