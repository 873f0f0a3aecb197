#include "driver/waiting_loops.h"

#include "driver/cuda.h"
#include "driver/emit.h"
#include "driver/kernel_code.h"
#include "driver/link_cache.h"
#include "driver/linked_objects.h"
#include "driver/notes.h"
#include "driver/tool_flags.h"

#include <llvm/Support/Threading.h>

#include <deque>
#include <iostream>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

/// One object's waiting loops.
class Finishing {
public:
  Finishing(const WaitingObject &waiting, const LinkedObjects &linked, const CommandLine &link,
            const Toolchain &tools)
      : settings_(waiting.settings), link_(link), tools_(tools), folder_(waiting.storedFile + "-finished"),
        request_{.own = waiting.storedFile,
                 .files = linked.stored,
                 .outputFolder = folder_,
                 .passFolder = link.passFolder.empty() ? "" : folder_ / "passes",
                 .stem = stemOf(settings_.source) + ".linked",
                 .timePasses = link.timePasses,
                 .strictFp = settings_.line.strictFp,
                 .cuda = link.gpu && wantsDeviceCode(settings_.line)} {
    settings_.line.gpuArchitectures += "," + link.gpuArchitectures;
  }

  void start(Report &report) {
    warningOfFailure([&] {
      const translate::Reply reply = translate();
      for (const auto &[pass, seconds] : reply.timings) report.passTimings.add(pass, seconds);
      std::ranges::copy(reply.remarks, std::back_inserter(report.remarks));
      if (!reply.hasRegions) return;
      if (!link_.emitFolder.empty())
        emitFiles({generated(".cpp"), generated(".cu")}, link_.emitFolder, "--emit");
      const Arguments flags = vectorMathFlags(settings_.hasVectorMath && !settings_.line.strictFp);
      code_.emplace(settings_.line, tools_,
                    KernelFiles{folder_, request_.stem, reply.unit, request_.cuda, flags});
    });
  }

  void finish(Arguments &objects) {
    warningOfFailure([&] {
      if (!code_) return;
      const Arguments join = Arguments{Toolchain::linker(), "-r", "-o", result()} + code_->finish();
      require(run(inFolder(tools_, folder_, "ld: join", join)), "ld could not join the generated objects");
      if (const std::optional<InternalFailure> &failure = code_->deviceFailure())
        warnOfDeviceCode(settings_.source, *failure);
    });
    if (fs::exists(result())) objects.push_back(result());
  }

private:
  std::string result() const { return folder_ / "finished.o"; }
  fs::path generated(const std::string &suffix) const { return folder_ / (request_.stem + suffix); }

  template <class Work> void warningOfFailure(const Work &work) const {
    try {
      work();
    } catch (const InternalFailure &failure) {
      std::cerr << "f90cuda: warning: the loops of '" << settings_.source
                << "' that call other files run as written, because " << failure.what() << "\n"
                << firstLines(failure.details, 20);
    }
  }

  translate::Reply translate() const {
    fs::create_directories(folder_ / "passes");
    if (std::optional<translate::Reply> known = recallTranslation(request_)) return *known;
    support::writeFile(folder_ / "request.json", translate::encode(request_));
    const Completion completion =
        run(tools_.quiet("translator", {Toolchain::privateFile("f90cuda-translate"), "--link",
                                        folder_ / "request.json", folder_ / "reply.json"}));
    if (!link_.passFolder.empty())
      emitFiles({fs::directory_iterator(folder_ / "passes"), fs::directory_iterator()}, link_.passFolder,
                "--emit-passes");
    require(completion, "the translator failed");
    translate::Reply reply = translate::decodeReply(support::readFile(folder_ / "reply.json"));
    keepTranslation(request_, reply);
    return reply;
  }

  KernelSettings settings_;
  const CommandLine &link_;
  const Toolchain &tools_;
  fs::path folder_;
  translate::LinkRequest request_;
  std::optional<KernelCode> code_;
};

} // namespace

Arguments finishWaitingLoops(const CommandLine &line, const std::vector<Input> &inputs,
                             const Toolchain &tools, Report &report) {
  const LinkedObjects linked = findLinkedObjects(line, inputs, tools);
  // Each has two compilers running.
  const std::size_t mostPending = llvm::hardware_concurrency().compute_thread_count() / 2;
  std::deque<Finishing> pending;
  Arguments objects;
  const auto earlierRemarks = std::ssize(report.remarks);
  for (const WaitingObject &waiting : linked.waiting) {
    pending.emplace_back(waiting, linked, line, tools).start(report);
    for (; pending.size() > mostPending; pending.pop_front()) pending.front().finish(objects);
  }
  for (Finishing &finishing : pending) finishing.finish(objects);
  if (!linked.waiting.empty())
    embedNotes(tools, notesOf(line, "", {report.remarks.begin() + earlierRemarks, report.remarks.end()}),
               objects.emplace_back(tools.scratch() / "link-notes.o"));
  return objects;
}

} // namespace f90cuda::driver
