#include "driver/cuda.h"

#include "driver/object_cache.h"
#include "driver/tool_flags.h"

#include <llvm/ADT/StringExtras.h>

#include <cstdlib>

namespace f90cuda::driver {
namespace {

/// The V100's. Kernels use its warp instructions.
constexpr int oldestArchitecture = 70;
/// The first with C++20.
constexpr int oldestCuda = 12;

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

/// nvidia-smi may take seconds to wake the GPUs. They stay the same until the next boot, but a batch job's
/// control group may show only some. An answer that is out of date costs only the driver's compilation.
Architectures presentArchitectures(const Toolchain &tools) {
  const std::optional<std::string> program = findProgram("nvidia-smi");
  if (!program) return {};
  const Arguments command{*program, "--query-gpu=compute_cap", "--format=csv,noheader"};
  const std::optional<std::string> boot = support::tryReadFile("/proc/sys/kernel/random/boot_id");
  const CacheEntry entry(command + Arguments{stampOf(*program), boot.value_or(""),
                                             support::tryReadFile("/proc/self/cgroup").value_or("")});
  if (const std::optional<std::string> known = entry.read()) return parse(*known, true);
  const Completion answer = run(tools.quiet("nvidia-smi", command));
  if (answer.status != 0) return {};
  if (boot) entry.write(answer.output);
  return parse(answer.output, true);
}

/// What nvcc says of itself.
struct NvccAnswers {
  NvccAnswers(const std::string &nvcc, const Toolchain &tools)
      : version(run(tools.quiet("nvcc: queries", {nvcc, "--version"})).output),
        supported(parse(run(tools.quiet("nvcc: queries", {nvcc, "--list-gpu-code"})).output, true)) {
    supported.erase(supported.begin(), supported.lower_bound(oldestArchitecture));
  }

  std::string version;
  Architectures supported;
};

void checkUsable(const std::string &nvcc, const NvccAnswers &answers) {
  const llvm::StringRef release = llvm::StringRef(answers.version).split("release ").second.split(',').first;
  if (int major = 0; llvm::to_integer(release.split('.').first, major, 10) && major < oldestCuda)
    throw UnusableNvcc("'" + nvcc + "' is that of CUDA " + release.str() +
                       ", and kernels need 12.2 or later");
  if (answers.supported.empty()) throw UnusableNvcc("'" + nvcc + "' lists no GPU architectures");
}

std::string identityOf(const std::string &nvcc, const NvccAnswers &answers) {
  Arguments parts{stampOf(nvcc), answers.version};
  for (const char *name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
    const char *value = std::getenv(name);
    parts.emplace_back(value ? value : "");
  }
  parts.push_back(stampOf(findProgram("gcc").value_or("")));
  return digestOf(parts);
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
  static const NvccAnswers answers(*nvcc, tools);
  checkUsable(*nvcc, answers);
  static const Architectures present = presentArchitectures(tools);
  const Arguments common = Arguments{*nvcc} + nvccFlags(line);
  const Arguments architectures = architectureFlags(answers.supported, requested, present);
  // The host compiler only preprocesses, so one that is too new can at worst stop the compilation.
  const Arguments anyHost{"-allow-unsupported-compiler"};
  // This keeps libstdc++'s special functions, which no kernel calls, out of the <cmath> that nvcc includes.
  // They take a third of the time for a small file.
  const Arguments fewerHeaders{"-D_GLIBCXX_BITS_SPECFUN_H"};
  return {common + anyHost + fewerHeaders + Arguments{architectures[0], "-ptx"},
          common + architectures + Arguments{"-fatbin"}, identityOf(*nvcc, answers)};
}

void checkArchitectures(const CommandLine &line, const Toolchain &tools) {
  try {
    cudaCommands(line, tools);
  } catch (const UnusableNvcc &) {
    return;
  }
}

Arguments otherHostCompilers() {
  const auto besideGcc = [](const std::string &compiler) {
    return compiler == std::filesystem::path(findProgram("gcc").value_or("")).replace_filename("g++");
  };
  Arguments compilers{Toolchain::cxx()};
  // On a cluster, a module has often put a newer one before the system's.
  if (const auto system = findProgram("/usr/bin/g++"); system && *system != compilers[0])
    compilers.push_back(*system);
  std::erase_if(compilers, besideGcc);
  return compilers;
}

} // namespace f90cuda::driver
