#include "driver/cuda.h"

#include "driver/tool_flags.h"

#include <llvm/ADT/StringExtras.h>

#include <cstdlib>

namespace f90cuda::driver {
namespace {

/// The V100's. Kernels use its warp instructions.
constexpr int oldestArchitecture = 70;

Architectures parse(const std::string &list, bool skipUnknown) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(list, words, ",; \t\r\n");
  Architectures architectures;
  for (const llvm::StringRef word : words) {
    llvm::StringRef rest = word;
    if (!rest.consume_front("sm_")) rest.consume_front("compute_");
    std::string digits = rest.str();
    std::erase(digits, '.');
    if (int number = 0; llvm::to_integer(digits, number, 10) && number > 0)
      architectures.insert(number);
    else if (!skipUnknown)
      throw std::runtime_error("'" + word.str() + "' is no GPU architecture: write one as 90 or sm_90");
  }
  return architectures;
}

Architectures presentArchitectures(const Toolchain &tools) {
  const std::optional<std::string> program = findProgram("nvidia-smi");
  if (!program) return {};
  const Completion answer =
      run(tools.quiet("nvidia-smi", {*program, "--query-gpu=compute_cap", "--format=csv,noheader"}));
  return answer.status == 0 ? parse(answer.output, true) : Architectures{};
}

std::string codeFlag(int oldest, const std::string &kind, int architecture) {
  return "-gencode=arch=compute_" + std::to_string(oldest) + ",code=" + kind + "_" +
         std::to_string(architecture);
}

} // namespace

Architectures parseArchitectures(const std::string &list) { return parse(list, false); }

Arguments architectureFlags(const Architectures &supported, const Architectures &requested,
                            const Architectures &present) {
  for (const int architecture : requested) {
    if (supported.contains(architecture)) continue;
    std::string known;
    for (const int other : supported) known += " " + std::to_string(other);
    throw std::runtime_error("nvcc does not support the GPU architecture " + std::to_string(architecture) +
                             "; it supports" + known);
  }
  const int oldest = *supported.begin();
  Arguments flags{codeFlag(oldest, "compute", oldest)};
  for (const int architecture : supported)
    if (requested.contains(architecture) || present.contains(architecture))
      flags.push_back(codeFlag(oldest, "sm", architecture));
  if (flags.size() > 1) flags.push_back("--threads=" + std::to_string(flags.size()));
  return flags;
}

bool wantsDeviceCode(const CommandLine &line) { return line.gpu && Toolchain::nvcc(); }

CudaCommands cudaCommands(const CommandLine &line, const Toolchain &tools) {
  const char *variable = std::getenv("F90CUDA_GPU_ARCH");
  const Architectures requested = parseArchitectures((variable ? variable : "") + line.gpuArchitectures);
  const std::optional<std::string> nvcc = Toolchain::nvcc();
  if (!nvcc)
    throw std::runtime_error("--gpu-arch needs nvcc: put it on PATH, or set F90CUDA_NVCC to its path");
  Architectures supported = parse(run(tools.quiet("nvcc: queries", {*nvcc, "--list-gpu-code"})).output, true);
  supported.erase(supported.begin(), supported.lower_bound(oldestArchitecture));
  if (supported.empty()) throw UnusableNvcc("'" + *nvcc + "' lists no GPU architectures");
  const Arguments common = Arguments{*nvcc} + nvccFlags(line);
  const Arguments architectures = architectureFlags(supported, requested, presentArchitectures(tools));
  return {common + Arguments{architectures[0], "-ptx"}, common + architectures + Arguments{"-fatbin"}};
}

} // namespace f90cuda::driver
