! libgfortran adds in an order of its own, so it must do the products that could overflow in some order.
! RUN: %compare %s
! RUN: %compare %s --flags -O0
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
    call in_loops(merge(2., huge(1.), pass == 1), n/10)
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

  subroutine in_loops(large, n)
    real, intent(in) :: large
    integer, intent(in) :: n
    real :: batch(n, n, 40), ones(n, n), short(8, 500), pair(8, 2), sums(2, 500)
    integer :: k
    batch = 1
    batch(1, n/2 - 1:n/2 + 2, 3) = large*[1, 1, -1, -1]
    ones = 1
    pair = 1
    short = 1
    short(1:5, 7) = large*[1, 1, 0, 0, -1]
    print *, batch(2, 2, 2), short(1, 1)
    do k = 1, 40
      batch(:, :, k) = matmul(batch(:, :, k), ones) ! parallel
    end do
    ! libgfortran's value for this element depends on the CPU's maker. Adding in order would overflow.
    print *, abs(batch(1, 1, 3)) < 100, batch(2, 1, 3), batch(1, 1, 1), batch(1, 1, 40)
    do k = 1, 500
      sums(:, k) = matmul(short(:, k), pair) ! parallel
    end do
    print *, sums(1, 6:8)
    do k = 1, 500
      sums(:, k) = matmul(transpose(pair), short(:, k)) ! parallel
    end do
    print *, sums(2, 6:8)
  end subroutine
end program
