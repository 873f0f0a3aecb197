// f90cuda: takes gfortran's command line, and compiles and links with the translator and the runtime.
#include "driver/compile.h"
#include "driver/cuda.h"
#include "driver/explain.h"
#include "driver/link.h"
#include "facts/library_table.h"

#include <iostream>

namespace f90cuda::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view help = R"(Usage: f90cuda [OPTION]... FILE...

Compiles Fortran as gfortran does, and runs its parallel loops and array expressions on a GPU or on
CPU threads. It takes all of gfortran's options (see 'gfortran --help'), and those below.

Options:
  --explain          Say what became of each loop and array statement, on stderr.
  --explain=json     The same as one JSON document, on stdout.
  --explain=obstacles
                     Only what keeps outer loops from the GPU, with a remedy for each.
  --emit=DIR         Keep the generated Fortran, C++, CUDA and IR in DIR.
  --emit-passes=DIR  Keep the IR after each pass in DIR, as numbered files.
  --time-passes      Print the CPU time of each pass and each tool, on stderr.
  --gpu-arch=LIST    Embed machine code for these GPUs, as in --gpu-arch=80,90.
  --no-gpu           Generate no CUDA. This is the default without nvcc.
  --strict-fp        Give the results of gfortran's -ffp-contract=off build, bit for bit.
  --help             Print this text.

The compiler reads:
  F90CUDA_FC         The gfortran to use.
  F90CUDA_CXX        The g++ for the CPU's kernels.
  F90CUDA_NVCC       The nvcc for the GPU's kernels.
  F90CUDA_LD         The ld that joins the parts of an object file.
  F90CUDA_GPU_ARCH   Further architectures, as for --gpu-arch.
  F90CUDA_CACHE      0 to compile all kernels anew, and to keep none in ~/.cache/f90cuda.
  F90CUDA_LIBRARIES  Files that say what further library routines touch, separated by colons.

A compiled program reads:
  F90CUDA_TARGET     auto (the default), gpu, cpu, sim, forecast or serial.
  F90CUDA_PROFILE    1 for a table on stderr at exit, or NAME.json for a file.
  F90CUDA_VERIFY     1 to hold each region's results against the original code's.
  F90CUDA_SERIAL     Regions that are to run as written, as in heat.f90:19,grid.f90.
  OMP_NUM_THREADS    The most CPU threads to use.
)";

int forward(const CommandLine &line) {
  const Arguments command = Arguments{findGfortran()} + line.forwarded;
  tryBecome(command);
  return run(Toolchain().loud("gfortran", command)).status;
}

void makeFolder(const std::string &folder, const std::string &option) {
  std::error_code error;
  if (fs::create_directories(folder, error); error)
    throw std::runtime_error("cannot make the folder '" + folder + "' for " + option + ": " +
                             error.message());
}

/// Reports the mistakes that would otherwise show only after work is done, or not at all.
void checkRequest(const CommandLine &line, const Toolchain &tools) {
  std::error_code error;
  for (const Input &input : line.inputs)
    if (line.output && fs::is_regular_file(*line.output, error) &&
        fs::equivalent(input.path, *line.output, error))
      throw std::runtime_error("input file '" + input.path + "' is the same as the output file");
  if (line.gpu && !line.gpuArchitectures.empty()) checkArchitectures(line, tools);
  if (std::getenv("F90CUDA_LIBRARIES")) facts::libraryTable();
  if (!line.emitFolder.empty()) makeFolder(line.emitFolder, "--emit");
  if (!line.passFolder.empty()) makeFolder(line.passFolder, "--emit-passes");
}

std::string objectFor(const CommandLine &line, const Toolchain &tools, const Input &source,
                      std::size_t number) {
  const std::string name = fs::path(source.path).stem().string() + ".o";
  if (line.action == Action::Compile) return line.output.value_or(name);
  return tools.scratch() / (std::to_string(number) + "-" + name);
}

int build(const CommandLine &line) {
  Toolchain tools(line.timePasses);
  checkRequest(line, tools);
  Compiler compiler(line, tools);
  std::vector<Input> linkerInputs;
  for (const Input &input : line.inputs) {
    if (input.kind == InputKind::LinkerFile || input.kind == InputKind::LinkerOption) {
      linkerInputs.push_back(input);
      continue;
    }
    const std::string object = objectFor(line, tools, input, linkerInputs.size());
    compiler.compile(input, object);
    linkerInputs.push_back({InputKind::LinkerFile, object});
  }
  int status = compiler.finish();
  Report report{compiler.remarks(), compiler.passTimings()};
  if (status == 0 && line.action == Action::Link) status = link(line, linkerInputs, tools, report);
  if (line.explain == Explain::Text) std::cerr << remarksAsText(report.remarks);
  if (line.explain == Explain::Obstacles) std::cerr << obstaclesAsText(report.remarks);
  if (line.explain == Explain::Json && !(std::cout << remarksAsJson(report.remarks) << std::flush))
    throw std::runtime_error("cannot write the remarks to the standard output");
  std::cerr << support::asTable("CPU seconds of the tools:", tools.timings())
            << support::asTable("CPU seconds within the translator:", report.passTimings);
  return status;
}

int runDriver(const Arguments &arguments) {
  const CommandLine line = parseCommandLine(arguments);
  if (line.action == Action::Help) {
    std::cout << help;
    return 0;
  }
  return line.action == Action::Forward || isNested() ? forward(line) : build(line);
}

} // namespace
} // namespace f90cuda::driver

int main(int argc, char **argv) {
  using namespace f90cuda::driver;
  catchSignals();
  int status = 1;
  try {
    status = runDriver({argv + 1, argv + argc});
  } catch (const Interrupted &) {
    raiseCaughtSignal();
  } catch (const std::exception &error) {
    std::cerr << "f90cuda: error: " << error.what() << '\n';
  }
  raiseCaughtSignal();
  return status;
}
