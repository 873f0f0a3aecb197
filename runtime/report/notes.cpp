#include "report/notes.h"

#include "f90cuda/abi/notes.h"
#include "support/loaded_objects.h"
#include "support/sections.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace f90cuda::runtime {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = text.find(separator, start);
    parts.emplace_back(text.substr(start, end - start));
  }
  return parts;
}

int numberIn(const std::string &text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

} // namespace

Notes Notes::ofThisProcess() {
  std::vector<std::string> paths;
  inspectLoadedObjects([&](LoadedObjects objects) {
    for (const LoadedObject &object : objects)
      paths.push_back(pathOfBinary(object.isProgram() ? "" : object.path()));
  });
  Notes all;
  for (const std::string &path : paths)
    if (const std::string text = readSection(path, notes::section); !text.empty()) {
      all.binaries.insert(path);
      all.add(text);
    }
  return all;
}

void Notes::add(std::string_view text) {
  constexpr std::size_t mostFields = 7;
  std::string folder;
  const auto addFile = [&](const std::string &file) {
    if (!file.empty())
      paths.try_emplace(file, file.starts_with('/') || folder.empty() ? file : folder + "/" + file);
  };
  std::size_t latest = SIZE_MAX;
  for (const std::string &line : split(text, '\n')) {
    std::vector<std::string> fields = split(line, '\t');
    fields.resize(mostFields);
    const char kind = fields[0].size() == 1 ? fields[0][0] : ' ';
    const SourceLines place{fields[1], numberIn(fields[2]), numberIn(fields[kind == notes::Remark ? 3 : 2])};
    if (kind == notes::Unit) {
      folder = fields[1];
      addFile(fields[2]);
      latest = SIZE_MAX;
    } else if (kind == notes::Remark) {
      addFile(place.file);
      std::vector<std::size_t> &own = remarksOfFile_[place.file];
      // The link's remark on a loop replaces that of the compilation.
      const auto same = std::ranges::find_if(own, [&](std::size_t other) {
        return remarks[other].line == place.line && remarks[other].endLine == place.endLine;
      });
      latest = same != own.end() ? *same : own.emplace_back(remarks.size());
      remarks.resize(std::max(remarks.size(), latest + 1));
      remarks[latest] = {place, fields[4], fields[5] == "1", fields[6]};
    } else if (kind == notes::Obstacle && latest != SIZE_MAX) {
      addFile(place.file);
      remarks[latest].obstacles.push_back({place, fields[3], fields[4], fields[5]});
    } else if (kind == notes::Function && latest != SIZE_MAX) {
      untranslated_[fields[1]] = latest;
    } else if (kind == notes::Call) {
      calls_.emplace(std::pair(place.file, place.line), fields[3]);
    }
  }
}

std::string Notes::nameOf(const std::string &path) const {
  std::string best;
  for (const auto &[file, full] : paths) {
    if (full == path) return file;
    if (file.size() > best.size() && path.ends_with("/" + file)) best = file;
  }
  return best;
}

std::vector<const Remark *> Notes::around(const std::string &file, int line) const {
  std::vector<const Remark *> found;
  if (const auto own = remarksOfFile_.find(file); own != remarksOfFile_.end())
    for (const std::size_t index : own->second)
      if (remarks[index].line <= line && line <= remarks[index].endLine) found.push_back(&remarks[index]);
  std::ranges::sort(found, {},
                    [](const Remark *remark) { return std::pair(remark->line, -remark->endLine); });
  return found;
}

const Remark *Notes::untranslated(const std::string &symbol) const {
  const auto found = untranslated_.find(symbol);
  return found == untranslated_.end() ? nullptr : &remarks[found->second];
}

std::vector<std::string> Notes::calledAt(const std::string &file, int line) const {
  std::vector<std::string> symbols;
  for (auto [call, end] = calls_.equal_range({file, line}); call != end; ++call)
    symbols.push_back(call->second);
  return symbols;
}

bool mayBeServed(std::string_view library) {
  return library.starts_with("lib") && !library.starts_with("libcu") &&
         std::ranges::any_of(std::array{"blas", "blis", "lapack", "mkl", "fftw"},
                             [&](const char *part) { return library.find(part) != std::string_view::npos; });
}

CallChain CallChains::of(const Stack &stack) {
  CallChain chain;
  std::string callee;
  for (const Address address : stack) {
    const std::string binary = symbolizer_.binaryAt(address);
    if (!notes_.binaries.contains(binary)) {
      const std::string name = binary.substr(binary.rfind('/') + 1);
      callee = name.substr(0, name.find(".so"));
      continue;
    }
    if (symbolizer_.framesAt(address).empty() && !mayBeServed(callee)) callee = "f90cuda's runtime";
    for (Frame frame : symbolizer_.framesAt(address)) {
      if (frame.function == "_start") continue;
      const auto [name, isNew] = names_.try_emplace(frame.file);
      if (isNew) name->second = notes_.nameOf(frame.file);
      // Without line tables, only these names tell Fortran from the rest.
      const bool isUsers = !name->second.empty() || notes_.untranslated(frame.function) ||
                           (frame.line == 0 && (frame.function.find("_MOD_") != std::string::npos ||
                                                frame.function == "MAIN__" || frame.function == "main"));
      if (!isUsers) {
        callee = frame.function;
        continue;
      }
      if (chain.frames.empty()) chain.library = callee;
      if (!name->second.empty()) frame.file = name->second;
      chain.frames.push_back(std::move(frame));
    }
  }
  if (chain.frames.empty()) chain.library = callee;
  return chain;
}

} // namespace f90cuda::runtime
