program rounding
  implicit none
  real :: x(500), y(500)
  integer :: i
  x = [(1.0/i, i = 1, 500)]
  y = sqrt(x)*x + x**7/3
  x = sin(y)
  print '(z8)', sum(y), x(::50), y(::50)
end program
