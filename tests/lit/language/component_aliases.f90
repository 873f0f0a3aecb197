! A loop with scratch reads one array component of a dummy and stores another, which could be the same array.
! RUN: %compare %s
module fields
  implicit none
  type :: field
    integer, allocatable :: values(:, :)
  end type
contains
  subroutine reverse(from, to, n)
    type(field), intent(in) :: from
    type(field), intent(inout) :: to
    integer, intent(in) :: n
    integer :: column(n), i, j
    do j = 1, n
      column = from%values(:, j) ! parallel
      do i = 1, n
        to%values(i, j) = column(n + 1 - i)
      end do
    end do
  end subroutine
end module

program component_aliases
  use fields
  implicit none
  type(field) :: one, other
  integer :: i
  one%values = reshape([(mod(i*i, 97), i=1, 10000)], [100, 100])
  allocate (other%values(100, 100))
  call reverse(one, other, 100)
  print *, sum(other%values(:30, :))
end program
