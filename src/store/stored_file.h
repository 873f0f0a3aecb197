// What an object file keeps for the link: its procedures' IR, and its waiting loops. See
// docs/internals/linking.md.
#pragma once

#include "ir/program.h"
#include "ir/waiting_loop.h"

#include <optional>

namespace f90cuda::store {

struct StoredLoop {
  std::string root;     ///< The key, among the procedures, of the outermost one around it.
  std::string internal; ///< The name of the internal procedure that holds it, if one does.
  ir::WaitingLoop loop;
};

struct StoredFile {
  std::string unit;
  bool strictFp = false;
  /// Units of ir_json.h, by symbol. They are text, because few are ever needed.
  std::map<std::string, std::string> procedures;
  std::vector<StoredLoop> loops;
};

/// Adds the procedures that another file may call.
void addProcedures(const ir::Program &program, StoredFile &file);
void addLoop(const ir::Procedure &procedure, ir::WaitingLoop loop, StoredFile &file);

std::string encode(const StoredFile &file);
/// Nothing unless the bytes are intact, and of this compiler's format.
std::optional<StoredFile> decodeStoredFile(std::string_view bytes);

} // namespace f90cuda::store
