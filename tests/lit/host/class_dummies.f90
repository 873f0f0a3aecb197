! Callers fetch the small CLASS objects that a routine only reads, also those that a region has just stored.
! RUN: %compare %s
module totals
  implicit none
  type total
    real(8) :: energy = 0
    integer :: pairs = 0
  contains
    procedure :: add
    generic :: operator(+) => add
  end type
  type, extends(total) :: weighted
    real(8) :: weight = 2
  end type
contains
  type(total) function add(a, b)
    class(total), intent(in) :: a, b
    add = total(a%energy + b%energy, a%pairs + b%pairs)
  end function

  real(8) function worth(a)
    class(total), intent(in) :: a
    worth = a%energy
    select type (a)
    type is (weighted)
      worth = worth*a%weight
    end select
  end function
end module

program class_dummies
  use totals
  implicit none
  type(total) :: plain(5000), sofar
  type(weighted) :: heavy(5000)
  integer :: step, i
  do step = 1, 3
    do i = 1, 5000
      plain(i) = total(i*step, step) ! parallel
      heavy(i)%energy = i + step
      heavy(i)%weight = mod(i, 7) + step
    end do
    do i = 4000, 4003
      sofar = sofar + plain(i)
      sofar = sofar + heavy(i + 500)
      print *, sofar, worth(plain(i - 2000)), worth(heavy(i - 3000))
    end do
  end do
end program
