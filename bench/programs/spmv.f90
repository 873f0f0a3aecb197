! y = A x in CSR form, the entries spread evenly over the rows. With skew 1, row 1 takes half.
! Arguments: rows entries skew steps
program spmv
  use harness
  implicit none
  integer, allocatable :: first(:), column(:)
  real(dp), allocatable :: value(:), x(:), y(:)
  real(dp) :: start, s
  integer :: rows, entries, skew, steps, step, i, k, head
  rows = argument(1); entries = argument(2); skew = argument(3); steps = argument(4)
  allocate (first(rows + 1), column(entries), value(entries), x(entries), y(rows))
  head = skew*(entries/2)
  first(1) = 1
  do i = 1, rows
    first(i + 1) = 1 + head + int(int(entries - head, int64)*i/rows)
  end do
  do i = 1, rows
    do k = first(i), first(i + 1) - 1
      column(k) = 1 + mod(i - 1 + k - first(i), entries)
      value(k) = 1 + mod(k, 13)/13d0
    end do
  end do
  do i = 1, entries
    x(i) = 1 + mod(i - 1, 7)/7d0
  end do
  y = 0
  do step = 0, steps
    if (step == 1) start = now()
    do i = 1, rows
      s = 0
      do k = first(i), first(i + 1) - 1
        s = s + value(k)*x(column(k))
      end do
      y(i) = 0.5d0*y(i) + s
    end do
  end do
  call report('spmv', 2d0*entries*steps, 'GFlop/s', start)
  print *, 'y', sum(y), y(1), y(rows)
end program
