#include "translate/protocol.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <stdexcept>

namespace f90cuda::translate {
namespace {

namespace json = llvm::json;

// Each record's fields are listed once, for both directions.

void forEachField(frontend::Options &options, auto field) {
  field("path", options.path);
  field("fixed_form", options.fixedForm);
  field("line_length", options.lineLength);
  field("default_real_kind", options.defaultRealKind);
  field("double_precision_kind", options.doublePrecisionKind);
  field("default_integer_kind", options.defaultIntegerKind);
  field("openmp", options.openMP);
  field("openmp_directives", options.directives.openMP);
  field("openacc_directives", options.directives.openACC);
  field("stays_on_host", options.directives.staysOnHost);
  field("reallocates", options.reallocates);
  field("inlines_matmul", options.inlinesMatmul);
  field("backslash_escapes", options.backslashEscapes);
  field("all_saved", options.allSaved);
  field("compiler_options", options.compilerOptions);
  field("search_folders", options.searchFolders);
  field("intrinsic_module_folder", options.intrinsicModuleFolder);
  field("work_folder", options.workFolder);
}

void forEachField(Request &request, auto field) {
  field("frontend", request.frontend);
  field("source", request.source);
  field("module_search", request.moduleSearch);
  field("module_folder", request.moduleFolder);
  field("output_folder", request.outputFolder);
  field("pass_folder", request.passFolder);
  field("stem", request.stem);
  field("generate", request.generate);
  field("write_ir", request.writeIr);
  field("time_passes", request.timePasses);
  field("strict_fp", request.strictFp);
  field("cuda", request.cuda);
}

void forEachField(StoredObject &object, auto field) {
  field("path", object.path);
  field("tag", object.tag);
  field("symbols", object.symbols);
}

void forEachField(LinkRequest &request, auto field) {
  field("own", request.own);
  field("files", request.files);
  field("output_folder", request.outputFolder);
  field("pass_folder", request.passFolder);
  field("stem", request.stem);
  field("time_passes", request.timePasses);
  field("strict_fp", request.strictFp);
  field("cuda", request.cuda);
}

void forEachField(SideFileDraft &file, auto field) {
  field("draft", file.draft);
  field("destination", file.destination);
}

void forEachField(ir::Location &location, auto field) {
  field("file", location.file);
  field("line", location.line);
  field("column", location.column);
}

void forEachField(ir::Obstacle &obstacle, auto field) {
  forEachField(obstacle.location, field);
  field("code", obstacle.code);
  field("message", obstacle.message);
  field("remedy", obstacle.remedy);
}

void forEachField(ir::Remark &remark, auto field) {
  forEachField(remark.location, field);
  field("outcome", remark.outcome);
  field("message", remark.message);
  field("obstacles", remark.obstacles);
  field("end_line", remark.endLine);
  field("minor", remark.isMinor);
  field("repeats", remark.repeats);
  field("from_link", remark.isFromLink);
}

void forEachField(ir::OutsideCall &call, auto field) {
  forEachField(call.location, field);
  field("symbol", call.symbol);
}

void forEachField(support::Timings::Entry &entry, auto field) {
  field("name", entry.name);
  field("seconds", entry.seconds);
}

void forEachField(Reply &reply, auto field) {
  field("lowered", reply.lowered);
  field("generated", reply.generated);
  field("has_locality_specifiers", reply.hasLocalitySpecifiers);
  field("uses_matmul", reply.usesMatmul);
  field("host_code_writes_modules", reply.hostCodeWritesModules);
  field("has_regions", reply.hasRegions);
  field("has_waiting_loops", reply.hasWaitingLoops);
  field("unit", reply.unit);
  field("private_symbols", reply.privateSymbols);
  field("side_files", reply.sideFiles);
  field("remarks", reply.remarks);
  field("outside_calls", reply.outsideCalls);
  field("sought_symbols", reply.soughtSymbols);
  field("timings", reply.timings);
}

using ir::outcomeNames;

template <class T> constexpr bool isList = false;
template <class T> constexpr bool isList<std::vector<T>> = true;

template <class T> json::Value toJson(const T &value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return json::isUTF8(value) ? value : json::fixUTF8(value);
  } else if constexpr (std::is_same_v<T, ir::Outcome>) {
    return std::string(outcomeNames[static_cast<int>(value)]);
  } else if constexpr (isList<T>) {
    json::Array array;
    for (const auto &element : value) array.push_back(toJson(element));
    return array;
  } else {
    json::Object object;
    T record = value;
    forEachField(record, [&](const char *name, const auto &member) { object[name] = toJson(member); });
    return object;
  }
}

template <class T> T present(T found) {
  if (!found) throw std::runtime_error("a message between the driver and the translator is malformed");
  return found;
}

template <class T> void fromJson(const json::Value &value, T &result) {
  if constexpr (std::is_same_v<T, bool>) {
    result = *present(value.getAsBoolean());
  } else if constexpr (std::is_same_v<T, int>) {
    result = static_cast<int>(*present(value.getAsInteger()));
  } else if constexpr (std::is_same_v<T, double>) {
    result = *present(value.getAsNumber());
  } else if constexpr (std::is_same_v<T, std::string>) {
    result = present(value.getAsString())->str();
  } else if constexpr (std::is_same_v<T, ir::Outcome>) {
    const auto found = std::ranges::find(outcomeNames, present(value.getAsString())->str());
    present(found != std::end(outcomeNames));
    result = static_cast<ir::Outcome>(found - outcomeNames);
  } else if constexpr (isList<T>) {
    for (const json::Value &element : *present(value.getAsArray())) fromJson(element, result.emplace_back());
  } else {
    const json::Object &object = *present(value.getAsObject());
    forEachField(result,
                 [&](const char *name, auto &member) { fromJson(*present(object.get(name)), member); });
  }
}

std::string print(const json::Value &value) { return llvm::formatv("{0:2}\n", value); }

template <class T> T decode(const std::string &text) {
  const std::optional<json::Value> value = llvm::expectedToOptional(json::parse(text));
  T result;
  fromJson(*present(value), result);
  return result;
}

} // namespace

GeneratedFiles::GeneratedFiles(const Request &request)
    : host(request.stem + (request.frontend.fixedForm ? ".host.f" : ".host.f90")), cuda(request.stem + ".cu"),
      cpp(request.stem + ".cpp"), linkage(request.stem + ".linkage.cpp"), ir(request.stem + ".ir"),
      stored("stored.bin") {}

std::string encode(const Request &request) { return print(toJson(request)); }
std::string encode(const LinkRequest &request) { return print(toJson(request)); }
std::string encode(const Reply &reply) { return print(toJson(reply)); }
std::string encode(const std::vector<ir::Remark> &remarks) {
  return print(json::Object{{"remarks", toJson(remarks)}});
}
Request decodeRequest(const std::string &json) { return decode<Request>(json); }
LinkRequest decodeLinkRequest(const std::string &json) { return decode<LinkRequest>(json); }
Reply decodeReply(const std::string &json) { return decode<Reply>(json); }

} // namespace f90cuda::translate
