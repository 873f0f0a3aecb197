! One array passed as both input and output. That is safe only while each element is read just to be stored.
! RUN: %compare %s
program passed_twice
  implicit none
  real(8) :: u(40, 30), r(40, 30)
  integer :: i, j
  forall (i=1:40, j=1:30) u(i, j) = mod(i*j, 13)
  r = 2*u + 1
  call residual(u, r, r, 40, 30)
  print *, sum(r), r(7, 9)
  call shift(r, r, 1200)
  print *, sum(r), r(7, 9)
  call accumulate(r, r, 40, 30)
  print *, sum(r), r(7, 1)
end program

subroutine residual(u, v, r, m, n)
  real(8) :: u(m, n), v(m, n), r(m, n)
  do j = 2, n - 1
    do i = 2, m - 1
      r(i, j) = v(i, j) - u(i - 1, j) - u(i, j + 1) ! parallel
    end do
  end do
end subroutine

subroutine shift(from, to, n)
  real(8) :: from(n), to(n)
  do i = 2, n
    to(i) = 0.5d0*from(i - 1) + i ! serial
  end do
end subroutine

subroutine accumulate(from, to, m, n)
  real(8) :: from(m), to(m)
  do i = 1, m
    do k = 1, n
      to(i) = 0.5d0*to(i) + 0.25d0*from(i) ! serial: dependence
    end do
  end do
end subroutine
