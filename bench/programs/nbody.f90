! Direct gravity: an array of derived type, a called function, small private arrays. Arguments: n steps
module gravity
  use harness, only: dp
  implicit none
  type body
    real(dp) :: position(3), velocity(3), mass
  end type
  real(dp) :: softening = 1d-2
contains
  function pull(on, from) result(a)
    type(body), intent(in) :: on, from
    real(dp) :: a(3), d(3), r2
    d = from%position - on%position
    r2 = sum(d**2) + softening
    a = from%mass*d/(r2*sqrt(r2))
  end function

  subroutine advance(bodies, dt)
    type(body), intent(inout) :: bodies(:)
    real(dp), intent(in) :: dt
    real(dp) :: a(3, size(bodies)), total(3)
    integer :: i, j
    do i = 1, size(bodies)
      total = 0
      do j = 1, size(bodies)
        if (j == i) cycle
        total = total + pull(bodies(i), bodies(j))
      end do
      a(:, i) = total
    end do
    do i = 1, size(bodies)
      associate (b => bodies(i))
        b%velocity = b%velocity + dt*a(:, i)
        b%position = b%position + dt*b%velocity
      end associate
    end do
  end subroutine
end module

program nbody
  use harness
  use gravity
  implicit none
  type(body), allocatable :: bodies(:)
  real(dp) :: start
  integer :: n, steps, step, i
  n = argument(1); steps = argument(2)
  allocate (bodies(n))
  do i = 1, n
    bodies(i) = body([sin(1.1d0*i), cos(2.3d0*i), sin(0.7d0*i + 1)], [0d0, 0d0, 0d0], 1d0/n)
  end do
  start = now()
  do step = 1, steps
    call advance(bodies, 1d-3)
  end do
  call report('pairs', 1d0*n*n*steps, 'Gpair/s', start)
  print *, 'kinetic', sum(bodies%mass*(bodies%velocity(1)**2 + bodies%velocity(2)**2 + bodies%velocity(3)**2))
  print *, 'first', bodies(1)%position
end program
