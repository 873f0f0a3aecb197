#include "tool.h"

#include <algorithm>
#include <cmath>
#include <zlib.h>

namespace f90cuda::stats {
namespace {

using namespace std::string_literals;

template <class T> std::string bytesOf(const std::vector<T> &values) {
  return {reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T)};
}

std::string npy(const std::string &type, const std::string &shape, const std::string &data) {
  const std::string header = "{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
  return "\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header + data;
}

class Encodings : public Tool {
protected:
  std::string gzipped(const std::string &text) const {
    gzFile file = gzopen(path.c_str(), "wb");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
  }
};

TEST_F(Encodings, Gzip) {
  EXPECT_TRUE(readsAs(gzipped("1 2\n") + gzipped("4\n"), "1 2 4"));
  const std::string whole = gzipped(repeated("1 2\n", 1000));
  EXPECT_TRUE(stops(whole.substr(0, whole.size() - 3), {"truncated"}));
  EXPECT_TRUE(stops(whole + "5 6\n", {"damaged"}));
}

TEST_F(Encodings, Utf16) {
  const std::string little = repeated("1\0\n\0003\0\n\0"s, 20'000), plain = repeated("1 3 ", 20'000);
  EXPECT_TRUE(readsAs("\xFF\xFE" + little, plain));
  EXPECT_TRUE(readsAs(little, plain));
  EXPECT_TRUE(readsAs("\xFE\xFF\0"s + little + "\n", plain));
  EXPECT_TRUE(stops("\xFF\xFE" + little + "1", {"UTF-16"}));
}

TEST_F(Encodings, RawArrays) {
  const std::string doubles = bytesOf<double>({1, NAN, 2.5, -4});
  EXPECT_TRUE(readsAs(doubles, "1 2.5 -4", {"--binary", "f64"}));
  EXPECT_TRUE(contains(errors, "skipped 1 missing"));
  EXPECT_TRUE(readsAs(gzipped(bytesOf<float>({1, 2.5})), "1 2.5", {"--binary", "f32"}));
  EXPECT_TRUE(stops(doubles, {"--binary"}));
  EXPECT_TRUE(stops(doubles + "1", {"33 bytes"}, {"--binary", "f64"}));
  EXPECT_TRUE(stops("1.5\n2.5\n", {"this is text"}, {"--binary", "f64"}));
  const std::string marker = bytesOf<int>({32});
  EXPECT_TRUE(stops(marker + doubles + marker, {"record markers"}, {"--binary", "f64"}));
}

TEST_F(Encodings, RecordMarkersOfAnyOrderWidthAndLength) {
  const auto record = [](std::uint64_t length, std::size_t width, bool bigEndian) {
    std::string marker = bytesOf<std::uint64_t>({length}).substr(0, width);
    if (bigEndian) std::ranges::reverse(marker);
    return marker + std::string(length, '\x41') + marker;
  };
  for (const std::size_t width : {4, 8})
    for (const bool bigEndian : {false, true})
      for (const std::uint64_t length : {40, 3000000})
        EXPECT_TRUE(stops(record(length, width, bigEndian) + record(8, width, bigEndian),
                          {bigEndian ? "record markers, and is big-endian" : "record markers;"},
                          {"--binary", "f64"}));
  // Read backwards, 2.0 is the marker of a record of 64 bytes.
  EXPECT_TRUE(readsAs(repeated(bytesOf<float>({2}), 100), "100*2", {"--binary", "f32"}));
}

TEST_F(Encodings, NpyWithAnImpossibleShape) {
  for (const char *shape : {"(-2,)", "(-1, -2)", "(2, x)", "(2, 99999999999999999999999)"})
    EXPECT_TRUE(stops(npy("'<f8'", shape, bytesOf<double>({1, 2})), {"its shape is"})) << shape;
  EXPECT_TRUE(readsAs(npy("'<f8'", "(2L, 1L)", bytesOf<double>({1, 2})), "1 2"));
}

TEST_F(Encodings, Npy) {
  EXPECT_TRUE(readsAs(npy("'<f8'", "(2, 2)", bytesOf<double>({1, 2, 3, 5})), "1 2 3 5"));
  EXPECT_TRUE(readsAs(npy("'>i2'", "(2,)", "\x01\x00\xFF\xFE"s), "256 -2"));
  EXPECT_TRUE(stops(npy("'<f8'", "(3,)", bytesOf<double>({1, 2})), {"needs 24 bytes"}));
  EXPECT_TRUE(stops(npy("'<c16'", "(1,)", bytesOf<double>({1, 2})), {"'<c16'"}));
  EXPECT_TRUE(stops(npy("[('f8', '<f8')]", "(1,)", bytesOf<double>({1})), {"fields"}));
}

TEST_F(Encodings, StandardInput) {
  const std::string bytes = gzipped("1 2 6");
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  ASSERT_EQ(write(ends[1], bytes.data(), bytes.size()), std::ssize(bytes));
  close(ends[1]);
  const int original = dup(STDIN_FILENO);
  dup2(ends[0], STDIN_FILENO);
  const char *arguments[] = {"f90cuda-stats"};
  std::ostringstream stream;
  EXPECT_EQ(runCommand(1, arguments, stream, stream), 0);
  dup2(original, STDIN_FILENO);
  EXPECT_TRUE(contains(stream.str(), "Mean: 3\n"));
}

} // namespace
} // namespace f90cuda::stats
