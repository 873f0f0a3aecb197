// The Fortran for each thing that a plan asks for.
#pragma once

#include "host/plan.h"
#include "host/printer.h"

namespace f90cuda::host {

class Snippets {
public:
  Snippets(Names &names, Printer &printer) : names_(names), printer_(printer) {}

  Lines notices(const Notices &notices, bool waits = false);
  Lines calling(const Calling &calling);
  Lines afterCalls(const Calling &calling);
  Lines declarations(const std::vector<const ir::Variable *> &objects);
  Lines scopeEnd(const ScopeEnd &end);
  /// What a procedure does first, and on every way out.
  Lines entry(const Plan &plan, bool isMain);
  Lines exit(const Plan &plan);
  /// Calls the launcher, and opens the IF block of the original code.
  Lines launch(const Launch &launch);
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
  /// Calls `routine` with its bytes, or else the routine for its mode.
  Guarded notice(const Notice &notice, std::string routine = "");
  Guarded naming(const ir::Variable &variable);
  Guarded wholeObject(const char *routine, const ir::Variable &variable);
  Guarded foreignIf(const ir::ExprPtr &designator, bool scattered);
  Guarded leadingElements(const LeadingElements &leading);
  std::string awarenessTest(const ir::Expr &call);
  std::string markerIs(const std::string &symbol, Marker value);
  std::string scatteredTest(const ir::ExprPtr &designator);
  std::string markerTest(const MarkerTest &callee);
  std::string beginOf(const Path &path);
  std::string endOf(const Notice &notice);
  std::string bytesOf(const Notice &notice) { return beginOf(notice.path) + ", " + endOf(notice); }
  void addLibraryCall(std::vector<Guarded> &statements, const LibraryCall &library);
  std::string isNotAware(const std::string &symbol);
  std::string markerIsNot(const std::string &symbol, Marker value);
  std::string message(const BufferPlan &buffer);
  std::string requests(const RequestPlan &requests);
  Lines fillWords(const ir::Region &region, bool onlyMoved = false);
  std::string status();
  Lines reshape(const ir::ExprPtr &array);
  std::string flagIsSet(const char *flag) { return names_.entity(flag) + " /= 0"; }
  std::string call(const std::string &routine, const std::string &arguments = "");

  Names &names_;
  Printer &printer_;
  std::size_t words_ = 1;
  std::vector<const ir::Region *> open_; ///< The regions whose original code this is, outermost first.
};

void append(Lines &to, const Lines &more, int indent = 0);

} // namespace f90cuda::host
