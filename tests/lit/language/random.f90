! RUN: %compare %s --tolerance 0
program random
  implicit none
  integer, parameter :: n = 200
  integer, allocatable :: seed(:)
  integer :: i, length
  real(8) :: x(n), m(4, n), pair(2)
  real :: y(n)
  call random_seed(size=length)
  seed = [(37*i, i = 1, length)]
  call random_seed(put=seed)
  call random_number(m) ! parallel
  call random_number(y(n:1:-1)) ! parallel
  call random_number(m(2:3, ::2)) ! parallel
  do i = 1, n
    call random_number(pair) ! parallel
    x(i) = pair(1) - 2*draw()
  end do
  print *, x(::37), y(::37), m(:, ::67)
  do i = 1, n
    if (y(i) > 0.5 .and. draw() > 0.5) x(i) = 0 ! serial: side-effects
  end do
  print *, count(x == 0), draw()
contains
  real(8) function draw()
    call random_number(draw)
  end function
end program
