// The tracker against a model that keeps every byte's state and value.
#include "fixture.h"
#include "targets/sim.h"

#include <cstring>
#include <random>

namespace f90cuda::runtime {
namespace {

class TrackerModel {
public:
  /// With `exact`, nothing is evicted or fetched ahead, so the model also knows how many bytes must move.
  TrackerModel(unsigned seed, bool exact) : random_(seed), exact_(exact), device_(exact ? SIZE_MAX : 2048) {
    objects_.declare({base() + 512, base() + 1100}, false);
    objects_.declare({base() + 1100, base() + 1300}, false);
  }

  void step() {
    const Span span = randomSpan();
    switch (random_() % 8) {
    case 0:
    case 1: hostAccess(span, HostUse::Read); break;
    case 2: hostAccess(span, HostUse::Write); break;
    case 3: hostAccess(span, HostUse::Overwrite); break;
    default: kernel(span, randomSpan());
    }
    if (!exact_) return;
    ASSERT_EQ(tracker_.toDevice.bytes, uploaded_);
    ASSERT_EQ(tracker_.toHost.bytes, downloaded_);
  }

  void finish() {
    tracker_.bringAllBack();
    EXPECT_TRUE(tracker_.empty());
    EXPECT_EQ(tracker_.mirroredBytes(), 0U);
    EXPECT_TRUE(holdsTruth({base(), base() + size}, 0));
    EXPECT_GT(kernels_, 10);
  }

private:
  enum class Where : std::uint8_t { Host, Both, Device };
  static constexpr std::size_t size = 4096;

  Address base() const { return addressOf(host_); }

  Span randomSpan() {
    const std::size_t length = 1 + random_() % (random_() % 4 == 0 ? 700 : 60);
    const Address begin = base() + random_() % (size - length);
    return {begin, begin + length};
  }

  bool holdsTruth(Span span, std::intptr_t shift) const {
    return span.empty() ||
           std::memcmp(pointerTo(span.begin + shift), &truth_[span.begin - base()], sizeOf(span)) == 0;
  }

  void store(Span span, std::intptr_t shift, Where where) {
    for (Address address = span.begin; address < span.end; ++address) {
      *static_cast<unsigned char *>(pointerTo(address + shift)) = truth_[address - base()] = random_();
      where_[address - base()] = where;
    }
  }

  std::size_t share(Span span, Where from) {
    std::size_t moved = 0;
    for (Address address = span.begin; address < span.end; ++address) {
      if (where_[address - base()] != from) continue;
      where_[address - base()] = Where::Both;
      ++moved;
    }
    return moved;
  }

  void hostAccess(Span span, HostUse access) {
    exact_ ? tracker_.hostAccess(span, access) : tracker_.hostAccessAhead(span, access);
    if (access != HostUse::Overwrite) {
      downloaded_ += share(span, Where::Device);
      ASSERT_TRUE(holdsTruth(span, 0));
    }
    if (access != HostUse::Read) store(span, 0, Where::Host);

    const Span noOp = intersection(tracker_.noOpSpanAround(span, access), {base(), base() + size});
    ASSERT_TRUE(contains(noOp, span));
    ASSERT_TRUE(holdsTruth(noOp, 0));
    if (exact_ && access != HostUse::Read) {
      ASSERT_EQ(share(noOp, Where::Both), 0U);
    }
  }

  bool reserve(Span span) {
    const KnownObject *object = objects_.holding(span.begin);
    return tracker_.use(span) || tracker_.reserve(span, object ? object->span : Span{});
  }

  void kernel(Span reads, Span writes) {
    const Footprint input = reading(reads);
    const Footprint output{.writes = writes, .overwritten = random_() % 2 == 0};
    tracker_.openExecution();
    if (reserve(reads) && reserve(writes)) {
      ++kernels_;
      const std::intptr_t inputShift = tracker_.upload(input);
      const std::intptr_t outputShift = tracker_.upload(output);
      uploaded_ += share(reads, Where::Host);
      if (!output.overwritten) uploaded_ += share(writes, Where::Host);
      EXPECT_EQ(inputShift % 16, 0);
      EXPECT_TRUE(holdsTruth(reads, inputShift));
      EXPECT_TRUE(output.overwritten || holdsTruth(writes, outputShift));
      store(writes, outputShift, Where::Device);
      tracker_.deviceWrote(writes, nullptr);
    } else {
      EXPECT_FALSE(exact_);
    }
    tracker_.closeExecution();
  }

  std::mt19937 random_;
  bool exact_;
  unsigned char host_[size] = {};
  unsigned char truth_[size] = {};
  Where where_[size] = {};
  std::size_t uploaded_ = 0;
  std::size_t downloaded_ = 0;
  int kernels_ = 0;
  SimTarget device_;
  ObjectTable objects_;
  Tracker tracker_{device_, objects_};
};

void compareWithModel(bool exact) {
  for (unsigned seed = 0; seed < 150 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    TrackerModel model(seed, exact);
    for (int step = 0; step < 400 && !testing::Test::HasFailure(); ++step) model.step();
    model.finish();
  }
}

TEST(Tracker, MovesExactlyTheBytesThatTheModelDoes) { compareWithModel(true); }

TEST(Tracker, KeepsEveryValueThroughEvictionAndFetchingAhead) { compareWithModel(false); }

TEST(Tracker, GrowsAMirrorGeometrically) {
  struct CountingTarget : CpuTarget {
    void copy(void * /*to*/, const void * /*from*/, std::size_t bytes) override { copied += bytes; }
    std::size_t copied = 0;
  } device;
  ObjectTable objects;
  Tracker tracker(device, objects);
  const std::vector<char> host(1000 * kibibyte);
  for (std::size_t bytes = kibibyte; bytes <= host.size(); bytes += kibibyte) {
    tracker.openExecution();
    ASSERT_TRUE(tracker.reserve(spanAt(host.data(), bytes), {}));
    tracker.deviceWrote(spanAt(host.data(), bytes), nullptr);
    tracker.closeExecution();
  }
  EXPECT_LT(device.copied, 4 * host.size());
}

TEST(ObjectTable, MergesOverlappingVariablesButNotNeighbours) {
  ObjectTable objects;
  objects.declare({100, 200}, true);
  objects.declare({200, 300}, true);
  objects.declare({50, 150}, true);
  EXPECT_EQ(objects.holding(199)->span.begin, 50U);
  EXPECT_EQ(objects.holding(60)->span.end, 200U);
  EXPECT_EQ(objects.holding(300), nullptr);
  const std::uint64_t serial = objects.holding(250)->serial;
  objects.declare({200, 300}, true);
  EXPECT_EQ(objects.holding(250)->serial, serial);
}

TEST(ObjectTable, ANewBlockReplacesOnesThatWereFreedUnseen) {
  ObjectTable objects;
  objects.allocated({100, 900});
  objects.allocated({100, 200});
  EXPECT_EQ(objects.holding(100)->span.end, 200U);
  EXPECT_EQ(objects.holding(500), nullptr);
  for (Address block = 1000; block < 2000; block += 10) objects.allocated({block, block + 8});
  objects.remove({1000, 1008});
  objects.remove({1990, 1998});
  EXPECT_EQ(objects.holding(1000), nullptr);
  EXPECT_EQ(objects.holding(1990), nullptr);
  EXPECT_NE(objects.holding(1980), nullptr);
}

TEST(Pool, ReusesBlocksAndReturnsThemWhenMemoryIsShort) {
  SimTarget device(4096);
  Pool pool(device);
  const MemoryBlock first = pool.take(2000);
  pool.give(first);
  const MemoryBlock second = pool.take(1900);
  EXPECT_EQ(second.memory, first.memory);
  EXPECT_FALSE(pool.take(3000));
  pool.give(second);
  const MemoryBlock whole = pool.take(4096);
  ASSERT_TRUE(whole);
  pool.give(whole);
}

} // namespace
} // namespace f90cuda::runtime
