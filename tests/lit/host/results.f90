! Results that a statement only passes on stay on the device. All other uses must find them on the host.
! RUN: %compare %s
! RUN: %compare %s --flags '-O0'
! RUN: %compare %s --flags '-O3 -fstack-arrays'
module grids
  implicit none
  integer, parameter :: n = 3000
  type base
    integer :: tag(2) = 0
    integer, allocatable :: cell(:)
  end type
  type, extends(base) :: grid
    character(:), allocatable :: name
    real(8), allocatable :: weight(:, :)
    integer, allocatable :: spare(:)
  end type
  type box
    type(grid) :: inside
  end type
  interface operator(+)
    module procedure plus
  end interface
contains
  function made(seed) result(g)
    integer, intent(in) :: seed
    type(grid) :: g
    integer :: i
    g%name = repeat('g', 1 + mod(seed, 3))
    allocate (g%cell(-2:n), g%weight(0:9, 300))
    do i = -2, n ! parallel
      g%cell(i) = mod(i*seed + 7, 101)
    end do
    g%weight = seed
    g%tag = seed
  end function

  function plus(a, b) result(c)
    class(grid), intent(in) :: a
    type(grid), intent(in) :: b
    type(grid) :: c
    c = b
    c%cell = mod(a%cell + c%cell, 1009) ! parallel
    c%tag = c%tag + a%tag
  end function

  function on_heap(seed) result(g)
    integer, intent(in) :: seed
    type(grid), allocatable :: g
    g = made(seed)
    g%cell = g%cell + 1
  end function

  ! The WRITE statements keep these from being inlined.
  function ramp(m, seed) result(r)
    integer, intent(in) :: m, seed
    integer :: r(m), i
    character(9) :: text
    write (text, '(i9)') seed
    do i = 1, m ! parallel
      r(i) = mod(i*seed, 89)
    end do
  end function

  function grown(seed) result(r)
    integer, intent(in) :: seed
    real(8), allocatable :: r(:)
    character(9) :: text
    write (text, '(i9)') seed
    allocate (r(n))
    r = seed ! parallel
  end function

  function fixed(seed) result(r)
    integer, intent(in) :: seed
    integer :: r(n)
    character(9) :: text
    write (text, '(i9)') seed
    r = seed ! parallel
  end function

  subroutine show(x)
    integer, intent(in) :: x(:)
    print *, sum(x), x(:min(1, size(x))), x(max(size(x), 1):)
  end subroutine

  subroutine show_explicit(x)
    real(8), intent(in) :: x(n)
    print *, sum(x), x(n)
  end subroutine

  subroutine show_contiguous(x)
    real(8), intent(in), contiguous, optional :: x(:)
    print *, sum(x), x(2)
  end subroutine

  subroutine sized_by(x)
    integer, intent(in) :: x(n)
    integer :: work(x(3))
    print *, size(work)
  end subroutine

  subroutine clobber(old, new)
    integer, intent(in) :: old(:)
    integer, intent(out) :: new(:)
    print *, old(2)
    new = old(size(old):1:-1)
  end subroutine

  pure integer function first_of(x)
    integer, intent(in) :: x(*)
    first_of = x(1)
  end function

  subroutine report(g)
    type(grid), intent(in) :: g
    print *, g%name, g%tag, lbound(g%cell), g%cell(5), sum(g%cell), lbound(g%weight), sum(g%weight), allocated(g%spare)
  end subroutine

  integer function passes_on(seed)
    integer, intent(in) :: seed
    call show(ramp(n, seed))
    passes_on = seed
  end function

  recursive subroutine last_call(depth, x)
    integer, intent(in) :: depth
    integer, intent(in) :: x(:)
    integer, save :: kept(n)
    if (depth == 0) then
      print *, sum(kept) + x(1)
    else
      kept = ramp(n, depth) + x
      call last_call(depth - 1, ramp(n, depth + 1))
    end if
  end subroutine
end module

program results
  use grids
  implicit none
  integer, parameter :: one = 1
  type(grid) :: g, h, several(3), only_here
  type(grid), allocatable :: maybe
  type(grid), target :: aimed_at
  type(grid), pointer :: alias
  class(grid), allocatable :: any_grid
  type(box) :: b
  integer, allocatable :: x(:), y(:)
  integer :: turn, k
  allocate (x(n))
  do turn = 1, 2
    x = turn
    g = made(turn)
    h = (g + made(5)) + (made(6) + g)
    call report(h)
    call report((made(7)))
    call report(on_heap(turn) + g)
    g = on_heap(8)
    maybe = made(9)
    only_here = made(10)
    print *, g%cell(7), maybe%cell(7), only_here%cell(7)
    several = made(11)
    several(2) = made(12)
    b = box(made(13))
    print *, several(1)%cell(9), several(2)%cell(9), several(3)%cell(9), b%inside%cell(9)
    allocate (any_grid, source=made(14))
    print *, any_grid%cell(3)
    deallocate (any_grid)

    call show(ramp(n, 3))
    call show(fixed(4))
    call show((ramp(n, 5)))
    call show(one*ramp(n, 6))
    call show(+ramp(n, 7))
    call show(int(ramp(n, 8)))
    call show(ramp(n, 9) + x)
    call show([ramp(n, 10)])
    call show_explicit(grown(11))
    call show_explicit(real(grown(12), 8))
    call show_contiguous(grown(13))
    call sized_by(ramp(n, 14))
    x = passes_on(15) + ramp(n, 16)
    call show(x)
    call last_call(2, ramp(n, 17))

    ! Expressions as arguments.
    x = x + 1
    call show(2*x + turn) ! parallel
    if (turn == 2) call show(x=abs(x(n:1:-3) - 500))
    call show(x(:turn - 1) + x(2:turn) + size(x + 1))
    call show_explicit(real(x, 8))
    call sized_by(mod(x, 7) + 1)
    call clobber(x + 1, x)
    k = first_of(x*3) + first_of(x - sum(x)/n)
    print *, k

    ! Copies of whole structures.
    h%cell = h%cell + 1
    h%spare = x
    k = turn
    several(k) = h
    h%cell = h%cell + 1
    h%spare = h%spare + 1
    print *, several(k)%cell(4), sum(several(k)%spare)
    several(k) = g
    call report(several(k))
    aimed_at = h
    alias => aimed_at
    alias%cell = alias%cell + 2
    aimed_at = alias
    call report(aimed_at)
    x = x + 1
    allocate (y, source=x)
    x = 0
    y = y + 1
    print *, y(3), sum(y), lbound(y)
    deallocate (y)
    h%cell = h%cell + 1
    allocate (y, source=h%cell)
    print *, y(3), sum(y), lbound(y)
    deallocate (y)
  end do
end program
