! Accesses that no statement spells out, and addresses that the original code never forms.
! RUN: %compare %s
module shapes
  implicit none
  type :: ruler
    integer :: marks = 0
  contains
    procedure :: measure
  end type
  type, extends(ruler) :: long_ruler
    integer :: spare(50) = 0
  end type
  type :: patch
    integer, allocatable :: parts(:)
    integer :: weight
  end type
  type :: row
    integer :: v(60)
  end type
contains
  subroutine measure(self)
    class(ruler), intent(in) :: self
    character(len=min(self%marks, 40)) :: line
    print *, len(line)
  end subroutine
  elemental type(row) function ramp(k)
    integer, intent(in) :: k
    integer :: i
    ramp%v(1) = k
    do i = 2, 60
      ramp%v(i) = mod(3*ramp%v(i - 1), 101)
    end do
  end function
  pure integer function largest(v)
    integer, intent(in) :: v(:)
    largest = maxval(v) + sum(v)
  end function
  elemental integer function peak(r)
    type(row), intent(in) :: r
    peak = largest(r%v)
  end function
end module

program hidden
  use shapes
  implicit none
  type(long_ruler) :: rulers(300)
  type(patch) :: patches(500)
  type(patch), pointer :: many(:), gone
  integer, pointer :: lost(:)
  integer :: a(4000), i, most
  integer(8) :: far, vast
  logical :: never

  do i = 1, 300
    rulers(i)%marks = mod(i, 30) ! parallel
  end do
  call rulers(17)%measure()

  patches(3)%parts = [4, 5]
  associate (weights => patches%weight)
    do i = 1, 500
      weights(i) = 3*i ! parallel
    end do
  end associate
  print *, patches(9)%weight, patches(3)%parts, allocated(patches(4)%parts)

  print *, peak(ramp([5, 6, 7]))

  never = command_argument_count() > 0
  allocate (many(2000000), lost(9000000))
  gone => many(1000000)
  deallocate (many)
  a = 0
  call unused(lost(4000000:))

  most = huge(most) - command_argument_count()
  do i = 0, most - 1
    if (a(3*i + 2) > 900) exit
  end do
  a = a + 1 ! parallel
  vast = huge(vast) - command_argument_count()
  do far = 1, vast
    if (a(far + 1) > 900) exit
  end do
  print *, i, far
contains
  subroutine unused(rest)
    integer, pointer, intent(in) :: rest(:)
    deallocate (lost)
    do i = 1, size(a)
      a(i) = a(i) + i
      if (never) a(i) = gone%parts(i) + gone%weight
      if (a(i) < 0) a(i) = rest(i)
    end do
  end subroutine
end program
