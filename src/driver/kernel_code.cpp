#include "driver/kernel_code.h"

#include "driver/assembly.h"
#include "driver/object_file.h"
#include "driver/ptx.h"
#include "driver/tool_flags.h"

#include <iostream>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

/// By their text, since packages give all their files one time.
const std::string &headersDigest() {
  static const std::string digest = [] {
    const fs::path folder = Toolchain::privateFile("include");
    std::map<std::string, std::string> headers;
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
      if (entry.is_regular_file())
        headers[entry.path().lexically_relative(folder)] = support::readFile(entry);
    Arguments parts;
    for (const auto &[name, text] : headers) parts.insert(parts.end(), {name, text});
    return digestOf(parts);
  }();
  return digest;
}

/// What g++ makes of the flags. That shows its version, what a wrapper script adds, and what -march=native
/// means on this one of the machines that may share a cache.
std::string cxxIdentity(const Toolchain &tools, const Arguments &flags) {
  const Arguments command =
      Arguments{Toolchain::cxx()} + flags + Arguments{"-###", "-S", "-xc++", "/dev/null", "-o", "/dev/null"};
  return stampOf(command[0]) + run(tools.quiet("g++: queries", command)).errors;
}

void linkHeaders(const fs::path &folder) {
  if (!fs::exists(folder / "include"))
    fs::create_directory_symlink(Toolchain::privateFile("include"), folder / "include");
}

} // namespace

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

Command cxxCommand(const Toolchain &tools, const fs::path &folder, std::string purpose,
                   const Arguments &flags, const std::string &source, const std::string &object) {
  linkHeaders(folder);
  return inFolder(tools, folder, std::move(purpose),
                  Arguments{Toolchain::cxx()} + flags +
                      Arguments{"-fno-lto", "-ffile-prefix-map=" + fs::canonical(folder).string() + "=.",
                                "-Iinclude", "-c", "./" + source, "-o", object});
}

KernelCode::KernelCode(const CommandLine &line, const Toolchain &tools, KernelFiles files)
    : tools_(tools), files_(std::move(files)),
      cuda_(support::readFile(files_.folder / (files_.stem + ".cu"))),
      cpp_(support::readFile(files_.folder / (files_.stem + ".cpp"))),
      // The link adds a suffix to the unit's name, but not in its launchers' names.
      placeholders_(files_.unit.substr(0, files_.unit.find('_')), {&cuda_, &cpp_}) {
  const fs::path &folder = files_.folder;
  support::writeFile(folder / (files_.stem + ".cu"), cuda_);
  support::writeFile(folder / (files_.stem + ".cpp"), cpp_);
  linkHeaders(folder);
  try {
    if (files_.withCuda) {
      commands_ = cudaCommands(line, tools);
      startPtx({});
    }
  } catch (const UnusableNvcc &error) {
    deviceFailure_.emplace(error.what(), "");
  }
  const Arguments flags = cxxFlags(line) + files_.cxxFlags;
  cxx_.emplace(
      cxxCommand(tools, folder, "g++: launchers and CPU kernels", flags, files_.stem + ".cpp", "kernels.o"),
      folder / "kernels.o",
      flags + Arguments{cxxIdentity(tools, flags), headersDigest(), files_.stem, cuda_, cpp_});
}

void KernelCode::startPtx(const Arguments &hostCompiler) {
  const Arguments command =
      commands_.toPtx + hostCompiler + Arguments{"-Iinclude", "./" + files_.stem + ".cu", "-o", "image.ptx"};
  nvcc_.emplace(inFolder(tools_, files_.folder, "nvcc: CUDA to PTX", command), files_.folder / "image.ptx",
                command + Arguments{commands_.identity, headersDigest(), cuda_});
}

std::string KernelCode::finishPtx() {
  Completion first = nvcc_.value().wait();
  if (first.status == 0) return nvcc_.value().result();
  for (const std::string &compiler : otherHostCompilers()) {
    startPtx({"-ccbin", compiler});
    if (nvcc_.value().wait().status != 0) continue;
    commands_.toImage = commands_.toImage + Arguments{"-ccbin", compiler};
    return nvcc_.value().result();
  }
  throw InternalFailure("nvcc could not compile the generated CUDA",
                        placeholders_.restore(first.errors + first.output));
}

void KernelCode::finishDeviceCode() {
  const fs::path &folder = files_.folder;
  try {
    const std::string ptx = separateExtrema(placeholders_.restore(finishPtx()));
    support::writeFile(folder / "image.ptx", ptx);
    const Arguments command = commands_.toImage + Arguments{"image.ptx", "-o", "image.fatbin"};
    CachedStep image(inFolder(tools_, folder, "nvcc: PTX to image", command), folder / "image.fatbin",
                     command + Arguments{commands_.identity, ptx});
    require(image.wait(), "nvcc could not assemble the generated PTX");
    support::writeFile(folder / "image.fatbin", image.result());
    embedFile(tools_, folder / "image.fatbin", "f90cuda_image_" + files_.unit, folder / "image.o");
  } catch (const InternalFailure &failure) {
    deviceFailure_ = failure;
  }
}

Arguments KernelCode::finish() {
  if (nvcc_) finishDeviceCode();
  Completion completion = cxx_.value().wait();
  completion.errors = placeholders_.restore(completion.errors);
  require(completion, "g++ could not compile the generated C++");
  std::string kernels = placeholders_.restore(cxx_.value().result());
  // The runtime then finds a null image, as it does after --no-gpu.
  if (deviceFailure_) makeWeak(kernels, "f90cuda_image_" + files_.unit);
  support::writeFile(files_.folder / "kernels.o", kernels);
  return nvcc_ && !deviceFailure_ ? Arguments{"kernels.o", "image.o"} : Arguments{"kernels.o"};
}

void warnOfDeviceCode(const std::string &source, const InternalFailure &failure) {
  static std::set<std::string> shown;
  if (!shown.insert(failure.what() + failure.details).second) return;
  std::cerr
      << "f90cuda: warning: '" << source << "' will run on CPU threads but not on a GPU, because "
      << failure.what()
      << "; set F90CUDA_NVCC to another nvcc, or F90CUDA_CXX to a g++ that it supports, or give --no-gpu\n"
      << firstLines(failure.details, 20);
}

} // namespace f90cuda::driver
