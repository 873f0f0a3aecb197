! Heat spreads through a square plate from a hot spot, with the edges held at zero.
! Usage: heat [points a side] [time steps]
program heat
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  real(dp), parameter :: rate = 0.2_dp
  real(dp), allocatable :: now(:, :), next(:, :)
  integer :: n, steps, step, i, j

  n = argument(1, 2000)
  steps = argument(2, 400)
  allocate (now(0:n + 1, 0:n + 1), next(0:n + 1, 0:n + 1))

  now = 0
  next = 0
  do j = 1, n
    do i = 1, n
      now(i, j) = 100*exp(-((i - 0.3_dp*n)**2 + (j - 0.6_dp*n)**2)/n)
    end do
  end do

  do step = 1, steps, 2
    call diffuse(now, next)
    call diffuse(next, now)
  end do

  print '(a, f14.6)', 'hottest point ', maxval(now)
  print '(a, f14.6)', 'mean          ', sum(now)/size(now)

contains

  subroutine diffuse(old, new)
    real(dp), intent(in) :: old(0:, 0:)
    real(dp), intent(inout) :: new(0:, 0:)
    integer :: i, j

    do j = 1, n
      do i = 1, n
        new(i, j) = old(i, j) + rate*(old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1) - 4*old(i, j))
      end do
    end do
  end subroutine

  integer function argument(position, default)
    integer, intent(in) :: position, default
    character(32) :: text

    argument = default
    if (command_argument_count() < position) return
    call get_command_argument(position, text)
    read (text, *) argument
  end function

end program
