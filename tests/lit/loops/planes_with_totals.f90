! The threads of a device share each level's plane, and one scan serves a running total over a nest.
! RUN: %compare %s
! LAUNCHES-AT-MOST: 24
program planes_with_totals
  implicit none
  real(8), allocatable :: a(:, :, :), moved(:), mean(:)
  integer, allocatable :: starts(:)
  integer :: n, m, i, j, k, cell
  real(8) :: part, total
  n = 70 + command_argument_count()
  m = n - 25
  allocate (a(n, m, 40), moved(40), mean(40), starts(n*m + 1))
  do concurrent(i=1:n, j=1:m, k=1:40)
    a(i, j, k) = mod(i*j + k, 16)
  end do
  moved = 1
  do k = 1, 40
    do j = m, 2, -1
      do i = 2, n
        part = a(i, j, k)/4 ! parallel
        a(i, j, k) = a(i, j, k) - part
        moved(k) = moved(k) + part
      end do
    end do
  end do
  do k = 1, 40
    total = 0
    do j = 1, m
      do i = 1, n
        total = total + a(i, j, k) ! parallel
      end do
    end do
    mean(k) = total/8
  end do
  starts(1) = 1
  cell = 0
  do j = 1, m
    do i = 1, n
      cell = cell + 1
      starts(cell + 1) = starts(cell) + mod(i + 2*j, 5) ! parallel
    end do
  end do
  print *, sum(a), moved(1), moved(40), mean(7), sum(starts), cell
end program
