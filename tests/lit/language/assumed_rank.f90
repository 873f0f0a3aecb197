! Under RANK(*), an array has no upper bound to ask for.
! RUN: %compare %s
program assumed_rank
  implicit none
  integer :: a(20, 50)
  call hide_size(a, size(a))
  print *, sum(a)
contains
  subroutine hide_size(a, n)
    integer :: a(*), n
    call fill(a, n)
  end subroutine

  subroutine fill(a, n)
    integer :: a(..), n, i
    select rank (a)
    rank (*)
      do i = 1, n ! parallel
        a(i) = i
      end do
    end select
  end subroutine
end program
