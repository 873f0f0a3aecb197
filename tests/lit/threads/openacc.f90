! OpenACC's loops become regions. A scalar that a construct changes in its own copy keeps its value.
! RUN: %compare %s --flags '-O2 -fopenacc -foffload=disable'
program accelerated
  implicit none
  integer, parameter :: n = 300
  integer :: a(n, n), b(n, n), i, j, t, kept, most, step
  a = 1
  !$acc enter data copyin(a) create(b)
  do step = 1, 3
    !$acc parallel present(a, b) async(1)
    !$acc loop gang
    do j = 1, n ! parallel
      !$acc loop vector private(t)
      do i = 1, n
        t = a(i, j)*j + i
        b(i, j) = mod(t, 103)
      end do
    end do
    !$acc end parallel
    !$acc wait(1)
    !$acc kernels
    a = a + b ! parallel
    !$acc end kernels
    most = 0
    !$acc parallel loop collapse(2) reduction(max:most)
    do j = 1, n ! parallel
      do i = 1, n
        most = max(most, a(i, j))
      end do
    end do
    kept = -1
    !$acc parallel loop
    do j = 1, n
      kept = a(1, j)
      a(2, j) = kept
    end do
    !$acc update self(a)
    print *, most, kept, sum(a)
  end do
  !$acc exit data delete(a, b)
end program
