! RUN: %compare %s --tolerance 1e-5
! RUN: %compare %s --flags '-fdefault-real-8 -fdefault-double-8 -fdefault-integer-8'
program kinds
  implicit none
  integer, parameter :: n = 100
  integer(1), parameter :: bytes(3) = int([-128, 0, 127], 1)
  logical(2), parameter :: truths(2) = [.true., .false.]
  complex, parameter :: turns(0:1) = [(0, 1), (-1, 0)]
  integer(1) :: tiny(n)
  integer(2) :: short(n)
  integer(8) :: long(n)
  integer :: k(n), i
  logical(1) :: yes(n)
  logical(8) :: wide(n)
  real :: x(n)
  complex :: z(n)
  complex(8) :: w(n)
  do i = 1, n
    tiny(i) = max(int(i - 50, 1), bytes(1 + mod(i, 3))/2_1) ! parallel
    short(i) = ishft(int(tiny(i), 2), 3) + mod(tiny(i), 7_1)**2 - sign(3_2, -int(i, 2))
    long(i) = (merge(1_8, 2_8, i > 9))*100000*100000 + max((merge(1_8, 2_8, i > 5)), 0_8) + 2_8**(i/2)
    yes(i) = truths(1 + mod(i, 2)) .neqv. btest(i, 2)
    wide(i) = yes(i) .or. i > 90
    x(i) = i/7.0 - 5
  end do
  k = max(popcnt(long), leadz(short), trailz(tiny)) + min(exponent(x), poppar(long)) ! parallel
  k = k + nint(x) + floor(x)*ceiling(x) + modulo(-k, 7) + dim(k, 9) + ishftc(k, 2, 5) + ibits(k, 1, 3) ! parallel
  k = ieor(k, not(shiftl(k, 2))) + ibset(k, 9) + int(maskr(mod(abs(k), 9))) + (-1)**k + 2**(-mod(k, 2)) ! parallel
  print *, sum(int(tiny)), sum(int(short)), sum(long), count(yes), count(wide .eqv. yes), sum(k)
  x = aint(x) + anint(x) + modulo(x, 1.5) + sign(x**2, -x) + atan2(x, 2.0) + erf(x) + abs(x)**0.5 ! parallel
  x = hypot(x, 1.0) + log10(2 + cos(x)) + gamma(2 + tanh(x)) + fraction(x) + scale(x, -2)**(-2 + 4) ! parallel
  z = cmplx(x, -k/1000) ! parallel
  w = conjg(z)*turns(1)/(z + 1) + sqrt(z) + exp(z/100) + z**2 + abs(z)*aimag(z) + (z/9)**1.5 + 2**(z/50) ! parallel
  do i = 1, n
    z(i)%re = z(i)%im + i ! parallel
    call double(w(i)%im)
    if (z(i) /= w(i)) z(i) = z(i)*turns(mod(i, 2)) + dble(w(i))
  end do
  z%im = z(n:1:-1)%im + 1 ! parallel
  print *, sum(x), sum(z), sum(w), dot_product(z, w) ! parallel
contains
  subroutine double(part)
    real(8), intent(inout) :: part
    part = 2*part
  end subroutine
end program
