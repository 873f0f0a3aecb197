! libgfortran adds in an order of its own, so it must do the products that could overflow in some order.
! RUN: %compare %s
program matmul_overflow
  implicit none
  integer :: n, pass
  real, allocatable :: a(:, :), b(:, :), c(:, :), x(:), y(:)
  complex(8), allocatable :: z(:, :)
  n = 600 + command_argument_count()
  allocate (a(n, n), b(n, n), x(n), z(n, n))
  do pass = 1, 2
    a = 1
    b = 1
    x = 1
    z = 1
    if (pass == 2) then
      b(1, 299:302) = huge(1.)*[1, 1, -1, -1]
      b(299:302, 2) = huge(1.)*[1, 1, -1, -1]
      z(299:302, 2) = cmplx(0, huge(1d0)*[1, 1, -1, -1], 8)
    end if
    call multiply
  end do
contains
  subroutine multiply
    c = matmul(b, a) ! parallel
    print *, c(1:2, 1)
    c = matmul(a(:2, :), b) ! parallel
    print *, c(2, 2:3)
    y = matmul(b, x) ! parallel
    print *, y(1:2)
    y = x + matmul(x, b) ! parallel
    print *, y(2:3)
    x = 2*matmul(transpose(b(n:1:-1, :)), x) ! parallel
    print *, x(2:3)
    z(:, :8) = matmul(a, z(:, :8)) ! parallel
    print *, z(5, 1:2)
  end subroutine
end program
