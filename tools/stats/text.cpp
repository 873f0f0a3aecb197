#include "text.h"

#include "common/parallel.h"
#include "text_parser.h"
#include "window.h"

namespace f90cuda::stats {
namespace {

/// The same for any number of threads, so that all targets read a file alike.
constexpr std::size_t headBytes = std::size_t{1} << 19;

void checkThatItIsText(std::string_view head) {
  if (head.starts_with("PK\x03\x04"))
    throw std::runtime_error("this is a zip archive or a workbook; unpack it, or save it as CSV");
  if (head.starts_with("BZh") ||
      head.starts_with("\xFD"
                       "7zXZ") ||
      head.starts_with("\x28\xB5\x2F\xFD"))
    throw std::runtime_error("only gzip is read directly; decompress this into the standard input");
  if (head.substr(0, headBytes).find('\0') != head.npos)
    throw std::runtime_error("this is not text; give --binary f32 or --binary f64 if it is a raw array");
}

/// The length of the longest start of `text` that ends in a line's end or, failing that, one of `separators`.
std::size_t lengthToCut(std::string_view text, std::string_view separators) {
  const std::size_t lineEnd = text.rfind('\n');
  if (lineEnd != text.npos) return lineEnd + 1;
  if (!text.empty()) text.remove_suffix(1); // It may be the CR of a CRLF.
  const std::size_t lastReturn = text.rfind('\r');
  return (lastReturn != text.npos ? lastReturn : text.find_last_of(separators)) + 1;
}

class TextReader {
public:
  TextReader(Source &source, int threads) : window_(source, threads) {}

  std::vector<std::string> read(const TextOptions &options, const Consumer &consume) {
    refill();
    checkThatItIsText(window_.bytes());
    if (window_.bytes().starts_with("\xEF\xBB\xBF")) window_.consume(3);
    skipLines(options.skip);
    const std::string_view head = window_.bytes().substr(0, headBytes);
    format_ = detectFormat(head.substr(0, lengthToCut(head, " \t;,")), line_, options);
    window_.consume(format_.dataOffset);
    line_ = format_.dataLine;
    while (true) {
      parseWindow();
      consume(pieces_);
      if (window_.atEnd()) break;
      if (window_.bytes().size() == window_.capacity())
        throw TextError(line_, quoted(window_.bytes()) +
                                   " starts a row that is too long, or a quote that is not closed");
      refill();
    }
    if (!window_.bytes().empty())
      throw TextError(line_, "a quote is not closed in " + quoted(window_.bytes()));
    return format_.notes;
  }

private:
  void refill() {
    if (window_.atEnd()) return;
    window_.refill();
    if (window_.atEnd()) window_.append('\n');
  }

  void skipLines(Index count) {
    while (line_ <= count && !window_.bytes().empty()) {
      line_ += endsLine(window_.bytes().begin());
      window_.consume(1);
      if (window_.bytes().size() < 2) refill();
    }
    refill();
  }

  void parseWindow() {
    const std::string_view bytes = window_.bytes();
    const char delimiter = format_.syntax.delimiter;
    const std::string separators = format_.column                ? ""
                                   : delimiter == Syntax::blanks ? " \t"
                                                                 : std::string{delimiter};
    const int count = window_.pieces();
    std::vector<std::size_t> cuts{0};
    for (int piece = 1; piece <= count; ++piece) {
      const std::string_view share = bytes.substr(cuts.back(), bytes.size() * piece / count - cuts.back());
      cuts.push_back(cuts.back() + lengthToCut(share, separators));
    }
    pieces_.resize(count);
    std::vector<Parsed> results(count);
    const auto parse = [&](int piece) {
      results[piece] =
          parseText(bytes.substr(cuts[piece], cuts[piece + 1] - cuts[piece]), format_, pieces_[piece]);
    };
    tools::inParallel(count, parse);

    std::size_t done = 0;
    for (int piece = 0; piece < count; ++piece) {
      if (done !=
          cuts[piece]) { // The cut fell inside quotes or a comment, so the piece began in the wrong place.
        cuts[piece] = done;
        parse(piece);
      }
      line_ += results[piece].lines;
      if (results[piece].error) throw TextError(line_, *results[piece].error);
      done += results[piece].length;
    }
    window_.consume(done);
  }

  Window window_;
  Format format_;
  std::vector<Piece> pieces_;
  Index line_ = 1;
};

} // namespace

std::vector<std::string> readText(Source &source, const TextOptions &options, int threads,
                                  const Consumer &consume) {
  return TextReader(source, threads).read(options, consume);
}

} // namespace f90cuda::stats
