! Scalars that are carried only because of how the loop is written.
! RUN: %compare %s
program spellings
  implicit none
  integer, parameter :: n = 300, m = 40
  integer :: a(n), b(n), c(m, m), i, j, at, row, column, before, best, place(2)
  a = [(mod(37*i, 101) - 50, i=1, n)]
  do j = 1, m
    do i = 1, m
      c(i, j) = mod(i*i + 7*j, 53)
    end do
  end do
  at = 1
  do i = 2, n
    if (abs(a(i)) > abs(a(at))) at = i ! parallel
  end do
  row = 1; column = 1
  do j = 1, m ! parallel
    do i = 1, m
      if (c(row, column) >= c(i, j)) then
        row = i
        column = j
      end if
    end do
  end do
  print *, 'places', at, row, column
  do i = 1, n
    if (a(i) > a(at) + 3) at = i ! serial: carried-scalar
  end do
  best = 0; place = 0
  do i = 1, n
    if (a(i) > best) then ! parallel
      best = a(i)
      place(1) = i
      place(2) = 2*i
    end if
  end do
  print *, 'kept in an array', at, best, place
  do i = 1, n
    best = merge(a(i), best, a(i) < best) ! parallel
    at = merge(at, at + i, a(i) > 0)
  end do
  print *, 'by MERGE', best, at
  at = n; before = 7
  do i = 1, n, 2
    b(i) = a(at)*before ! parallel
    at = i
    before = a(i + 1)
    b(i + 1) = before - at
  end do
  print *, 'trailing', at, before, b(1:4), sum(b)
  do i = 1, n
    b(i) = b(i) + 2*mod(before, 9) ! serial: carried-scalar
    before = b(i)
  end do
  print *, 'truly carried', before, sum(b)
end program
