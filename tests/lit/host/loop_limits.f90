! A loop over time steps tells the runtime of its ends, if its own clocks decide them all.
! RUN: %compare %s
! RUN: rm -rf %t.emitted && %f90cuda --no-gpu -O2 -c %s -o %t.o --emit=%t.emitted
! RUN: grep '^ *call' %t.emitted/loop_limits.host.f90 | FileCheck %s --implicit-check-not=f90cuda_progress
program loop_limits
  implicit none
  real(8) :: u(5000), time, finish, dt
  integer :: step, steps
  u = 1; steps = 3; finish = 1; dt = 0.25
  ! CHECK: f90cuda_progress(1_8, [real(8) :: step, steps, 1])
  do step = 1, steps
    u = u + 1
  end do
  time = 0
  ! CHECK: f90cuda_progress(1_8, [real(8) :: time, finish, 0])
  do while (time + dt < finish)
    u = u + 2
    time = time + dt
  end do
  time = 0; step = 0
  ! CHECK: f90cuda_progress(2_8, [real(8) :: time, finish, 0, step, steps, 1])
  do
    step = step + 1
    u = u + 3
    time = dt + time
    if (finish <= time + 1d-9 .or. step == steps) exit
  end do
  ! The data ends this one.
  do step = 1, steps
    u = u/2
    if (maxval(u) < 10) exit
  end do
  print *, sum(u)
end program
