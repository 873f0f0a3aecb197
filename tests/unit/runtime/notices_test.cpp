// The host's side: notices, the heap wrappers and calls.
#include "fixture.h"
#include "targets/sim.h"

#include <thread>

namespace f90cuda::runtime {
namespace {

class Notices : public RuntimeTest {
protected:
  static void calling(Caller caller) { f90cuda2_calling(static_cast<std::int32_t>(caller)); }
  static Caller caller() { return static_cast<Caller>(f90cuda2_caller); }
  static std::int64_t enter() {
    if (caller() == Caller::Aware) return 0;
    f90cuda2_enter();
    return f90cuda2_token;
  }
  static constexpr int poison = SimTarget::poison;
};

TEST_F(Notices, OneElementCostsOneElement) {
  const HeapArray a = heapArray(1000);
  for (int step = 1; step <= 50; ++step) {
    ASSERT_TRUE(increment(a.get(), 1000));
    EXPECT_EQ(a[7], poison);
    EXPECT_EQ(hostRead(&a[7]), step);
    EXPECT_EQ(hostRead(&a[7]), step);
  }
  EXPECT_EQ(profile().toDevice.bytes, 4000U);
  EXPECT_EQ(profile().toHost.bytes, 50 * sizeof(int));
}

TEST_F(Notices, ASweepFetchesGrowingBlocksAndEachByteOnce) {
  constexpr int count = 200000;
  const HeapArray a = heapArray(count);
  ASSERT_TRUE(increment(a.get(), count));
  for (int i = 0; i < count; ++i) ASSERT_EQ(hostRead(&a[i]), 1);
  EXPECT_EQ(profile().toHost.bytes, count * sizeof(int));
  EXPECT_LT(profile().toHost.copies, 30U);
}

TEST_F(Notices, AStridedOverwriteKeepsTheElementsBetween) {
  const HeapArray a = heapArray(10000);
  ASSERT_TRUE(increment(a.get(), 10000));
  for (int i = 0; i < 10000; i += 2) {
    notify(f90cuda2_overwrite, spanOf(&a[i], 1));
    a[i] = 10;
  }
  ASSERT_TRUE(increment(a.get(), 10000));
  for (int i = 0; i < 10000; ++i) ASSERT_EQ(hostRead(&a[i]), i % 2 == 0 ? 11 : 2);
  EXPECT_LT(profile().toDevice.copies, 30U);
}

TEST_F(Notices, AnUnboundedRangeEndsWithItsObjectAndWildOnesAreHarmless) {
  const HeapArray a = heapArray(100);
  const HeapArray b = heapArray(100);
  int *const lower = std::min(a.get(), b.get());
  ASSERT_TRUE(increment(a.get(), 100) && increment(b.get(), 100));
  f90cuda2_read(f90cuda2_address(lower + 50), -1);
  f90cuda2_write(500, 100);
  f90cuda2_overwrite(-900, -5);
  EXPECT_EQ(profile().toHost.bytes, 200U);
  f90cuda2_write(INT64_MIN, INT64_MAX);
  EXPECT_EQ(a[0] + b[0], 2);
  EXPECT_EQ(f90cuda2_resident, 0);
}

TEST_F(Notices, FreeForgetsAndReallocBringsBack) {
  HeapArray a = heapArray(100);
  ASSERT_TRUE(increment(a.get(), 100));
  a.reset();
  EXPECT_EQ(f90cuda2_resident, 0);
  EXPECT_EQ(profile().toHost.bytes, 0U);

  a = heapArray(100);
  ASSERT_TRUE(increment(a.get(), 100));
  a.reset(static_cast<int *>(std::realloc(a.release(), 100000)));
  EXPECT_EQ(a[99], 1);
  EXPECT_EQ(f90cuda2_resident, 0);
}

TEST_F(Notices, FreeForgetsABlockThatASharedLibraryAllocated) {
  HeapArray a(static_cast<int *>(std::aligned_alloc(16, 400)));
  std::fill_n(a.get(), 100, 0);
  ASSERT_TRUE(increment(&a[20], 50));
  a.reset();
  EXPECT_EQ(f90cuda2_resident, 0);
}

TEST_F(Notices, OnlyLargeAndEarlyBlocksAreKnownBeforeTracking) {
  restart({});
  f90cuda2_tracking = 0;
  const HeapArray early = heapArray(100);
  std::uintptr_t freed = 0;
  for (int block = 0; block < 600; ++block) freed = addressOf(heapArray(200).get());
  const HeapArray small = heapArray(100);
  const HeapArray large = heapArray(ObjectTable::alwaysKnownBytes / sizeof(int));
  const Lock lock;
  EXPECT_NE(knownObjects().holding(addressOf(early.get())), nullptr);
  EXPECT_EQ(knownObjects().holding(freed), nullptr);
  EXPECT_EQ(knownObjects().holding(addressOf(small.get())), nullptr);
  EXPECT_NE(knownObjects().holding(addressOf(large.get())), nullptr);
}

TEST_F(Notices, TheEndOfAScopeForgetsOnlyTheStack) {
  static int saved[100];
  int local[100] = {};
  ASSERT_TRUE(increment(saved, 100) && increment(local, 100));
  notify(f90cuda2_scope_end, spanOf(saved, 100));
  notify(f90cuda2_scope_end, spanOf(local, 100));
  f90cuda2_write_all();
  EXPECT_EQ(saved[5], 1);
  EXPECT_EQ(profile().toHost.bytes, sizeof saved);
}

TEST_F(Notices, AForeignCallerGetsEverythingBack) {
  const HeapArray a = heapArray(100);
  const std::int64_t token = enter();
  ASSERT_NE(token, 0);
  ASSERT_TRUE(increment(a.get(), 100));
  f90cuda2_leave(token);
  EXPECT_EQ(a[0], 1);
  EXPECT_EQ(caller(), Caller::Foreign);

  ASSERT_TRUE(increment(a.get(), 100));
  EXPECT_EQ(caller(), Caller::Aware);
  calling(Caller::Foreign);
  EXPECT_EQ(a[0], 2);
  EXPECT_EQ(f90cuda2_resident, 0);
}

TEST_F(Notices, TemporariesComeBackAndOlderObjectsStay) {
  static int saved[100];
  const HeapArray older = heapArray(100);
  calling(Caller::WithTemporaries);
  const HeapArray onHeap = heapArray(100);
  int onStack[100] = {};
  const std::int64_t token = enter();
  notify(f90cuda2_declare, spanOf(saved, 100));
  for (int *array : {saved, older.get(), onHeap.get(), onStack}) ASSERT_TRUE(increment(array, 100));

  // To a nested statement, the outer one's temporary is an older object.
  calling(Caller::WithTemporaries);
  f90cuda2_leave(enter());
  EXPECT_EQ(onHeap[0], poison);

  f90cuda2_leave(token);
  EXPECT_EQ(caller(), Caller::WithTemporaries);
  EXPECT_EQ(onHeap[0], 1);
  EXPECT_EQ(onStack[0], 1);
  EXPECT_EQ(older[0], poison);
  EXPECT_EQ(saved[0], poison);
  f90cuda2_write_all();
}

TEST_F(Notices, AHeldNoticeIsGivenAgainWhenEachCalleeReturns) {
  const HeapArray a = heapArray(100);
  const Span element = spanOf(&a[5], 1);
  calling(Caller::Aware);
  f90cuda2_hold(static_cast<std::int64_t>(element.begin), static_cast<std::int64_t>(element.end),
                NoticeWrites);
  for (int call = 1; call <= 2; ++call) {
    const std::int64_t token = enter();
    calling(Caller::WithTemporaries);
    f90cuda2_leave(enter());
    ASSERT_TRUE(increment(a.get(), 100));
    f90cuda2_leave(token);
    EXPECT_EQ(a[5], call);
    EXPECT_EQ(a[6], poison);
  }
  calling(Caller::WithTemporaries);
  const std::int64_t token = enter();
  ASSERT_TRUE(increment(a.get(), 100));
  f90cuda2_leave(token);
  EXPECT_EQ(a[5], poison);
}

TEST_F(Notices, AProcedureThatWasEnteredBeforeTrackingBringsEverythingBack) {
  const HeapArray a = heapArray(100);
  ASSERT_TRUE(increment(a.get(), 100));
  f90cuda2_leave(untrackedToken);
  EXPECT_EQ(a[0], 1);
  EXPECT_EQ(caller(), Caller::Foreign);
}

TEST_F(Notices, EveryCallerIsForeignOnceTrackingHasStopped) {
  int onStack[100] = {};
  locked(Runtime::stopTracking);
  notify(f90cuda2_declare, spanOf(onStack, 100));
  calling(Caller::Aware);
  EXPECT_EQ(caller(), Caller::Foreign);
  EXPECT_EQ(locked([&] { return knownObjects().holding(addressOf(onStack)); }), nullptr);
}

TEST_F(Notices, ADummyReachesItsVariableAndAnOpenOneItsCommonBlock) {
  static int block[3][100];
  locked([] { knownObjects().declareCommon(spanOf(block[0], 200)); });
  for (int *member : block) {
    notify(f90cuda2_declare, spanOf(member, 100));
    ASSERT_TRUE(increment(member, 100));
  }
  notify(f90cuda2_read_around, spanOf(&block[0][50], 2));
  EXPECT_EQ(profile().toHost.bytes, sizeof block[0]);
  f90cuda2_read_around(f90cuda2_address(block[0]), -1);
  EXPECT_EQ(block[1][99], 1);
  EXPECT_EQ(block[2][0], poison);
  f90cuda2_write_all();
}

TEST_F(Notices, OtherThreadsMayGiveNoticesButRunNoRegions) {
  constexpr int count = 20000;
  const HeapArray a = heapArray(count);
  const HeapArray mine = heapArray(100);
  ASSERT_TRUE(increment(a.get(), count));
  const auto work = [&] {
    EXPECT_FALSE(Execution(site, module).possible());
    calling(Caller::WithTemporaries);
    f90cuda2_leave(enter());
    for (int i = 0; i < count; ++i) ASSERT_EQ(hostRead(&a[i]) + heapArray(10)[0], 1);
  };
  std::thread first(work);
  std::thread second(work);
  for (int step = 0; step < 2000; ++step) EXPECT_TRUE(increment(mine.get(), 100));
  first.join();
  second.join();
  EXPECT_EQ(caller(), Caller::Aware);
  EXPECT_EQ(hostRead(&mine[0]), 2000);
}

} // namespace
} // namespace f90cuda::runtime
