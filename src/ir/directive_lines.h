// The OpenMP and OpenACC directives in a source's text. The front end lowers a procedure as if it had none,
// and facts/threading.h then says where that holds.
#pragma once

#include "ir/source.h"

namespace f90cuda::ir {

/// Which directives gfortran obeys.
struct DirectiveDialect {
  bool openMP = false;
  bool openACC = false;
  bool staysOnHost = false; ///< gfortran offloads nothing, so directives that move data do nothing.
};

struct DirectiveLines {
  int firstLine = 0; ///< Physical lines of Source::text, from 1.
  int lastLine = 0;
  bool isOpenACC = false;
  std::string text;                 ///< In lower case, without sentinels, blanks and comments.
  std::vector<std::string> written; ///< Each starts with `!`.
};

/// All but those that declare something, in order.
std::vector<DirectiveLines> executableDirectives(const Source &source, DirectiveDialect dialect);
bool hasWorkshare(const Source &source, DirectiveDialect dialect);
/// The text with blanks in their place.
std::string withoutExecutableDirectives(const Source &source, DirectiveDialect dialect);

} // namespace f90cuda::ir
