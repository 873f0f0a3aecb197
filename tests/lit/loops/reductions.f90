! Reductions into scalars, elements and small arrays, and loops that only look like them.
! RUN: %compare %s
subroutine totals(n, x, f, wanted, extra)
  real(8) :: x(3, n), f(3), extra(3)
  logical :: wanted
  do i = 1, n ! parallel
    if (x(1, i) > 0) f = f + x(:, i)
  end do
  do i = 1, n
    if (wanted) extra(2) = extra(2) + x(2, i)
  end do
end subroutine

program reductions
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: n = 700
  real(8) :: x(3, n), v(n), s, p, high, low, f(3), stress(3, 3), sums(4), placeholder(3)
  integer :: a(n), i, j, k, count, bits, at, first, last, best
  logical :: every
  a = [(mod(37*i, 101), i=1, n)]
  v = a - 50.5d0
  x = reshape([(sin(1d0*i), i=1, 3*n)], [3, n])
  s = 1; p = 2; high = -1; low = 0; count = 0; bits = 0; every = .true.
  do i = 1, n
    s = v(i)**2 + s - 1 ! parallel
    p = p*(1 + v(i)/1000)
    high = max(high, v(i), 0.5d0)
    if (v(i) < low) low = v(i)
    if (a(i) > 7) count = (count + 1) + a(i)
    bits = ieor(bits, a(i))
    every = every .and. a(i) < 100
  end do
  print *, 'several', s, p, high, low, count, bits, every
  high = 0; best = 0; first = 0; last = 0
  do i = 1, n
    if (v(i) > high) then ! parallel
      high = v(i)
      first = i
    end if
    if (best <= a(i)) then
      last = i
      best = a(i)
    end if
  end do
  print *, 'ties', high, first, best, last
  v(300) = ieee_value(s, ieee_quiet_nan)
  low = 0; at = 0
  do i = n, 1, -1
    if (v(i) < low) then ! parallel
      low = v(i)
      at = i
    end if
  end do
  print *, 'NaN loses', low, at
  do i = 1, 320
    if (v(i) >= low) cycle
    low = v(i)
    at = i
  end do
  print *, 'NaN wins', low, at
  v(300) = 0
  f = 1; stress = 0; sums = 0; placeholder = 0
  do i = 1, n ! parallel
    f(1:3) = f(1:3) + x(:, i)
  end do
  do i = 1, n ! parallel
    do k = 1, 3
      do j = 1, 3
        stress(j, k) = stress(j, k) + x(j, i)*x(k, i)**2
      end do
    end do
  end do
  do i = 1, n ! parallel
    sums(1) = sums(1) + v(i)
    if (v(i) > 0) sums(2) = sums(2) + 1
    sums(3) = max(sums(3), v(i)*sums(4) + v(i))
  end do
  call totals(n, x, f, .false., placeholder)
  call totals(n, x, f, .true., placeholder)
  print *, 'small arrays', f, stress, j, k, sums, placeholder
  do i = 1, n
    count = a(i) - count ! serial: carried-scalar
  end do
  do i = 1, n
    s = 0.5d0*s + v(i) ! serial: carried-scalar
  end do
  do i = 1, n
    best = max(best, a(i)) ! serial: carried-scalar
    best = best - 1
  end do
  do i = 1, n
    sums(1) = sums(1) + v(i) ! serial: dependence
    sums(2) = max(sums(2), sums(1))
  end do
  print *, 'not reductions', count, s, best, sums
end program
