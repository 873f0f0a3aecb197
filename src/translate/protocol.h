// What the driver and the translator tell each other. They are two programs, so that the driver starts
// quickly and outlives a crash of the translator.
//
// The driver runs `f90cuda-translate REQUEST REPLY`, which are JSON files. Side files hold a hash of
// gfortran's .mod files, which are being written meanwhile, so the translator reads its standard input before
// it makes any: `modFilesReady`, or nothing if gfortran failed.
#pragma once

#include "frontend/frontend.h"
#include "support/timings.h"

namespace f90cuda::translate {

constexpr std::string_view modFilesReady = "ready";

struct Request {
  frontend::Options frontend; ///< But for findModule.
  std::string source;         ///< The user's name for the file.
  std::vector<std::string> moduleSearch;
  std::string moduleFolder; ///< Where gfortran writes this file's modules.
  std::string outputFolder; ///< For the generated files, whose names start with `stem`.
  std::string passFolder;   ///< For the IR after each pass; empty if that is not wanted.
  std::string stem;
  bool generate = true; ///< False if only the side files are wanted.
  bool writeIr = false;
  bool timePasses = false;
  bool strictFp = false;
  bool cuda = true;
};

/// The stored IR of one object of a link.
struct StoredObject {
  std::string path;
  std::string tag;
  std::vector<std::string> symbols; ///< The routines that the object defines, and nothing can replace.
};

/// For `f90cuda-translate --link`.
struct LinkRequest {
  std::string own; ///< The path of the file whose waiting loops are to be finished.
  std::vector<StoredObject> files;
  std::string outputFolder;
  std::string passFolder;
  std::string stem;
  bool timePasses = false;
  bool strictFp = false;
  bool cuda = true;
};

struct SideFileDraft {
  std::string draft; ///< Where the translator left it; empty if there is to be none.
  std::string destination;
};

/// Written once the side files are made, and again when all is done.
struct Reply {
  bool lowered = false;
  bool generated = false;
  bool hasLocalitySpecifiers = false; ///< gfortran 12 refuses these; the host code has none.
  bool hasRegions = false;
  bool hasWaitingLoops = false;
  bool usesMatmul = false;
  /// The original's .mod files would differ from the host code's: in a constant made from COMPILER_OPTIONS(),
  /// or in the order of a type's bindings. gfortran orders those by pseudo-random numbers that any added name
  /// disturbs.
  bool hostCodeWritesModules = false;
  std::string unit;
  /// Of its modules' PRIVATE variables, which the kernels of other files may reach through inlined callees.
  std::vector<std::string> privateSymbols;
  std::vector<SideFileDraft> sideFiles;
  std::vector<ir::Remark> remarks;
  std::vector<ir::OutsideCall> outsideCalls;
  std::vector<std::string> soughtSymbols; ///< At the link: the callees on whose bodies the result depends.
  std::vector<support::Timings::Entry> timings;
};

/// The names of the generated files. There are `cuda` and `cpp` only if there are regions.
struct GeneratedFiles {
  explicit GeneratedFiles(const Request &request);
  std::string host, cuda, cpp, linkage, ir, stored;
};

std::string encode(const Request &request);
std::string encode(const LinkRequest &request);
std::string encode(const Reply &reply);
/// The document that --explain=json prints.
std::string encode(const std::vector<ir::Remark> &remarks);
/// These throw std::runtime_error if the text is not what `encode` writes.
Request decodeRequest(const std::string &json);
LinkRequest decodeLinkRequest(const std::string &json);
Reply decodeReply(const std::string &json);

} // namespace f90cuda::translate
