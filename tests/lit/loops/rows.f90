! Sparse rows in several spellings, among them empty rows and one that holds most of the entries.
! RUN: %compare %s
subroutine number(rows, entries, first, last, v)
  integer :: rows, entries, first(rows), last(rows), v(entries)
  do i = rows, 1, -1 ! parallel
    do k = first(i), last(i)
      v(k) = mod(3*v(k) + i, 1009)
    end do
  end do
end subroutine

program sparse
  implicit none
  integer, parameter :: rows = 200
  integer :: first(rows + 1), length(rows), last(rows), i, j, k, from, to
  integer, allocatable :: column(:)
  real(8), allocatable :: value(:)
  real(8) :: x(rows), y(rows), largest(rows), s
  length = [(mod(i, 5)*mod(i, 3), i=1, rows)]
  length(17) = 9000
  first(1) = 1
  do i = 1, rows
    first(i + 1) = first(i) + length(i) ! parallel
  end do
  allocate (column(first(rows + 1) - 1), value(first(rows + 1) - 1))
  do i = 1, rows ! parallel
    do k = first(i), first(i + 1) - 1
      column(k) = 1 + mod(i + 7*k, rows)
    end do
  end do
  do i = 1, rows ! parallel
    from = first(i) - 1
    do j = 1, length(i)
      value(from + j) = 1 + mod(j, 7)/8d0
    end do
  end do
  x = [(mod(i, 9), i=1, rows)]
  do i = 1, rows ! parallel
    y(i) = 0
    do k = first(i), first(i + 1) - 1
      y(i) = y(i) + value(k)*x(column(k))
    end do
  end do
  print *, 'into the element', sum(y), y(15:18)
  do i = 1, rows ! parallel
    from = first(i)
    to = first(i + 1) - 1
    y(i) = y(i) - dot_product(value(from:to), x(column(from:to)))/2
  end do
  print *, 'by sections', sum(y), y(15:18)
  do i = 1, rows ! parallel
    s = x(i)
    largest(i) = -1
    do j = 0, length(i) - 1
      k = first(i) + j
      if (column(k) == i) cycle
      s = s - value(k)*x(column(k))
      largest(i) = max(largest(i), value(k))
    end do
    y(i) = s
  end do
  print *, 'two at once', sum(y), sum(largest)
  do i = 1, rows ! parallel
    do k = first(i), first(i + 1) - 1
      y(column(k)) = y(column(k)) + value(k)*x(i)
    end do
  end do
  print *, 'transposed', sum(y), y(15:18)
  do i = 1, rows ! parallel
    s = sum(value(first(i):first(i + 1) - 1))
    do k = first(i), first(i + 1) - 1
      value(k) = value(k)/s
    end do
  end do
  print *, 'scaled', sum(value)
  do i = 1, rows
    do k = first(i), first(i + 1) - 1
      if (column(k) < i) x(i) = x(i) - value(k)*x(column(k))
    end do
  end do
  print *, 'triangular solve', sum(x)
  last = first(2:) - 1
  call number(rows, size(column), first, last, column)
  last(30) = last(30) + 3
  call number(rows, size(column), first, last, column)
  last(30) = 0
  first(31) = 5
  call number(rows, size(column), first, last, column)
  print *, 'overlapping rows', sum(column*mod([(k, k=1, size(column))], 11))
end program
