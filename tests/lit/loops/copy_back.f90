! A device exchanges an array's memory for its temporary's only where all of it is assigned.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu --emit=%t -c %s -o %t.o
! RUN: FileCheck %s < %t/copy_back.cpp
! CHECK: exchangeMemory(execution, aOperand,
program copy_back
  implicit none
  integer, allocatable, target :: a(:, :), v(:)
  integer, pointer :: turned(:, :)
  integer :: n, step, i, j, first(400), second(400)
  common /both/ first, second
  n = 150 + command_argument_count()
  allocate (a(0:n - 1, n), v(n*n))
  forall (i=0:n - 1, j=1:n) a(i, j) = mod(7*i + j*j, 101)
  v = reshape(a, [n*n])
  first = v(:400)
  second = v(401:800)
  turned => a(n - 1:0:-1, :)
  do step = 1, 4
    a = mod(cshift(a, 1, 1) + transpose(a), 1009) ! parallel
    v = mod(v(n*n:1:-1) + cshift(v, step), 1013) ! parallel
    print *, a(3, step), v(step)
    a(1:, :) = mod(a(:n - 2, :) + a(1:, n:1:-1), 997) ! parallel
    v(2:) = v(:n*n - 1) + v(n*n:2:-1) ! parallel
    turned = mod(cshift(turned, 2, 2) + step, 991) ! parallel
    first = first(400:1:-1) + second ! parallel
    call shift(a(:, 2), n)
    call shift(a, n*n)
    a(5, 5) = step
  end do
  print *, sum(a), a(::40, 2), sum(v), v(::5000), sum(first), sum(second)
contains
  subroutine shift(x, m)
    integer :: m, x(m)
    x = cshift(x, 3) + 1 ! parallel
  end subroutine
end program
