subroutine other(step)
  integer :: step
  if (step < 0) print *, step
end subroutine
