#include "lowering.h"

#include "ir/verify.h"

#include <fstream>
#include <sstream>

namespace f90cuda::frontend {

Lowering::Lowering() {
  std::string name = testing::TempDir() + "f90cuda-frontend-XXXXXX";
  if (!mkdtemp(name.data())) throw std::runtime_error("cannot create " + name);
  folder = name;
  options.intrinsicModuleFolder = INTRINSIC_MODULE_FOLDER;
  options.findModule = [this](const std::string &module) -> std::optional<std::string> {
    if (!modules.contains(module)) return std::nullopt;
    return modules.at(module);
  };
}

Lowering::~Lowering() { std::filesystem::remove_all(folder); }

std::string Lowering::write(const std::string &name, const std::string &text) const {
  const std::filesystem::path path = folder / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream{path} << text;
  return path;
}

std::variant<std::unique_ptr<ir::Program>, ir::Remark> Lowering::run(const std::string &text) {
  options.path = write("source", text + "\n");
  options.workFolder = folder / std::to_string(++runs_);
  std::filesystem::create_directory(options.workFolder);
  return lower(options);
}

const ir::Program &Lowering::lowered(const std::string &text) {
  auto result = run(text);
  if (const auto *remark = std::get_if<ir::Remark>(&result))
    throw std::runtime_error("line " + std::to_string(remark->location.line) + ": " + remark->message);
  const ir::Program &program = *programs_.emplace_back(std::move(std::get<0>(result)));
  ir::verify(program);
  for (const std::string &name : program.definedModules) {
    std::ostringstream contents;
    contents << std::ifstream{options.workFolder + "/" + name + ".mod"}.rdbuf();
    modules[name] = contents.str();
  }
  return program;
}

ir::Remark Lowering::refused(const std::string &text) { return std::get<ir::Remark>(run(text)); }

const ir::Procedure &Lowering::procedure(const std::string &name) const {
  for (const ir::Procedure &candidate : programs_.back()->procedures)
    if (candidate.name == name) return candidate;
  throw std::runtime_error("no procedure " + name);
}

const ir::Variable &Lowering::variable(const std::string &name) const {
  for (const ir::Variable &candidate : programs_.back()->variables)
    if (candidate.name == name) return candidate;
  throw std::runtime_error("no variable " + name);
}

const ir::SourceStatement &Lowering::statement(ir::StatementId id) const {
  return programs_.back()->source.statements.at(id);
}

std::string Lowering::text(const ir::Stmt &stmt, ir::TextRange range) const {
  return statement(stmt.head).text.substr(range.begin, range.end - range.begin);
}

const ir::Body &Lowering::body(const std::string &text) {
  const ir::Procedure *last = nullptr;
  for (const ir::Procedure &candidate : lowered(text).procedures)
    if (candidate.end != ir::noStatement) last = &candidate;
  if (!last || !last->hasBody) throw std::runtime_error(last ? last->obstacle : "no procedure");
  return last->body;
}

ir::ExprPtr Lowering::expression(const std::string &declarations, const std::string &expression) {
  const ir::Stmt &call = body(declarations + "\ncall show(" + expression + ")\nend").back();
  if (call.kind != ir::Kind::Call) throw std::runtime_error("not understood: " + expression);
  return call.value->args.at(0);
}

} // namespace f90cuda::frontend
