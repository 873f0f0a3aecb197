#include "driver/compile.h"

#include "driver/assembly.h"
#include "driver/cuda.h"
#include "driver/dialect.h"
#include "driver/emit.h"
#include "driver/f951.h"
#include "driver/generated_code.h"
#include "driver/notes.h"
#include "driver/tool_flags.h"
#include "driver/unsupported_flags.h"
#include "driver/vector_math.h"
#include "store/paths.h"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <unistd.h>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

/// gfortran writes to a file here, and cannot see that its messages will reach a terminal.
Arguments colourFlags() {
  const char *terminal = std::getenv("TERM");
  const bool coloured = isatty(STDERR_FILENO) && terminal && std::string_view(terminal) != "dumb";
  return coloured ? Arguments{"-fdiagnostics-color=always"} : Arguments{};
}

void show(const Completion &completion) {
  std::cout << completion.output << std::flush;
  std::cerr << completion.errors;
}

/// When gfortran compiles and links at once, it names files such as those of --coverage after the program,
/// and not after the temporary object.
Arguments auxiliaryNames(const CommandLine &line, const Input &source) {
  if (line.action != Action::Link || line.has("-dumpdir") || line.has("-dumpbase")) return {};
  const fs::path program = line.output.value_or("a");
  const fs::path name = fs::path(source.path).filename();
  const std::string prefix = program.filename() == name.stem() ? fs::path(program).remove_filename().string()
                                                               : program.string() + "-";
  return {"-dumpdir", prefix, "-dumpbase", name, "-dumpbase-ext", name.extension()};
}

int compileUnchanged(const CommandLine &line, const Toolchain &tools, const Input &source,
                     const std::string &object) {
  Arguments command = Arguments{tools.gfortran(), "-c"} + originalFlags(line) + auxiliaryNames(line, source);
  if (line.action == Action::Link || line.output) command = command + Arguments{"-o", object};
  return run(tools.loud("gfortran: unchanged source", command + source.words())).status;
}

/// For code that is left to gfortran. The message ends with the reason.
ir::Remark withObstacle(ir::Remark remark, bool isForFlag) {
  const std::size_t colon = remark.message.find(": ");
  remark.obstacles = {{remark.location, isForFlag ? "flag" : "untranslated",
                       remark.message.substr(colon == std::string::npos ? 0 : colon + 2),
                       isForFlag ? "Compile the file without that flag."
                                 : "Move what f90cuda cannot read into a file that has no loops."}};
  return remark;
}

} // namespace

/// One Fortran source. It prints nothing before `finish`.
class Compilation {
public:
  Compilation(const CommandLine &line, Toolchain &tools, const Input &source, std::string object,
              support::Timings &passTimings)
      : line_(line), tools_(tools), source_(source), object_(std::move(object)), passTimings_(passTimings) {}

  /// Does all that later sources depend on. True if the rest can wait for them.
  bool start() {
    // gfortran's verdict on the original gives the diagnostics, the .mod files and the dependency file.
    Process check(
        tools_.quiet("gfortran: check", originalCommand(Arguments{"-fsyntax-only"} + colourFlags())));
    std::optional<Process> translator;
    if (readFlags() && prepareRequest()) startTranslator(translator);
    verdict_ = check.wait();
    if (translator) finishTranslator(*translator, verdict_.status == 0);

    const bool refusedAsWritten = verdict_.status != 0;
    if (refusedAsWritten && reply_.generated && reply_.hasLocalitySpecifiers) verdict_ = checkHostCode();
    if (verdict_.status != 0) return false;
    if (!refusedAsWritten && reply_.generated && reply_.hostCodeWritesModules)
      if (const Completion host = checkHostCode(); host.status != 0)
        failure_.emplace("gfortran could not compile the generated Fortran", host.errors);
    updateSideFiles();
    emit();
    startGeneratedCode();
    return generated_.has_value();
  }

  /// Returns the exit status.
  int finish() {
    if (verdict_.status != 0) {
      show(verdict_);
      return verdict_.status;
    }
    try {
      if (generated_) {
        const std::string bytes = generated_->join();
        show(verdict_);
        if (const auto failure = generated_->deviceFailure()) warnOfDeviceCode(source_.path, *failure);
        support::replaceFile(object_, bytes);
        remarks_ = reply_.remarks;
        return 0;
      }
    } catch (const InternalFailure &failure) {
      generated_.reset();
      leave(failure_.emplace(failure).what());
    }
    if (failure_) warn(*failure_);
    const int status = compileUnchanged(line_, tools_, source_, object_);
    if (status == 0) addNotes(tools_, notesOf(line_, source_.path, remarks_), object_);
    return status;
  }

  const std::vector<ir::Remark> &remarks() const { return remarks_; }

private:
  /// The user's command for this source, with further flags.
  Arguments originalCommand(const Arguments &flags) const {
    // -c and -o decide the name and the target of a dependency file.
    Arguments command = Arguments{tools_.gfortran()} + flags + originalFlags(line_);
    if (line_.action == Action::Compile) command.emplace_back("-c");
    if (line_.output) command = command + Arguments{"-o", *line_.output};
    return command + source_.words();
  }

  /// False if the flags leave nothing for the translator to do.
  bool readFlags() {
    const Completion listing = run(tools_.quiet("gfortran: queries", originalCommand({"-###"})));
    f951_ = f951Arguments(listing.errors);
    if (f951_.empty())
      failure_.emplace("'gfortran -###' does not show how it would be compiled", listing.errors);
    effective_ = parseCommandLine(f951_).flags;
    unsupportedFlag_ = findUnsupportedFlag(line_.flags, effective_);
    return !failure_ && (!unsupportedFlag_ || unsupportedFlag_->keepsInterfaces());
  }

  /// False if the source cannot be preprocessed, which gfortran's check reports.
  bool prepareRequest() {
    static int count = 0;
    const fs::path folder = tools_.scratch() / ("source" + std::to_string(++count));
    frontend::Options &options = request_.frontend;
    options = dialectOf(effective_, source_, tools_.gfortranVersion());
    options.directives.staysOnHost = offloadsNothing(line_.flags);
    options.path = source_.path;
    options.compilerOptions = compilerOptions(f951_);
    options.searchFolders = includeFolders(effective_, source_);
    options.intrinsicModuleFolder = Toolchain::privateFile("intrinsic");
    options.workFolder = folder / "flang-modules";
    request_.source = source_.path;
    request_.moduleSearch = Arguments{"."} + moduleFolders(effective_, source_) +
                            valuesOf(effective_, {"-fintrinsic-modules-path"});
    request_.moduleFolder = moduleFolder(effective_);
    request_.outputFolder = folder;
    request_.stem = stemOf(source_.path);
    request_.generate = !unsupportedFlag_;
    request_.writeIr = !line_.emitFolder.empty();
    request_.timePasses = line_.timePasses;
    request_.strictFp = line_.strictFp;
    request_.cuda = wantsDeviceCode(line_);
    fs::create_directories(options.workFolder);
    if (!line_.passFolder.empty()) {
      request_.passFolder = folder / "passes";
      fs::create_directory(request_.passFolder);
    }

    Flags both = effective_;
    both.insert(both.end(), line_.flags.begin(), line_.flags.end());
    if (!needsPreprocessing(both, source_)) return true;
    options.path = folder / (options.fixedForm ? "preprocessed.f" : "preprocessed.f90");
    const Arguments command =
        Arguments{tools_.gfortran(), "-E", "-o", options.path} + preprocessorFlags(line_);
    const Completion result = run(tools_.quiet("gfortran: preprocess", command + source_.words()));
    if (result.status != 0) failure_.emplace("gfortran could not preprocess it", result.errors);
    return result.status == 0;
  }

  std::string inFolder(const std::string &name) const { return fs::path(request_.outputFolder) / name; }

  void startTranslator(std::optional<Process> &translator) const {
    support::writeFile(inFolder("request.json"), translate::encode(request_));
    Command command = tools_.quiet("translator", {Toolchain::privateFile("f90cuda-translate"),
                                                  inFolder("request.json"), inFolder("reply.json")});
    command.takesMessage = true;
    translator.emplace(std::move(command));
  }

  void finishTranslator(Process &translator, bool modFilesReady) {
    translator.send(modFilesReady ? translate::modFilesReady : "");
    const Completion result = translator.wait();
    try {
      reply_ = translate::decodeReply(support::readFile(inFolder("reply.json")));
      for (const auto &[pass, seconds] : reply_.timings) passTimings_.add(pass, seconds);
    } catch (const std::runtime_error &error) {
      failure_.emplace("the translator gave no reply", error.what() + std::string("\n"));
    }
    if (result.signal)
      failure_.emplace("the translator crashed (" + std::string(strsignal(result.signal)) + ")",
                       result.errors);
    else if (result.status != 0)
      failure_.emplace("the translator failed", result.errors);
    for (ir::Remark &remark : reply_.remarks)
      if (remark.outcome == ir::Outcome::Untranslated) remark = withObstacle(remark, false);
    if (failure_) reply_.generated = false;
    if (reply_.generated) nameHostCode();
  }

  /// Makes the host code pass for the user's file. gfortran takes the first two lines of a preprocessed file
  /// for markers, and loses a character if the second is none.
  void nameHostCode() const {
    const std::string path = inFolder(translate::GeneratedFiles(request_).host);
    const std::string marker = "# 1 " + stringLiteral(source_.path) + "\n";
    // A file that a build system has preprocessed starts with the name of the real source.
    std::string original = marker;
    if (isEnabled(line_.flags, "preprocessed"))
      if (const std::string first = firstLines(support::readFile(source_.path), 1); first.starts_with("# "))
        original = first;
    support::writeFile(path, original + marker + support::readFile(path));
  }

  /// Takes the verdict and the .mod files from the host code, where the original's will not do.
  Completion checkHostCode() {
    Completion verdict = run(
        tools_.quiet("gfortran: check", Arguments{tools_.gfortran(), "-fsyntax-only"} + colourFlags() +
                                            hostFlags(line_, source_, request_.frontend.fixedForm, true) +
                                            Arguments{"-J", request_.moduleFolder,
                                                      inFolder(translate::GeneratedFiles(request_).host)}));
    // The host code's own module, which is named after the unit, is not the user's to see.
    std::error_code ignored;
    for (const fs::directory_entry &file : fs::directory_iterator(request_.moduleFolder, ignored)) {
      const std::string name = file.path().stem();
      if (name.starts_with("f90cuda") && name.ends_with(reply_.unit)) fs::remove(file, ignored);
    }
    if (verdict.status != 0) return verdict;
    // Only now are there .mod files for the side files to match.
    std::optional<Process> translator;
    startTranslator(translator);
    finishTranslator(*translator, true);
    return verdict;
  }

  /// Checks the original again, writing its modules to a folder of their own.
  Completion probe(const std::string &moduleFolder) const {
    return run(
        tools_.quiet("gfortran: check", Arguments{tools_.gfortran(), "-fsyntax-only", "-J", moduleFolder} +
                                            probeFlags(line_, source_) + source_.words()));
  }

  void updateSideFiles() const {
    for (const auto &[draft, destination] : reply_.sideFiles) {
      if (draft.empty()) {
        fs::remove(destination);
        continue;
      }
      fs::create_directories(fs::path(destination).parent_path());
      support::replaceFile(destination, support::readFile(draft));
    }
    // A procedure can change while its .mod file does not, so an earlier side file could pass for current.
    const fs::path folder = moduleFolder(effective_);
    if (reply_.lowered || !fs::exists(store::sideFolder(folder))) return;
    const support::TemporaryFolder modules;
    probe(modules.path());
    for (const fs::directory_entry &module : fs::directory_iterator(modules.path()))
      fs::remove(store::sideFilePath(folder / module.path().filename()));
  }

  void emit() const {
    // What the passes wrote before a crash is kept too.
    if (!request_.passFolder.empty())
      emitFiles({fs::directory_iterator(request_.passFolder), fs::directory_iterator()}, line_.passFolder,
                "--emit-passes");
    if (line_.emitFolder.empty() || !reply_.lowered) return;
    const translate::GeneratedFiles names(request_);
    emitFiles({inFolder(names.host), inFolder(names.cuda), inFolder(names.cpp), inFolder(names.linkage),
               inFolder(names.ir)},
              line_.emitFolder, "--emit");
  }

  /// Under a strict standard, a name such as ERF may mean the user's procedure. In the host code, which is in
  /// the GNU dialect, it would mean the intrinsic one.
  bool standardHidesIntrinsic() const {
    if (!strictStandard(line_.flags) || isEnabled(line_.flags, "all-intrinsics")) return false;
    const support::TemporaryFolder modules;
    return probe(modules.path()).errors.find("[-Wintrinsics-std]") != std::string::npos;
  }

  bool hostCodeRoundsAlike() const {
    return callSameVectorMath(tools_,
                              probeFlags(line_, source_) + Arguments{"-ffp-contract=off"} + source_.words(),
                              hostFlags(line_, source_, request_.frontend.fixedForm, false) +
                                  Arguments{inFolder(translate::GeneratedFiles(request_).host)});
  }

  /// If the source has to go to gfortran instead, this leaves a remark.
  void startGeneratedCode() {
    if (unsupportedFlag_) return leave(unsupportedFlag_->reason(), true);
    if (failure_) return leave(failure_->what());
    if (!reply_.generated) {
      remarks_ = reply_.remarks;
      return;
    }
    // The host code does not expect MATMUL to call a procedure, and a kernel would not call it.
    if (reply_.usesMatmul && isEnabled(effective_, "external-blas"))
      return leave("kernels cannot honour '-fexternal-blas' for its MATMUL", true);
    if (standardHidesIntrinsic())
      return leave("it calls a procedure that is intrinsic in GNU Fortran but not under '" +
                   *strictStandard(line_.flags) + "'");
    if (line_.strictFp && !hostCodeRoundsAlike())
      return leave("gfortran would vectorise other maths functions in it, and '--strict-fp' is on", true);
    try {
      generated_.emplace(line_, effective_, tools_, source_, request_, reply_);
    } catch (const InternalFailure &failure) {
      leave(failure_.emplace(failure).what());
    }
  }

  void leave(const std::string &reason, bool isForFlag = false) {
    remarks_.push_back(withObstacle(
        {{source_.path, 1, 1}, ir::Outcome::Untranslated, "file left to gfortran: " + reason}, isForFlag));
  }

  void warn(const InternalFailure &failure) const {
    std::cerr << "f90cuda: warning: '" << source_.path << "' is left to gfortran, because " << failure.what()
              << "\n"
              << firstLines(failure.details, 20);
  }

  const CommandLine &line_;
  Toolchain &tools_;
  const Input &source_;
  std::string object_;
  support::Timings &passTimings_;
  Arguments f951_;
  Flags effective_; ///< Those among f951's arguments.
  std::optional<UnsupportedFlag> unsupportedFlag_;
  translate::Request request_;
  translate::Reply reply_;
  Completion verdict_;
  std::optional<GeneratedCode> generated_;
  std::optional<InternalFailure> failure_;
  std::vector<ir::Remark> remarks_;
};

Compiler::Compiler(const CommandLine &line, Toolchain &tools)
    : line_(line), tools_(tools), passTimings_(line.timePasses) {}

Compiler::~Compiler() = default;

void Compiler::compile(const Input &source, const std::string &object) {
  if (source.kind != InputKind::Fortran) {
    finishAllBut(0);
    status_ = std::max(status_, compileUnchanged(line_, tools_, source, object));
    return;
  }
  // Each may have two compilers running. Sources differ so much in size that even two cores need a few.
  const std::size_t mostPending = llvm::hardware_concurrency().compute_thread_count() > 1 ? 6 : 0;
  const bool canWait =
      pending_.emplace_back(std::make_unique<Compilation>(line_, tools_, source, object, passTimings_))
          ->start();
  finishAllBut(canWait ? mostPending : 0);
}

int Compiler::finish() {
  finishAllBut(0);
  return status_;
}

void Compiler::finishAllBut(std::size_t count) {
  for (; pending_.size() > count; pending_.pop_front()) {
    status_ = std::max(status_, pending_.front()->finish());
    std::ranges::copy(pending_.front()->remarks(), std::back_inserter(remarks_));
  }
}

} // namespace f90cuda::driver
