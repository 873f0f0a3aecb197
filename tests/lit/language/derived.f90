! RUN: %compare --foreign %S/Inputs/digests.f90 %s
module kinds
  implicit none
  type :: point
    integer :: next = 1
    real(8) :: x(2) = [1, 2]
  end type
  type, extends(point) :: body
    real(8) :: mass = 3
  contains
    procedure :: weight
  end type
  type, extends(body) :: heavy
  contains
    procedure :: weight => heavy_weight
  end type
  type :: field
    real(8), allocatable :: u(:)
    real(8), pointer :: view(:) => null()
  end type
  type :: state
    type(field) :: levels(2)
    integer :: now = 2
  end type
  interface operator(+)
    module procedure add
  end interface
contains
  elemental type(point) function add(p, q)
    type(point), intent(in) :: p, q
    add = point(p%next, p%x + q%x)
  end function
  subroutine move(p, by)
    class(point), intent(inout) :: p
    integer, intent(in) :: by
    p%x(2) = p%x(2) + by
  end subroutine
  subroutine reset(p)
    type(point), intent(out) :: p
    p%next = 7
  end subroutine
  real(8) function weight(self, k)
    class(body), intent(in) :: self
    integer, intent(in) :: k
    weight = self%mass*k
  end function
  real(8) function heavy_weight(self, k)
    class(heavy), intent(in) :: self
    integer, intent(in) :: k
    heavy_weight = 10*self%mass*k
  end function
  subroutine weigh(self, w)
    class(body), intent(in) :: self
    real(8), intent(out) :: w(:)
    integer :: i
    do i = 1, size(w)
      w(i) = self%weight(i) ! parallel
    end do
  end subroutine
end module

program derived
  use digests
  use kinds
  implicit none
  integer, parameter :: n = 150
  type(point) :: list(n), node
  type(point), allocatable :: copy(:)
  type(body) :: bodies(n), one
  type(heavy) :: other
  type(state), target :: s
  class(body), allocatable :: any_body
  real(8) :: w(n)
  integer :: i, step

  do i = 1, n
    list(i) = point(1 + mod(7*i, n), [i, 2*i]) ! parallel
  end do
  do i = 1, n
    node = list(i) ! parallel
    node = list(node%next)
    one = body(point=node + list(i), mass=i)
    call move(one, i)
    bodies(i) = one
    if (mod(i, 3) == 0) call reset(bodies(i)%point)
  end do
  call show('bodies', bodies%x(1) + 3*bodies%x(2) + bodies%mass*bodies%next)
  copy = list
  copy(2:) = copy(:n - 1) ! parallel
  copy(:) = copy + list(n:1:-1) ! parallel
  call show('copy', copy%x(2) + copy%next)

  call weigh(bodies(5), w)
  call show('declared type', w)
  call weigh(other, w)
  call show('extended type', w)
  allocate (any_body)
  do i = 1, n
    w(i) = any_body%weight(i) + bodies(i)%weight(2) ! parallel
  end do
  call show('from another module', w)

  allocate (s%levels(1)%u(0:n), s%levels(2)%u(0:n), source=1d0)
  do step = 1, 3
    do i = 1, n
      s%levels(3 - s%now)%u(i) = s%levels(s%now)%u(i - 1) + i ! parallel
    end do
    s%now = 3 - s%now
    s%levels(1 + mod(step, 2))%u(1:) = 2*w ! parallel
  end do
  s%levels(1)%view => s%levels(2)%u(n:1:-2)
  associate (view => s%levels(1)%view, half => w(:n/2)/2)
    view = view + half ! parallel
  end associate
  call show('levels', s%levels(1)%u - 3*s%levels(2)%u)
end program
