! Each of MPI's three Fortran interfaces moves only the buffers. Uploading `field` once would exceed the limit.
! REQUIRES: mpi
! RUN: %compare %s --ranks 2 --flags '-DHEADER -fallow-argument-mismatch -w'
! RUN: %compare %s --ranks 2 --flags -O3
! RUN: %compare %s --ranks 2 --flags -DF08
! MOVES-AT-MOST: 30000
#ifdef F08
#define HANDLE(name) type(name)
#else
#define HANDLE(name) integer
#endif
program exchange
#ifdef F08
  use mpi_f08
#elif !defined HEADER
  use mpi
#endif
  implicit none
#ifdef HEADER
  include 'mpif.h'
#endif
  integer, parameter :: m = 40, n = 4000
  integer, allocatable :: field(:, :)
  integer :: rank, other, error, i, j, which, counts(2), offsets(2), total
  logical :: done
  HANDLE(mpi_request) :: requests(2), persistent(2)
  HANDLE(mpi_datatype) :: pairs
  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  other = 1 - rank
  allocate (field(m, n))
  do j = 1, n ! parallel
    do i = 1, m
      field(i, j) = mod(i + 3*j + 7*rank, 101)
    end do
  end do

  if (rank == 0) call mpi_send(field(1, 5), m, mpi_integer, 1, 0, mpi_comm_world, error)
  if (rank == 1) call mpi_recv(field(:, 9), 2*m, mpi_integer, 0, 0, mpi_comm_world, mpi_status_ignore, error)
  call stir('blocking')

  call mpi_type_vector(5, 2, m, mpi_integer, pairs, error)
  call mpi_type_commit(pairs, error)
  call mpi_sendrecv(field(3, 20), 2, pairs, other, 0, field(1, 40), 20, mpi_integer, other, 0, mpi_comm_world, &
                    mpi_status_ignore, error)
  call stir('datatype')

  ! The buffer lies between the columns that the loop changes, and is filled before the loop runs.
  call mpi_irecv(field(1, 100), m, mpi_integer, other, 1, mpi_comm_world, requests(1), error)
  call mpi_isend(field(:, 200), size(field, 1), mpi_integer, other, 1, mpi_comm_world, requests(2), error)
  call skip_buffers
  call mpi_barrier(mpi_comm_world, error)
  call skip_buffers
  call mpi_waitall(2, requests, mpi_statuses_ignore, error)
  call stir('nonblocking')

  ! Here it is filled after the loop has run.
  call mpi_irecv(field(1, 100), m, mpi_integer, other, 2, mpi_comm_world, requests(1), error)
  call mpi_test(requests(1), done, mpi_status_ignore, error)
  call skip_buffers
  call mpi_barrier(mpi_comm_world, error)
  call mpi_isend(field(1, 200), m, mpi_integer, other, 2, mpi_comm_world, requests(2), error)
  do i = 1, 2
    call mpi_waitany(2, requests, which, mpi_status_ignore, error)
  end do
  if (requests(1) /= mpi_request_null .or. mpi_wtime() < 0) error stop
  call stir('late')

  call mpi_recv_init(field(1, 100), m, mpi_integer, other, 3, mpi_comm_world, persistent(1), error)
  call mpi_send_init(field(1, 200), m, mpi_integer, other, 3, mpi_comm_world, persistent(2), error)
  do which = 1, 3
    call mpi_startall(2, persistent, error)
    call skip_buffers
    call mpi_waitall(2, persistent, mpi_statuses_ignore, error)
    call stir('persistent')
  end do
  call mpi_request_free(persistent(1), error)
  call mpi_request_free(persistent(2), error)

  call mpi_bcast(field(1, 300), m, mpi_integer, 1, mpi_comm_world, error)
  call mpi_allreduce(mpi_in_place, field(1, 310), m, mpi_integer, mpi_max, mpi_comm_world, error)
  call mpi_reduce(field(1, 320), field(1, 330), m, mpi_integer, mpi_sum, 0, mpi_comm_world, error)
  call mpi_gather(field(1, 340), m, mpi_integer, field(1, 350), m, mpi_integer, 0, mpi_comm_world, error)
  call mpi_scatter(field(1, 360), m, mpi_integer, field(1, 370), m, mpi_integer, 1, mpi_comm_world, error)
  call mpi_alltoall(field(1, 380), m, mpi_integer, field(1, 390), m, mpi_integer, mpi_comm_world, error)
  counts = [m, m + 5]
  offsets = [3*m, 0]
  call mpi_allgatherv(field(1, 400), counts(rank + 1), mpi_integer, field(1, 410), counts, offsets, mpi_integer, &
                      mpi_comm_world, error)
  call mpi_iallreduce(field(1, 200), field(1, 100), m, mpi_integer, mpi_sum, mpi_comm_world, requests(1), error)
  call skip_buffers
  call mpi_wait(requests(1), mpi_status_ignore, error)
  call stir('collective')
  call mpi_finalize(error)
contains
  subroutine skip_buffers
    integer :: i, j
    do j = 1, n, 2 ! parallel
      do i = 1, m
        field(i, j) = mod(field(i, j) + 1, 1009)
      end do
    end do
  end subroutine

  subroutine stir(name)
    character(*), intent(in) :: name
    integer :: i, j, mine
    mine = 0
    do j = 1, n ! parallel
      do i = 1, m
        field(i, j) = mod(3*field(i, j) + i, 1009)
        mine = mine + field(i, j)*mod(i + j, 5)
      end do
    end do
    call mpi_reduce(mine, total, 1, mpi_integer, mpi_sum, 0, mpi_comm_world, error)
    if (rank == 0) print *, name, total
  end subroutine
end program
