! With one image, SYNC statements only clear their status.
! RUN: %compare %s --flags=-fcoarray=single
program one_image
  implicit none
  integer :: a(1000), status(1000), i
  status = 7
  do i = 1, 1000
    a(i) = i ! parallel
    sync all
    sync images (neighbours(i))
    sync memory (stat=status(i))
  end do
  print *, sum(a), sum(status)
contains
  pure function neighbours(i)
    integer, intent(in) :: i
    integer :: neighbours(1)
    neighbours = min(i, 1)
  end function
end program
