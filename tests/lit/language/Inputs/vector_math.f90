program vector_math
  implicit none
  real, allocatable :: x(:)
  integer :: i
  x = [(0.001*i, i=1, 4000 + command_argument_count())]
  x = exp(x)
  print *, sum(int(transfer(x, [0]), 8))
end program
