#include "driver/generated_code.h"

#include "driver/assembly.h"
#include "driver/cuda.h"
#include "driver/link.h"
#include "driver/lto.h"
#include "driver/object_file.h"
#include "driver/ptx.h"
#include "driver/tool_flags.h"
#include "f90cuda/abi/symbols.h"

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

void require(const Completion &completion, const std::string &failure) {
  if (completion.status != 0) throw InternalFailure(failure, completion.errors + completion.output);
}

/// gfortran makes the runtime's flags common symbols, of which a shared library would get its own.
std::string withExternalFlags(const fs::path &path) {
  std::string object = support::readFile(path);
  makeCommonsExternal(object, runtimeSymbol(""));
  return object;
}

} // namespace

GeneratedCode::GeneratedCode(const CommandLine &line, const Flags &effective, const Toolchain &tools,
                             const Input &source, const translate::Request &request,
                             const translate::Reply &reply)
    : tools_(tools), folder_(request.outputFolder), unit_(reply.unit), lto_(wantsLto(effective)) {
  const translate::GeneratedFiles names(request);
  fs::create_directory_symlink(Toolchain::privateFile("include"), folder_ / "include");
  fs::create_directory(folder_ / "host-modules");

  if (reply.hasRegions && request.cuda) {
    try {
      const CudaCommands commands = cudaCommands(line, tools);
      nvcc_.emplace(inFolder("nvcc: CUDA to PTX",
                             commands.toPtx + Arguments{"-Iinclude", "./" + names.cuda, "-o", "image.ptx"}));
      toImage_ = commands.toImage + Arguments{"image.ptx", "-o", "image.fatbin"};
    } catch (const UnusableNvcc &error) {
      deviceFailure_.emplace(error.what(), "");
    }
  }
  if (!fs::is_empty(folder_ / names.cpp))
    cxx_.emplace(inFolder("g++: launchers and CPU kernels",
                          Arguments{Toolchain::cxx()} + cxxFlags(line) +
                              (line.strictFp ? Arguments{} : vectorMathFlags(effective)) +
                              Arguments{"-ffile-prefix-map=" + fs::canonical(folder_).string() + "=.",
                                        "-Iinclude", "-c", "./" + names.cpp, "-o", "kernels.o"}));
  const fs::path host = folder_ / names.host;
  if (lto_) support::writeFile(host, support::readFile(host) + anchorProcedure(unit_));
  require(run(tools.quiet(
              "gfortran: host code",
              Arguments{tools.gfortran()} + hostFlags(line, source, request.frontend.fixedForm, false) +
                  (lto_ ? Arguments{"-ffat-lto-objects", "-frandom-seed=" + unit_} : Arguments{}) +
                  Arguments{"-J", folder_ / "host-modules", "-c", host, "-o", folder_ / "host.o"})),
          "gfortran could not compile the generated Fortran");
}

void GeneratedCode::finishDeviceCode() {
  try {
    require(nvcc_->wait(), "nvcc could not compile the generated CUDA");
    support::writeFile(folder_ / "image.ptx", separateExtrema(support::readFile(folder_ / "image.ptx")));
    require(run(inFolder("nvcc: PTX to image", toImage_)), "nvcc could not assemble the generated PTX");
    embedFile(tools_, folder_ / "image.fatbin", "f90cuda_image_" + unit_, folder_ / "image.o");
  } catch (const InternalFailure &failure) {
    deviceFailure_ = failure;
  }
}

std::string GeneratedCode::join() {
  if (nvcc_) finishDeviceCode();
  Arguments rest;
  if (cxx_) {
    require(cxx_->wait(), "g++ could not compile the generated C++");
    rest.emplace_back("kernels.o");
    if (deviceFailure_) {
      // The runtime then finds a null image, as it does after --no-gpu.
      std::string kernels = support::readFile(folder_ / "kernels.o");
      makeWeak(kernels, "f90cuda_image_" + unit_);
      support::writeFile(folder_ / "kernels.o", kernels);
    }
  }
  if (nvcc_ && !deviceFailure_) rest.emplace_back("image.o");
  if (lto_) {
    defineBytes(tools_, {{anchorSymbol(unit_), 0}}, folder_ / "anchor.o");
    joinParts(rest + Arguments{"anchor.o"}, "rest.o");
    support::writeFile(folder_ / "plain.ld", "SECTIONS { /DISCARD/ : { *(.gnu.lto_* .gnu.debuglto_*) } }\n");
    joinParts({"-T", "plain.ld", "host.o", "rest.o"}, "plain.o");
    support::writeFile(folder_ / "plain.o", withExternalFlags(folder_ / "plain.o"));
    packHalves(tools_, folder_ / "plain.o", folder_ / "host.o", folder_ / "rest.o", folder_ / "carrier.o");
  }
  joinParts(lto_ ? Arguments{"plain.o", "carrier.o"} : Arguments{"host.o"} + rest, "joined.o");
  return withExternalFlags(folder_ / "joined.o");
}

void GeneratedCode::joinParts(const Arguments &parts, const std::string &object) const {
  // Wrapped here, the object reports its heap blocks whichever compiler links it.
  require(
      run(inFolder("ld: join", Arguments{Toolchain::linker(), "-r", "-o", object} + heapWrapping() + parts)),
      "ld could not join the generated objects");
}

/// nvcc hands paths to a shell, so it must see only plain, relative ones.
Command GeneratedCode::inFolder(std::string purpose, Arguments arguments) const {
  Command command = tools_.quiet(std::move(purpose), std::move(arguments));
  command.scratch = folder_;
  command.runInScratch = true;
  return command;
}

} // namespace f90cuda::driver
