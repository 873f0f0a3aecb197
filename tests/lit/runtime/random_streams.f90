! Numbers that are drawn in parallel leave the streams of the program's own threads as they were.
! RUN: %compare %s --flags=-fopenmp
program random_streams
  implicit none
  real(8) :: a(5000), other
  integer :: seed(8), thread
  seed = 7
  call random_seed(put=seed)
  do thread = 1, 2
    call random_number(a) ! parallel
    call draw_on(thread, other)
    print *, a(5000), other
  end do
end program

subroutine draw_on(thread, x)
  use omp_lib
  implicit none
  integer :: thread
  real(8) :: x
  !$omp parallel num_threads(3)
  if (omp_get_thread_num() == thread) call random_number(x)
  !$omp end parallel
end subroutine
