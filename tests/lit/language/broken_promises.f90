! gfortran's result for these depends on how it compiles them, so they run as written.
! RUN: %compare %s
module shifts
  implicit none
  integer, parameter :: n = 60
  integer :: line(n*n)
contains
  subroutine copy(to, from)
    integer :: to(:), from(:)
    to = from + 1
  end subroutine
  subroutine copy_packed(to, from)
    integer :: to(n - 1), from(n - 1)
    to = from + 1
  end subroutine
  pure function reversed() result(r)
    integer :: r(n*n), i
    do i = 1, n*n
      r(i) = line(n*n + 1 - i)
    end do
  end function
end module

program broken_promises
  use shifts
  implicit none
  integer :: q(n, n), diagonals(2*n), i, j
  do concurrent(i=1:n, j=1:n)
    q(i, j) = mod(i*i + 3*j, 31) ! parallel
  end do
  diagonals = 0
  forall (i=1:n, j=1:n) diagonals(i + j) = q(i, j)
  print *, diagonals(::9)
  do concurrent(i=1:n - 1, j=2:n)
    q(i, j) = mod(q(i + 1, j - 1) + 1, 97)
  end do
  print *, q(7, ::9)
  do j = 1, n
    call copy(q(2:, j), q(:n - 1, j))
  end do
  print *, q(9, ::9)
  do i = 1, n
    call copy_packed(q(i, 2:), q(i, :n - 1))
  end do
  print *, q(::9, 9)
  line = [(mod(i, 17), i=1, n*n)]
  line = reversed()
  print *, line(::500)
end program
