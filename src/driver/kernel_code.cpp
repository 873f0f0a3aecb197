#include "driver/kernel_code.h"

#include "driver/assembly.h"
#include "driver/cuda.h"
#include "driver/object_file.h"
#include "driver/ptx.h"
#include "driver/tool_flags.h"

#include <iostream>

namespace f90cuda::driver {
namespace fs = std::filesystem;

void require(const Completion &completion, const std::string &failure) {
  if (completion.status != 0) throw InternalFailure(failure, completion.errors + completion.output);
}

Command inFolder(const Toolchain &tools, const std::string &folder, std::string purpose,
                 Arguments arguments) {
  Command command = tools.quiet(std::move(purpose), std::move(arguments));
  command.scratch = folder;
  command.runInScratch = true;
  return command;
}

std::string firstLines(const std::string &text, int count) {
  std::size_t end = 0;
  while (count-- > 0 && end < text.size()) end = std::min(text.find('\n', end), text.size() - 1) + 1;
  return text.substr(0, end);
}

KernelCode::KernelCode(const CommandLine &line, const Toolchain &tools, KernelFiles files)
    : tools_(tools), files_(std::move(files)) {
  const fs::path &folder = files_.folder;
  fs::create_directory_symlink(Toolchain::privateFile("include"), folder / "include");
  if (files_.withCuda) {
    try {
      const CudaCommands commands = cudaCommands(line, tools);
      nvcc_.emplace(
          inFolder(tools, folder, "nvcc: CUDA to PTX",
                   commands.toPtx + Arguments{"-Iinclude", "./" + files_.stem + ".cu", "-o", "image.ptx"}));
      toImage_ = commands.toImage + Arguments{"image.ptx", "-o", "image.fatbin"};
    } catch (const UnusableNvcc &error) {
      deviceFailure_.emplace(error.what(), "");
    }
  }
  if (!fs::is_empty(folder / (files_.stem + ".cpp")))
    cxx_.emplace(inFolder(tools, folder, "g++: launchers and CPU kernels",
                          Arguments{Toolchain::cxx()} + cxxFlags(line) + files_.cxxFlags +
                              Arguments{"-ffile-prefix-map=" + fs::canonical(folder).string() + "=.",
                                        "-Iinclude", "-c", "./" + files_.stem + ".cpp", "-o", "kernels.o"}));
}

void KernelCode::finishDeviceCode(Process &nvcc) {
  const fs::path &folder = files_.folder;
  try {
    require(nvcc.wait(), "nvcc could not compile the generated CUDA");
    support::writeFile(folder / "image.ptx", separateExtrema(support::readFile(folder / "image.ptx")));
    require(run(inFolder(tools_, folder, "nvcc: PTX to image", toImage_)),
            "nvcc could not assemble the generated PTX");
    embedFile(tools_, folder / "image.fatbin", "f90cuda_image_" + files_.unit, folder / "image.o");
  } catch (const InternalFailure &failure) {
    deviceFailure_ = failure;
  }
}

Arguments KernelCode::finish() {
  if (nvcc_) finishDeviceCode(*nvcc_);
  if (!cxx_) return {};
  require(cxx_->wait(), "g++ could not compile the generated C++");
  if (!deviceFailure_) return nvcc_ ? Arguments{"kernels.o", "image.o"} : Arguments{"kernels.o"};
  // The runtime then finds a null image, as it does after --no-gpu.
  std::string kernels = support::readFile(files_.folder / "kernels.o");
  makeWeak(kernels, "f90cuda_image_" + files_.unit);
  support::writeFile(files_.folder / "kernels.o", kernels);
  return {"kernels.o"};
}

void warnOfDeviceCode(const std::string &source, const InternalFailure &failure) {
  static std::set<std::string> shown;
  if (!shown.insert(failure.what() + failure.details).second) return;
  std::cerr << "f90cuda: warning: '" << source << "' will run on CPU threads but not on a GPU, because "
            << failure.what() << "; set F90CUDA_NVCC to another nvcc, or give --no-gpu\n"
            << firstLines(failure.details, 20);
}

} // namespace f90cuda::driver
