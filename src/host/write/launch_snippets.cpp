// The part of Snippets that writes a region's guard.
#include "f90cuda/abi/launch_status.h"
#include "host/write/snippets.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/strings.h"

#include <algorithm>

namespace f90cuda::host {
using namespace facts;
using namespace ir;
namespace {

constexpr std::size_t longestLine = 100;

std::string word(std::size_t number) { return "f90cuda_words(" + std::to_string(number) + ")"; }

} // namespace

Snippets::Words Snippets::wordsOf(const LaunchSite &region, bool onlyMoved) {
  Words words;
  std::vector<Guarded> statements;
  std::size_t count = 0;
  for (const Operand &operand : region.operands) {
    const std::size_t first = count + 1;
    count += operand.words.size();
    if (onlyMoved && !operand.mayMove) continue;
    if (operand.isCopied) {
      const std::string copy = "f90cuda_value" + std::to_string(first);
      const std::string scalar = printer_.print(operand.object);
      words.declarations.push_back(typeName(operand.object->type) + ", target :: " + copy);
      statements.push_back(
          {{}, copy + " = " + scalar + "; " + word(first) + " = " + printer_.addressOfName(copy)});
      if (operand.isWritten) words.copyingBack.push_back(scalar + " = " + copy);
      continue;
    }
    const Path path = operand.object ? pathOf(operand.object) : Path{};
    const std::vector<std::string> guards = printer_.guardsOf(path, path.size(), true);
    for (std::size_t i = 0; i < (onlyMoved ? 1 : operand.words.size()); ++i) {
      const std::string store = word(first + i) + " = " + printer_.anyKind(operand.words[i]);
      if (i > 0 && statements.back().statement.size() + store.size() < longestLine)
        statements.back().statement += "; " + store;
      else
        statements.push_back({guards, store});
    }
  }
  if (std::ranges::any_of(statements, [](const Guarded &statement) { return !statement.guards.empty(); }))
    statements.insert(statements.begin(), {{}, "f90cuda_words = 0"});
  words.filling = nest(statements);
  std::string size = std::to_string(
      std::max({std::size_t{1}, count, 2 * region.aimedPointers.size(),
                region.reallocated ? 2 * static_cast<std::size_t>(region.reallocated->rank) : 0}));
  // An automatic array takes no room in the frames of a deep recursion.
  if (names_.isRecursive()) size += " + " + names_.entity("tracking");
  words.declarations.push_back("integer(8) :: f90cuda_words(" + size + ")");
  return words;
}

Lines Snippets::noticesIf(const std::string &condition, const Notices &notices) {
  std::vector<Guarded> statements = guardedNotices(notices, false);
  guard(statements, 0, condition);
  return nest(statements);
}

/// A term of zero, by which the region's implicitly typed scalars appear before the guard's BLOCK.
std::string Snippets::implicitNames(const LaunchSite &region) {
  std::vector<std::string> ranks;
  const auto mention = [&](const ExprPtr &node) {
    if (node->op != Op::Variable || !names_.isImplicit(*node->variable)) return;
    const std::string rank = names_.intrinsic("rank") + "(" + printer_.print(node) + ")";
    if (std::ranges::find(ranks, rank) == ranks.end()) ranks.push_back(rank);
  };
  for (const Operand &operand : region.operands) walk(operand.object, mention);
  return ranks.empty() ? "" : " + 0*(" + support::joined(ranks, " + ") + ")";
}

Lines Snippets::reshape(const ExprPtr &array) {
  const std::string name = printer_.print(array);
  std::vector<std::string> bounds;
  bounds.reserve(array->rank);
  for (int d = 0; d < array->rank; ++d) bounds.push_back(word(2 * d + 1) + ":" + word(2 * d + 2));
  return {"if (" + status() + " /= " + std::to_string(f90cuda::reshape) + ") exit",
          "if (" + names_.intrinsic("allocated") + "(" + name + ")) deallocate (" + name + ")",
          "allocate (" + name + "(" + support::joined(bounds) + "))"};
}

/// A region's status outlasts those of the regions in its original code.
std::string Snippets::status(std::size_t depth) {
  return names_.local("status" + (depth > 1 ? std::to_string(depth) : ""), "integer(4)");
}

/// It does not matter while anything is resident, and its elements may then be out of date.
std::string Snippets::estimateOf(const ExprPtr &work) {
  if (!contains(work, [](const Expr &node) { return node.op == Op::Index; })) return printer_.anyKind(work);
  return names_.intrinsic("merge") + "(0_8, " + printer_.print(work) + ", " + flagIsSet("resident") + ")";
}

std::string Snippets::workOf(const LaunchSite &region) {
  if (!region.waitsForLink) return estimateOf(region.work);
  return "(" + printer_.print(region.work) + ")*" + names_.weight(region.launcher);
}

Lines Snippets::launch(const LaunchGuard &launch, const Notices &first, bool hasPlainCopy) {
  const LaunchSite &region = *launch.region;
  const bool isCovered = !open_.empty() && open_.back()->coversInside;
  open_.push_back(&launch);
  const std::string status = this->status();
  Lines lines{status + " = " + std::to_string(tooSmall) + implicitNames(region)};
  const std::string worthwhile = region.work ? names_.intrinsic("transfer") + "(" + workOf(region) +
                                                   " >= " + names_.entity("least_work") + ", 0_4)"
                                             : names_.entity("resident");
  const bool needsOuterScope = names_.hasBorrowed();

  Lines attempt = noticesIf(flagIsSet("resident"), launch.forOperands);
  if (entersAtLaunch_) append(attempt, nest({enter()}));
  Words words = wordsOf(region, false);
  words.declarations.emplace_back("integer(4) :: f90cuda_outcome");
  Lines call = std::move(words.filling);
  if (launch.originalIsThreaded) call.push_back(this->call("original_is_threaded"));
  call.push_back("call " + names_.launcher(region.launcher) + "(f90cuda_words, f90cuda_outcome)");
  call.push_back(status + " = f90cuda_outcome");
  if (region.reallocated) {
    append(call, reshape(region.reallocated));
    attempt.emplace_back("do");
    append(attempt, call, 2);
    attempt.emplace_back("end do");
  } else {
    append(attempt, call);
  }
  for (const std::string &copy : words.copyingBack)
    attempt.push_back("if (" + status + " == " + std::to_string(ran) + ") " + copy);
  for (std::size_t number = 0; number < region.aimedPointers.size(); ++number) {
    const auto &[pointer, array] = region.aimedPointers[number];
    attempt.push_back("if (" + status + " == " + std::to_string(ran) + " .and. " + word(2 * number + 1) +
                      " /= 0) " + printer_.print(pointer) + " => " + printer_.print(array) + "(" +
                      word(2 * number + 2) + ")");
  }

  Lines guarded = ifUnlikely(worthwhile);
  append(guarded, needsOuterScope ? attempt : names_.inOwnScope(attempt, words.declarations), 2);
  guarded.emplace_back("end if");
  if (needsOuterScope) guarded = names_.inOwnScope(guarded, words.declarations);
  // The user's names must not first appear in a BLOCK.
  const Lines given = noticesIf(status + " /= " + std::to_string(ran) + " .and. " + status +
                                    " /= " + std::to_string(tooSmall) + " .and. " + flagIsSet("resident"),
                                first);
  guarded.insert(guarded.end() - (needsOuterScope ? 0 : 1), given.begin(), given.end());

  if (isCovered)
    lines.push_back("if (" + this->status(open_.size() - 1) + " /= " + std::to_string(tooSmall) + ") then");
  append(lines, guarded, isCovered ? 2 : 0);
  if (isCovered) lines.emplace_back("end if");
  lines.push_back("if (" + status +
                  (hasPlainCopy ? " == " + std::to_string(tooSmall) : " /= " + std::to_string(ran)) +
                  ") then");
  return lines;
}

// No estimate is too small while anything is resident.
Lines Snippets::ifAllTooSmall(const PlainBody &plain) {
  const std::vector<ExprPtr> &work = plain.work;
  const std::string untracked = plain.hasCalls ? names_.entity("tracking") + " == 0" : "";
  if (work.empty() && plain.hasCalls) return {"if (" + untracked + ") then"};
  if (work.empty()) return ifIdle({});
  ExprPtr largest = work.front();
  for (const ExprPtr &estimate : work) largest = maximum(largest, estimate);
  return {"if (" + estimateOf(largest) + " < " + names_.entity("least_work") +
          (plain.hasCalls ? " .and. " + untracked : "") + ") then"};
}

Lines Snippets::endPlainCopy() { return {"else if (" + status() + " /= " + std::to_string(ran) + ") then"}; }

Lines Snippets::endLaunch() {
  const std::string test = "  if (" + status() + " == " + std::to_string(toBeCompared) + ") ";
  const LaunchSite &region = *open_.back()->region;
  open_.pop_back();
  if (std::ranges::none_of(region.operands, &Operand::mayMove))
    return {test + call("compare", "[0_8]"), "end if"};
  Words words = wordsOf(region, true);
  words.filling.push_back(call("compare", "f90cuda_words"));
  Lines lines{test + "then"};
  append(lines, names_.inOwnScope(words.filling, words.declarations), 4);
  append(lines, {"  end if", "end if"});
  return lines;
}

} // namespace f90cuda::host
