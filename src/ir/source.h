// Where things are in the user's files, in enough detail to report on them and to splice code between them.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace f90cuda::ir {

/// A position as the user knows it, after line markers.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;
};

/// One Fortran statement. Statements separated by semicolons share physical lines.
struct SourceStatement {
  std::string text; ///< On one line, without label or comments; valid in the file's own source form.
  int label = 0;
  int firstLine = 0; ///< Physical lines of Source::text, from 1.
  int lastLine = 0;
  Location location;
  int endLine = 0; ///< The last line as the user knows it.
  bool isEndDo = false;
};

/// An index into Source::statements.
using StatementId = int;
constexpr StatementId noStatement = -1;

/// Part of a SourceStatement's text.
struct TextRange {
  int begin = 0;
  int end = 0;
  bool empty() const { return begin == end; }
};

struct Source {
  std::string path;
  std::string text; ///< With the files of its INCLUDE lines in it, between line markers.
  bool fixedForm = false;
  int lineLength = 132;                    ///< 0 when unlimited.
  std::vector<SourceStatement> statements; ///< Every statement, declarations included, in order.
  /// The names, keywords and other words of the statements, in lower case. Added code keeps clear of them.
  std::set<std::string> words;
};

} // namespace f90cuda::ir
