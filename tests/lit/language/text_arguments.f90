! RUN: %compare %s
! An inlined callee may ask for the shape of a CHARACTER argument, and whether it is there.
module texts
  implicit none
  type settings
    character(:), allocatable :: scheme
    character(4), pointer :: label => null()
    character(2) :: names(0:2, 5)
  end type
contains
  integer function bonus(name)
    character(*), intent(in), optional :: name
    bonus = merge(100, 0, present(name))
  end function
  integer function counted(names)
    character(*), intent(in) :: names(:, :)
    counted = size(names) + 10*ubound(names, 1)
  end function
  integer function without_name()
    character(:), allocatable :: own
    without_name = bonus(own)
  end function
end module

program text_arguments
  use texts
  implicit none
  type(settings) :: blocks(2)
  integer :: a(300), i
  blocks(2)%scheme = 'upwind'
  do i = 1, 300
    a(i) = i + bonus(blocks(1)%scheme) + 2*bonus(blocks(2)%scheme) + 4*bonus(blocks(2)%label) ! parallel
  end do
  print *, sum(a)
  do i = 1, 300
    a(i) = bonus(blocks(1 + mod(i, 2))%scheme)
  end do
  print *, sum(a)
  do i = 1, 300
    a(i) = i + without_name()
  end do
  print *, sum(a)
  do i = 1, 300
    a(i) = i*counted(blocks(1)%names) + counted(blocks(2)%names(1:, ::2)) ! parallel
  end do
  print *, sum(a)
  do i = 1, 300
    a(i) = i*counted(reshape(['a', 'b'], [1, 2]))
  end do
  print *, sum(a)
end program
