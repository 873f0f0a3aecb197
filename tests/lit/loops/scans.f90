! Running sums and compaction.
! RUN: %compare %s
program scans
  implicit none
  integer, parameter :: n = 2500
  integer :: a(n), r(0:n), low(n), high(n), i, k, m, t, total
  real(8) :: x(n), share(n), s
  a = [(mod(37*i, 101), i=1, n)]
  x = a/8d0
  r(0) = 5
  do i = 1, n
    r(i) = r(i - 1) + a(i) ! parallel
  end do
  print *, 'inclusive', r(1), r(n/2), r(n)
  r(1:) = a
  do i = 0, n - 1
    r(i + 1) = r(i + 1) + r(i) ! parallel
  end do
  print *, 'in place', r(1), r(n/2), r(n)
  r(1:) = a
  total = 1
  do i = n, 1, -1
    t = r(i) ! parallel
    r(i) = total
    total = total + t
  end do
  print *, 'exclusive, backwards', r(1), r(n/2), r(n), total, t
  s = 0
  do i = 1, n
    s = s + x(i) ! parallel
    share(i) = s/1000
  end do
  print *, 'real', s, share(n/3)
  low = -1; high = -1; k = 0; m = 1
  do i = 1, n
    if (a(i) < 30) then ! parallel
      k = k + 1
      low(k) = i
    else
      high(m) = i
      m = m + 1
    end if
  end do
  print *, 'partition', k, m, low(k - 1:k + 1), high(m - 2:m), sum(low), sum(high)
  k = 0; m = 0
  do i = 1, n
    low(i) = m ! parallel
    if (mod(k, 3) == 0) m = m + 1
    if (a(i) > 50) k = k + 1
  end do
  print *, 'one counter drives another', k, m, sum(low)
  k = 0
  do i = 1, n
    if (a(i) > 50) k = k + 1
    high(k + 1) = i ! serial: carried-scalar
  end do
  print *, 'stored again', k, sum(high)
  k = 0
  do i = 1, n
    if (k < 100) k = k + a(i) ! serial: carried-scalar
    low(i) = k
  end do
  print *, 'capped', k, sum(low)
  r(1:) = a
  do i = 1, n
    r(i) = r(i) + 1
    total = total + r(i - 1) ! serial: carried-scalar
    low(i) = total
  end do
  print *, 'reads what it stored', total, low(n/2)
  k = 0
  do i = 1, n
    if (a(i) < 50) cycle
    k = k + 1
    a(k) = a(i) ! serial: carried-scalar
  end do
  print *, 'compacted in place', k, sum(a)
end program
