! RUN: %compare %s
! Each routine runs on ordinary data, and then on data for which the order of a reduction matters.
module reducing
  implicit none
  integer, parameter :: n = 4800
contains
  subroutine extrema(x)
    real(8), intent(inout) :: x(n)
    real(8) :: most, least, y(n)
    integer :: i
    most = 0
    do i = 1, n
      y(i) = 2*x(i) ! parallel
      most = max(most, abs(y(i)))
    end do
    least = 1d9
    do i = 1, n
      x(i) = x(i) + 1 ! parallel
      least = min(least, x(i))
    end do
    print *, most, least, x(1), y(1)
    most = -1
    do i = 1, n
      if (x(i) > most) most = x(i) ! parallel
    end do
    print *, most, maxval(x), minloc(x)
  end subroutine

  subroutine products(x)
    real(8), intent(in) :: x(n)
    complex(8) :: z
    integer :: i
    z = 1
    do i = 1, n
      z = z*cmplx(x(i), 0, 8) ! parallel
    end do
    print *, product(x), abs(z) ! parallel
  end subroutine

  subroutine sums(x)
    real(8), intent(inout) :: x(n)
    real(8) :: total, rows(3), running(n)
    integer :: i
    print *, sum(x) ! parallel
    rows = sum(spread(x, 2, 3), dim=1) ! parallel
    total = 0
    do i = 1, n
      total = total + x(i) ! parallel
      running(i) = total
    end do
    print *, rows, running(n)
    total = 0
    do i = 1, n
      x(i) = -x(i) ! parallel
      total = total + x(i)
    end do
    print *, total, x(1)
  end subroutine
end module

program order_matters
  use reducing
  implicit none
  real(8) :: x(n), zero
  zero = command_argument_count()
  x = 1
  call extrema(x)
  x(n/2) = zero/zero
  call extrema(x)
  x(2:) = zero/zero
  call extrema(x)
  x = zero/zero
  call extrema(x)

  x = 1.001d0
  call products(x)
  x(1::2) = 4
  x(2::2) = 0.25d0
  call products(x)
  x(:n/2) = 0.25d0
  x(n/2 + 1:) = 4
  call products(x)

  x = 3
  call sums(x)
  x(1::2) = 2d0**1023
  x(2::2) = -2d0**1023
  call sums(x)
end program
