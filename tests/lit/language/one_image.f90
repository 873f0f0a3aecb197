! With one image, SYNC statements only clear their status.
! RUN: %compare %s --flags=-fcoarray=single
program one_image
  implicit none
  integer :: a(1000), status(1000), i
  status = 7
  do i = 1, 1000
    a(i) = i ! parallel
    sync all
    sync images (*)
    sync memory (stat=status(i))
  end do
  print *, sum(a), sum(status)
end program
