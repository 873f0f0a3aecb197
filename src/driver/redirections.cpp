#include "driver/redirections.h"

#include "driver/command_line.h"

#include <llvm/ADT/StringExtras.h>

namespace f90cuda::driver {

Redirections findRedirections(const Arguments &words) {
  Arguments options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with("-Wl,"))
      for (const llvm::StringRef option : llvm::split(llvm::StringRef(words[i]).substr(4), ','))
        options.push_back(option.str());
    else if (words[i].starts_with("-z") || (i > 0 && isOneOf(words[i - 1], {"-Xlinker", "-z"})))
      options.push_back(words[i]);
  }
  options = expandResponseFiles(options);

  Redirections found;
  for (std::size_t i = 0; i < options.size(); ++i) {
    auto [name, value] = llvm::StringRef(options[i]).ltrim('-').split('=');
    found.allowsDuplicates |= isOneOf(name, {"muldefs", "zmuldefs", "allow-multiple-definition"});
    if (name != "wrap" && name != "defsym") continue;
    if (value.empty() && i + 1 < options.size()) value = options[++i];
    found.symbols.insert(value.split('=').first.trim().str());
  }
  return found;
}

} // namespace f90cuda::driver
