! RUN: %compare %s --flags -O0
! Integers wrap as they do in gfortran's unoptimised code, and strided loops may end near HUGE.
program wrapping
  implicit none
  integer, parameter :: n = 5000
  integer :: hash(n), picked(n), table(-96:96), i, j, k, last
  integer(8) :: long(n), total, i8
  do i = 1, n
    k = i*1664525 + 1013904223 ! parallel
    if (k < 0) k = k + huge(k) + 1
    hash(i) = k
  end do
  print *, hash(1), hash(n), minval(hash)
  do i = -96, 96
    table(i) = i
  end do
  do i = 1, n
    picked(i) = table(mod(i*1664525, 97)) ! parallel
    long(i) = abs(i*6364136223846793005_8)/1000
  end do
  print *, sum(picked), minval(long), long(n)

  last = huge(last) - command_argument_count()
  total = 0
  do i = 7, last, 100000
    total = total + mod(i, 11) ! parallel
  end do
  do i = -last, last, 300000
    total = total + mod(i, 13) ! parallel
  end do
  print *, total
  do i = 1, n
    picked(i) = 0 ! parallel
    do j = i, last, 50000000
      picked(i) = ieor(picked(i), j)/2
    end do
  end do
  print *, picked(1), picked(n)
  do i = 1, n
    do j = 5, huge(j) - 3, 50000000
      picked(i) = ieor(picked(i), j)/2 ! parallel
    end do
    do j = -5, -last, -700000000
      picked(i) = ieor(picked(i), j)/2
    end do
    do j = huge(j) - 60, huge(j) - 1, 3
      picked(i) = ieor(picked(i), j)/2 + i
    end do
  end do
  print *, picked(1), picked(n)
  do i8 = 1, huge(i8) - command_argument_count(), 2_8**56
    total = total + mod(i8, 7_8)
  end do
  print *, total
end program
