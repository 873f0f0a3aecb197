! A serial loop along a strided edge, in a procedure without parallel loops, must not bring the grid back.
! RUN: %compare %s
! MOVES-AT-MOST: 2000
program edges
  implicit none
  real(8), allocatable :: u(:, :)
  integer :: step
  allocate (u(60, 50))
  u = 1 ! parallel
  do step = 1, 10
    u = 0.5d0*u + step ! parallel
    call relax_left_edge(u)
  end do
  print *, sum(u), u(1, 50)
contains
  subroutine relax_left_edge(grid)
    real(8) :: grid(:, :)
    integer :: j
    do j = 2, size(grid, 2)
      grid(1, j) = 0.25d0*grid(1, j - 1) + grid(2, j) ! serial: dependence
    end do
  end subroutine
end program
