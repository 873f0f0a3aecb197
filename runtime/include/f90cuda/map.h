// Running a loop nest's body over its iterations: on a GPU, on sim, or on CPU threads.
//
// A device Body is a struct of its arrays and scalars, with
//   using Totals = ...;                  see device/reduce.h
//   static constexpr Layout layout;
//   template <int Lanes> void operator()(Totals &, const Point<rank, Lanes> &) const;
//   Index lead() const;                  if layout.lanes > 1: that of its first Stream
//   bool alignedAt(Index) const;         if layout.lanes > 1: whether all its Streams are
//   Index rowLead;                       optional, in a nest: see Array::rowLead
#pragma once

#include "f90cuda/device/map.h"
#include "f90cuda/launch/map.h"
