#include "facts/library_table.h"

#include <gtest/gtest.h>

namespace f90cuda::facts {
namespace {

using Reach = LibraryRoutine::Reach;

std::string problemOf(const std::string &text) {
  try {
    LibraryTable().add(text, "mine");
  } catch (const std::runtime_error &error) {
    return error.what();
  }
  return "none";
}

TEST(LibraryTable, KnowsEachSpellingOfMpi) {
  for (const char *symbol :
       {"mpi_irecv_", "pmpi_irecv_", "mpi_irecv_f08_", "mpi_irecv_f08ts_", "MPI_Irecv"}) {
    ASSERT_TRUE(findRoutine(symbol)) << symbol;
    EXPECT_EQ(findRoutine(symbol)->buffers.at(0).flags, Message::Receives) << symbol;
    EXPECT_EQ(findRoutine(symbol)->requests, 6U) << symbol;
  }
}

TEST(LibraryTable, DistrustsUnlistedMpi) {
  for (const char *symbol : {"mpi_rget_", "mpi_file_iread_", "mpi_irecv_c_f08_", "mpi_comm_create_keyval_"})
    EXPECT_EQ(findRoutine(symbol)->reach, Reach::Keeps) << symbol;
}

TEST(LibraryTable, KnowsThatAsynchronousHdf5KeepsItsBuffers) {
  EXPECT_EQ(findRoutine("__h5d_MOD_h5dwrite_async_f")->reach, Reach::Keeps);
}

TEST(LibraryTable, AsksMpiForItsProfilingName) {
  EXPECT_EQ(findRoutine("mpi_comm_rank_")->witnessOf("mpi_comm_rank_"), "pmpi_comm_rank_");
  EXPECT_EQ(findRoutine("dgemm_")->witnessOf("dgemm_"), "");
}

TEST(LibraryTable, LeavesOrdinaryNamesAlone) {
  for (const char *symbol : {"", "step_", "solve_", "compute_", "dtrnlsp_init_", "dgemm_batch_",
                             "sgemm_pack_", "omp_get_halo_", "__mine_MOD_dgemm", "__mine_MOD_mpi_send"})
    EXPECT_FALSE(findRoutine(symbol)) << symbol;
  for (const char *symbol : {"dgemm_", "zheevd_", "dsytrf_rook_", "__netcdf_MOD_nf90_open"})
    EXPECT_TRUE(findRoutine(symbol) && !findRoutine(symbol)->files.empty()) << symbol;
}

TEST(LibraryTable, SaysWhichRoutinesAreServedAndWhereTheirArraysAre) {
  const LibraryRoutine &gemm = *findRoutine("zgemm_");
  EXPECT_TRUE(gemm.isServed && gemm.reach == Reach::Arguments && gemm.buffers.empty());
  EXPECT_EQ(gemm.readOnly, (std::set<std::size_t>{6, 8}));
  EXPECT_EQ(gemm.bufferAt(11)->flags, Message::Receives);
  for (const char *symbol : {"dfftw_execute_", "fftwf_plan_guru64_dft_c2r", "sfftw_plan_r2r_3d_"})
    EXPECT_TRUE(findRoutine(symbol)->isServed && findRoutine(symbol)->reach == Reach::Unknown) << symbol;
  for (const char *symbol : {"dsyev_", "fftw_free", "fftw_execute_split_dft", "fftw_mpi_execute_dft"})
    EXPECT_FALSE(findRoutine(symbol)->isServed) << symbol;
}

TEST(LibraryTable, GivesACountToTheBuffersBeforeIt) {
  const std::vector<BufferRole> &shared = findRoutine("mpi_reduce_")->buffers;
  EXPECT_EQ(shared.at(0).count, 2U);
  EXPECT_EQ(shared.at(1).count, 2U);
  const std::vector<BufferRole> &apart = findRoutine("mpi_gatherv_")->buffers;
  EXPECT_EQ(apart.at(0).count, 1U);
  EXPECT_FALSE(apart.at(0).counts);
  EXPECT_EQ(apart.at(1).counts, 4U);
  EXPECT_EQ(apart.at(1).type, 6U);
}

TEST(LibraryTable, TakesTheFirstMatchFromAFileSavedOnWindows) {
  LibraryTable mine;
  mine.add("\xEF\xBB\xBF"
           "f90cuda-libraries 1\r\n\r\nFFT_Plan: keeps # why\r\nfft_*\t:\treads",
           "mine");
  EXPECT_EQ(mine.find("fft_plan_")->reach, Reach::Keeps);
  EXPECT_TRUE(mine.find("fft_norm_")->onlyReads);
}

TEST(LibraryTable, NamesTheLineAndTheMistake) {
  const std::string head = "f90cuda-libraries 1\n";
  EXPECT_EQ(problemOf(""), "mine:1: expected 'f90cuda-libraries 1'");
  EXPECT_EQ(problemOf("f90cuda-libraries 2"), "mine:1: expected 'f90cuda-libraries 1'");
  EXPECT_EQ(problemOf(head + "\nf : out"), "mine:3: 'out' is not a role");
  EXPECT_EQ(problemOf(head + "f : send count"), "mine:2: a buffer needs a 'count' and a 'type'");
  EXPECT_EQ(problemOf(head + "f : count"), "mine:2: 'count' follows no buffer");
  EXPECT_EQ(problemOf(head + "f : send+each count type"), "mine:2: a buffer needs a 'comm'");
  EXPECT_EQ(problemOf(head + "f : input"), "mine:2: 'input' and 'output' need 'served'");
  EXPECT_TRUE(problemOf(head + "f[ :").starts_with("mine:2: 'f[' is not a pattern"));
  EXPECT_TRUE(problemOf(head + "f").starts_with("mine:2: expected"));
}

} // namespace
} // namespace f90cuda::facts
