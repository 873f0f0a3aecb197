// rows.h on the CPU's threads. It needs no analysis: threads take runs of rows as they become free, and put
// long rows aside to share afterwards. A row's bits depend on its length and the thread count, never on
// timing.
#pragma once

#include "f90cuda/launch/parts.h"
#include "f90cuda/launch/rows_job.h"

namespace f90cuda {

/// Hands out runs of rows. Each thread gets its own part first, which its cache may still hold.
class RowQueue {
public:
  struct alignas(64) Cursor {
    int nextRun; ///< Of this thread's part.
    int part;    ///< The parts that this thread has seen used up.
  };

  /// `cursors` has room for each thread's.
  RowQueue(Index rows, int threads, Cursor *cursors);
  ~RowQueue();
  RowQueue(const RowQueue &) = delete;
  RowQueue &operator=(const RowQueue &) = delete;

  /// False when no rows are left.
  bool take(Index thread, Index &begin, Index &end);
  /// False if there is no memory for that.
  bool putAside(Index row);
  const Index *aside() const { return aside_; }
  Index asideCount() const { return asideCount_; }

private:
  Index rows_;
  int threads_;
  Cursor *cursors_;
  Index *aside_ = nullptr;
  Index asideCount_ = 0;
  Index asideCapacity_ = 0;
};

/// From this length on, a row is worth sharing between threads.
constexpr Index longRowOnCpu = 16384;

/// Keeps several sums going, so that an addition need not wait for the one before.
template <class Body>
__attribute__((noinline)) typename Body::Totals
addInterleaved(const Body body, const typename Body::Row state, Index first, Index end) {
  typename Body::Totals a, b, c, d;
  Index k = first;
  for (; k + 4 <= end; k += 4) {
    body.entry(state, k, a);
    body.entry(state, k + 1, b);
    body.entry(state, k + 2, c);
    body.entry(state, k + 3, d);
  }
  for (; k < end; ++k) body.entry(state, k, a);
  a.merge(b);
  c.merge(d);
  a.merge(c);
  return a;
}

template <class Body> typename Body::Totals addPiece(const Body &body, Index row, Index piece, Index pieces) {
  typename Body::Row state;
  const Index length = body.begin(row, state);
  return addInterleaved(body, state, partStart(length, piece, pieces), partStart(length, piece + 1, pieces));
}

/// How many Totals fit comfortably on a stack, for each of `copies`.
template <class Totals> constexpr Index totalsOnStack(Index copies) {
  const Index count = (Index{64} << 10) / (copies * Index{sizeof(Totals)});
  return count > 0 ? count : 1;
}

template <class Body>
void shareLongRows(Execution &execution, const Body &body, const Index *rows, Index count) {
  using Totals = typename Body::Totals;
  const int threads = execution.threads();
  const Index batch = totalsOnStack<Totals>(threads);
  auto *pieces = static_cast<Totals *>(__builtin_alloca(batch * threads * sizeof(Totals)));
  for (; count > 0; rows += batch, count -= batch) {
    const Index now = count < batch ? count : batch;
    forEachPart(execution, threads, [=](Index piece) {
      for (Index row = 0; row < now; ++row)
        pieces[piece * batch + row] = addPiece(body, rows[row], piece, threads);
    });
    for (Index row = 0; row < now; ++row) {
      Totals totals;
      for (int piece = 0; piece < threads; ++piece) totals.merge(pieces[piece * batch + row]);
      typename Body::Row state;
      body.begin(rows[row], state);
      body.end(state, totals);
    }
  }
}

/// Returns the first row that is not short, or `end`. Having no calls, the loop keeps everything in
/// registers.
template <class Body>
__attribute__((noinline)) Index runShortRows(const Body body, Index row, Index end, Index shortBelow) {
  for (; row < end; ++row) {
    typename Body::Row state;
    typename Body::Totals totals;
    const Index length = body.begin(row, state);
    if (length >= shortBelow) break;
    for (Index k = 0; k < length; ++k) body.entry(state, k, totals);
    body.end(state, totals);
  }
  return row;
}

template <class Body>
RowChoice runRowsOnThreads(Execution &execution, const Body &body, Index rows, RowSchedule schedule) {
  if (schedule == RowSchedule::Auto) schedule = RowSchedule::Entry;
  const int threads = execution.threads();
  const Index inOrderBelow = schedule == RowSchedule::Thread ? INT64_MAX : 32;
  const Index aloneBelow = schedule == RowSchedule::Entry && threads > 1 ? longRowOnCpu : INT64_MAX;
  using Cursor = RowQueue::Cursor;
  void *cursors = __builtin_alloca_with_align(threads * sizeof(Cursor), 8 * alignof(Cursor));
  RowQueue queue(rows, threads, static_cast<Cursor *>(cursors));
  forEachPart(execution, threads, [=, &queue](Index thread) {
    for (Index begin = 0, taken = 0; queue.take(thread, begin, taken);)
      for (Index row = begin; (row = runShortRows(body, row, taken, inOrderBelow)) < taken; ++row) {
        typename Body::Row state;
        typename Body::Totals totals;
        const Index length = body.begin(row, state);
        if (length < aloneBelow) {
          totals = addInterleaved(body, state, 0, length);
        } else {
          if (queue.putAside(row)) continue;
          for (int piece = 0; piece < threads; ++piece)
            totals.merge(addPiece(Body(body), row, piece, threads));
        }
        body.end(state, totals);
      }
  });
  shareLongRows(execution, body, queue.aside(), queue.asideCount());
  return {schedule, schedule == RowSchedule::Entry ? 0 : 1};
}

/// Adds entries [first, end) of `count` neighbouring rows, walking along the rows as memory does.
template <class Body>
__attribute__((noinline)) void addAcrossRows(const Body body, Index firstRow, Index count, Index first,
                                             Index end, typename Body::Totals *__restrict totals) {
  for (Index row = 0; row < count; ++row) totals[row] = {};
  for (Index k = first; k < end; ++k)
    for (Index row = 0; row < count; ++row) {
      // Beginning again shows the compiler that the rows' elements are neighbours.
      typename Body::Row state;
      body.begin(firstRow + row, state);
      body.entry(state, k, totals[row]);
    }
}

template <class Body>
void endRows(const Body &body, Index firstRow, Index count, const typename Body::Totals *totals) {
  for (Index row = 0; row < count; ++row) {
    typename Body::Row state;
    body.begin(firstRow + row, state);
    body.end(state, totals[row]);
  }
}

/// Rows of one length that are neighbours in memory. Threads divide the rows or, if those are few, the
/// entries.
template <class Body>
RowChoice runAdjacentRowsOnThreads(Execution &execution, const Body &body, Index rows, Index length,
                                   RowSchedule schedule) {
  using Totals = typename Body::Totals;
  const int threads = execution.threads();
  constexpr Index batch = totalsOnStack<Totals>(4);
  if (schedule == RowSchedule::Thread || rows >= 32 * threads || rows > batch || length < rows) {
    forEachPart(execution, threads, [=](Index part) {
      Totals totals[batch];
      const Index end = partStart(rows, part + 1, threads);
      for (Index first = partStart(rows, part, threads); first < end; first += batch) {
        const Index count = end - first < batch ? end - first : batch;
        addAcrossRows(body, first, count, 0, length, totals);
        endRows(body, first, count, totals);
      }
    });
    return {};
  }
  const Index pieceCount = threads < 64 ? threads : 64; // At most 1 MiB of stack.
  auto *pieces = static_cast<Totals *>(__builtin_alloca(pieceCount * rows * sizeof(Totals)));
  forEachPart(execution, pieceCount, [=](Index piece) {
    Totals totals[batch];
    addAcrossRows(body, 0, rows, partStart(length, piece, pieceCount),
                  partStart(length, piece + 1, pieceCount), totals);
    __builtin_memcpy(pieces + piece * rows, totals, rows * sizeof(Totals));
  });
  for (Index piece = 1; piece < pieceCount; ++piece)
    for (Index row = 0; row < rows; ++row) pieces[row].merge(pieces[piece * rows + row]);
  endRows(body, 0, rows, pieces);
  return {RowSchedule::Warp, pieceCount};
}

} // namespace f90cuda
