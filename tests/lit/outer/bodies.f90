! What the bodies of real loops hold.
! RUN: %compare %s
module laws
  implicit none
  procedure(linear), pointer :: law
contains
  pure integer function linear(x)
    integer, intent(in) :: x
    linear = 2*x
  end function
  pure integer function square(x)
    integer, intent(in) :: x
    square = x*x
  end function
  subroutine by_option(a, option, factor)
    integer :: a(:), option, factor, i
    do i = 1, size(a)
      if (option == 1) then ! parallel
        factor = i
      else if (option == 2) then
        factor = a(i)
        factor = max(factor, 3)
      end if
      a(i) = mod(a(i) + factor, 89)
    end do
  end subroutine
end module

program bodies
  use laws
  implicit none
  integer, parameter :: n = 3000
  integer, target :: old(8, n), new(8, n)
  integer, pointer :: source(:)
  integer :: a(n), factor, i, step
  a = [(mod(i, 50), i=1, n)]
  factor = 4
  do step = 1, 3
    call by_option(a, step, factor)
    print *, sum(a), factor
  end do

  law => linear
  do step = 1, 2
    do i = 1, n
      a(i) = mod(law(a(i)), 97) ! parallel
    end do
    law => square
  end do
  print *, sum(a)

  a(1234) = 1000
  a(77) = 2000
  do step = 1, 3
    do i = 1, n
      a(i) = a(i) + 1 ! parallel
      if (a(i) > 500) then
        print *, 'clipped', i, a(i)
        a(i) = 0
      end if
    end do
    print *, sum(a)
  end do

  old = 1
  new = 2
  do i = 1, n
    if (factor > 0) then ! parallel
      source => old(:, i)
    else
      source => new(:, i)
    end if
    a(i) = sum(source) + i
  end do
  print *, sum(a)
end program
