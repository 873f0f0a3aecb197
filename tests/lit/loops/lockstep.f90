! On the CPU, neighbouring iterations run their recurrences side by side.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu --emit=%t -c %s -o %t.o
! RUN: FileCheck %s < %t/lockstep.cpp
! CHECK-COUNT-3: const int laneCount
program lockstep
  implicit none
  integer :: x(1001), forcing(300, 50), trace(300, 50, 3), steps, total, i, j, g, v, w, t
  steps = 50 + command_argument_count()
  x = [(mod(7*i, 101), i=1, 1001)]
  total = 0
  do i = 1001, 1, -2 ! parallel
    v = x(i)
    w = i
    do g = steps, 1, -3
      t = mod(v*v + w + g, 1009)
      if (t > 500) w = v
      v = t
    end do
    x(i) = v - w
    total = total + v
  end do
  print *, total, x(::100)
  forall (i=1:300, g=1:50) forcing(i, g) = mod(i*g, 17)
  trace = 0
  do j = 1, 3 ! parallel
    do i = j, 300
      v = j
      do g = 1, steps
        v = mod(3*v + forcing(i, g), 257)
        trace(i, g, j) = v
      end do
    end do
  end do
  print *, sum(trace), trace(::37, 50, 2)
  ! No steps at all.
  do i = 1, 1001 ! parallel
    v = x(i)
    do g = 51, steps
      v = mod(v*v, 11)
    end do
    x(i) = v + 1
  end do
  print *, x(::100)
  ! Each iteration has its own number of steps.
  ! CHECK: , line [[@LINE+2]]{{$}}
  ! CHECK-NOT: laneCount
  do i = 1, 1001 ! parallel
    v = x(i)
    do g = 1, mod(i, 40)
      v = mod(v*v + 1, 1013)
    end do
    x(i) = v
  end do
  print *, x(::100)
end program
