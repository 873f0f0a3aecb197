! RUN: %compare %s
! RUN: rm -rf %t && mkdir %t && %f90cuda --no-gpu --emit=%t -J%t -c %s -o %t/flat_loads.o && FileCheck %s < %t/flat_loads.cpp
! RESHAPE runs down an array whose columns follow one another, and divides only where they do not.
module flattening
  implicit none
contains
  subroutine whole(a, m, n, v)
    integer, intent(in) :: m, n, a(0:m, 2:n, 3)
    integer, intent(out) :: v(size(a))
    ! CHECK-LABEL: struct Nest_whole
    ! CHECK-NOT: mod
    ! CHECK: Launch_whole
    v = reshape(a, [size(a)]) ! parallel
  end subroutine
  subroutine any_strides(a, v)
    integer, intent(in) :: a(:, :, :)
    integer, intent(out) :: v(:)
    v(:size(a)) = reshape(a, [size(a)]) ! parallel
  end subroutine
end module

program flat_loads
  use flattening
  implicit none
  integer :: a(10, 8, 3), v(240), b(16, 5), i
  a = reshape([(i*i, i=1, 240)], shape(a))
  call whole(a, 9, 9, v)
  print *, v
  call any_strides(a, v)
  print *, v
  call any_strides(a(::2, :, :), v)
  print *, v
  call any_strides(a(:, 7:2:-1, :), v)
  print *, v
  b = reshape(a(:, :, 2), shape(b)) ! parallel
  print *, b
  v(:192) = reshape(a(2:9, :, :), [192]) ! parallel
  print *, v
end program
