// The table of F90CUDA_PROFILE=1. tests/lit/driver/profile.f90 has the host's lines.
#include "fixture.h"
#include "report/profile_table.h"
#include "targets/sim.h"

namespace f90cuda::runtime {
namespace {

using Table = RuntimeTest;

TEST_F(Table, SaysWhyAutoKeptARegionOffTheGpu) {
  restart({.profileTable = true});
  choose({}, {.operations = 10, .parallelism = 2});
  module.image = "";
  choose({}, {.operations = 10, .parallelism = 2});
  const std::string table = toTable(profile());
  for (const char *why : {"it was compiled without CUDA", "too little work so far to repay starting a GPU"})
    EXPECT_NE(table.find(std::string(" 1  serial: no gain is expected from threads; ") + why),
              std::string::npos)
        << table;
}

TEST_F(Table, PutsTheCostliestTransfersFirstAndCountsTheRest) {
  RunProfile profile;
  for (int number = 1; number <= 23; ++number)
    profile.transfers.push_back(
        {"a" + std::to_string(number), Direction::ToHost, "the host", {2500000, 7}, number / 8.0});
  const std::string table = toTable(profile);
  EXPECT_NE(table.find("for it\n  2.875000     2.500         7      host  a23, the host\n"),
            std::string::npos)
      << table;
  EXPECT_NE(table.find("a4, the host\nand 3 cheaper transfers\n"), std::string::npos) << table;
}

TEST(TransferLog, TheLatestNameOfEachAddressCounts) {
  SimTarget device(SIZE_MAX);
  TransferLog log(device);
  const RegionRecord region{{"test.f90", 3, 3}};
  log.beginRegion(region);
  char host[10] = {};
  log.name(spanAt(host, 8), "whole");
  log.name(spanAt(host + 2, 2), "gone");
  log.name(spanAt(host + 1, 3), "part");
  char copy = 0;
  for (const char &byte : host) log.upload(&copy, &byte, 1);
  std::map<std::string, std::uint64_t> bytes;
  const Notes none;
  CallChains chains({}, none);
  for (const Transfer &transfer : log.transfers(chains)) {
    bytes[transfer.array] = transfer.traffic.bytes;
    EXPECT_EQ(transfer.cause, "the region at test.f90:3");
  }
  EXPECT_EQ(bytes, (decltype(bytes){{"whole", 5}, {"part", 3}, {"(unknown)", 2}}));
}

} // namespace
} // namespace f90cuda::runtime
