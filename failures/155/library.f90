! What every generated program starts with.
module support
  implicit none
  integer, parameter :: scratch = 20
  ! Reals start as multiples of this.
  real(8), parameter :: grain = 1
  type :: particle
    real(8) :: x
    integer :: tag
    real :: v(3)
  end type
  type :: grid
    integer :: steps = 0
    real(8), allocatable :: u(:, :)
    integer, allocatable :: w(:)
    integer :: fixed(0:41)
  end type
  type :: level
    type(grid) :: inner
  end type
  type :: cell
    integer :: tag
    integer, allocatable :: notes(:)
    real(8) :: mass
  end type
  type :: window
    integer, pointer :: numbers(:) => null()
    real(8), pointer :: values(:) => null()
  end type
contains
  subroutine begin_case(number)
    integer, intent(in) :: number
    integer :: i
    print '(a, i0)', 'case ', number
    call random_seed(put=[(number + i, i=1, 64)])
    close (scratch)
    open (scratch, status='scratch', form='unformatted')
    flush (6)
  end subroutine

  ! A value that the compiler cannot see.
  pure integer function hidden(value)
    integer, intent(in) :: value
    hidden = value + command_argument_count()
  end function

  ! Its input and output keep it out of regions, which would only make each program slower to build.
  function noise(count, seed)
    integer, intent(in) :: count, seed
    integer :: noise(count), i, state
    flush (6)
    state = seed
    do i = 1, count
      state = mod(state*75 + 74, 65537)
      noise(i) = mod(state, 199) - 99
    end do
  end function

  pure real(8) function not_a_number()
    not_a_number = transfer(int(hidden(-1), 8), 1d0)
  end function

  ! Tells any two reals apart, but for the zeros and the NaNs.
  elemental integer function bits(x)
    real(8), intent(in) :: x
    bits = 0
    if (x /= 0) bits = int(modulo(transfer(x, 0_8), 1000003_8))
    if (x /= x) bits = -1
  end function

  subroutine show(name, values, count)
    character(*), intent(in) :: name
    integer, intent(in) :: count, values(count)
    integer(8) :: digest
    integer :: i
    digest = count
    do i = 1, count
      digest = mod(digest*1009 + values(i), 1000000007_8)
    end do
    print *, name, digest
  end subroutine
end module

module library
  use support
  implicit none
contains
  subroutine callee51_7(rows, j, x, v)
    integer :: rows, j, x(0:*), i
    integer :: v(0:*)
    v(0) = j
    do i = 1, rows
    v(i) = mod(v(i - 1) + x(i), 97)
    end do
  end
  pure function f13_7(x) result(r)
    integer, intent(in) :: x(:)
    real(8) :: r
    r = maxval(mod((x - x), 97))
  end
end
