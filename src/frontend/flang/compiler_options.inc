// The host code is compiled with other flags than the user's, so COMPILER_OPTIONS() cannot stay in it.
#include "frontend/flang/statement_table.h"
#include "frontend/source_text.h"

namespace f90cuda::frontend {
namespace {

/// The last line of a program's text, if references to COMPILER_OPTIONS() were replaced in it.
constexpr std::string_view compilerOptionsNote = "! COMPILER_OPTIONS() is written out above.\n";

bool isCompilerOptions(const Symbol *symbol) {
  return symbol && symbol->GetUltimate().name() == "__builtin_compiler_options";
}

/// The names that the function has in some scope.
void collectAliases(const Scope &scope, std::set<std::string> &names) {
  if (scope.IsModuleFile()) return;
  for (const auto &[name, symbol] : scope)
    if (isCompilerOptions(&*symbol)) names.insert(name.ToString());
  for (const Scope &child : scope.children()) collectAliases(child, names);
}

/// Each `name()` outside character constants that is no component, from the name to the last parenthesis.
std::vector<parser::CharBlock> referencesWithoutArguments(parser::CharBlock statement) {
  std::vector<parser::CharBlock> references;
  for (const char *at = statement.begin(); at < statement.end(); ++at) {
    if (*at == '\'' || *at == '"') at = std::find(at + 1, statement.end() - 1, *at);
    if (!parser::IsLegalIdentifierStart(*at)) continue;
    const char *name = at;
    const auto skipBlanks = [](const char *from) { return from + std::strspn(from, " "); };
    while (parser::IsLegalInIdentifier(at[1])) ++at;
    const char *open = skipBlanks(at + 1);
    const char *close = skipBlanks(open + 1);
    const bool isComponent = name > statement.begin() && name[name[-1] == ' ' ? -2 : -1] == '%';
    if (*open == '(' && *close == ')' && !isComponent) references.emplace_back(name, close + 1);
  }
  return references;
}

/// Replaces each reference in `text` by its value. False if there is none.
bool writeOutCompilerOptions(semantics::SemanticsContext &context, const StatementTable &table,
                             const Options &options, std::string &text) {
  std::set<std::string> aliases;
  collectAliases(context.globalScope(), aliases);
  if (aliases.empty() || text.ends_with(compilerOptionsNote)) return false;
  bool found = false;
  for (ir::StatementId id = table.last(); id >= 0; --id) {
    std::vector<parser::CharBlock> references = referencesWithoutArguments(table.cookedText(id));
    std::ranges::reverse(references);
    for (const parser::CharBlock reference : references) {
      const parser::CharBlock name{reference.begin(), std::strcspn(reference.begin(), " (")};
      if (!aliases.contains(name.ToString()) || !isCompilerOptions(context.FindScope(name).FindSymbol(name)))
        continue;
      substituteConstant(text, table.offsetOf(name.begin()).value(),
                         table.offsetOf(&reference.back()).value(), options.compilerOptions, options);
      found = true;
    }
  }
  if (found) text += compilerOptionsNote;
  return found;
}

} // namespace
} // namespace f90cuda::frontend
