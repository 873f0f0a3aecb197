#include "driver/generated_code.h"

#include "driver/assembly.h"
#include "driver/library_thunks.h"
#include "driver/link.h"
#include "driver/lto.h"
#include "driver/notes.h"
#include "driver/object_file.h"
#include "driver/stored_sections.h"
#include "driver/tool_flags.h"
#include "f90cuda/abi/notes.h"
#include "f90cuda/abi/symbols.h"

#include <llvm/ADT/StringExtras.h>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

/// The stored IR and the notes go in by a file of their own, which keeps them out of what --emit shows.
Arguments storingFlags(const translate::Request &request, const std::string &notes,
                       const std::optional<KernelSettings> &settings) {
  const fs::path folder = request.outputFolder;
  const std::string stored = translate::GeneratedFiles(request).stored;
  support::writeFile(folder / "notes.txt", notes);
  support::writeFile(folder / "stored.inc",
                     embeddingCode(notes::section, "", "notes.txt") +
                         (fs::exists(folder / stored) ? storingCode(folder, stored, settings) : ""));
  return {"-include", "stored.inc"};
}

std::string withCommonsMended(const fs::path &path) {
  std::string object = support::readFile(path);
  renameLargeCommonSection(object);
  // gfortran makes the runtime's flags common symbols, of which a shared library would get its own.
  makeCommonsExternal(object, runtimeSymbol(""));
  return object;
}

} // namespace

GeneratedCode::GeneratedCode(const CommandLine &line, const Flags &effective, const Toolchain &tools,
                             const Input &source, const translate::Request &request,
                             const translate::Reply &reply)
    : tools_(tools), folder_(request.outputFolder), unit_(reply.unit), lto_(wantsLto(effective)) {
  const translate::GeneratedFiles names(request);
  const bool vectorMath = !line.strictFp && hasVectorMath(effective);
  if (reply.hasRegions)
    kernels_.emplace(line, tools,
                     KernelFiles{folder_, request.stem, unit_, request.cuda, vectorMathFlags(vectorMath)});
  std::optional<KernelSettings> settings;
  if (reply.hasWaitingLoops) settings = {source.path, line, vectorMath};
  // It is compiled apart from the kernels, since nearly every edit changes it.
  if (!fs::is_empty(folder_ / names.linkage))
    linkage_.emplace(cxxCommand(
        tools, folder_, "g++: linkage",
        cxxFlags(line) +
            storingFlags(request, notesOf(line, source.path, reply.remarks, reply.outsideCalls), settings),
        names.linkage, "linkage.o"));
  fs::create_directory(folder_ / "host-modules");
  const fs::path host = folder_ / names.host;
  if (lto_) support::writeFile(host, support::readFile(host) + anchorProcedure(unit_));
  require(run(tools.quiet(
              "gfortran: host code",
              Arguments{tools.gfortran()} + hostFlags(line, source, request.frontend.fixedForm, false) +
                  (lto_ ? Arguments{"-ffat-lto-objects", "-frandom-seed=" + unit_} : Arguments{}) +
                  Arguments{"-J", folder_ / "host-modules", "-c", host, "-o", folder_ / "host.o"})),
          "gfortran could not compile the generated Fortran");
  if (!reply.privateSymbols.empty() && !lto_) exposeSymbols(reply.privateSymbols);
  if (!line.strictFp && !lto_) thunks_ = addLibraryThunks(tools, folder_, unit_, request.cuda);
}

/// Without objcopy the symbols stay local, and the regions that need them decline.
void GeneratedCode::exposeSymbols(const std::vector<std::string> &symbols) const {
  const std::optional<std::string> objcopy = findProgram("objcopy");
  if (!objcopy) return;
  support::writeFile(folder_ / "private.txt", llvm::join(symbols, "\n") + "\n");
  require(run(inFolder(tools_, folder_, "objcopy", {*objcopy, "--globalize-symbols=private.txt", "host.o"})),
          "objcopy could not edit the generated object");
}

std::string GeneratedCode::join() {
  Arguments rest = (kernels_ ? kernels_->finish() : Arguments{}) + thunks_;
  if (linkage_) {
    require(linkage_->wait(), "g++ could not compile the generated C++");
    rest.emplace_back("linkage.o");
  }
  if (lto_) {
    defineBytes(tools_, {{anchorSymbol(unit_), 0}}, folder_ / "anchor.o");
    joinParts(rest + Arguments{"anchor.o"}, "rest.o");
    support::writeFile(folder_ / "plain.ld", "SECTIONS { /DISCARD/ : { *(.gnu.lto_* .gnu.debuglto_*) } }\n");
    joinParts({"-T", "plain.ld", "host.o", "rest.o"}, "plain.o");
    support::writeFile(folder_ / "plain.o", withCommonsMended(folder_ / "plain.o"));
    packHalves(tools_, folder_ / "plain.o", folder_ / "host.o", folder_ / "rest.o", folder_ / "carrier.o");
  }
  joinParts(lto_ ? Arguments{"plain.o", "carrier.o"} : Arguments{"host.o"} + rest, "joined.o");
  return withCommonsMended(folder_ / "joined.o");
}

void GeneratedCode::joinParts(const Arguments &parts, const std::string &object) const {
  // Wrapped here, the object reports its heap blocks whichever compiler links it.
  require(run(inFolder(tools_, folder_, "ld: join",
                       Arguments{Toolchain::linker(), "-r", "-o", object} + heapWrapping() + parts)),
          "ld could not join the generated objects");
}

} // namespace f90cuda::driver
