! A cheap parallel step, after which serial code reads the whole array: the GPU should not be used for long.
! Arguments: n steps
program pull_back
  implicit none
  real(8), allocatable :: field(:)
  real(8) :: filtered
  character(32) :: text
  integer :: n, steps, step, i
  call get_command_argument(1, text)
  read (text, *) n
  call get_command_argument(2, text)
  read (text, *) steps
  allocate (field(n))
  do i = 1, n
    field(i) = mod(i, 101)/101d0
  end do
  filtered = 0
  do step = 1, steps
    field = 3.2d0*field*(1 - field)
    do i = 1, n
      filtered = abs(filtered - field(i))
    end do
  end do
  print *, filtered
end program
