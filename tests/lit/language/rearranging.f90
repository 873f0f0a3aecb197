! RUN: %compare --foreign %S/Inputs/digests.f90 %s
program rearranging
  use digests
  implicit none
  integer, parameter :: n = 60, m = 40
  integer :: i, j, k
  integer, parameter :: table(n, m) = reshape([(mod(i, 5), i = 1, n*m)], [n, m])
  integer :: a(n, m), t(m, n), v(n), p(n), q(n, n), long(3*n)
  logical :: flags(n, n)
  integer, allocatable :: grown(:)
  k = 7
  a = reshape([((i*j - 50, i = 1, n), j = 1, m)], [n, m]) ! parallel
  p = [(1 + mod(7*i, n), i = 1, n)] ! parallel
  long = [(i, -i, square(i), i = 1, n)] ! parallel
  v = [p(31:), 1, 2, long(:56:2)] ! parallel
  call show('constructors', [v, long])
  v = v(p) ! parallel
  v(p) = v + 1 ! parallel
  a(p, 2) = a(:, 2) ! parallel
  call show('vectors', [v, a])
  a = cshift(a, -k, 2) + cshift(a, 1) - cshift(a, p(:m)) ! parallel
  a = eoshift(a, k) + eoshift(a, -1, v, 2) + eoshift(a, p - 30, 9, 2) ! parallel
  do k = 1, 2
    a = cshift(a, 1, k) - eoshift(a, -2, dim=k) + size(a, k) ! parallel
  end do
  call show('shifts', [a])
  t = transpose(a) + spread(v, 1, m) + reshape(a, [m, n], order=[2, 1]) ! parallel
  a = merge(reshape(t, shape(a)), spread(sum(a, 2), 2, m), a > 0) ! parallel
  call show('shapes', [t, a])
  q = matmul(table, mod(t, 10)) ! parallel
  q = transpose(q) + matmul(q, q) ! parallel
  v = matmul(q, p/20) - matmul(p/30, q) ! parallel
  flags = matmul(a > 900, t > 900) ! parallel
  call show('products', [q, v, merge(1, 0, flags)])
  grown = pack(a, a > 100) ! parallel
  call show('pack', grown)
  long = pack(p, p > 20, long) ! parallel
  v = unpack(grown, p > 30, -v) ! parallel
  call show('unpack', [long, v])
contains
  integer function square(x)
    integer, intent(in) :: x
    square = x*x
  end function
end program
