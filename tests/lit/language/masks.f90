! RUN: %compare --foreign %S/Inputs/digests.f90 %s
program masks
  use digests
  implicit none
  integer, parameter :: n = 120
  integer :: a(n), b(n), c(n), m(n, 40), flat(40*n), i, j, ld
  ld = n
  a = [(mod(7*i, 11) - 3, i = 1, n)]
  b = 100
  c = 0
  where (a /= 0) b = b/a ! parallel
  where (a > 2)
    a = 0 ! parallel
    where (b > 20) c = 1
  elsewhere (a < 0)
    c = sum(a)
  elsewhere
    c = b(n:1:-1)
  end where
  call show('where', a + 3*b + 7*c)
  where (b(2:) > 0)
    c(2:) = 1 ! parallel
    c(:n - 1) = 2
  end where
  call show('stores in order', c)
  where (a(2:) > a(:n - 1)) a(2:) = a(:n - 1) - a(1) ! parallel
  call show('own mask', a)
  where (b /= 0) c = c(2) + 5 ! serial: overlap
  call show('own element', c)

  forall (i = 1:n, j = 1:40) m(i, j) = i - 2*j ! parallel
  forall (i = 1:n, j = 1:40) flat(i + (j - 1)*ld) = m(i, j) ! parallel
  forall (i = 2:n, b(i - 1) > 0) b(i) = -b(i - 1) ! parallel
  forall (i = 1:n - 1)
    c(i + 1) = i ! parallel
    c(i) = -i
  end forall
  forall (i = n:2:-2) m(i, :) = m(n + 2 - i, :) + 1 ! parallel
  forall (j = 1:40)
    where (m(:, j) > 0) m(:, j) = j ! parallel
    forall (i = 1:j) m(i, j) = m(j + 1 - i, j)
  end forall
  call show('forall', [b, c, m, flat])
  do concurrent (i = 1:n:3, j = 40:1:-1, i /= j)
    m(i, j) = m(i, j)*a(i) ! parallel
  end do
  call show('concurrent', [m])
end program
