#include "host/write/snippets.h"

#include "f90cuda/abi/notices.h"
#include "host/plan/signatures.h"
#include "ir/build.h"
#include "support/strings.h"

#include <algorithm>
#include <utility>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

std::string spelled(Caller caller) { return std::to_string(static_cast<int>(caller)) + "_4"; }

/// Which subscript of which part.
using Position = std::pair<std::size_t, std::size_t>;

/// The element at the low end of every range, except where `isHigh`.
ExprPtr corner(Path path, const std::function<bool(Position)> &isHigh) {
  for (std::size_t i = 0; i < path.size(); ++i) {
    const ExprPtr whole = wholeOf(path, i + 1);
    for (std::size_t d = 0; d < path[i].subscripts.size(); ++d) {
      ExprPtr &subscript = path[i].subscripts[d];
      if (subscript->op != Op::Triplet) continue;
      const bool high = isHigh({i, d});
      const ExprPtr end = subscript->args[high ? 1 : 0];
      subscript = end ? end : inquiry(high ? Op::UpperBound : Op::LowerBound, whole, static_cast<int>(d));
    }
  }
  return designatorOf(path);
}

ExprPtr firstElement(const Path &path) {
  return corner(path, [](Position) { return false; });
}

std::vector<Position> rangesOf(const Path &path) {
  std::vector<Position> ranges;
  for (std::size_t i = 0; i < path.size(); ++i)
    for (std::size_t d = 0; d < path[i].subscripts.size(); ++d)
      if (path[i].subscripts[d]->op == Op::Triplet) ranges.emplace_back(i, d);
  return ranges;
}

bool hasNoEnd(const Notice &notice) {
  const Part &first = notice.path[storageStart(notice.path)];
  const bool isOpen =
      first.variable->shape == Shape::AssumedSize || (notice.around && isOpenEnded(*first.variable));
  return notice.toEndOfObject ||
         (isOpen && first.subscripts.back()->op == Op::Triplet && !first.subscripts.back()->args[1]);
}

} // namespace

std::string Snippets::call(const std::string &routine, const std::string &arguments) {
  return "call " + names_.entity(routine) + "(" + arguments + ")";
}

// gfortran has no way to say that a condition is rare, but it does tell its optimiser that a DO loop with a
// stride is seldom empty. Without that, values are spilled and computed early for the sake of the added
// calls.
Lines Snippets::ifUnlikely(const std::string &value) {
  const std::string rare = names_.local("rare", "logical(4)");
  return {rare + " = .true.",
          "do " + names_.local("hint", "integer(4)") + " = " + value + ", 0, 2; " + rare +
              " = .false.; exit; end do",
          "if (" + rare + ") then"};
}

Lines Snippets::unlikely(const std::string &value, const std::vector<Guarded> &statements) {
  if (statements.empty()) return {};
  Lines lines = ifUnlikely(value);
  append(lines, nest(statements), 2);
  lines.emplace_back("end if");
  return lines;
}

/// Neighbours share the IF blocks of the guards that they have in common.
Lines Snippets::nest(const std::vector<Guarded> &statements) {
  Lines lines;
  for (auto first = statements.begin(); first != statements.end();) {
    if (first->guards.empty()) {
      lines.push_back((first++)->statement);
      continue;
    }
    const std::string &guard = first->guards.front();
    std::vector<Guarded> group;
    for (; first != statements.end() && !first->guards.empty() && first->guards.front() == guard; ++first)
      group.push_back({{first->guards.begin() + 1, first->guards.end()}, first->statement});
    if (group.size() == 1 && group.front().guards.empty() &&
        group.front().statement.find(';') == std::string::npos) {
      lines.push_back("if (" + guard + ") " + group.front().statement);
      continue;
    }
    lines.push_back("if (" + guard + ") then");
    append(lines, nest(group), 2);
    lines.emplace_back("end if");
  }
  return lines;
}

std::string Snippets::beginOf(const Path &path) { return printer_.address(firstElement(path)); }

std::string Snippets::endOf(const Notice &notice) {
  const Path &path = notice.path;
  if (hasNoEnd(notice)) return std::to_string(openEnd) + "_8";
  return printer_.address(corner(path, [](Position) { return true; })) + " + " +
         printer_.sizeOf(firstElement(path));
}

std::string Snippets::scatteredTest(const ExprPtr &designator) {
  return ".not. " + names_.intrinsic("is_contiguous") + "(" + printer_.print(designator) + ")";
}

Snippets::Guarded Snippets::notice(const Notice &notice, std::string routine, const std::string &more) {
  const Path &path = notice.path;
  const std::size_t start = storageStart(path);
  const std::vector<Position> ranges = rangesOf(path);
  Guarded result;
  for (auto condition = notice.conditions.rbegin(); condition != notice.conditions.rend(); ++condition)
    if (constantOf(*condition) != 1) result.guards.push_back(printer_.print(*condition));
  // The address of one element is harmless to work out even if there is no array.
  const bool checksLast = !ranges.empty() || !path[start].variable->isIndirect() ||
                          path[start].variable->optional ||
                          !path.back().variable->type.isArithmeticOrLogical();
  const Path checked(path.begin(),
                     path.begin() + static_cast<std::ptrdiff_t>(checksLast ? start + 1 : start));
  append(result.guards, printer_.guardsOf(checked, notice.isSpeculative ? start : 0));
  if (notice.ifScattered) result.guards.push_back(scatteredTest(notice.ifScattered));

  const bool exact =
      routine.empty() && notice.mode == AccessMode::Overwrite && !hasNoEnd(notice) && !notice.around;
  if (routine.empty())
    routine =
        std::string(notice.mode == AccessMode::Read ? "read" : "write") + (notice.around ? "_around" : "");
  if (ranges.empty() || ranges.front().first != start ||
      !(mayBeStrided(*path[start].variable) || mayHaveStridedColumns(*path[start].variable))) {
    result.statement = call(exact ? "overwrite" : routine, bytesOf(notice) + more);
    return result;
  }
  std::vector<std::string> corners{printer_.address(firstElement(path))};
  for (const Position &range : ranges)
    corners.push_back(printer_.address(corner(path, [&](Position position) { return position == range; })));
  result.statement =
      call(routine + "_strided", printer_.sizeOf(firstElement(path)) + ", " + std::to_string(ranges.size()) +
                                     "_8, [" + support::joined(corners) + "]" + more);
  return result;
}

/// An empty notice, whose only effect is that GCC sees the address escape.
Snippets::Guarded Snippets::naming(const Variable &variable) {
  const Path path{{&variable, std::vector(variable.rank(), triplet(nullptr, nullptr))}};
  return {printer_.guardsOf(path, 0), call("read", printer_.address(firstElement(path)) + ", 0_8")};
}

std::vector<Snippets::Guarded> Snippets::guardedNotices(const Notices &notices, bool waits) {
  std::vector<Guarded> statements;
  if (waits) statements.push_back({{}, call("wait")});
  if (notices.everything) statements.push_back({{}, call("write_all")});
  for (const Variable *variable : notices.named)
    if (variable->shape != Shape::AssumedRank &&
        (variable->type.polymorphic || variable->type.category != Category::Other))
      statements.push_back(naming(*variable));
  for (const Notice &each : notices.list) statements.push_back(notice(each));
  return statements;
}

Lines Snippets::notices(const Notices &notices, bool waits) {
  if (notices.empty() && !waits) return {};
  const std::vector<Guarded> statements = guardedNotices(notices, waits);
  return isUntested_ ? nest(statements) : unlikely(names_.entity("resident"), statements);
}

Lines Snippets::ifIdle(const std::vector<MarkerTest> &callees) {
  std::vector<std::string> tests{names_.entity("resident") + " == 0"};
  for (const MarkerTest &callee : callees)
    if (const std::string test = markerIs({callee.symbol, callee.actuals, true}, Marker::Quiet);
        std::ranges::find(tests, test) == tests.end())
      tests.push_back(test);
  return {"if (" + support::joined(tests, " .and. ") + ") then"};
}

Lines Snippets::ifTracking() { return ifUnlikely(names_.entity("tracking")); }

Lines Snippets::loans(const Notices &lent) {
  std::vector<Guarded> statements;
  if (lent.everything) statements.push_back({{}, call("lend_all")});
  for (const Notice &array : lent.list) statements.push_back(notice(array, "lend"));
  return nest(statements);
}

Snippets::Guarded Snippets::foreignIf(const ExprPtr &designator, bool scattered) {
  Guarded result{{names_.entity("caller") + " /= " + spelled(Caller::Foreign)},
                 call("calling", spelled(Caller::Foreign))};
  if (!designator) return result;
  append(result.guards, printer_.guardsOf(pathOf(designator), 0));
  if (scattered) result.guards.push_back(scatteredTest(designator));
  return result;
}

/// Whether a callee that is chosen at run time is aware.
std::string Snippets::awarenessTest(const Expr &call) {
  if (!call.name.empty())
    return names_.entity("has_aware_bindings") + "(" + printer_.print(call.callee) + ")";
  const Variable *variable = call.callee->variable;
  // gfortran takes a dummy that is not declared to be a procedure for a variable, until it is called.
  const bool undeclared = variable->storage == Storage::Dummy && !variable->pointer &&
                          !call.procedure->explicitInterface &&
                          !variable->owner->externalNames.contains(variable->name);
  // LOC of a function whose result has a descriptor or a length crashes gfortran.
  const Variable *result = call.procedure->result;
  const bool plain = !result || (result->rank() == 0 && !result->isIndirect() && !result->type.polymorphic &&
                                 result->type.category != Category::Character);
  return printer_.isPure() || undeclared || !plain
             ? ".false."
             : names_.entity("is_aware") + "(" + printer_.address(call.callee) + ", " +
                   names_.actuals(actualLetters(call)) + ")";
}

Snippets::Guarded Snippets::leadingElements(const LeadingElements &leading, bool holds) {
  const Path &path = leading.array.path;
  Guarded result{{flagIsSet(holds ? "tracking" : "resident")}};
  if (!leading.symbol.empty())
    result.guards.front() =
        markerIs({leading.symbol}, Marker::ReadsLeadingElements) + " .and. " + flagIsSet("resident");
  append(result.guards, printer_.guardsOf(path, 0));
  const std::string first = printer_.address(firstElement(path));
  result.statement =
      call(holds ? "hold" : "read",
           first + ", " + first + " + " + std::to_string(leading.bytes) + (holds ? ", 0_8" : ""));
  return result;
}

std::string Snippets::markerIs(const MarkerKey &callee, Marker value) {
  return names_.marker(callee) + " == " + std::to_string(static_cast<int>(value));
}

std::string Snippets::markerTest(const MarkerTest &callee) {
  const MarkerKey key{callee.symbol, callee.actuals};
  if (callee.mayBeSealed) return markerIsNot(key, Marker::Foreign);
  std::vector<std::string> tests{markerIs(key, Marker::Aware)};
  if (callee.mayReadLeadingElements) tests.push_back(markerIs(key, Marker::ReadsLeadingElements));
  if (callee.mayBeLibrary) tests.push_back(markerIs(key, Marker::Library));
  if (callee.mayBeLibrary && findRoutine(callee.symbol)->isServed)
    tests.push_back(markerIs(key, Marker::Served));
  return tests.size() == 1 ? tests.front() : "(" + support::joined(tests, " .or. ") + ")";
}

/// Sets f90cuda2_caller.
void Snippets::addCaller(std::vector<Guarded> &statements, const CallPlan &calling) {
  std::vector<std::string> aware;
  for (const MarkerTest &callee : calling.markers)
    if (const std::string test = markerTest(callee); std::ranges::find(aware, test) == aware.end())
      aware.push_back(test);
  for (const ExprPtr &indirect : calling.indirect) aware.push_back(awarenessTest(*indirect));

  std::string ifAware =
      spelled(calling.passesOn.value_or(calling.temporaries ? Caller::WithTemporaries : Caller::Aware));
  std::vector<std::string> callsBack;
  callsBack.reserve(calling.callsBack.size());
  for (const std::string &symbol : calling.callsBack)
    callsBack.push_back(markerIs({symbol}, Marker::Library));
  if (!callsBack.empty())
    ifAware = names_.intrinsic("merge") + "(" +
              support::joined({spelled(Caller::Library), ifAware, support::joined(callsBack, " .or. ")}) +
              ")";
  if (calling.foreign) {
    statements.push_back(foreignIf(nullptr, false));
  } else if (isUntested_ && statements.empty()) {
    const std::string test =
        aware.empty() ? "1_4"
                      : names_.intrinsic("merge") + "(1_4, 0_4, " + support::joined(aware, " .and. ") + ")";
    statements.push_back({{}, call("calling_when", test + ", " + ifAware)});
    return;
  } else if (!aware.empty()) {
    statements.push_back({{}, call("calling_if", support::joined(aware, " .and. ") + ", " + ifAware)});
  } else if (calling.needed) {
    statements.push_back({{}, call("calling", ifAware)});
    if (!calling.temporaries && !calling.passesOn) statements.back().guards.push_back(flagIsSet("caller"));
  }
  if (calling.readsBounds && aware.empty()) statements.push_back({{}, call("read_bounds")});
}

void Snippets::addSealedCall(std::vector<Guarded> &statements, const MarkerTest &callee) {
  const std::size_t first = statements.size();
  statements.push_back({{}, call("wait")});
  for (const Notice &handle : callee.handles) statements.push_back(notice(handle, "may_be_handle"));
  guard(statements, first, markerIs({callee.symbol, callee.actuals}, Marker::Sealed));
}

void Snippets::guard(std::vector<Guarded> &statements, std::size_t first, const std::string &condition) {
  for (std::size_t i = first; i < statements.size(); ++i)
    statements[i].guards.insert(statements[i].guards.begin(), condition);
}

Lines Snippets::calling(const CallPlan &calling, const std::vector<const Variable *> &declared) {
  std::vector<Guarded> statements;
  for (const LibraryCall &library : calling.libraries) addLibraryCall(statements, library);
  Lines lines = nest(std::exchange(statements, {}));
  for (const Variable *object : declared) statements.push_back(wholeObject("declare", *object));
  for (const LeadingElements &leading : calling.leading)
    statements.push_back(leadingElements(leading, false));
  const bool startsWithCaller = statements.empty();
  addCaller(statements, calling);
  for (const MarkerTest &callee : calling.markers)
    if (callee.mayBeSealed) addSealedCall(statements, callee);
  for (const auto &[array, library] : calling.foreignIfScattered) {
    statements.push_back(foreignIf(array, true));
    if (!library.empty()) guard(statements, statements.size() - 1, isNotLibrary(library));
  }
  addHostOnlyCalls(statements, calling);
  for (const ExprPtr &object : calling.foreignIfPresent) statements.push_back(foreignIf(object, false));
  for (const Notice &held : calling.held) {
    const int how = (held.mode == AccessMode::Read ? 0 : NoticeWrites) | (held.around ? NoticeAround : 0);
    statements.push_back(notice(held, "hold", ", " + std::to_string(how) + "_8"));
  }
  for (const LeadingElements &leading : calling.leading)
    if (leading.isHeld) statements.push_back(leadingElements(leading, true));
  for (const Notice &store : calling.harmlessStores) statements.push_back(notice(store, "may_store"));
  if (isUntested_ && startsWithCaller && !calling.foreign && statements.size() == 1)
    append(lines, nest(statements));
  else if (!statements.empty())
    append(lines, unlikely(names_.entity("tracking"), statements));
  return lines;
}

// The procedure may return without restoring f90cuda2_caller, and no other statement may inherit this value.
Lines Snippets::afterStatement(const CallPlan &calling) {
  if (!calling.passesOn) return {};
  return nest({{{names_.entity("caller") + " == " + spelled(*calling.passesOn)},
                call("calling", spelled(Caller::Aware))}});
}

Snippets::Guarded Snippets::wholeObject(const char *routine, const Variable &variable,
                                        const std::string &more) {
  const Path path = noticeFor(reference(&variable), AccessMode::Read)->path;
  return {printer_.guardsOf(path, 0), call(routine, bytesOf({path}) + more)};
}

// A FINAL procedure may read the arrays that are about to be forgotten, so they are brought back first.
Lines Snippets::scopeEnd(const ScopeEnd &end) {
  std::vector<Guarded> statements;
  statements.reserve(end.finalized.size() + end.forgotten.size());
  for (const ExprPtr &object : end.finalized) statements.push_back(foreignIf(object, false));
  for (const Variable *object : end.forgotten) statements.push_back(wholeObject("scope_end", *object));
  return statements.empty() ? Lines{} : unlikely(names_.entity("tracking"), statements);
}

Lines Snippets::entry(const ProcedurePlan &plan, bool isMain) {
  Lines lines;
  std::vector<Guarded> statements;
  if (isMain) lines.push_back(call("start"));
  entersAtLaunch_ = plan.entersAtLaunch;
  if (plan.takesToken && !isMain) {
    const std::string token = names_.local("token", "integer(8)");
    lines.push_back(token + " = " + std::to_string(entersAtLaunch_ ? 0 : untrackedToken));
    if (!entersAtLaunch_) append(lines, unlikely(names_.entity("tracking"), {{{}, token + " = 0"}, enter()}));
  }
  const std::string done = plan.declared.empty() ? "" : names_.newFlag();
  statements.reserve(plan.declared.size());
  for (const Variable *object : plan.declared)
    statements.push_back(wholeObject("declare_static", *object, ", " + done));
  if (!statements.empty()) append(lines, unlikely("1 - " + done, statements));
  append(lines, undefined(plan.undefined));
  return lines;
}

Snippets::Guarded Snippets::enter() {
  return {{flagIsSet("caller")},
          call("enter") + "; " + names_.local("token", "integer(8)") + " = " + names_.entity("entered")};
}

Lines Snippets::leave() {
  const std::string token = names_.local("token", "integer(8)");
  if (entersAtLaunch_) return nest({{{token + " /= 0"}, call("leave", token)}});
  return unlikely(names_.entity("tracking"), {{{token + " /= 0"}, call("leave", token)}});
}

Lines Snippets::progress(const std::vector<LoopLimit> &limits) {
  std::string fields;
  for (const auto &[clock, end] : limits)
    fields += (fields.empty() ? "" : ", ") + printer_.print(clock) + ", " + printer_.print(end) +
              (clock->type.isInteger() ? ", 1" : ", 0");
  const std::string arguments = std::to_string(limits.size()) + "_8, [real(8) :: " + fields + "]";
  return unlikely(names_.entity("foresees"), {{{}, call("progress", arguments)}});
}

Lines Snippets::leaveEarly() {
  Lines lines = leave();
  lines.push_back(names_.local("token", "integer(8)") + " = 0");
  return lines;
}

Lines Snippets::exit(const ProcedurePlan &plan, bool isMain) {
  if (!plan.takesToken) return {};
  std::vector<Guarded> result = guardedNotices(plan.result, false);
  for (const Notice &array : plan.resultArrays)
    result.push_back(notice(array,
                            array.path.size() > 1 && !array.path[0].isArray() ? "result_part" : "result",
                            ", " + names_.local("token", "integer(8)")));
  Lines lines = result.empty() ? Lines{} : unlikely(names_.entity("resident"), result);
  append(lines, scopeEnd(plan.atEnd));
  if (isMain) return lines;
  // After a tail call not even the flag may be read.
  if (names_.isRecursive()) lines.push_back("if (" + names_.local("token", "integer(8)") + " /= 0) then");
  append(lines, leave(), names_.isRecursive() ? 2 : 0);
  if (names_.isRecursive()) lines.emplace_back("end if");
  // Leaving restores f90cuda2_caller, and the FINAL procedures run after it.
  append(lines, scopeEnd({.finalized = plan.atEnd.finalized}));
  return lines;
}

} // namespace f90cuda::host
