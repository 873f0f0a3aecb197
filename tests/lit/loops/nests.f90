! Nests that are swapped, split, bounded by one another, or hold a recurrence.
! RUN: %compare %s
program nests
  implicit none
  integer, allocatable :: a(:, :), b(:, :), c(:, :, :), edge(:)
  integer :: n, i, j, k, row, colour, t
  n = 41 + command_argument_count()
  allocate (a(0:n + 1, 0:n + 1), b(0:n + 1, 0:n + 1), c(n, n, n), edge(n))
  do i = 0, n + 1 ! parallel
    do j = 0, n + 1
      a(i, j) = mod(i*i + 3*j, 17)
      b(j, i) = i - j
    end do
  end do
  do j = 1, n ! parallel
    do i = 1, n
      a(i, j) = mod(a(i, j - 1)*3 + a(i, j), 101)
    end do
  end do
  do j = 1, n ! parallel
    do i = n, 1, -1
      b(i, j) = mod(b(i + 1, j)*3 + a(i, j), 101)
    end do
  end do
  call show('recurrences')
  do j = 1, n ! serial: dependence
    do i = 1, n
      a(i, j) = mod(a(i + 1, j - 1) + a(i, j), 101) ! parallel
    end do
  end do
  do j = 1, n
    do i = 1, n
      a(i, j) = mod(a(i - 1, j) + a(i, j - 1), 101) ! parallel
    end do
  end do
  call show('skewed')
  do j = 1, n ! parallel
    t = j*j
    edge(j) = t
    do i = 1, n
      b(i, j) = b(i, j) + t
    end do
    b(0, j) = b(n, j)
    do i = 1, n
      a(i, j) = b(i - 1, j) - b(i, j)
    end do
  end do
  print *, i, j, t, sum(edge)
  call show('imperfect')
  do j = 1, n ! parallel
    do row = 1, n
      c(row, j, 1) = a(row, j)
    end do
    do k = 2, n
      do row = 1, n
        c(row, j, k) = mod(2*c(row, j, k - 1) + k, 103)
      end do
    end do
  end do
  print *, sum(c), c(3, 4, n)
  do j = 1, n ! parallel
    do i = j + 1, n
      a(i, j) = a(j, i)
    end do
  end do
  print *, i, j
  do colour = 0, 1
    do j = 1, n ! parallel
      do i = 1 + mod(j + colour, 2), n, 2
        a(i, j) = mod(a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1), 101)
      end do
    end do
    do j = 1, n ! parallel
      do i = 1, n
        if (mod(i + j, 2) == colour) b(i, j) = mod(b(i - 1, j) + b(i, j + 1), 101)
      end do
    end do
  end do
  call show('triangular and red-black')
  do k = 1, n - 1 ! serial: dependence
    do j = k + 1, n ! parallel
      do i = k + 1, n
        a(i, j) = mod(a(i, j) - a(i, k)*a(k, j), 101)
      end do
    end do
  end do
  i = -7
  do j = n, 1
    do i = 1, n
      a(i, j) = 0
    end do
  end do
  print *, i, j
  call show('elimination')
contains
  subroutine show(label)
    character(*), intent(in) :: label
    integer :: p, q, weighted
    weighted = 0
    do q = 0, n + 1
      do p = 0, n + 1
        weighted = weighted + (a(p, q) + 3*b(p, q))*mod(p + 5*q, 23)
      end do
    end do
    print *, label, weighted
  end subroutine
end program
