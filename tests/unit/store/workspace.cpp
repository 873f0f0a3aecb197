#include "workspace.h"

#include "frontend/frontend.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "store/module_search.h"
#include "store/paths.h"
#include "store/side_file.h"

#include <llvm/Support/Program.h>

#include <algorithm>

namespace f90cuda::store {
namespace {

const ir::Body &mainBody(const ir::Program &program) {
  return std::ranges::find(program.procedures, ir::ProcedureKind::Main, &ir::Procedure::kind)->body;
}

template <class Node> const Node &onlyOneNamed(const std::deque<Node> &nodes, const std::string &name) {
  const auto count = std::ranges::count(nodes, name, &Node::name);
  if (count != 1) throw std::runtime_error(std::to_string(count) + " nodes are named '" + name + "'");
  return *std::ranges::find(nodes, name, &Node::name);
}

} // namespace

void Workspace::compileWithGfortran(const std::string &source) {
  const std::string path = folder / "source.f90";
  support::writeFile(path, source + "\n");
  const auto gfortran = llvm::sys::findProgramByName("gfortran");
  if (!gfortran) throw std::runtime_error("gfortran is not installed");
  if (llvm::sys::ExecuteAndWait(*gfortran,
                                {*gfortran, "-fsyntax-only", "-w", "-J", folder.path().string(), path}) != 0)
    throw std::runtime_error("gfortran refused:\n" + source);
}

std::unique_ptr<ir::Program> Workspace::compileWithSideFiles(const std::string &source) {
  std::unique_ptr<ir::Program> program = lower(source);
  compileWithGfortran(source);
  std::filesystem::create_directory(folder / ".f90cuda");
  for (const std::string &module : program->definedModules) {
    std::string stem = module;
    std::ranges::replace(stem, '-', '@');
    const std::string modFile = folder / (stem + (stem == module ? ".mod" : ".smod"));
    support::writeFile(sideFilePath(modFile),
                       makeSideFile(*program, module, support::readFile(*workFolder_ / (module + ".mod")),
                                    support::readFile(modFile)));
  }
  return program;
}

std::unique_ptr<ir::Program> Workspace::tryToLower(const std::string &source) {
  workFolder_ = std::make_unique<support::TemporaryFolder>();
  const std::string path = folder / "source.f90";
  support::writeFile(path, source + "\n");
  ModuleSearch search(searchFolders);
  auto result =
      frontend::lower({.path = path,
                       .searchFolders = searchFolders,
                       .intrinsicModuleFolder = INTRINSIC_MODULE_FOLDER,
                       .workFolder = workFolder_->path(),
                       .findModule = [&](const std::string &name) { return search.findModule(name); }});
  auto *program = std::get_if<std::unique_ptr<ir::Program>>(&result);
  if (program) {
    search.importBodies(**program);
    ir::verify(**program);
  }
  refusal = program ? "" : std::get<ir::Remark>(result).message;
  problems = search.problems();
  return program ? std::move(*program) : nullptr;
}

bool Workspace::refusesPartOf(const std::string &source) {
  const std::unique_ptr<ir::Program> program = tryToLower(source);
  return !program || std::ranges::any_of(program->procedures, [](const ir::Procedure &procedure) {
    return !procedure.hasBody && procedure.obstacle.starts_with("Flang cannot analyse");
  });
}

std::unique_ptr<ir::Program> Workspace::lower(const std::string &source) {
  std::unique_ptr<ir::Program> program = tryToLower(source);
  if (!program) throw std::runtime_error(refusal);
  return program;
}

std::string Workspace::lowerMain(const std::string &source) {
  const std::unique_ptr<ir::Program> program = lower(source);
  ir::Body body = mainBody(*program);
  std::erase_if(body, [](const ir::Stmt &stmt) { return stmt.kind == ir::Kind::Continue; });
  return ir::toString(body);
}

std::vector<std::string> Workspace::calledSymbols(const std::string &source) {
  const std::unique_ptr<ir::Program> program = lower(source);
  std::vector<std::string> symbols;
  ir::walkExprs(mainBody(*program), [&](const ir::ExprPtr &expr) {
    if (expr->op == ir::Op::Call) symbols.push_back(expr->procedure->symbol);
  });
  return symbols;
}

const ir::Procedure &procedureNamed(const ir::Program &program, const std::string &name) {
  return onlyOneNamed(program.procedures, name);
}

const ir::Variable &variableNamed(const ir::Program &program, const std::string &name) {
  return onlyOneNamed(program.variables, name);
}

} // namespace f90cuda::store
