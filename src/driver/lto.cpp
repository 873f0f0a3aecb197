#include "driver/lto.h"

#include "driver/assembly.h"
#include "driver/object_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

namespace f90cuda::driver {
namespace {

/// With a hash of the object's symbols: once a tool has renamed some, or has joined another
/// object to this one, the halves no longer add up to it and are not found.
std::string sectionPrefix(const ObjectSummary &object) {
  const std::string symbols = llvm::join(object.functions, " ") + ';' + llvm::join(object.data, " ") + ';' +
                              llvm::join(object.undefined, " ");
  return std::string(halvesPrefix) + llvm::utohexstr(llvm::xxh3_64bits(symbols), true, 16);
}

/// The contents of the files that stand for an object: its halves, or else itself.
std::vector<std::string> halvesOf(const std::string &object) {
  if (const std::optional<ObjectSummary> summary = summarizeObject(object);
      summary && summary->carriesHalves) {
    const std::string prefix = sectionPrefix(*summary);
    const std::optional<std::string> host = sectionOf(object, prefix + ".host");
    const std::optional<std::string> rest = sectionOf(object, prefix + ".rest");
    if (host && rest) return {*host, *rest};
  }
  return {object};
}

} // namespace

bool wantsLto(const Flags &flags) {
  bool wanted = false;
  for (const Flag &flag : flags)
    if (isOneOf(flag.name, {"-flto", "-flto=*", "-fno-lto"})) wanted = flag.name != "-fno-lto";
  return wanted;
}

std::string anchorProcedure(const std::string &unit) {
  const std::string rest = "f90cuda_rest_" + unit;
  return "      subroutine f90cuda_host_" + unit + "\n      external " + rest + "\n      call " + rest +
         "\n      end\n";
}

std::string anchorSymbol(const std::string &unit) { return "f90cuda_rest_" + unit + "_"; }

void packHalves(const Toolchain &tools, const std::string &joined, const std::string &host,
                const std::string &rest, const std::string &carrier) {
  const std::string prefix =
      sectionPrefix(summarizeObject(support::readFile(joined)).value_or(ObjectSummary{}));
  embedUnlinked(tools, {{prefix + ".host", host}, {prefix + ".rest", rest}}, carrier);
}

Arguments unpackHalves(const Toolchain &tools, const std::string &path) {
  const ObjectContents contents = readObjects(path);
  std::vector<std::string> parts;
  for (const std::string &object : contents.objects)
    std::ranges::move(halvesOf(object), std::back_inserter(parts));
  if (parts.size() == contents.objects.size()) return {};

  static int count = 0;
  const std::string stem = tools.scratch() / ("lto" + std::to_string(++count) + "-");
  Arguments files;
  for (const std::string &part : parts)
    support::writeFile(files.emplace_back(stem + std::to_string(files.size()) + ".o"), part);
  if (!contents.isArchive) return files;
  const std::optional<std::string> ar = findProgram("ar");
  const std::string archive = stem + std::filesystem::path(path).filename().string();
  const bool made = ar && run(tools.quiet("ar", Arguments{*ar, "qcs", archive} + files)).status == 0;
  return made ? Arguments{archive} : Arguments{};
}

} // namespace f90cuda::driver
