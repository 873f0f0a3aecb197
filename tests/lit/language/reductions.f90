! RUN: %compare --foreign %S/Inputs/digests.f90 %s
program reductions
  use digests
  use ieee_arithmetic
  implicit none
  integer, parameter :: n = 60, m = 40
  integer :: a(n, m), r(m), s(n), i, none
  real(8) :: x(n, m), y(m), nan
  none = 0
  nan = ieee_value(nan, ieee_quiet_nan)
  a = reshape([(mod(i*i, 37) - 9, i = 1, n*m)], [n, m])
  x = a
  print *, sum(a, a > 0), maxval(a, a < 5), minloc(a), maxloc(a, back=.true.), count(a == 0) ! parallel
  print *, any(a > 26), all(a > -9), dot_product(a(:, 1), x(:, 2)), norm2(x) ! parallel
  print *, maxval(a(:none, :)), minval(x, a > 99), maxloc(a, a > 99), product(a(:, :none)) ! parallel
  r = sum(a, 1, a > 0) + maxloc(a, 1) + 3*minloc(a, 1, a > 3, back=.true.) + iany(a, 1) + iparity(a, 1) ! parallel
  s = count(a > 0, 2) + findloc(a, 0, 2) + 5*findloc(x, 1, 2, back=.true.) + iall(a, 2, a > 20) ! parallel
  s = s + merge(1, 0, parity(a > 0, 2) .or. all(a > -9, 2)) + minval(a(:, :none), 2)/1000 ! parallel
  call show('along', [r, s])
  x(:, 3) = nan
  x(:5, 4) = nan
  x(:, 5) = ieee_value(nan, ieee_negative_inf)
  y = maxval(x, 1) ! parallel
  r = maxloc(x, 1) + 100*minloc(x, 1) ! parallel
  print *, y(:6), r(:6), minval(x), maxloc(x), maxval(x(:, 3)), minloc(x(:, 3)) ! parallel
  call masked(a(:, 1))
  call masked(a(:, 1), a(:, 2) > 0)
contains
  subroutine masked(v, mask)
    integer, intent(in) :: v(:)
    logical, intent(in), optional :: mask(:)
    print *, sum(v, mask=mask) ! parallel
  end subroutine
end program
