#include "listing.h"

#include "html.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <filesystem>

namespace f90cuda::report {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largestSource = 16 << 20;

/// A profile may come from someone else, and must not make the page show any file that it likes.
bool isFortran(const fs::path &path) {
  const std::string ending = llvm::StringRef(path.extension().string()).lower();
  for (const char *known : {".f", ".for", ".ftn", ".fpp", ".f77", ".f90", ".f95", ".f03", ".f08", ".f18",
                            ".fypp", ".inc", ".fh", ".h", ".h90"})
    if (ending == known) return true;
  return false;
}

std::vector<std::string> linesOf(const std::vector<fs::path> &candidates) {
  for (const fs::path &path : candidates) {
    std::error_code absent;
    if (!isFortran(path) || !fs::is_regular_file(path, absent) || fs::file_size(path, absent) > largestSource)
      continue;
    const auto file = llvm::MemoryBuffer::getFile(path.string());
    if (!file) continue;
    llvm::StringRef text = (*file)->getBuffer();
    text.consume_front("\xEF\xBB\xBF");
    text.consume_back("\n");
    std::vector<std::string> lines;
    for (const llvm::StringRef line : llvm::split(text, '\n')) lines.push_back(line.rtrim('\r').str());
    return lines;
  }
  return {};
}

const char *fateOf(const Remark &remark) {
  return remark.outcome == "parallel"                         ? "parallel"
         : remark.repeats || remark.outcome == "follows-data" ? "plain"
                                                              : "serial";
}

} // namespace

Listing::Listing(const Run &run, const std::vector<std::string> &folders) {
  for (const auto &[name, path] : run.sources) {
    std::vector<fs::path> candidates;
    for (const fs::path folder : folders)
      candidates.insert(candidates.end(),
                        {folder / fs::path(name).relative_path(), folder / fs::path(name).filename()});
    candidates.insert(candidates.end(), {path, name});
    const std::size_t number = files_.size();
    files_[name] = {number, linesOf(candidates)};
  }
  addRemarks(run);
  addCosts(run);
  std::erase_if(files_, [](const auto &entry) { return entry.second.notes.empty(); });
}

void Listing::note(const Place &place, const char *kind, const std::string &html, double seconds) {
  const auto file = files_.find(place.file);
  if (file == files_.end()) return;
  file->second.notes[place.line] += fmt::format("<p class='{}'>{}</p>", kind, html);
  file->second.weight += seconds;
}

void Listing::addRemarks(const Run &run) {
  for (const auto &[place, remark] : run.remarks) {
    std::string html = escaped(remark.message);
    for (const Obstacle &obstacle : remark.obstacles)
      if (remark.outcome != "parallel")
        html += (&obstacle == remark.obstacles.data() ? "" : "; and " + escaped(obstacle.message)) +
                " <code>" + escaped(obstacle.code) + "</code>";
    note(place, fateOf(remark), html);
    if (const auto file = files_.find(place.file); file != files_.end())
      for (int line = place.line;
           line <= std::min<std::ptrdiff_t>(place.endLine, std::ssize(file->second.lines)); ++line)
        file->second.fates[line] = fateOf(remark);
  }
}

void Listing::addCosts(const Run &run) {
  for (const auto &[place, region] : run.regions) {
    std::string html = fmt::format("<b>{}</b>, {} wide", duration(region.seconds), count(region.width));
    for (const auto &[reason, runs] : region.runs)
      html += fmt::format("<br>{} × {}", count(runs), escaped(reason));
    note(place, "region", html, region.seconds);
  }
  for (const auto &[key, seconds] : run.host)
    note(key.first, "host",
         fmt::format("<b>{}</b> on the host, in {}", duration(seconds), escaped(key.second)), seconds);
  for (const auto &[key, transfer] : run.transfers)
    note(key.first, "transfer",
         fmt::format("<b>{}</b> in {} {}: {}", amount(transfer.bytes), count(transfer.copies),
                     transfer.copies == 1 ? "copy" : "copies", escaped(key.second)),
         transfer.seconds);
  for (const auto &[key, advice] : run.advice)
    note(advice.obstacle.place, "change",
         fmt::format("<b>Gain up to {}.</b> {}", duration(advice.gain), escaped(advice.obstacle.remedy)),
         advice.gain);
}

std::string Listing::link(const Place &place) const {
  std::string text = escaped(place.file);
  if (place.line > 0) text += fmt::format(":{}", place.line);
  if (place.endLine > place.line) text += fmt::format("–{}", place.endLine);
  const auto file = files_.find(place.file);
  if (file == files_.end() || !file->second.notes.contains(place.line)) return text;
  return fmt::format("<a href='#f{}-{}'>{}</a>", file->second.number, place.line, text);
}

std::vector<std::string> Listing::missing() const {
  std::vector<std::string> names;
  for (const auto &[name, file] : files_)
    if (file.lines.empty()) names.push_back(name);
  return names;
}

std::string Listing::htmlOf(const std::string &name, const File &file, bool isOpen) {
  std::string html =
      fmt::format("<details{}><summary>{}{}</summary><table class='source'>\n", isOpen ? " open" : "",
                  escaped(name), file.lines.empty() ? " (its text was not found)" : "");
  const auto addRow = [&](int line, const std::string &text) {
    const auto notes = file.notes.find(line);
    const auto fate = file.fates.find(line);
    const bool isNoted = notes != file.notes.end();
    html += fmt::format("<tr{}{}><th>{}<td>{}<td>{}\n",
                        isNoted ? fmt::format(" id='f{}-{}'", file.number, line) : "",
                        fate == file.fates.end() ? "" : " class='" + fate->second + "'", line, escaped(text),
                        isNoted ? notes->second : "");
  };
  int line = 0;
  for (const std::string &text : file.lines) addRow(++line, text);
  for (auto rest = file.notes.upper_bound(line); rest != file.notes.end(); ++rest) addRow(rest->first, "");
  return html + "</table></details>\n";
}

std::string Listing::html() const {
  constexpr std::size_t mostOpen = 3;
  std::multimap<double, std::string, std::greater<>> costliestFirst;
  for (const auto &[name, file] : files_) costliestFirst.emplace(file.weight, name);
  std::string html;
  std::size_t shown = 0;
  for (const auto &[weight, name] : costliestFirst) html += htmlOf(name, files_.at(name), shown++ < mostOpen);
  return html;
}

} // namespace f90cuda::report
