#include "driver/link_cache.h"

#include "driver/object_cache.h"
#include "driver/toolchain.h"

#include <algorithm>
#include <cstdlib>

namespace f90cuda::driver {
namespace fs = std::filesystem;
namespace {

Arguments keyOf(const translate::LinkRequest &request) {
  Arguments key{stampOf(Toolchain::privateFile("f90cuda-translate")), support::readFile(request.own),
                request.stem, request.strictFp ? "strict" : "", request.cuda ? "cuda" : ""};
  // A private procedure is found in its caller's file, which the symbols do not show, but the tag does.
  for (const translate::StoredObject &object : request.files)
    if (object.path == request.own) key = key + object.symbols;
  return key;
}

/// Adds which object holds each callee, or that none does.
Arguments keyOf(const translate::LinkRequest &request, const Arguments &callees) {
  Arguments key = keyOf(request);
  for (const std::string &symbol : callees) {
    key.push_back(symbol);
    for (const translate::StoredObject &object : request.files)
      if (std::ranges::count(object.symbols, symbol) != 0) key.push_back(object.tag);
  }
  return key;
}

/// A library table of the user's may have changed, and listings are made only by the translator.
bool mayUseCache(const translate::LinkRequest &request) {
  return request.passFolder.empty() && !std::getenv("F90CUDA_LIBRARIES");
}

fs::path generated(const translate::LinkRequest &request, const std::string &suffix) {
  return fs::path(request.outputFolder) / (request.stem + suffix);
}

} // namespace

// The first entry says which callees the latest translation looked for. The others are keyed by those too.

std::optional<translate::Reply> recallTranslation(const translate::LinkRequest &request) {
  const std::optional<std::string> latest =
      mayUseCache(request) ? CacheEntry(keyOf(request)).read() : std::nullopt;
  if (!latest) return std::nullopt;
  const Arguments key = keyOf(request, translate::decodeReply(*latest).soughtSymbols);
  const auto entry = [&](const char *part) { return CacheEntry(key + Arguments{part}).read(); };
  const std::optional<std::string> text = entry("reply");
  if (!text) return std::nullopt;
  translate::Reply reply = translate::decodeReply(*text);
  if (!reply.hasRegions) return reply;
  for (const char *suffix : {".cpp", ".cu"}) {
    const std::optional<std::string> code = entry(suffix);
    if (!code) return std::nullopt;
    support::writeFile(generated(request, suffix), *code);
  }
  return reply;
}

void keepTranslation(const translate::LinkRequest &request, translate::Reply reply) {
  if (!mayUseCache(request)) return;
  reply.timings.clear();
  const Arguments key = keyOf(request, reply.soughtSymbols);
  for (const char *suffix : {".cpp", ".cu"})
    if (reply.hasRegions)
      CacheEntry(key + Arguments{suffix}).write(support::readFile(generated(request, suffix)));
  CacheEntry(key + Arguments{"reply"}).write(translate::encode(reply));
  CacheEntry(keyOf(request)).write(translate::encode(reply));
}

} // namespace f90cuda::driver
