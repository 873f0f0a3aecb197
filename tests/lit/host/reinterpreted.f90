! C_F_POINTER makes arrays of numbers out of storage that otherwise needs no notices.
! RUN: %compare %s
program reinterpreted
  use iso_c_binding
  implicit none
  type, bind(c) :: corners
    integer(c_int) :: a, b, c, d, e, f
  end type
  type :: cell
    integer(8) :: tag
    integer, allocatable :: rest(:)
  end type
  character(kind=c_char), target :: pool(4000)
  type(corners), target :: box
  type(cell), target :: cells(100)
  integer(c_int), pointer :: numbers(:)
  integer(8), pointer :: words(:, :)

  call c_f_pointer(c_loc(pool), numbers, [1000])
  numbers = 65 ! parallel
  print *, pool(5)

  call c_f_pointer(c_loc(box), numbers, [6])
  numbers = 7
  print *, box%e

  cells(2)%rest = [1, 2]
  call c_f_pointer(c_loc(cells), words, [storage_size(cells)/64, 100])
  words(1, :) = 9 ! parallel
  print *, cells(3)%tag, cells(2)%rest
end program
