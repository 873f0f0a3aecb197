// Runs Flang, then lowers what it has analysed. Flang's headers take about a minute to compile, so all the
// code that needs them is this one translation unit, whose parts are the .inc files.
#include "frontend/flang/plain_vector.h"

#include "frontend/frontend.h"
#include "frontend/module_folder.h"
#include "frontend/source_text.h"
#include "frontend/statement_text.h"

#include <fstream>

// Templates are defined before the parts that use them.
// clang-format off
#include "frontend/flang/statement_table.inc"
#include "frontend/flang/expressions.inc"
#include "frontend/flang/designators.inc"
#include "frontend/flang/calls.inc"
#include "frontend/flang/long_data.inc"
#include "frontend/flang/variables.inc"
#include "frontend/flang/procedures.inc"
#include "frontend/flang/operands.inc"
#include "frontend/flang/disagreements.inc"
#include "frontend/flang/statements.inc"
#include "frontend/flang/constructs.inc"
#include "frontend/flang/salvage.inc"
#include "frontend/flang/units.inc"
#include "frontend/flang/compiler_options.inc"
// clang-format on

namespace f90cuda::frontend {
namespace {

using common::LanguageFeature;

constexpr int unlimitedColumns = 1000000;

/// Reads off the tree what semantic analysis needs first, or would destroy.
class Prepass : public TreeVisitor {
public:
  Prepass(StatementTable &table, ModuleFolder &modules, ir::Program &program)
      : table_(table), modules_(modules), program_(program) {}

  using TreeVisitor::enter;
  void statement(parser::CharBlock source, std::optional<parser::Label> label) override {
    table_.add(source, static_cast<int>(label.value_or(0)));
    // Flang pads the line up to its last column, and gfortran does not if there is none.
    if (source.size() > unlimitedColumns / 2)
      throw UnsupportedFile{here(), "a character constant is continued from a line of unlimited length"};
  }
  bool enter(const parser::Expr & /*expr*/) override { return false; }
  bool enter(const parser::LabelDoStmt &loop) override { return noteTerminal(partOf<parser::Label>(loop)); }
  bool enter(const parser::NonLabelDoStmt &loop) override { return noteTerminal(std::get<1>(loop.t)); }
  bool enter(const parser::ModuleStmt &module) override { return define(module.v.ToString()); }

  bool enter(const parser::EndDoStmt & /*end*/) override {
    table_.setEndDo();
    return false;
  }

  bool enter(const parser::TypeBoundProcedurePart & /*bindings*/) override {
    program_.definesBindings = true;
    return true;
  }

  bool enter(const parser::UseStmt &use) override {
    ModuleNature nature = ModuleNature::Unspecified;
    if (use.nature)
      nature = use.nature == parser::UseStmt::ModuleNature::Intrinsic ? ModuleNature::Intrinsic
                                                                      : ModuleNature::NonIntrinsic;
    modules_.require(use.moduleName.ToString(), nature, here());
    return false;
  }

  bool enter(const parser::SubmoduleStmt &submodule) override {
    const auto &[ancestor, parent] = partOf<parser::ParentIdentifier>(submodule).t;
    const std::string prefix = ancestor.ToString() + "-";
    modules_.require(ancestor.ToString(), ModuleNature::NonIntrinsic, here());
    if (parent) modules_.require(prefix + parent->ToString(), ModuleNature::NonIntrinsic, here());
    return define(prefix + partOf<parser::Name>(submodule).ToString());
  }

private:
  const ir::Location &here() const { return table_[table_.last()].location; }

  bool noteTerminal(std::optional<parser::Label> label) {
    if (label) table_.setTerminalLabel(static_cast<int>(*label));
    return false;
  }

  bool define(const std::string &name) {
    modules_.define(name, here());
    program_.definedModules.push_back(name);
    return false;
  }

  StatementTable &table_;
  ModuleFolder &modules_;
  ir::Program &program_;
};

parser::Options parserOptions(const Options &options, bool ignoreImplicitNone) {
  parser::Options result;
  result.isFixedForm = options.fixedForm;
  result.fixedFormColumns = options.lineLength > 0 ? options.lineLength : unlimitedColumns;
  result.features.DisableAllWarnings();
  result.features.Enable(LanguageFeature::XOROperator);
  result.features.Enable(LanguageFeature::ClassicCComments, false);
  // Flang would widen a constant that is too large for its kind, where -fno-range-check lets it wrap.
  result.features.Enable(LanguageFeature::BigIntLiterals, false);
  result.features.Enable(LanguageFeature::BackslashEscapes, options.backslashEscapes);
  result.features.Enable(LanguageFeature::OpenMP, options.openMP);
  result.features.Enable(LanguageFeature::DefaultSave, options.allSaved);
  result.features.Enable(LanguageFeature::ImplicitNoneTypeNever, ignoreImplicitNone);
  return result;
}

common::IntrinsicTypeDefaultKinds defaultKinds(const Options &options) {
  common::IntrinsicTypeDefaultKinds kinds;
  kinds.set_defaultIntegerKind(options.defaultIntegerKind)
      .set_sizeIntegerKind(options.defaultIntegerKind)
      .set_defaultLogicalKind(options.defaultIntegerKind)
      .set_defaultRealKind(options.defaultRealKind)
      .set_doublePrecisionKind(options.doublePrecisionKind);
  return kinds;
}

/// gfortran's types on x86-64, on which SELECTED_REAL_KIND depends.
void describeTarget(evaluate::TargetCharacteristics &target) {
  for (const int halfPrecision : {2, 3}) {
    target.DisableType(common::TypeCategory::Real, halfPrecision);
    target.DisableType(common::TypeCategory::Complex, halfPrecision);
  }
}

std::vector<const parser::Message *> errorsIn(parser::Messages &messages) {
  std::vector<const parser::Message *> errors;
  for (const parser::Message &message : messages.messages())
    if (message.IsFatal()) errors.push_back(&message);
  return errors;
}

bool isAboutGnuIntrinsic(const parser::Message *error) {
  constexpr std::string_view start = "No explicit type declared for '";
  const std::string text = error->ToString();
  return text.starts_with(start) &&
         isGnuOnlyIntrinsic(text.substr(start.size(), text.size() - start.size() - 1));
}

UnsupportedFile firstError(parser::Messages &messages, const parser::AllCookedSources &cooked,
                           StatementTable &table) {
  UnsupportedFile unsupported{{}, "Flang cannot analyse this file"};
  std::optional<parser::ProvenanceRange> earliest;
  const parser::Message *first = nullptr;
  for (const parser::Message *error : errorsIn(messages)) {
    const auto where = error->GetProvenanceRange(cooked);
    if (first && (!where || (earliest && earliest->start() <= where->start()))) continue;
    first = error;
    earliest = where;
  }
  if (first) unsupported.message += ": " + first->ToString();
  if (earliest) unsupported.location = table.locate(earliest->start());
  return unsupported;
}

/// What the failed attempts on a file have found out.
struct RetryState {
  std::string text;
  bool ignoreImplicitNone = false; ///< GNU intrinsics, which Flang lacks, have no declared type.
  SemanticErrors knownErrors;

  /// False if another attempt would fail like this one.
  bool learn(parser::Messages &messages, parser::AllCookedSources &cooked, const parser::CookedSource &file,
             StatementTable &table) {
    std::vector<const parser::Message *> errors = errorsIn(messages);
    std::erase_if(errors, isAboutGnuIntrinsic);
    if (errors.empty()) return !std::exchange(ignoreImplicitNone, true);
    const_cast<parser::CookedSource &>(file).CompileProvenanceRangeToOffsetMappings(cooked.allSources());
    SemanticErrors latest;
    for (const parser::Message *error : errors) {
      const auto where = error->GetProvenanceRange(cooked);
      const auto place = where ? file.GetCharBlock({where->start(), 1}) : std::nullopt;
      if (!place) continue;
      const std::string line = std::to_string(table.locate(where->start()).line);
      latest.emplace(place->begin() - file.AsCharBlock().begin(),
                     "Flang cannot analyse line " + line + ": " + error->ToString());
    }
    const std::size_t known = knownErrors.size();
    knownErrors.merge(latest);
    return knownErrors.size() > known && latest.empty();
  }
};

/// Returns null if there is reason to try again.
std::unique_ptr<ir::Program> attempt(const Options &options, RetryState &retry) {
  auto program = std::make_unique<ir::Program>();
  program->source.fixedForm = options.fixedForm;
  program->source.lineLength = options.lineLength;
  program->source.path = options.path;
  program->source.text = retry.text;
  program->usesCompilerOptions = retry.text.ends_with(compilerOptionsNote);
  const std::string path = options.workFolder + "/source";
  const std::string serial = ir::withoutExecutableDirectives(program->source, options.directives);
  if (!(std::ofstream{path, std::ios::binary} << textForFlang(serial, options) << std::flush))
    throw UnsupportedFile{{}, "cannot write '" + path + "'"};

  parser::AllSources sources;
  parser::AllCookedSources cooked{sources};
  parser::Parsing parsing{cooked};
  const parser::Options settings = parserOptions(options, retry.ignoreImplicitNone);
  if (!parsing.Prescan(path, settings)) throw UnsupportedFile{{}, "cannot read '" + path + "'"};
  StatementTable table{cooked, program->source};
  if (!parsing.messages().AnyFatalError()) parsing.Parse(llvm::nulls());
  if (!parsing.parseTree() || !parsing.consumedWholeFile() || parsing.messages().AnyFatalError())
    throw firstError(parsing.messages(), cooked, table);

  ModuleFolder modules{options};
  Prepass prepass{table, modules, *program};
  descend(*parsing.parseTree(), prepass);
  Withholder withholder{parsing.cooked().AsCharBlock(), retry.knownErrors};
  withholder.visitAll(parsing.parseTree()->v);
  GnuDeclarations gnuDeclarations;
  descend(*parsing.parseTree(), gnuDeclarations);

  const common::IntrinsicTypeDefaultKinds kinds = defaultKinds(options);
  common::LangOptions language;
  language.OpenMPVersion = 51;
  semantics::SemanticsContext context{kinds, settings.features, language, cooked};
  context.set_moduleFileSuffix(ModuleFolder::suffix)
      .set_moduleDirectory(modules.folder())
      .set_searchDirectories({modules.folder()})
      .set_intrinsicModuleDirectories({modules.intrinsicFolder()});
  describeTarget(context.targetCharacteristics());
  hasSkippedData = false;
  if (!semantics::Semantics{context, *parsing.parseTree()}.Perform() || context.AnyFatalError()) {
    if (retry.learn(context.messages(), cooked, parsing.cooked(), table)) return nullptr;
    throw firstError(context.messages(), cooked, table);
  }
  gnuDeclarations.check(context, table);
  if (writeOutCompilerOptions(context, table, options, retry.text)) {
    retry.knownErrors.clear(); // Their places have moved.
    return nullptr;
  }

  Units{context, table, withholder.withheld, *program}.lower(*parsing.parseTree());
  if (!options.reallocates)
    for (ir::Procedure &procedure : program->procedures) forgetArrayArguments(procedure.body);
  if (options.inlinesMatmul && !ir::hasWorkshare(program->source, options.directives))
    for (ir::Procedure &procedure : program->procedures) procedure.inlinesMatmul = procedure.hasBody;
  if (!options.backslashEscapes)
    for (ir::SourceStatement &statement : program->source.statements) undoubleBackslashes(statement.text);
  program->source.words = wordsOf(program->source.statements);
  modules.publish();
  return program;
}

} // namespace

std::variant<std::unique_ptr<ir::Program>, ir::Remark> lower(const Options &options) {
  try {
    RetryState retry{readSource(options)};
    std::unique_ptr<ir::Program> program;
    while (!program) program = attempt(options, retry);
    return program;
  } catch (UnsupportedFile &unsupported) {
    if (unsupported.location.file.empty()) unsupported.location = {options.path, 1, 1};
    return ir::Remark{unsupported.location, ir::Outcome::Untranslated, unsupported.message};
  }
}

} // namespace f90cuda::frontend
