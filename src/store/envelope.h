// The first line of stored IR, which gives its format and a checksum. It is checked as plain text, so that
// nothing damaged, and nothing of another version, ever reaches a parser.
#pragma once

#include <llvm/Support/JSON.h>

namespace f90cuda::store {

/// In hexadecimal.
std::string hashOf(std::string_view bytes);
std::string serialize(const llvm::json::Value &value);

/// The first line opens a JSON object, which `rest` may complete.
std::string sealed(std::string_view rest);
std::optional<std::string_view> unsealed(std::string_view bytes);

} // namespace f90cuda::store
