! RUN: %compare --foreign %S/Inputs/digests.f90 %s
! Arrays that a callee sees in another shape.
module shapes
  implicit none
contains
  subroutine flat(x, n, k)
    integer :: n, k, x(n), i
    do i = 1, n
      x(i) = x(i) + i*k
    end do
  end subroutine
  subroutine square(x, k)
    integer :: x(0:1, -1:*), k
    x(1, -1) = x(0, 0) + k*lbound(x, 2)
  end subroutine
  subroutine columns(x, m, k)
    integer :: m, k, x(m, 2), local(3, 2)
    local = k
    call flat(local(1, 2), 3, k)
    call flat(local(2, 1), 4, 1)
    call flat(x(1, 2), m, sum(local))
  end subroutine
  integer function bounds(x, first)
    integer(8) :: first
    integer :: x(first:)
    bounds = 100*lbound(x, 1) + ubound(x, 1)
  end function
end module

program sequences
  use digests
  use shapes
  implicit none
  integer, parameter :: n = 100
  integer :: a(4, n), b(3, 2, n), c(n), i
  integer(8) :: five
  five = 5
  a = 1
  b = 2
  do i = 1, n
    call flat(a(1, i), 4, i) ! parallel
    call square(a(1, i), i)
    call square(a(:, i), 2*i)
  end do
  do i = 1, n
    call flat(b(:, :, i), 6, i) ! parallel
    call flat(b(1, 1, i), 6, 3)
    call flat(b(3, :, i), 2, 5)
    call columns(b(:, :, i), 3, i)
  end do
  do i = 1, n - 1
    call flat(a(3, i), 4, a(1, i) - a(2, i))
  end do
  do i = 1, n
    c(i) = bounds(a(:mod(i, 3), i), five) ! parallel
  end do
  call show('a', [a])
  call show('b', [b])
  call show('c', c)
end program
