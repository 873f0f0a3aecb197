! Arguments that gfortran copies, and other temporaries, while the callee works on a device.
! RUN: %compare %s --flags -O0
! RUN: %compare %s --flags -O3
module workers
  implicit none
  type point
    integer :: x = 1, y = 2
  end type
  type bag
    integer, allocatable :: v(:)
    integer :: fixed(1000)
  end type
contains
  subroutine explicit(a, n)
    integer :: n, a(n)
    a = a + 1 ! parallel
  end subroutine
  subroutine shaped(a)
    integer :: a(:)
    a = a + 2 ! parallel
  end subroutine
  subroutine packed(a)
    integer, contiguous :: a(:)
    a = a + 3 ! parallel
  end subroutine
  subroutine relay(a)
    integer :: a(:)
    call explicit(a, size(a))
    call packed(a)
  end subroutine
  integer function total(a)
    integer, intent(in) :: a(:)
    total = sum(a) ! parallel
  end function
  integer function bump(a)
    integer :: a(:)
    a = a + 5 ! parallel
    bump = 7
  end function
  integer function second(a)
    integer, intent(in) :: a(*)
    second = a(2)
  end function
  function squares(n)
    integer, intent(in) :: n
    integer :: squares(n), i
    do i = 1, n ! parallel
      squares(i) = i*i
    end do
  end function
  subroutine apply(make)
    procedure(squares) :: make
    print *, total(make(700))
  end subroutine
  subroutine reset(points)
    type(point), intent(out) :: points(:)
  end subroutine
  subroutine by_value(b)
    type(bag), value :: b
    b%fixed = b%fixed*2
    print *, sum(b%fixed)
  end subroutine
  elemental subroutine negate(x)
    integer, intent(inout) :: x
    x = -x
  end subroutine
  subroutine both(row, whole)
    integer :: row(50), whole(:, :)
    row = row + 1
    whole(1, :) = 9
    whole(3, :) = 8
  end subroutine
end module

program copies
  use workers
  implicit none
  integer, target :: m(40, 50)
  integer, pointer :: p(:), view(:)
  type(point), target :: points(1000)
  type(bag) :: b, c
  integer :: round, picks(1000), results(1000)
  picks = [(1 + mod(round*7, 40), round=1, 1000)]
  allocate (b%v(1000))
  do round = 1, 2
    m = round; points%x = round; b%v = round; b%fixed = round; results = round
    call explicit(m(3, :), 50); m = m*2
    call explicit(m(1:39, 2:3), 78); m = m*2
    call explicit(m(1:40, 2:3), 80)
    call shaped(m(5, :)); call packed(m(6, :)); call relay(m(7, :)); call relay(m(:, 7))
    print *, sum(m), m(3, 1:3), m(5:7, 7)
    p => m(:, 9); call packed(p); call explicit(p, 40)
    p => m(9, :); call packed(p); call explicit(p, 50)
    print *, m(9, 8:10), second(m(9, :)), second(p)
    call shaped(points%x); points%y = points%y + points%x
    view => points%y; call shaped(view)
    associate (xs => points%x)
      call shaped(xs)
    end associate
    print *, sum(points%x), sum(points%y)
    print *, total(m(:, 1)*2), total(m(:, 1)*3), total(m(picks, 2)), total([1, 2, round]), total(squares(900))
    print *, bump(results), results(3)
    results(2) = total(results)
    results(5) = bump(results)
    print *, sum(results), results(1:6)
    results = squares(1000) + results
    call negate(results); call negate(results(4))
    print *, sum(results/1000)
    c = b; b%v = 0
    print *, c%v(9), c%fixed(9)
    call by_value(b)
    call apply(squares)
    call reset(points)
    print *, sum(points%x + points%y)
    m = m + 1
    call both(m(2, :), m)
    print *, m(1:4, 5), sum(m)
  end do
end program
