! Maps and reductions, of one loop and of two, with light bodies and with heavy ones.
subroutine forms(x, y, a, b, s, n)
  implicit none
  integer :: n
  real(8) :: x(n), y(n), a(n, n), b(n, n), s(4)
  x = sqrt(y)
  a = sqrt(b)
  s(1) = sum(sqrt(x))
  s(2) = sum(sqrt(a))
  s(3) = sum(sqrt(x)*exp(x)*exp(y)*exp(-x))
  s(4) = sum(sqrt(a)*exp(a)*exp(b)*exp(-a))
end subroutine
