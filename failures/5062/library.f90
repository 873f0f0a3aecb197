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
  integer, allocatable :: g7_1(:, :)
contains
  subroutine sub49_1(n1, n2, n3, x50, x51, y52)
    integer, intent(in) :: n1
    integer, intent(in) :: n2
    integer, intent(in) :: n3
    real(8) :: x50(1:, 1:)
    integer, intent(in) :: x51(0:16, 0:9)
    integer(8) :: y52
    integer(8) :: s53
    integer :: i54
    integer :: j55
    integer :: j56
    integer :: i57
    integer :: c58
    integer :: j59
    integer :: q60
    s53 = -8
    i54 = 8
    j55 = -5
    j56 = -8
    i57 = -7
    c58 = -9
    j59 = -2
    q60 = -7
    do i54 = n3, n1+1
      do j55 = 0 + modulo(i54, 2), 11, n3+1
        s53 = s53 + int(mod((x51(2, 2) - x50(i54, j55+1)), 97d0), 8)
        x50(i54, j55+1) = mod(((x50(i54, j55+1) + x51(2, 2)) - x50(i54, j55+1)), 97d0)
      end do
    end do
    s53 = mod(s53, 97_8)
    c58 = 0
    do j56 = n2+1, 2, -1
      do i57 = n3, 36
        if (x51(2, modulo(j56-1, 10)) > 7) then
          x50(2, j56) = y52
        c58 = c58-1
        end if
        x50(i57, j56) = mod(((x51(max(j56-1, 2)+(n3+1), j56-2) + x50(i57, j56)) - (x50(i57, j56) + y52)), 97d0)
        x50(:, j56) = cshift(eoshift(x50(:, j56), -1, dim=1), n3, dim=1)
      end do
    end do
    do j59 = 1, 10
      where (x50([(mod(q60*16, 37)+1, q60 = 1, 36)], modulo(j59+2, 12)+1) > x50(2, j59))
        x50(n3+2:n1+2, j59) = x50(n1+2:3:-1, j59+2)
        x50(36:1:n3-2, j59) = mod(((x50(j59, modulo(int(x50(2, j59)), 12)+1) - x50(2, j59)) + (j59 + y52)), 97d0)
      end where
    end do
    print *, 's53', bits(dble(s53))
  end
end
