! RUN: %compare %s
! RUN: %f90cuda --explain --no-gpu -c %s -o %t.o 2>&1 | FileCheck %s
program directives
  implicit none
  integer, parameter :: n = 500
  integer :: a(n), b(n, n), place(n), bins(7), w(n), i, j, t, total
  real :: x(n, n), rows(n)
  do i = 1, n
    place(i) = mod(7*i, n) + 1
  end do
  ! CHECK: [[@LINE+2]]:3: remark: loop stays serial: a directive asks for that
  !f90cuda serial
  do j = 1, n ! serial: directive
    do i = 1, n ! serial: directive
      b(i, j) = i + j
      x(i, j) = 1.0/(i + j)
    end do
  end do
  !F90CUDA SERIAL ! Any statement with a loop in it may be marked.
  total = sum(b) ! serial: directive
  ! CHECK: [[@LINE+1]]:3: remark: loop runs in parallel over 'j'; it is only 500 iterations wide
  do j = 1, n ! parallel
    rows(j) = 0
    !f90cuda serial
    do i = 1, n
      rows(j) = rows(j) + x(i, j)
    end do
  end do
  ! Work arrays are still made private, and shared sums are still safe.
  bins = 0
  !f90cuda parallel

  do i = 1, n ! parallel
    w = b(:, i)
    if (i > 3) t = w(i)
    a(place(i)) = w(n + 1 - i)
    if (i >= 4) a(place(i)) = t
    bins(mod(place(i), 7) + 1) = bins(mod(place(i), 7) + 1) + 1
  end do
  !f90cuda parallel
  do concurrent(i=1:n, j=1:n) ! parallel
    b(place(i), place(j)) = i - 2*j
  end do
  ! CHECK: [[@LINE+2]]:3: remark: loop stays serial: 't' carries its value
  !f90cuda parallel
  do i = 1, n ! serial: carried-scalar
    t = mod(3*t + a(i), 101)
  end do
  ! CHECK: [[@LINE+2]]:3: remark: '!f90cuda paralel' is ignored: it is neither 'serial' nor 'parallel'
  !f90cuda paralel
  do i = 1, n
    a(place(i)) = a(place(i)) - mod(a(place(i)), 2)
  end do
  ! CHECK: [[@LINE+2]]:3: remark: '!f90cuda parallel' is ignored: it does not stand before a loop
  !f90cuda parallel
  print *, total, t, a(::50), b(::100, 7), bins, rows(::100)
end program
