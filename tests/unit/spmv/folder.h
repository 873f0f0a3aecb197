// A folder of a test's own.
#pragma once

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <sstream>

namespace f90cuda::spmv {

class InFolder : public testing::Test {
protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::string pathOf(const std::string &name) const { return folder + "/" + name; }

  std::string write(const std::string &name, const std::string &text) const {
    std::ofstream(pathOf(name), std::ios::binary) << text;
    return pathOf(name);
  }

  std::string contentsOf(const std::string &name) const {
    return (std::ostringstream() << std::ifstream(pathOf(name), std::ios::binary).rdbuf()).str();
  }

  std::string folder = testing::TempDir() + "spmv-XXXXXX";
};

} // namespace f90cuda::spmv
