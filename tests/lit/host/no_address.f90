! gfortran takes no LOC of a function that returns text, or of a dummy of assumed rank. The file is still translated.
! RUN: %compare %s
module boxes
  implicit none
  type box
    integer :: content
  end type
  type labeller
    procedure(label), pointer, nopass :: make
  end type
  abstract interface
    subroutine viewer(item)
      import
      class(box) :: item(..)
    end subroutine
  end interface
contains
  function label(values)
    integer, intent(in) :: values(:)
    character(8) :: label
    write (label, '(i8)') sum(values)
  end function

  subroutine pass_on(item, view)
    class(box) :: item(..)
    procedure(viewer) :: view
    call view(item)
  end subroutine

  subroutine show(item)
    class(box) :: item(..)
    select rank (item)
    rank (0)
      print *, item%content
    end select
  end subroutine
end module

program no_address
  use boxes
  implicit none
  type(box) :: row(5000)
  type(labeller) :: printer
  integer :: values(5000), step, i
  printer%make => label
  do step = 1, 3
    do i = 1, 5000 ! parallel
      row(i)%content = i*step
    end do
    call pass_on(row(4000), show)
    values = [(i, i=1, 5000)]
    values = mod(values, 5 + step) ! parallel
    print *, printer%make(values)
  end do
end program
