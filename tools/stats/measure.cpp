#include "measure.h"

#include "binary.h"
#include "progress.h"
#include "stopwatch.h"
#include "text.h"

#include <filesystem>

namespace f90cuda::stats {
namespace {

/// Never the GPU: the values come from the host, whose threads reduce them in less time than a copy takes.
TargetMode quickestFor(const std::string &path) {
  constexpr std::uintmax_t leastForThreads = std::uintmax_t{1} << 20;
  std::error_code unknown; // The size is then the largest there is.
  return path != "-" && std::filesystem::file_size(path, unknown) < leastForThreads ? TargetMode::Serial
                                                                                    : TargetMode::Cpu;
}

/// Returns notes for the user.
std::vector<std::string> readValues(FileSource &file, const InputOptions &input, int threads,
                                    const Consumer &consume) {
  file.useThreads(threads);
  const std::unique_ptr<Source> gzip = decodeGzip(file);
  Source &bytes = gzip ? *gzip : file;
  if (isNpy(bytes)) {
    if (input.text.column) throw std::runtime_error("--column applies only to text; an array is read whole");
    readNpy(bytes, threads, consume);
  } else if (input.binary) {
    readRaw(bytes, *input.binary, threads, consume);
  } else {
    const std::unique_ptr<Source> utf16 = decodeUtf16(bytes);
    return readText(utf16 ? *utf16 : bytes, input.text, threads, consume);
  }
  return {};
}

} // namespace

Measurement measure(const InputOptions &input, TargetMode target, std::ostream *terminal) {
  const Stopwatch watch;
  Measurement result{target == TargetMode::Auto ? quickestFor(input.path) : target};
  Reducer reducer(result.target);
  result.startSeconds = watch.seconds();
  const std::string name = input.path == "-" ? "standard input" : input.path;
  try {
    FileSource file(input.path);
    Progress progress(terminal, file.size());
    result.notes = readValues(file, input, reducer.readers(), [&](std::span<const Piece> pieces) {
      result.moments.merge(reducer.reduce(pieces));
      for (const Piece &piece : pieces) result.missing += static_cast<double>(piece.missing);
      progress.update(file.position(), watch.seconds());
    });
    if (result.moments.count == 0)
      throw std::runtime_error(file.position() == 0 ? "the file is empty"
                               : result.missing > 0 ? "there are no numbers, only missing values"
                                                    : "there are no numbers");
  } catch (const TextError &error) {
    throw std::runtime_error(fmt::format("{}:{}: {}", name, error.line, error.what()));
  } catch (const std::runtime_error &error) {
    throw std::runtime_error(fmt::format("{}: {}", name, error.what()));
  }
  result.copySeconds = reducer.copySeconds;
  result.computeSeconds = reducer.computeSeconds;
  result.totalSeconds = watch.seconds();
  result.readSeconds = result.totalSeconds - result.startSeconds - result.copySeconds - result.computeSeconds;
  return result;
}

} // namespace f90cuda::stats
