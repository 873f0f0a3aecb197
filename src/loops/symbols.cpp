#include "loops/symbols.h"

#include <iterator>
#include <sstream>

namespace f90cuda::loops {
namespace {

constexpr const char *cppKeywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t "
    "class compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield "
    "decltype default delete do double dynamic_cast else enum explicit export extern false float for friend "
    "goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private "
    "protected public register reinterpret_cast requires return short signed sizeof static static_assert "
    "static_cast struct switch template this thread_local throw true try typedef typeid typename typeof "
    "union "
    "unsigned using virtual void volatile wchar_t while xor xor_eq";
constexpr const char *lowerCaseMacros = "alloca assert errno linux offsetof stderr stdin stdout unix isascii "
                                        "toascii issubnormal math_errhandling strdupa";
/// A new name in generated code should hold a capital, as no Fortran name does. It then needs no entry here.
constexpr const char *generatedNames =
    "at begin bins decline declined end entry execution fortran generator highest interval lane layout lead "
    "lowest merge module part ran reshape speculation status std totals words work worker workers";

bool isReserved(const std::string &name) {
  static const std::set<std::string> reserved = [] {
    std::set<std::string> names;
    for (const char *list : {cppKeywords, lowerCaseMacros, generatedNames}) {
      std::istringstream words(list);
      names.insert(std::istream_iterator<std::string>(words), {});
    }
    return names;
  }();
  return reserved.contains(name);
}

} // namespace

Variable &Symbols::newVariable(const std::string &hint, Type type, Storage storage) {
  std::string stem = hint;
  std::ranges::replace_if(stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  if (stem.empty() || stem[0] == '_') stem.insert(0, "v");
  std::string name = isReserved(stem) ? stem + "_" : stem;
  for (int number = 2; variables_.contains(name); ++number) name = stem + "_" + std::to_string(number);
  Variable &variable = variables_[name] = {.name = name, .type = type, .storage = storage};
  addresses_.insert(&variable);
  return variable;
}

Variable &Symbols::newArray(const std::string &hint, Type type, std::vector<Bounds> bounds) {
  Variable &array = newVariable(hint, type);
  array.shape = Shape::Explicit;
  array.bounds = std::move(bounds);
  return array;
}

bool Symbols::isLocalTo(const Variable *variable, int scope) const {
  const auto found = scopes_.find(variable);
  return found != scopes_.end() && found->second.contains(scope);
}

void Symbols::mergeScope(int old, int scope) {
  for (auto &[variable, scopes] : scopes_)
    if (scopes.contains(old)) scopes.insert(scope);
}

} // namespace f90cuda::loops
