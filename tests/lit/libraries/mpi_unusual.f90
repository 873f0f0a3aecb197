! MPI calls that the table does not narrow, and arguments that cannot be taken at face value.
! REQUIRES: mpi
! RUN: %compare %s --ranks 2 --flags -O3
! RUN: mkdir -p %t && cd %t && env OMPI_FC=%f90cuda mpif90 --no-gpu %s -o unusual
! RUN: env F90CUDA_VERIFY=1 F90CUDA_TARGET=sim mpirun --allow-run-as-root --oversubscribe --mca btl self,vader \
! RUN:   --mca pml ob1 -np 2 ./unusual 2>&1 | FileCheck %s
! CHECK-COUNT-2: note: verified {{[1-9][0-9]*}} executions
module cases
  use mpi
  use iso_c_binding
  implicit none
  integer, parameter :: n = 4000
  integer, allocatable :: a(:), b(:), c(:, :)
  integer :: rank, other, error
contains
  subroutine stir(name)
    character(*), intent(in) :: name
    integer :: i, total
    do i = 1, n ! parallel
      a(i) = mod(3*a(i) + i, 1009)
      b(i) = mod(5*b(i) + a(i), 1013)
      c(:, i) = mod(c(:, i) + b(i), 1019)
    end do
    call mpi_reduce(sum(a) + sum(b) + sum(c), total, 1, mpi_integer, mpi_sum, 0, mpi_comm_world, error)
    if (rank == 0) print *, name, total
  end subroutine

  subroutine combine(from, into, count, datatype)
    integer :: count, datatype, from(count), into(count)
    into = max(into, from) + b(7)*0 ! parallel
  end subroutine

  integer function chosen_type()
    chosen_type = mpi_integer
    error = 0
  end function

  subroutine gather_all(mine, count, datatype)
    integer :: mine, count, datatype
    call mpi_allgather(mine, count, datatype, a, 10, mpi_integer, mpi_comm_world, error)
  end subroutine

  subroutine finish(requests)
    integer :: requests(:)
    call mpi_waitall(size(requests), requests, mpi_statuses_ignore, error)
  end subroutine
end module

program unusual
  use cases
  implicit none
  integer :: i, op, scattered, window, requests(3)
  integer(mpi_address_kind) :: places(2)
  integer, pointer :: shared(:)
  type(c_ptr) :: memory
  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  other = 1 - rank
  a = [(i + rank, i=1, n)]
  b = 2*a
  allocate (c(3, n), source=rank)
  call stir('start')

  call mpi_sendrecv(c(1, :), n, mpi_integer, other, 0, c(3, :), n, mpi_integer, other, 0, mpi_comm_world, &
                    mpi_status_ignore, error)
  call stir('sections')
  call mpi_bcast(a(11), 50, chosen_type(), 1, mpi_comm_world, error)
  call mpi_bcast(b(11), count(c(2, :100) >= 0), mpi_integer, 1, mpi_comm_world, error)
  call stir('functions')
  call gather_all(mpi_in_place, 0, mpi_datatype_null)
  call gather_all(mpi_in_place, 10, mpi_datatype_null)
  call stir('in place')

  call mpi_get_address(a(30), places(1), error)
  call mpi_get_address(b(900), places(2), error)
  call mpi_type_create_hindexed(2, [5, 7], places, mpi_integer, scattered, error)
  call mpi_type_commit(scattered, error)
  call stir('addresses')
  call mpi_bcast(mpi_bottom, 1, scattered, 1, mpi_comm_world, error)
  call stir('bottom')

  call mpi_op_create(combine, .true., op, error)
  call stir('operator')
  call mpi_allreduce(a, b, n, mpi_integer, op, mpi_comm_world, error)
  call stir('callback')

  call mpi_irecv(a(100), 1, mpi_integer, other, 1, mpi_comm_world, requests(1), error)
  a(1::2) = a(1::2) + 1 ! parallel
  call mpi_barrier(mpi_comm_world, error)
  call mpi_isend(b(200), 1, mpi_integer, other, 1, mpi_comm_world, requests(3), error)
  call finish(requests(::2))
  call stir('copied requests')

  call mpi_ialltoallw(b, [1, 1], [0, 8], [mpi_integer, mpi_integer], a(2), [1, 1], [0, 8], &
                      [mpi_integer, mpi_integer], mpi_comm_world, requests(1), error)
  a(1::2) = a(1::2) + 1 ! parallel
  call mpi_wait(requests(1), mpi_status_ignore, error)
  call stir('unlisted')

  call mpi_win_create(c, int(12*n, mpi_address_kind), 4, mpi_info_null, mpi_comm_world, window, error)
  call stir('window')
  call mpi_win_fence(0, window, error)
  c(1, :) = c(1, :) + 1 ! parallel
  call mpi_barrier(mpi_comm_world, error)
  call mpi_put(b(5), 2, mpi_integer, other, 31_mpi_address_kind, 2, mpi_integer, window, error)
  call mpi_win_fence(0, window, error)
  call stir('put')
  call mpi_win_free(window, error)

  call mpi_win_allocate_shared(int(4*n*other, mpi_address_kind), 4, mpi_info_null, mpi_comm_world, memory, window, error)
  call mpi_win_shared_query(window, 0, places(1), i, memory, error)
  call c_f_pointer(memory, shared, [n])
  do i = 1 + rank, n, 2
    shared(i) = a(i)
  end do
  call mpi_barrier(mpi_comm_world, error)
  b = shared
  call stir('shared')
  call mpi_win_free(window, error)
  call mpi_finalize(error)
end program
