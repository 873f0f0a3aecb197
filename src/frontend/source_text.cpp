#include "frontend/source_text.h"

#include "frontend/line_map.h"
#include "frontend/unsupported.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <filesystem>
#include <span>

namespace f90cuda::frontend {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr std::size_t labelField = 6; ///< With the column that marks a continuation line.
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr const char *blanks = " \t\f";

/// Only bytes that take a column, and in fixed form no tab before the statement.
std::string columnsOf(StringRef raw, const Options &options) {
  std::string line = raw.str();
  std::erase_if(line, [](char c) { return c == '\r' || c == '\0'; });
  if (line.starts_with('#')) return line;
  if (const std::size_t tab = line.find('\t'); options.fixedForm && tab < labelField) {
    const bool continues = line[tab + 1] >= '1' && line[tab + 1] <= '9';
    line.replace(tab, 1, labelField - tab - continues, ' ');
  }
  // Flang pads a continued constant only on a line without tabs.
  const auto length = static_cast<std::size_t>(options.lineLength);
  if (length > 0 && (line.size() > length || (options.fixedForm && line.find('\t') != std::string::npos)))
    line.resize(length, ' ');
  return line;
}

bool startsFixedComment(StringRef line) { return !line.empty() && StringRef("!cC*").contains(line[0]); }

/// The file that an INCLUDE line names. Such a line may start in any column.
std::optional<std::string> includedBy(StringRef line, const Options &options) {
  if (!options.fixedForm) line = line.ltrim(" \t");
  const bool isComment = options.fixedForm ? startsFixedComment(line) : line.starts_with("!");
  if (options.openMP && isComment && (line.substr(1, 2) == "$ " || line.substr(1, 2) == "$\t"))
    line = line.drop_front(2);
  line = line.ltrim(" \t");
  for (const char letter : StringRef("include")) {
    if (!line.consume_front_insensitive({&letter, 1})) return std::nullopt;
    if (options.fixedForm) line = line.ltrim(" \t");
  }
  line = line.ltrim(" \t");
  if (!line.starts_with("'") && !line.starts_with("\"")) return std::nullopt;
  const std::size_t close = line.find(line[0], 1);
  if (close == StringRef::npos) return std::nullopt;
  const StringRef rest = line.substr(close + 1).ltrim(" \t");
  return rest.empty() || rest[0] == '!' ? std::optional(line.slice(1, close).str()) : std::nullopt;
}

class SourceReader {
public:
  explicit SourceReader(const Options &options) : options_(options) {}

  void read(const std::string &path, const ir::Location &includedAt = {}) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) throw UnsupportedFile{includedAt, "cannot read '" + path + "'"};
    if (std::ranges::count(open_, path)) throw UnsupportedFile{includedAt, "'" + path + "' includes itself"};
    open_.push_back(path);
    ir::Location here{path, 1, 1};
    for (StringRef rest = (*file)->getBuffer(); !rest.empty();) {
      const auto [raw, following] = rest.split('\n');
      rest = following;
      std::string line = columnsOf(raw, options_);
      if (line.starts_with(byteOrderMark)) line.erase(0, byteOrderMark.size()); // It did take columns.
      const ir::Location next = afterLine(line, here);
      if (const std::optional<std::string> name = includedBy(line, options_)) {
        const std::string included = find(*name, here);
        text += markerFor({included, 1});
        read(included, here);
        text += markerFor(next);
      } else {
        text += line + '\n';
      }
      here = next;
    }
    open_.pop_back();
  }

  std::string text;

private:
  /// The folder of the including file does not count.
  std::string find(const std::string &name, const ir::Location &where) const {
    std::error_code ignored;
    if (name.starts_with('/') && fs::exists(name, ignored)) return name;
    for (const std::string &folder : options_.searchFolders) {
      const std::string path = folder == "." ? name : folder + (folder.ends_with('/') ? "" : "/") + name;
      if (fs::exists(path, ignored)) return path;
    }
    throw UnsupportedFile{where, "cannot find the included file '" + name + "'"};
  }

  const Options &options_;
  std::vector<std::string> open_;
};

/// Follows quotes and continuation from line to line, to tell what is comment.
class Masker {
public:
  explicit Masker(const Options &options) : options_(options) {}

  /// Returns the code on the line, without a comment.
  StringRef mask(std::span<char> line) {
    const StringRef text(line.data(), line.size());
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == StringRef::npos || text[0] == '#') return blank(line);
    // D lines are comments, or else the file does not come here.
    const bool isComment = options_.fixedForm ? StringRef("cC*dD").contains(text[0]) ||
                                                    (text[first] == '!' && first != labelField - 1)
                                              : text[first] == '!';
    if (isComment) {
      const StringRef comment = text.substr(first + 1);
      if (isKeptDirective(comment)) return {};
      if (!isConditionalCode(comment, first)) return blank(line);
      blank(line.subspan(first, 2));
    }
    return scan(line);
  }

private:
  static StringRef blank(std::span<char> part) {
    std::ranges::fill(part, ' ');
    return {};
  }

  /// IGNORE_TKR stands beside gfortran's NO_ARG_CHECK in portable code.
  bool isKeptDirective(StringRef comment) const {
    if (comment.consume_front_insensitive("dir$"))
      return comment.ltrim().starts_with_insensitive("ignore_tkr");
    return options_.openMP && comment.starts_with_insensitive("$omp");
  }

  /// Whether OpenMP makes code of a comment that starts at `column`.
  bool isConditionalCode(StringRef comment, std::size_t column) const {
    if (!options_.openMP || !comment.consume_front("$")) return false;
    if (!options_.fixedForm) return continued_ || comment.starts_with(" ") || comment.starts_with("\t");
    const StringRef label = comment.take_front(3);
    if (column > 0 || comment.size() < 4 || label.find_first_not_of(" 0123456789") != StringRef::npos)
      return false;
    return label == "   " || comment[3] == ' ' || comment[3] == '0';
  }

  StringRef scan(std::span<char> line) {
    if (options_.fixedForm) {
      if (line.size() < labelField) return {};
      continued_ = line[labelField - 1] != ' ' && line[labelField - 1] != '0';
      line = line.subspan(labelField);
    }
    if (!continued_) quote_ = 0;
    char last = 0;
    std::size_t length = 0;
    for (; length < line.size() && (quote_ || line[length] != '!'); ++length) {
      char &c = line[length];
      if (!quote_ && c == '\f' && llvm::toLower(last) != 'h') c = ' '; // But for a Hollerith constant.
      if (c == quote_)
        quote_ = 0;
      else if (!quote_ && (c == '\'' || c == '"'))
        quote_ = c;
      if (c != ' ' && c != '\t') last = c;
    }
    if (last) continued_ = last == '&';
    return {line.data(), length};
  }

  const Options &options_;
  bool continued_ = false;
  char quote_ = 0;
};

} // namespace

std::string readSource(const Options &options) {
  SourceReader reader(options);
  reader.read(options.path);
  return std::move(reader.text);
}

std::string textForFlang(const std::string &source, const Options &options) {
  std::string text = source;
  Masker masker(options);
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = text.find('\n', start);
    const StringRef code = masker.mask({text.data() + start, end - start});
    if (code.contains("\xC2\xA0") || code.contains(byteOrderMark))
      throw UnsupportedFile{LineMap({options.path, source}).locate(start),
                            "Flang would drop bytes of the no-break space in this character constant"};
  }
  return text;
}

void substituteConstant(std::string &text, std::size_t first, std::size_t last, const std::string &value,
                        const Options &options) {
  const std::string marker = markerFor(LineMap({options.path, text}).locate(last));
  const std::string newLine = options.fixedForm ? "\n" + marker + "     &" : "&\n" + marker + "&";
  constexpr std::size_t piece = 24; // Fits any usual line, even with each character doubled.
  std::string constant = "(";
  for (std::size_t at = 0; at == 0 || at < value.size(); at += piece) {
    constant += newLine + (at > 0 ? "//'" : "'");
    for (const char c : value.substr(at, piece))
      constant.append(c == '\'' || (c == '\\' && options.backslashEscapes) ? 2 : 1, c);
    constant += "'";
  }
  constant += newLine;
  // What follows keeps its columns, on which the padding of a continued constant depends.
  const std::size_t column = last - (text.rfind('\n', last) + 1);
  if (options.fixedForm) constant.append(column - labelField, ' ');
  text.replace(first, last - first, constant);
}

} // namespace f90cuda::frontend
