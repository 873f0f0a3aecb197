#include "driver/toolchain.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <cstdlib>
#include <unistd.h>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

const char *const self = "/proc/self/exe";
/// Set for the programs that the driver runs: the paths that it and those above it took for gfortran.
const char *const triedVariable = "F90CUDA_TRIED";

/// The program that `variable` names, if it is set.
std::optional<std::string> chosenBy(const char *variable) {
  const char *name = std::getenv(variable);
  if (!name || !*name) return std::nullopt;
  if (auto path = findProgram(name)) return path;
  throw std::runtime_error("cannot find the program '" + std::string(name) + "', which " + variable +
                           " names");
}

std::string required(const char *variable, const std::string &name) {
  if (auto path = chosenBy(variable)) return *path;
  if (auto path = findProgram(name)) return *path;
  throw std::runtime_error("cannot find " + name + ": install it, or set " + variable + " to its path");
}

} // namespace

std::optional<std::string> findProgram(const std::string &name) {
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
  if (!path || access(path->c_str(), X_OK) != 0 || fs::is_directory(*path)) return std::nullopt;
  return fs::absolute(*path);
}

bool isNested() { return std::getenv(triedVariable) != nullptr; }

std::string findGfortran() {
  const char *inherited = std::getenv(triedVariable);
  static const std::string tried = inherited ? inherited : "\n";
  const auto leadsHere = [&](const std::string &path) {
    std::error_code ignored;
    return fs::equivalent(path, self, ignored) || tried.find("\n" + path + "\n") != std::string::npos;
  };
  const auto take = [&](const std::string &path) {
    setenv(triedVariable, (tried + path + "\n").c_str(), 1);
    return path;
  };
  const std::string first = required("F90CUDA_FC", "gfortran");
  if (!leadsHere(first)) return take(first);

  const std::string name = chosenBy("F90CUDA_FC") ? std::getenv("F90CUDA_FC") : "gfortran";
  for (const llvm::StringRef folder : llvm::split(std::getenv("PATH"), ':'))
    if (const auto path = findProgram(fs::path(folder.empty() ? "." : folder.str()) / name);
        path && !leadsHere(*path))
      return take(*path);
  throw std::runtime_error("'" + first +
                           "' is f90cuda itself, or runs it: set F90CUDA_FC to the real gfortran");
}

Command Toolchain::loud(std::string purpose, Arguments arguments) const {
  return {.arguments = std::move(arguments),
          .scratch = scratch_.path(),
          .purpose = std::move(purpose),
          .timings = &timings_};
}

Command Toolchain::quiet(std::string purpose, Arguments arguments) const {
  Command command = loud(std::move(purpose), std::move(arguments));
  command.captureOutput = command.captureErrors = true;
  return command;
}

int Toolchain::gfortranVersion() {
  if (!gfortranVersion_)
    gfortranVersion_ =
        std::strtol(run(quiet("gfortran: queries", {gfortran_, "-dumpversion"})).output.c_str(), nullptr, 10);
  return *gfortranVersion_;
}

std::string Toolchain::cxx() { return required("F90CUDA_CXX", "g++"); }

std::string Toolchain::linker() { return required("F90CUDA_LD", "ld"); }

std::optional<std::string> Toolchain::nvcc() {
  if (auto path = chosenBy("F90CUDA_NVCC")) return path;
  if (auto path = findProgram("nvcc")) return path;
  return findProgram("/usr/local/cuda/bin/nvcc");
}

std::string Toolchain::privateFile(const std::string &name) {
  const fs::path path = fs::read_symlink(self).parent_path().parent_path() / "lib" / "f90cuda" / name;
  if (!fs::exists(path))
    throw std::runtime_error("f90cuda is not completely installed: '" + path.string() + "' is missing");
  return path;
}

} // namespace f90cuda::driver
