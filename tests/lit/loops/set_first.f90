! Scalars that are set only under conditions. An iteration that reads one without setting it undoes the region.
! RUN: %compare %s
program set_first
  implicit none
  integer, parameter :: n = 4000, depth = 12
  integer :: a(n, depth), answer(n), i, k, at, height, pass, best, nearest
  do concurrent(i=1:n, k=1:depth)
    a(i, k) = mod(i*k, 31)
  end do
  do i = 1, n
    at = 0 ! parallel
    do k = 1, depth
      if (a(i, k) > 27) then
        at = k
        height = a(i, k)
      end if
    end do
    answer(i) = 0
    if (at > 0) answer(i) = height + at
  end do
  print *, sum(answer), height
  do pass = 1, 2
    do i = 1, n
      best = 100 ! parallel
      do k = 1, depth
        if (a(i, k) < best) then
          best = a(i, k)
          nearest = k
        end if
      end do
      answer(i) = mod(answer(i) + nearest*i, 1009)
    end do
    print *, sum(answer), nearest
    a(2000, :) = 200
  end do
end program
