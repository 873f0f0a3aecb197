! A datatype's gaps stay on the device, however it was made, and a handle that is used again means its new type.
! REQUIRES: mpi
! RUN: %compare %s --ranks 2
! MOVES-AT-MOST: 900000
program datatypes
  use mpi_f08
  implicit none
  integer, parameter :: n = 64
  integer, allocatable, asynchronous :: u(:, :, :)
  integer :: rank, other, step, i, j, k
  call mpi_init()
  call mpi_comm_rank(mpi_comm_world, rank)
  other = 1 - rank
  allocate (u(0:n + 1, 0:n + 1, n))
  do concurrent(i=0:n + 1, j=0:n + 1, k=1:n)
    u(i, j, k) = i + 3*j + 7*k + rank
  end do
  do step = 1, 4
    call faces(u, 1 + mod(step, 2))
    call stir
    call overlapped
    call stir
    call interleaved
    call stir
    call scattered
    call stir
  end do
  if (rank == 0) print *, sum(u), sum(u(0, :, :)), sum(u(n + 1, :, :)), sum(u(:, n + 1, :))
  call mpi_finalize()
contains
  subroutine stir
    u = mod(3*u + rank + 1, 1009) ! parallel
  end subroutine

  type(mpi_datatype) function face(normal)
    integer, intent(in) :: normal
    integer :: sizes(3)
    sizes = n
    sizes(normal) = 1
    call mpi_type_create_subarray(3, [n + 2, n + 2, n], sizes, [0, 0, 0], mpi_order_fortran, mpi_integer, face)
    call mpi_type_commit(face)
  end function

  subroutine faces(v, normal)
    integer :: v(0:, 0:, :), normal
    type(mpi_datatype) :: made, copy
    made = face(normal)
    call mpi_sendrecv(v(1, 1, 1), 1, made, other, 0, v(merge(n + 1, 1, normal == 1), merge(n + 1, 1, normal == 2), 1), &
                      1, made, other, 0, mpi_comm_world, mpi_status_ignore)
    call mpi_type_dup(made, copy)
    call mpi_type_free(made)
    call mpi_sendrecv_replace(v(2, 2, 1), 1, copy, other, 0, other, 0, mpi_comm_world, mpi_status_ignore)
    call mpi_type_free(copy)
  end subroutine

  subroutine overlapped
    type(mpi_datatype) :: made
    type(mpi_request) :: requests(2)
    made = face(1)
    call mpi_irecv(u(0, 1, 1), 1, made, other, 1, mpi_comm_world, requests(1))
    call mpi_isend(u(n, 1, 1), 1, made, other, 1, mpi_comm_world, requests(2))
    call mpi_type_free(made)
    u(1:n - 1, :, :) = u(1:n - 1, :, :) + 1 ! parallel
    call mpi_waitall(2, requests, mpi_statuses_ignore)
  end subroutine

  subroutine interleaved
    type(mpi_datatype) :: line, narrow
    call mpi_type_vector(n, 1, (n + 2)**2, mpi_integer, line)
    call mpi_type_create_resized(line, 0_mpi_address_kind, 8_mpi_address_kind, narrow)
    call mpi_type_commit(narrow)
    call mpi_bcast(u(1, 5, 1), 3, narrow, 1, mpi_comm_world)
    call mpi_type_free(narrow)
    call mpi_type_free(line)
  end subroutine

  subroutine scattered
    type(mpi_datatype) :: picked
    call mpi_type_indexed(5, [2, 1, 30, 4, 1], [90000, -5000, 0, 17000, -80000], mpi_integer, picked)
    call mpi_type_commit(picked)
    call mpi_bcast(u(3, 3, n/2), 1, picked, 1, mpi_comm_world)
    call mpi_type_free(picked)
  end subroutine
end program
