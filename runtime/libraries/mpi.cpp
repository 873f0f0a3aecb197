#include "libraries/mpi.h"

namespace f90cuda::runtime::mpi {

using ExtentQuery = void(const Handle *datatype, std::int64_t *lower, std::int64_t *extent, Handle *error);
using NumberQuery = void(const Handle *handle, std::int32_t *answer, Handle *error);

// NOLINTBEGIN(readability-identifier-naming): gfortran chooses these names.
extern "C" {
[[gnu::weak]] ExtentQuery pmpi_type_get_extent_, pmpi_type_get_true_extent_;
[[gnu::weak]] NumberQuery pmpi_type_size_, pmpi_comm_test_inter_, pmpi_comm_rank_, pmpi_comm_size_;
}
// NOLINTEND(readability-identifier-naming)

namespace {

std::optional<std::int32_t> ask(NumberQuery *query, Handle handle) {
  std::int32_t answer = 0;
  Handle error = 1;
  if (query) query(&handle, &answer, &error);
  return error == 0 ? std::optional(answer) : std::nullopt; // The standard makes MPI_SUCCESS zero.
}

bool ask(ExtentQuery *query, Handle datatype, std::int64_t &lower, std::int64_t &extent) {
  Handle error = 1;
  if (query) query(&datatype, &lower, &extent, &error);
  return error == 0;
}

} // namespace

std::optional<DatatypeLayout> layoutOf(Handle datatype) {
  static auto *const extent = find(pmpi_type_get_extent_, "pmpi_type_get_extent_");
  static auto *const trueExtent = find(pmpi_type_get_true_extent_, "pmpi_type_get_true_extent_");
  static auto *const size = find(pmpi_type_size_, "pmpi_type_size_");
  DatatypeLayout layout;
  std::int64_t lower = 0;
  if (!ask(extent, datatype, lower, layout.stride) || !ask(trueExtent, datatype, layout.first, layout.length))
    return std::nullopt;
  layout.size = ask(size, datatype).value_or(-1);
  layout.isPlain = layout.first == 0 && layout.length == layout.stride && layout.size == layout.length;
  return layout;
}

std::optional<Group> groupOf(Handle communicator) {
  static auto *const testInter = find(pmpi_comm_test_inter_, "pmpi_comm_test_inter_");
  static auto *const rankQuery = find(pmpi_comm_rank_, "pmpi_comm_rank_");
  static auto *const sizeQuery = find(pmpi_comm_size_, "pmpi_comm_size_");
  if (ask(testInter, communicator) != 0) return std::nullopt;
  const auto rank = ask(rankQuery, communicator);
  const auto size = ask(sizeQuery, communicator);
  return rank && size ? std::optional(Group{*rank, *size}) : std::nullopt;
}

} // namespace f90cuda::runtime::mpi
