#include "host/write/splice.h"

#include "host/write/copied_statements.h"
#include "host/write/snippets.h"
#include "ir/build.h"
#include "support/strings.h"

#include <algorithm>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

class Splicer {
public:
  Splicer(Editor &editor, InterfaceModule &interfaces, const Source &source, const Procedure &procedure,
          const ProcedurePlan &plan)
      : editor_(editor), source_(source), procedure_(procedure), plan_(plan),
        names_(source, procedure, interfaces), printer_(names_), snippets_(names_, printer_) {}

  void splice() {
    printer_.setPure(procedure_.pure || (procedure_.host && procedure_.host->pure));
    const Lines entry = snippets_.entry(plan_, isMain());
    exit_ = snippets_.exit(plan_, isMain());
    const Lines ifPlain = plan_.plainBody ? openPlainBody(*plan_.plainBody) : Lines{};
    spliceBody(procedure_.body);
    editor_.before(procedure_.end, exit_);
    if (procedure_.header != noStatement)
      editor_.after(procedure_.header, names_.useStatements());
    else
      editor_.above(procedure_.first, names_.useStatements());
    editor_.above(procedure_.firstExecutable, names_.declarations());
    if (plan_.plainBody) {
      editor_.above(procedure_.firstExecutable, ifPlain);
      editor_.copyAbove(procedure_.firstExecutable, plainCopyOf(procedure_.body, source_));
      if (!plan_.plainBody->ownArrays.empty()) editor_.above(procedure_.firstExecutable, {"end block"});
      editor_.above(procedure_.firstExecutable, {"  return", "end if"});
    }
    editor_.above(procedure_.firstExecutable, entry);
    if (plan_.startsOpenACCDevice) editor_.above(procedure_.firstExecutable, {startsOpenACCDevice});
  }

private:
  bool isMain() const { return procedure_.kind == ProcedureKind::Main; }
  const std::string &textOf(StatementId id) const { return source_.statements[id].text; }

  void spliceBody(const Body &body) {
    StatementId previous = noStatement;
    for (const Stmt &stmt : body) {
      const StatementPlan &planned = plan_.statements.at(&stmt);
      if (stmt.head != noStatement) {
        previous = stmt.tail;
        editor_.before(stmt.head, opening(stmt, planned));
        if (planned.plainCopy == PlainCopy::IfTooSmall) splicePlainCopy(stmt, snippets_.endPlainCopy());
        if (stmt.kind != Kind::While) editor_.before(stmt.head, preparation(stmt, planned));
        if (planned.plainCopy == PlainCopy::IfIdle) {
          editor_.before(stmt.head, snippets_.ifIdle(planned.quietCallees));
          splicePlainCopy(stmt, {"else"});
        }
        spliceInside(stmt, planned);
      }
      editor_.after(previous, closing(planned));
    }
  }

  Lines openPlainBody(const PlainBody &plain) {
    Lines lines = snippets_.ifAllTooSmall(plain);
    if (!plain.ownArrays.empty()) lines.emplace_back("block");
    for (const Variable *array : plain.ownArrays) lines.push_back("  " + declarationLike(*array, ""));
    return lines;
  }

  void splicePlainCopy(const Stmt &loop, const Lines &end) {
    editor_.copyBefore(loop.head, plainCopyOf({&loop, 1}, source_));
    editor_.before(loop.head, end);
  }

  /// Every guard passes while anything is resident, so the notices can share its test.
  static bool noticesGoInGuard(const Stmt &stmt, const StatementPlan &planned) {
    return !planned.launches.empty() && planned.reductions.empty() && stmt.kind != Kind::While &&
           !planned.waits;
  }

  /// What comes once before the statement.
  Lines opening(const Stmt &stmt, const StatementPlan &planned) {
    Lines lines;
    for (const LaunchGuard &launch : planned.launches) {
      if (launch.startsOpenACCDevice) lines.emplace_back(startsOpenACCDevice);
      const bool isInnermost = &launch == &planned.launches.back();
      append(lines, snippets_.launch(
                        launch, isInnermost && noticesGoInGuard(stmt, planned) ? planned.before : Notices{},
                        isInnermost && planned.plainCopy == PlainCopy::IfTooSmall));
    }
    if (stmt.kind == Kind::While) append(lines, snippets_.notices(planned.hoisted));
    return lines;
  }

  /// What comes before each evaluation of its head, or of that `part` of it.
  Lines preparation(const Stmt &stmt, const StatementPlan &planned, TextRange part = {}) {
    Lines lines;
    for (const LaunchGuard &launch : planned.reductions) append(lines, reduction(stmt, planned, launch));
    if (planned.afterCalls) {
      if (part.empty()) part = {0, static_cast<int>(textOf(stmt.head).size())};
      append(lines, withKeptCalls(stmt, planned, *planned.afterCalls, "", part));
    }
    snippets_.setUntested(planned.isUntested);
    if (!noticesGoInGuard(stmt, planned)) append(lines, snippets_.notices(planned.before, planned.waits));
    append(lines, snippets_.loans(planned.lent));
    append(lines, snippets_.calling(planned.calling, planned.declared));
    snippets_.setUntested(false);
    if (planned.leavesFirst) append(lines, snippets_.leaveEarly());
    append(lines, snippets_.scopeEnd(planned.leaving));
    if (stmt.kind == Kind::Return) append(lines, exit_);
    if (planned.deepCopy) append(lines, snippets_.deepCopy(*planned.deepCopy));
    if (planned.directed) append(lines, planned.directed->opening);
    return lines;
  }

  Lines closing(const StatementPlan &planned) {
    Lines lines = planned.directed ? planned.directed->closing : Lines{};
    if (planned.deepCopy) lines.emplace_back("end if");
    append(lines, snippets_.afterStatement(planned.calling));
    append(lines, snippets_.afterCalls(planned.calling));
    if (planned.plainCopy == PlainCopy::IfIdle) lines.emplace_back("end if");
    append(lines, snippets_.notices(planned.after));
    append(lines, snippets_.undefined(planned.undefined));
    if (planned.afterCalls) lines.emplace_back("end if");
    for (const LaunchGuard &launch : planned.reductions)
      if (const Variable &result = *launch.region->result; result.allocatable)
        lines.push_back("deallocate (" + names_.variable(result) + ")");
    for (int ended = 0; ended < planned.regionsEnded; ++ended) append(lines, snippets_.endLaunch());
    return lines;
  }

  /// Returns its name.
  std::string declareResult(const Variable &result) {
    std::vector<std::string> bounds;
    bounds.reserve(result.bounds.size());
    for (const Bounds &each : result.bounds)
      bounds.push_back(
          result.allocatable ? ":" : printer_.anyKind(each.lower) + ":" + printer_.anyKind(each.upper));
    const std::string name = names_.local("result" + std::to_string(++results_),
                                          typeName(result.type) + (result.allocatable ? ", allocatable" : ""),
                                          bounds.empty() ? "" : "(" + support::joined(bounds) + ")");
    names_.adopt(result, name);
    return name;
  }

  Lines launchOr(const LaunchGuard &launch, const Evaluation &evaluation, const std::string &statement) {
    Lines lines = snippets_.launch(launch, evaluation.before, false);
    append(lines, snippets_.calling(evaluation.calling), 2);
    lines.push_back("  " + statement);
    append(lines, snippets_.endLaunch());
    return lines;
  }

  Lines evaluate(const Evaluation &evaluation, const StatementPlan &planned, const std::string &statement) {
    Lines lines = snippets_.notices(evaluation.before);
    append(lines, snippets_.calling(evaluation.calling, planned.declared));
    lines.push_back(statement);
    append(lines, snippets_.afterStatement(evaluation.calling));
    append(lines, snippets_.afterCalls(evaluation.calling));
    return lines;
  }

  /// The first branch of an IF, whose ELSE is to hold the assignment that `start` and `range` make.
  Lines withKeptCalls(const Stmt &stmt, const StatementPlan &planned, const LaunchGuard &launch,
                      std::string start, TextRange range) {
    Lines lines = snippets_.ifTracking();
    std::vector<std::string> results;
    for (const auto &[call, result] : launch.region->kept) {
      const Evaluation &evaluation = launch.kept[results.size()];
      results.push_back(declareResult(*result));
      const std::string keeping = "call " +
                                  names_.arrayRoutine("keep", typeName(result->type), result->rank()) + "(" +
                                  results.back() + ", " + editor_.text(stmt.head, call.text) + ")";
      append(lines, evaluate(evaluation, planned, keeping), 2);
      start += editor_.text(stmt.head, {range.begin, call.text.begin}) + results.back();
      range.begin = call.text.end;
    }
    append(lines, launchOr(launch, launch.afterCalls, start + editor_.text(stmt.head, range)), 2);
    append(lines, {"  deallocate (" + support::joined(results) + ")", "else"});
    return lines;
  }

  Lines reduction(const Stmt &stmt, const StatementPlan &planned, const LaunchGuard &launch) {
    const std::string name = declareResult(*launch.region->result);
    const TextRange range = launch.region->reduction->text;
    const std::string original = name + " = " + editor_.text(stmt.head, range);
    Lines lines;
    if (launch.kept.empty()) {
      lines = launchOr(launch, launch.reduction, original);
    } else {
      lines = withKeptCalls(stmt, planned, launch, name + " = ", range);
      append(lines, evaluate(launch.reduction, planned, original), 2);
      lines.emplace_back("end if");
    }
    editor_.replace(stmt.head, range, name);
    return lines;
  }

  void spliceInside(const Stmt &stmt, const StatementPlan &planned) {
    if (isIndivisible(stmt)) return;
    if (stmt.kind == Kind::If)
      return stmt.form == Form::OneLine ? spliceOneLineIf(stmt) : spliceBranches(stmt, false);
    if (stmt.kind == Kind::SelectType) return spliceAlternatives(stmt);
    if (stmt.kind == Kind::While) spliceCondition(stmt, planned);
    if (!planned.limits.empty()) editor_.after(stmt.head, snippets_.progress(planned.limits));
    const bool wasPure = printer_.isPure();
    printer_.setPure(wasPure || stmt.kind == Kind::Concurrent);
    Lines end = stmt.kind == Kind::Concurrent ? lowerLocality(stmt) : Lines{};
    spliceBody(stmt.body);
    const bool sharesTail = stmt.form == Form::LabelledDo && !stmt.body.empty() &&
                            stmt.body.back().head != noStatement && stmt.body.back().tail == stmt.tail;
    const Lines scopeEnd = snippets_.scopeEnd(planned.atEnd);
    printer_.setPure(wasPure);

    if (sharesTail) {
      editor_.after(stmt.tail, scopeEnd);
      editor_.after(stmt.tail, end);
      editor_.endLabelledDo(stmt.head, stmt.part, stmt.tail);
    } else if (stmt.kind == Kind::Concurrent) {
      editor_.above(stmt.tail, scopeEnd);
      editor_.above(stmt.tail, end);
    } else {
      editor_.before(stmt.tail, scopeEnd);
    }
  }

  void spliceAlternatives(const Stmt &select) {
    for (const Stmt &alternative : select.body) {
      spliceBody(alternative.body);
      editor_.after(alternative.tail, snippets_.scopeEnd(plan_.statements.at(&alternative).atEnd));
    }
  }

  // if (c) s  ->  if (c) then; ...; s; ...; end if
  void spliceOneLineIf(const Stmt &stmt) {
    if (stmt.body.empty()) return;
    const Stmt &inner = stmt.body.front();
    const StatementPlan &planned = plan_.statements.at(&inner);
    Lines lines = opening(inner, planned);
    append(lines, preparation(inner, planned, stmt.part));
    const Lines after = closing(planned);
    if (lines.empty() && after.empty()) return;
    lines.push_back(editor_.text(stmt.head, stmt.part));
    append(lines, after);
    Lines block;
    append(block, lines, 2);
    block.emplace_back("end if");
    editor_.replace(stmt.head, stmt.part, "then");
    editor_.after(stmt.head, block);
  }

  // else if (c) then  ->  else; ...; if (c) then. Once `nested`, the branches belong to an IF without the
  // construct's name.
  void spliceBranches(const Stmt &stmt, bool nested) {
    spliceBody(stmt.body);
    if (stmt.otherwise.size() != 1 || stmt.otherwise.front().form != Form::ElseIf) {
      if (nested && stmt.middle != noStatement) editor_.replace(stmt.middle, "else");
      spliceBody(stmt.otherwise);
      return;
    }
    const Stmt &next = stmt.otherwise.front();
    const StatementPlan &planned = plan_.statements.at(&next);
    Lines lines = opening(next, planned);
    append(lines, preparation(next, planned));
    const std::string head = "if (" + editor_.text(next.head, next.conditionText) + ") then";
    if (lines.empty()) {
      if (nested) editor_.replace(next.head, "else " + head);
      spliceBranches(next, nested);
      return;
    }
    lines.push_back(head);
    editor_.replace(next.head, "else");
    editor_.after(next.head, lines);
    spliceBranches(next, true);
    editor_.above(next.tail, {"end if"});
    editor_.above(next.tail, closing(planned));
  }

  // do while (c)  ->  do; ...; if (.not. (c)) exit
  void spliceCondition(const Stmt &loop, const StatementPlan &planned) {
    Lines lines = preparation(loop, planned);
    if (lines.empty()) return;
    lines.push_back("if (.not. (" + editor_.text(loop.head, loop.conditionText) + ")) exit");
    TextRange control = loop.controlText;
    const std::size_t previous = textOf(loop.head).find_last_not_of(' ', control.begin - 1);
    if (textOf(loop.head)[previous] == ',') control.begin = static_cast<int>(previous);
    editor_.replace(loop.head, control, "");
    editor_.after(loop.head, lines);
  }

  /// Turns locality specifiers, which gfortran 12 refuses, into a BLOCK in the loop. Returns the lines that
  /// close it.
  Lines lowerLocality(const Stmt &loop) {
    if (loop.controlText.empty()) return {};
    editor_.replace(loop.head, loop.controlText, "");
    std::vector<std::string> outerNames;
    Lines declarations;
    Lines copies;
    for (const Variable *local : loop.locals) {
      const bool initialized =
          std::ranges::find(loop.initializedLocals, local) != loop.initializedLocals.end();
      const std::string outer = "f90cuda_outer" + std::to_string(outerNames.size() + 1);
      const std::string declaration = declarationLike(*local, outer);
      declarations.push_back(declaration);
      if (initialized) copies.push_back(local->name + (local->pointer ? " => " : " = ") + outer);
      if (initialized || declaration.find(outer) != std::string::npos)
        outerNames.push_back(outer + " => " + local->name);
    }
    if (declarations.empty()) return {};
    if (!outerNames.empty()) editor_.after(loop.head, {"associate (" + support::joined(outerNames) + ")"});
    editor_.after(loop.head, {"block"});
    editor_.after(loop.head, declarations);
    editor_.after(loop.head, copies);
    return outerNames.empty() ? Lines{"end block"} : Lines{"end block", "end associate"};
  }

  std::string declarationLike(const Variable &local, const std::string &outer) {
    std::vector<std::string> bounds;
    for (int d = 0; d < local.rank(); ++d) {
      const auto bound = [&](const ExprPtr &declared, const char *inquiry) {
        if (local.pointer) return std::string();
        if (constantOf(declared)) return printer_.anyKind(declared);
        return names_.intrinsic(inquiry) + "(" + outer + ", " + std::to_string(d + 1) + ", 8)";
      };
      bounds.push_back(bound(local.bounds[d].lower, "lbound") + ":" + bound(local.bounds[d].upper, "ubound"));
    }
    std::string text = typeName(local.type) +
                       (local.pointer  ? ", pointer"
                        : local.target ? ", target"
                                       : "") +
                       " :: " + local.name;
    if (!bounds.empty()) text += "(" + support::joined(bounds) + ")";
    if (local.type.category == Category::Character)
      text += "*(" + names_.intrinsic("len") + "(" + outer + "))";
    return text;
  }

  Editor &editor_;
  const Source &source_;
  const Procedure &procedure_;
  const ProcedurePlan &plan_;
  FortranNames names_;
  FortranPrinter printer_;
  Snippets snippets_;
  Lines exit_;
  int results_ = 0;
};

} // namespace

void spliceProcedure(Editor &editor, InterfaceModule &interfaces, const Source &source,
                     const Procedure &procedure, const ProcedurePlan &plan) {
  Splicer(editor, interfaces, source, procedure, plan).splice();
}

} // namespace f90cuda::host
