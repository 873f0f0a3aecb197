// The Fortran for each thing that a plan asks for.
#pragma once

#include "f90cuda/abi/markers.h"
#include "host/plan/procedure_plan.h"
#include "host/write/fortran_printer.h"

namespace f90cuda::host {

class Snippets {
public:
  Snippets(FortranNames &names, FortranPrinter &printer) : names_(names), printer_(printer) {}

  Lines notices(const Notices &notices, bool waits = false);
  Lines loans(const Notices &lent);
  Lines calling(const CallPlan &calling, const std::vector<const ir::Variable *> &declared = {});
  Lines afterCalls(const CallPlan &calling);
  /// For the notices and calls that follow: see StatementPlan::isUntested.
  void setUntested(bool isUntested) { isUntested_ = isUntested; }
  Lines afterStatement(const CallPlan &calling);
  Lines undefined(const std::vector<Notice> &arrays);
  /// Opens an IF construct, in whose ELSE part the original statement stands.
  Lines deepCopy(const DeepCopy &copy);
  Lines scopeEnd(const ScopeEnd &end);
  /// What a procedure does first, and on every way out.
  Lines entry(const ProcedurePlan &plan, bool isMain);
  Lines exit(const ProcedurePlan &plan, bool isMain);
  Lines progress(const std::vector<LoopLimit> &limits);
  /// Before a tail call, whose callee then answers to this procedure's caller.
  Lines leaveEarly();
  /// Calls the launcher, gives the original code's first notices, and opens the IF block of that code.
  Lines launch(const LaunchGuard &launch, const Notices &first, bool hasPlainCopy);
  /// Opens the IF block of a plain copy.
  Lines ifIdle(const std::vector<MarkerTest> &callees);
  /// Opens an IF block that runs while a device is in use, or about to be.
  Lines ifTracking();
  Lines ifAllTooSmall(const PlainBody &plain);
  /// Follows a launch's plain copy, and opens that block in its place.
  Lines endPlainCopy();
  /// Closes the latest such block.
  Lines endLaunch();

private:
  /// A statement, and the conditions for it, outermost first.
  struct Guarded {
    std::vector<std::string> guards;
    std::string statement;
  };

  static Lines nest(const std::vector<Guarded> &statements);
  /// Opens an IF block for when an integer is positive, which is unlikely.
  Lines ifUnlikely(const std::string &value);
  Lines unlikely(const std::string &value, const std::vector<Guarded> &statements);
  /// Adds an outermost condition to the statements from `first` on.
  static void guard(std::vector<Guarded> &statements, std::size_t first, const std::string &condition);
  /// Calls `routine` with its bytes and `more`, or else the routine for its mode.
  Guarded notice(const Notice &notice, std::string routine = "", const std::string &more = "");
  Guarded naming(const ir::Variable &variable);
  Guarded wholeObject(const char *routine, const ir::Variable &variable, const std::string &more = "");
  Guarded foreignIf(const ir::ExprPtr &designator, bool scattered);
  Guarded leadingElements(const LeadingElements &leading, bool holds);
  std::string awarenessTest(const ir::Expr &call);
  std::string markerIs(const MarkerKey &callee, Marker value);
  std::string scatteredTest(const ir::ExprPtr &designator);
  std::string markerTest(const MarkerTest &callee);
  std::string beginOf(const facts::Path &path);
  std::string endOf(const Notice &notice);
  std::string bytesOf(const Notice &notice) { return beginOf(notice.path) + ", " + endOf(notice); }
  Guarded enter();
  Lines leave();
  Lines copyArray(const DeepCopy::Part &array, const std::string &shape);
  void addCaller(std::vector<Guarded> &statements, const CallPlan &calling);
  void addSealedCall(std::vector<Guarded> &statements, const MarkerTest &callee);
  void addLibraryCall(std::vector<Guarded> &statements, const LibraryCall &library);
  void addHostOnlyCalls(std::vector<Guarded> &statements, const CallPlan &calling);
  std::string isNotLibrary(const std::string &symbol);
  std::string isNotAware(const std::string &symbol);
  std::string markerIsNot(const MarkerKey &callee, Marker value);
  std::string message(const BufferPlan &buffer);
  std::string requests(const RequestPlan &requests);
  /// The statements that describe a region's operands, with what they declare and what follows a launch.
  struct Words {
    Lines declarations;
    Lines filling;
    Lines copyingBack;
  };
  Words wordsOf(const ir::LaunchSite &region, bool onlyMoved);
  Lines noticesIf(const std::string &condition, const Notices &notices);
  std::string estimateOf(const ir::ExprPtr &work);
  std::string workOf(const ir::LaunchSite &region);
  std::string implicitNames(const ir::LaunchSite &region);
  std::string status(std::size_t depth);
  std::string status() { return status(open_.size()); }
  std::vector<Guarded> guardedNotices(const Notices &notices, bool waits);
  Lines reshape(const ir::ExprPtr &array);
  std::string flagIsSet(const char *flag) { return names_.entity(flag) + " /= 0"; }
  std::string call(const std::string &routine, const std::string &arguments = "");

  FortranNames &names_;
  FortranPrinter &printer_;
  bool entersAtLaunch_ = false;
  bool isUntested_ = false;
  std::vector<const LaunchGuard *> open_; ///< The regions whose original code this is, outermost first.
};

} // namespace f90cuda::host
