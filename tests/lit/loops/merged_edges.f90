! Small launches are merged. Corners depend on edges, and one field's edge on another's.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu --emit=%t -c %s -o %t.o
! RUN: FileCheck %s < %t/merged_edges.cu
! CHECK: runSmallLaunches<Loop_
program merged_edges
  implicit none
  integer, allocatable :: f(:, :, :), g(:, :, :), line(:)
  integer :: n, step, field, i, j
  n = 70 + command_argument_count()
  allocate (f(-1:n + 2, -1:n + 2, 20), g(40, 41, 42), line(n))
  forall (i=-1:n + 2, j=-1:n + 2, field=1:20) f(i, j, field) = mod(i*j + 7*field + 9, 101)
  g = 1
  line = 0
  do step = 1, 5
    do field = 1, 20
      call edges(f(:, :, field), n)
      if (mod(field, 7) == 0) call borrow(f(:, :, field), f(:, :, field - 1), n)
      if (field == step) print *, f(0, 0, field)
    end do
    g(2:, 2:, 1:step) = g(2:, 2:, 43 - step:) + step ! parallel
    line = line + f(1:n, 0, step) ! parallel
    g(:, :, 42) = g(:, :, 1) + 2 ! parallel
    f(1:n, 1:n, :) = mod(f(-1:n - 2, 1:n, :) + 3*f(1:n, 3:, :) + f(3:, -1:n - 2, :), 1009) ! parallel
  end do
  print *, sum(f), f(-1, -1, ::5), sum(g), sum(line)
contains
  subroutine edges(a, n)
    integer :: n, a(-1:n + 2, -1:n + 2), i, k
    do i = 1, n ! parallel
      do k = 1, 2
        a(i, 1 - k) = a(i, k)
      end do
    end do
    a(1:n, n + 1:) = a(1:n, 1:2) ! parallel
    a(:0, :) = a(n - 1:n, :) ! parallel
    a(n + 1, :) = a(1, :) + 1 ! parallel
    a(n + 2, n + 2) = a(-1, -1)
  end subroutine

  subroutine borrow(a, b, n)
    integer :: n, a(-1:n + 2, -1:n + 2), b(-1:n + 2, -1:n + 2)
    a(:, -1) = b(:, n + 2) + b(0, :) ! parallel
  end subroutine
end program
