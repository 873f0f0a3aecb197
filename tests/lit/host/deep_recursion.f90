! Guards take no tail call from gfortran, and little of the stack.
! RUN: %f90cuda --no-gpu -O2 %s -o %t && gfortran -O2 %s -o %t.reference
! RUN: bash -c 'ulimit -s 8192; %t.reference > %t.expected && %t > %t.auto && F90CUDA_TARGET=sim %t > %t.sim'
! RUN: diff %t.expected %t.auto && diff %t.expected %t.sim
module walks
  implicit none
contains
  recursive integer function descend(k, n, v) result(last)
    integer, value :: k, n
    integer :: v(n), largest
    v = mod(v + k, 1000)
    largest = maxval(v)
    if (k == 0) then
      last = largest
    else
      last = descend(k - 1, n, v)
    end if
  end function

  recursive subroutine unwind(k, n, u, v)
    integer, intent(in) :: k, n
    integer :: u(n), v(n)
    if (k > 0) call unwind(k - 1, n, v, u)
    u = mod(u + v, 1000)
  end subroutine
end module

program deep
  use walks
  implicit none
  integer :: u(5), v(5)
  u = 1
  v = [1, 2, 3, 4, 5]
  print *, descend(400000, 5 + command_argument_count(), v)
  call unwind(30000, 5 + command_argument_count(), u, v)
  print *, u
end program
