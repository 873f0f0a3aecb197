! ptxas drops a negation when it joins two integer maxima, unless the driver keeps them apart.
! RUN: %compare %s
program negated_extrema
  implicit none
  integer :: a(4096), b(4096), c(4096), d(4096), i, place
  integer(2) :: short(4096)
  do place = 1, 8
    a = [(mod(37*i, 101) - 50, i=1, 4096)]
    a(1000 + place) = 96
    a(2000 + place) = -90
    short = int(a, 2)
    b = cshift(a, 5)
    c = cshift(a, 11)
    print *, maxval(-a) ! parallel
    print *, minval(-a) ! parallel
    print *, maxval(-short) ! parallel
    d = max(-a, -b, c) + 3*min(a, -b, -c) + 7*max(max(a, -a), c) ! parallel
    print *, sum(d), d(1000 + place)
  end do
end program
