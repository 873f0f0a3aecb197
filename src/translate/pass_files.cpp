#include "translate/pass_files.h"

#include "support/files.h"

namespace f90cuda::translate {
namespace {

void writeLog(const regions::PassLog &log, const std::string &folder, const std::string &stem) {
  if (folder.empty()) return;
  const auto write = [&](const std::string &name, const std::string &text) {
    support::writeFile(std::filesystem::path(folder) / (stem + "." + name + ".txt"), text);
  };
  int number = 0;
  for (const auto &[pass, text] : log.listings()) {
    const std::string digits = std::to_string(++number);
    write((digits.size() == 1 ? "0" : "") + digits + "-" + pass, text);
  }
  write("refusals",
        "LINE:COLUMN: code: reason  [what was tried, and where the obstacle is]\n" + log.refusals());
}

} // namespace

void withPassFiles(const std::string &folder, const std::string &stem, support::Timings &timings,
                   const std::function<void(regions::PassLog &)> &work) {
  regions::PassLog log(timings, !folder.empty());
  try {
    work(log);
  } catch (const std::exception &) {
    // The last listing shows what the verifier complains of.
    writeLog(log, folder, stem);
    throw;
  }
  writeLog(log, folder, stem);
}

} // namespace f90cuda::translate
