! Callees in another file read module variables that the loop's procedure cannot name.
! RUN: %compare %S/Inputs/tables.f90 %s
program hidden
  use tables
  implicit none
  integer :: a(5000), i, pass
  do pass = 1, 2
    call set_up(40*pass)
    do i = 1, size(a)
      a(i) = looked_up(i) ! parallel
    end do
    print *, sum(a)
  end do
end program
