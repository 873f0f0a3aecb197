#include "transform/draft.h"

#include "ir/build.h"
#include "ir/print.h"
#include "ir/walk.h"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace f90cuda::transform {

using namespace ir;

namespace {

/// C++'s keywords, the C library's macros in lower case, and the names that generated code uses itself.
bool isReserved(const std::string &name) {
  static const std::set<std::string> reserved = [] {
    std::istringstream words(
        "alignas alignof and and_eq asm auto bitand bitor bool break case catch char "
        "char8_t char16_t char32_t class "
        "compl concept const consteval constexpr constinit const_cast continue co_await "
        "co_return co_yield decltype "
        "default delete do double dynamic_cast else enum explicit export extern false "
        "float for friend goto if inline "
        "int long mutable namespace new noexcept not not_eq nullptr operator or or_eq "
        "private protected public "
        "register reinterpret_cast requires return short signed sizeof static "
        "static_assert static_cast struct switch "
        "template this thread_local throw true try typedef typeid typename typeof union "
        "unsigned using virtual void "
        "volatile wchar_t while xor xor_eq alloca assert errno linux offsetof stderr "
        "stdin stdout unix isascii toascii issubnormal math_errhandling strdupa "
        "at begin bins declined end entry execution fortran generator interval lane lead "
        "layout merge module part ran "
        "decline highest lowest reshape speculation status std totals words work worker workers");
    return std::set<std::string>(std::istream_iterator<std::string>(words), {});
  }();
  return reserved.contains(name);
}

} // namespace

Variable &Draft::newVariable(const std::string &hint, Type type, Storage storage) {
  std::string stem = hint;
  std::ranges::replace_if(stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  if (stem.empty() || stem[0] == '_') stem.insert(0, "v");
  std::string name = isReserved(stem) ? stem + "_" : stem;
  for (int number = 2; !names_.insert(name).second; ++number) name = stem + "_" + std::to_string(number);
  return variables_.emplace_back(Variable{.name = name, .type = type, .storage = storage});
}

Variable &Draft::newArray(const std::string &hint, Type type, const std::vector<ExprPtr> &extents) {
  Variable &array = newVariable(hint, type);
  for (const ExprPtr &extent : extents) array.bounds.push_back({integer(1), extent});
  if (!extents.empty()) array.shape = Shape::Explicit;
  return array;
}

bool Draft::isFresh(const Variable *variable, const Stmt &loop) const {
  const auto found = freshIn.find(variable);
  return found != freshIn.end() && found->second.contains(loop.id);
}

bool Draft::isMarked(const Stmt &loop, Directive directive) const {
  const auto found = directives.find(loop.id);
  return found != directives.end() && found->second == directive;
}

Stmt Draft::newLoop(const Location &location, Range range, Body statements) {
  Stmt loop = doLoop(location, std::move(range), std::move(statements));
  loop.id = newId();
  return loop;
}

void Draft::require(const ExprPtr &condition) {
  if (constantOf(condition) == 1) return;
  if (std::ranges::none_of(requirements, [&](const ExprPtr &old) { return equal(old, condition); }))
    requirements.push_back(condition);
}

HostData *Draft::hostData(const Variable *variable) {
  const auto found = std::ranges::find(data, variable, &HostData::variable);
  return found == data.end() ? nullptr : &*found;
}

const HostData *Draft::hostData(const Variable *variable) const {
  return const_cast<Draft *>(this)->hostData(variable);
}

bool Draft::isLiveAfter(const Variable *variable) const {
  const HostData *host = hostData(variable);
  return host && options.isLive(rootOf(host->designator));
}

std::string Draft::describe(const Variable *variable) const {
  const HostData *host = hostData(variable);
  if (!host) return variable->name;
  return toString(host->parts.empty() ? host->designator : host->parts[0]);
}

Stmt jump(int label) { return {.kind = Kind::Goto, .jumps = {label}}; }
Stmt landing(int label) { return {.kind = Kind::Continue, .label = label}; }

Stmt abandon(const std::string &why) {
  Stmt stmt{.kind = Kind::Abandon};
  if (!why.empty())
    stmt.reads = {makeExpr({.op = Op::Constant, .type = {Category::Character, 1}, .value = why})};
  return stmt;
}

} // namespace f90cuda::transform
