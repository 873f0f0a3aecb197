#include "host/write/editor.h"

#include <gtest/gtest.h>

#include <sstream>

namespace f90cuda::host {
namespace {

struct Line {
  int label = 0;
  std::string text;
};

/// One statement to a line.
ir::Source sourceOf(const std::vector<Line> &lines, bool fixedForm = false) {
  ir::Source source{.path = "a.f90", .fixedForm = fixedForm, .lineLength = fixedForm ? 72 : 132};
  for (const auto &[label, text] : lines) {
    const int number = static_cast<int>(source.statements.size()) + 1;
    source.text += (label > 0 ? std::to_string(label) + " " : "") + text + " ! note\n";
    source.statements.push_back({text, label, number, number, {"a.f90", number, 1}, number});
  }
  return source;
}

/// The lines without their indentation, each after the line number that gfortran gives it.
Lines numbered(const std::string &text) {
  Lines lines;
  std::istringstream stream(text);
  int number = 1;
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with("# "))
      number = std::stoi(line.substr(2));
    else
      lines.push_back(std::to_string(number++) + ": " + line.substr(line.find_first_not_of(' ')));
  }
  return lines;
}

TEST(Editor, AddedLinesTakeTheirStatementsNumber) {
  const ir::Source source = sourceOf({{0, "a = 1"}, {0, "b = 2"}, {0, "c = 3"}});
  Editor editor(source);
  editor.before(1, {"call x", "call y"});
  editor.after(1, {"call z"});
  EXPECT_EQ(numbered(editor.result({})), (Lines{"1: a = 1 ! note", "2: call x", "2: call y",
                                                "2: b = 2 ! note", "2: call z", "3: c = 3 ! note"}));
}

TEST(Editor, ALabelGoesBetweenAboveAndBefore) {
  const ir::Source source = sourceOf({{10, "b = 2"}});
  Editor editor(source);
  editor.before(0, {"call each_time"});
  editor.above(0, {"call once"});
  EXPECT_EQ(numbered(editor.result({})),
            (Lines{"1: call once", "1: 10 continue", "1: call each_time", "1: b = 2"}));
}

TEST(Editor, LabelledLoopsBecomeBlocksOnlyIfTheirEndIsTouched) {
  const ir::Source source = sourceOf({{0, "do 9, j = 1, 2"}, {0, "do 9 i = 1, 2"}, {9, "continue"}});
  for (const bool touched : {false, true}) {
    Editor editor(source);
    editor.endLabelledDo(1, {3, 4}, 2);
    if (touched) editor.after(2, {"call between"});
    editor.endLabelledDo(0, {3, 4}, 2);
    std::string text;
    for (const std::string &line : numbered(editor.result({}))) text += line.substr(3) + ";";
    std::erase(text, ' ');
    EXPECT_EQ(text, touched ? "doj=1,2;doi=1,2;9continue!note;enddo;callbetween;enddo;"
                            : "do9,j=1,2!note;do9i=1,2!note;9continue!note;");
  }
}

TEST(Editor, AWiderReplacementSupersedesThoseInsideIt) {
  const ir::Source source = sourceOf({{0, "if (c) x = sum(a)"}});
  Editor editor(source);
  editor.replace(0, {11, 17}, "r");
  EXPECT_EQ(editor.text(0, {7, 17}), "x = r");
  editor.replace(0, {7, 17}, "then");
  EXPECT_EQ(editor.text(0, {0, 17}), "if (c) then");
}

TEST(Editor, FixedFormAddsNoBlanksToAString) {
  const std::string text = "print *, '" + std::string(40, 'x') + ", " + std::string(100, 'y') + "'";
  const ir::Source source = sourceOf({{0, "end"}}, true);
  Editor editor(source);
  editor.before(0, {text});
  std::istringstream stream(editor.result({}));
  std::string padded;
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with("     ")) continue;
    ASSERT_LE(line.size(), 72U);
    line.resize(72, ' ');
    padded += line.substr(6);
  }
  EXPECT_EQ(padded.substr(0, text.size()), text);
}

} // namespace
} // namespace f90cuda::host
