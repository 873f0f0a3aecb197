#include "host/snippets.h"

#include "ir/build.h"

#include <algorithm>

namespace f90cuda::host {
using namespace ir;
namespace {

// The values of f90cuda::Caller, as the generated code spells them.
constexpr const char *awareCaller = "0_4";
constexpr const char *foreignCaller = "1_4";
constexpr const char *callerWithTemporaries = "2_4";
constexpr const char *libraryCaller = "3_4";

constexpr std::size_t longestLine = 100;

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

bool reachesPastDeclaration(const Path &path) {
  const Part &first = path[storageStart(path)];
  if (first.subscripts.empty() || !isOpenEnded(*first.variable)) return false;
  return first.subscripts.back()->op == Op::Triplet && !first.subscripts.back()->args[1];
}

} // namespace

void append(Lines &to, const Lines &more, int indent) {
  for (const std::string &line : more) to.push_back(std::string(indent, ' ') + line);
}

std::string Snippets::call(const std::string &routine, const std::string &arguments) {
  return "call " + names_.entity(routine) + "(" + arguments + ")";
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
  if (notice.toEndOfObject || reachesPastDeclaration(path)) return "-1_8";
  return printer_.address(corner(path, [](Position) { return true; })) + " + " +
         printer_.sizeOf(firstElement(path));
}

std::string Snippets::scatteredTest(const ExprPtr &designator) {
  return ".not. " + names_.intrinsic("is_contiguous") + "(" + printer_.print(designator) + ")";
}

Snippets::Guarded Snippets::notice(const Notice &notice, std::string routine) {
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
  append(result.guards, printer_.guardsOf(checked, notice.early ? start : 0));
  if (notice.ifScattered) result.guards.push_back(scatteredTest(notice.ifScattered));

  const bool exact = notice.mode == Mode::Overwrite && !reachesPastDeclaration(path);
  if (routine.empty()) routine = notice.mode == Mode::Read ? "read" : "write";
  if (ranges.empty() || ranges.front().first != start || !mayBeStrided(*path[start].variable)) {
    result.statement = call(exact ? "overwrite" : routine, bytesOf(notice));
    return result;
  }
  std::vector<std::string> corners{printer_.address(firstElement(path))};
  for (const Position &range : ranges)
    corners.push_back(printer_.address(corner(path, [&](Position position) { return position == range; })));
  result.statement =
      call(routine + "_strided", printer_.sizeOf(firstElement(path)) + ", " + std::to_string(ranges.size()) +
                                     "_8, [" + joined(corners) + "]");
  return result;
}

/// An empty notice, whose only effect is that GCC sees the address escape.
Snippets::Guarded Snippets::naming(const Variable &variable) {
  const Path path{{&variable, std::vector(variable.rank(), triplet(nullptr, nullptr))}};
  return {printer_.guardsOf(path, 0), call("read", printer_.address(firstElement(path)) + ", 0_8")};
}

Lines Snippets::notices(const Notices &notices, bool waits) {
  std::vector<Guarded> statements;
  if (waits) statements.push_back({{}, call("wait")});
  if (notices.everything) statements.push_back({{}, call("write_all")});
  for (const Variable *variable : notices.named)
    if (variable->shape != Shape::AssumedRank &&
        (variable->type.polymorphic || variable->type.category != Category::Other))
      statements.push_back(naming(*variable));
  for (const Notice &each : notices.list) statements.push_back(notice(each));
  for (Guarded &statement : statements)
    statement.guards.insert(statement.guards.begin(), flagIsSet("resident"));
  return nest(statements);
}

Snippets::Guarded Snippets::foreignIf(const ExprPtr &designator, bool scattered) {
  Guarded result{{names_.entity("caller") + " /= 1"}, call("calling", foreignCaller)};
  append(result.guards, printer_.guardsOf(pathOf(designator), 0));
  if (scattered) result.guards.push_back(scatteredTest(designator));
  return result;
}

/// Whether a callee that is chosen at run time is aware.
std::string Snippets::awarenessTest(const Expr &call) {
  if (!call.name.empty())
    return names_.entity("has_aware_bindings") + "(" + printer_.print(call.callee) + ")";
  const Variable *variable = call.callee->variable;
  const bool undeclared = variable->storage == Storage::Dummy && !variable->pointer &&
                          !call.procedure->explicitInterface && !names_.isDeclaredProcedure(*variable);
  // LOC of a function whose result has a descriptor crashes gfortran.
  const Variable *result = call.procedure->result;
  const bool plain = !result || (result->rank() == 0 && !result->isIndirect() && !result->type.polymorphic);
  return printer_.isPure() || undeclared || !plain
             ? ".false."
             : names_.entity("is_aware") + "(" + printer_.address(call.callee) + ")";
}

Snippets::Guarded Snippets::leadingElements(const LeadingElements &leading) {
  const Path &path = leading.array.path;
  Guarded result{{flagIsSet("resident")}};
  if (!leading.symbol.empty())
    result.guards.front() =
        markerIs(leading.symbol, Marker::ReadsLeadingElements) + " .and. " + flagIsSet("resident");
  append(result.guards, printer_.guardsOf(path, 0));
  const std::string first = printer_.address(firstElement(path));
  result.statement = call("read", first + ", " + first + " + " +
                                      std::to_string(leadingCount * path.back().variable->type.bytes()));
  return result;
}

std::string Snippets::markerIs(const std::string &symbol, Marker value) {
  return names_.marker(symbol) + " == " + std::to_string(static_cast<int>(value));
}

std::string Snippets::markerTest(const MarkerTest &callee) {
  if (callee.mayBeSealed) return names_.marker(callee.symbol) + " /= 0";
  std::vector<std::string> tests{markerIs(callee.symbol, Marker::Aware)};
  if (callee.mayReadLeadingElements) tests.push_back(markerIs(callee.symbol, Marker::ReadsLeadingElements));
  if (callee.mayBeLibrary) tests.push_back(markerIs(callee.symbol, Marker::Library));
  return tests.size() == 1 ? tests.front() : "(" + joined(tests, " .or. ") + ")";
}

Lines Snippets::calling(const Calling &calling) {
  std::vector<Guarded> statements;
  std::vector<std::string> aware;
  statements.reserve(calling.leading.size());
  for (const LeadingElements &leading : calling.leading) statements.push_back(leadingElements(leading));
  for (const LibraryCall &library : calling.libraries) addLibraryCall(statements, library);
  for (const MarkerTest &callee : calling.markers) {
    const std::string test = markerTest(callee);
    if (std::ranges::find(aware, test) != aware.end()) continue;
    aware.push_back(test);
    if (callee.mayBeSealed)
      statements.push_back(
          {{markerIs(callee.symbol, Marker::Sealed) + " .and. " + flagIsSet("resident")}, call("wait")});
  }
  for (const ExprPtr &indirect : calling.indirect) aware.push_back(awarenessTest(*indirect));

  std::string ifAware = calling.temporaries ? callerWithTemporaries : awareCaller;
  std::vector<std::string> callsBack;
  callsBack.reserve(calling.callsBack.size());
  for (const std::string &symbol : calling.callsBack) callsBack.push_back(markerIs(symbol, Marker::Library));
  if (!callsBack.empty())
    ifAware =
        names_.intrinsic("merge") + "(" + joined({libraryCaller, ifAware, joined(callsBack, " .or. ")}) + ")";
  if (calling.foreign) {
    statements.push_back({{names_.entity("caller") + " /= 1"}, call("calling", foreignCaller)});
  } else if (!aware.empty()) {
    statements.push_back({{}, call("calling_if", joined(aware, " .and. ") + ", " + ifAware)});
  } else if (calling.needed) {
    statements.push_back({{}, call("calling", ifAware)});
    if (!calling.temporaries) statements.back().guards.push_back(flagIsSet("caller"));
  }
  if (calling.readsBounds && aware.empty())
    statements.push_back({{flagIsSet("resident")}, call("read_bounds")});
  for (const auto &[array, library] : calling.foreignIfScattered) {
    std::vector<std::string> &guards = statements.emplace_back(foreignIf(array, true)).guards;
    if (!library.empty()) guards.insert(guards.begin(), markerIsNot(library, Marker::Library));
  }
  for (const ExprPtr &object : calling.foreignIfPresent) statements.push_back(foreignIf(object, false));
  return nest(statements);
}

Snippets::Guarded Snippets::wholeObject(const char *routine, const Variable &variable) {
  const Path path = noticeFor(reference(&variable), Mode::Read)->path;
  Guarded result{printer_.guardsOf(path, 0), call(routine, bytesOf({path}))};
  if (!isLarge(variable)) result.guards.insert(result.guards.begin(), flagIsSet("tracking"));
  return result;
}

Lines Snippets::declarations(const std::vector<const Variable *> &objects) {
  std::vector<Guarded> statements;
  statements.reserve(objects.size());
  for (const Variable *object : objects) statements.push_back(wholeObject("declare", *object));
  return nest(statements);
}

// A FINAL procedure may read the arrays that are about to be forgotten, so they are brought back first.
Lines Snippets::scopeEnd(const ScopeEnd &end) {
  std::vector<Guarded> statements;
  statements.reserve(end.finalized.size() + end.forgotten.size());
  for (const ExprPtr &object : end.finalized) statements.push_back(foreignIf(object, false));
  for (const Variable *object : end.forgotten) statements.push_back(wholeObject("scope_end", *object));
  return nest(statements);
}

Lines Snippets::entry(const Plan &plan, bool isMain) {
  Lines lines;
  if (isMain) lines.push_back(call("start"));
  if (plan.takesToken && !isMain) {
    const std::string token = names_.local("token", "integer(8)");
    lines.push_back(token + " = 0; if (" + flagIsSet("caller") + ") " + call("enter", token));
  } else if (plan.takesToken) {
    lines.push_back(call("calling", awareCaller));
  }
  append(lines, declarations(plan.declared));
  return lines;
}

Lines Snippets::exit(const Plan &plan) {
  if (!plan.takesToken) return {};
  Lines lines = notices(plan.result);
  append(lines, scopeEnd(plan.atEnd));
  const std::string token = names_.local("token", "integer(8)");
  lines.push_back("if (" + token + " /= 0) " + call("leave", token));
  // Leaving restores f90cuda1_caller, and the FINAL procedures run after it.
  append(lines, scopeEnd({.finalized = plan.atEnd.finalized}));
  return lines;
}

Lines Snippets::fillWords(const Region &region, bool onlyMoved) {
  std::vector<Guarded> statements;
  std::size_t count = 0;
  for (const Operand &operand : region.operands) {
    const Path path = operand.object ? pathOf(operand.object) : Path{};
    const std::vector<std::string> guards = printer_.guardsOf(path, path.size());
    for (const ExprPtr &word : operand.words) {
      ++count;
      if (onlyMoved && (!operand.mayMove || &word != operand.words.data())) continue;
      const std::string store = "f90cuda_words(" + std::to_string(count) + ") = " + printer_.anyKind(word);
      const bool sharesLine =
          &word != operand.words.data() && statements.back().statement.size() + store.size() < longestLine;
      if (sharesLine)
        statements.back().statement += "; " + store;
      else
        statements.push_back({guards, store});
    }
  }
  if (onlyMoved) return nest(statements);
  if (std::ranges::any_of(statements, [](const Guarded &statement) { return !statement.guards.empty(); }))
    statements.insert(statements.begin(), {{}, "f90cuda_words(:" + std::to_string(count) + ") = 0"});
  words_ = std::max(
      {words_, count, region.reallocated ? 2 * static_cast<std::size_t>(region.reallocated->rank) : 0});
  names_.local("words", "integer(8)", "(" + std::to_string(words_) + ")");
  return nest(statements);
}

Lines Snippets::reshape(const ExprPtr &array) {
  const std::string name = printer_.print(array);
  std::vector<std::string> bounds;
  bounds.reserve(array->rank);
  for (int d = 0; d < array->rank; ++d)
    bounds.push_back("f90cuda_words(" + std::to_string(2 * d + 1) + "):f90cuda_words(" +
                     std::to_string(2 * d + 2) + ")");
  return {"if (" + status() + " /= 2) exit",
          "if (" + names_.intrinsic("allocated") + "(" + name + ")) deallocate (" + name + ")",
          "allocate (" + name + "(" + joined(bounds) + "))"};
}

/// A region's status outlasts those of the regions in its original code.
std::string Snippets::status() {
  return names_.local("status" + (open_.size() > 1 ? std::to_string(open_.size()) : ""), "integer(4)");
}

Lines Snippets::launch(const Launch &launch) {
  const Region &region = *launch.region;
  open_.push_back(&region);
  const std::string status = this->status();
  Lines attempt = fillWords(region);
  attempt.push_back("call " + names_.launcher(region.launcher) + "(f90cuda_words, " + status + ")");
  const std::string worthwhile = region.work
                                     ? printer_.anyKind(region.work) + " >= " + names_.entity("least_work")
                                     : flagIsSet("resident");
  Lines lines{status + " = 0", "if (" + worthwhile + ") then"};
  append(lines, notices(launch.forOperands), 2);
  if (region.reallocated) {
    append(attempt, reshape(region.reallocated));
    lines.emplace_back("  do");
    append(lines, attempt, 4);
    lines.emplace_back("  end do");
  } else {
    append(lines, attempt, 2);
  }
  if (launch.hasPlainCopy) append(lines, {"else", "  " + status + " = 4"});
  lines.emplace_back("end if");
  lines = names_.inOwnScope(lines);
  lines.push_back("if (" + status + (launch.hasPlainCopy ? " == 4) then" : " /= 1) then"));
  return lines;
}

Lines Snippets::endPlainCopy() { return {"else if (" + status() + " /= 1) then"}; }

Lines Snippets::endLaunch() {
  const std::string test = "if (" + status() + " == 3) ";
  Lines lines{test + call("compare", "f90cuda_words")};
  if (const Lines moved = fillWords(*open_.back(), true); !moved.empty()) {
    lines = {test + "then"};
    append(lines, moved, 2);
    append(lines, {"  " + call("compare", "f90cuda_words"), "end if"});
    lines = names_.inOwnScope(lines);
  }
  open_.pop_back();
  Lines block;
  append(block, lines, 2);
  block.emplace_back("end if");
  return block;
}

} // namespace f90cuda::host
