! An implicitly typed scalar that first appears in a region is the procedure's, even if a component or the dummy of an
! interface body has its name.
! RUN: %compare %s
program implicit_names
  type pair
    integer :: k
  end type
  interface
    subroutine elsewhere(n)
    end subroutine
  end interface
  integer :: a(100000), i
  do i = 1, 100000  ! parallel
    a(i) = i
    k = 2*i
    n = 3*i
  end do
  print *, a(7), k, n
end program
