! Notices leave host loops, cover all that the loop touches, and are safe where the access is not.
! RUN: %compare %s --flags -O3
program hoisting
  implicit none
  integer, parameter :: n = 2000
  type row
    integer, allocatable :: v(:)
  end type
  type node
    integer, allocatable :: v(:)
    type(node), pointer :: next => null()
  end type
  type(row) :: rows(3)
  type(node), pointer :: head, cursor, nowhere
  integer, target :: a(n), b(n)
  integer, pointer :: p(:)
  integer, allocatable :: absent(:)
  integer :: i, j, k, zero, ld
  zero = command_argument_count()
  ld = 40 + zero
  allocate (rows(1)%v(n), rows(3)%v(n), head)
  allocate (head%v(n), head%next)
  allocate (head%next%v(n))
  nowhere => null()

  call refill(1)
  do i = 2, 9, 3
    print *, a(i - 1), a(i + 1), a(n - 2*i), b(3*i)
  end do
  call refill(2)
  do j = 3, 1, -1
    do i = 1, j
      print *, a(i + (j - 1)*ld), b(n - j*ld)
    end do
  end do
  call refill(3)
  k = 1
  do i = 1, 4
    print *, a(k)
    call advance
  end do
  call refill(4)
  p => a
  do i = 1, 4
    print *, p(i)
    p => b
  end do
  call refill(5)
  k = 2000000000
  do i = 1, 3
    print *, i
    if (zero > 0) print *, absent(i), a(n/zero), rows(k)%v(i), nowhere%v(i), nowhere%next%v(1)
    if (allocated(rows(i)%v)) print *, rows(i)%v(7)
  end do
  do i = 1, zero
    print *, nowhere%next%v(i)
  end do
  call refill(6)
  cursor => head
  do while (associated(cursor))
    do i = 1, 3
      print *, cursor%v(i)
    end do
    cursor => cursor%next
  end do
  call refill(7)
  call maybe(a)
  call maybe(a, b)
  call refill(8)
  do i = 2, n
    a(i) = mod(a(i - 1) + b(i), 1000) ! serial: dependence
  end do
  print *, sum(a) ! parallel
  call refill(9)
  do i = 1, 3
    block
      integer :: a(2)
      a = [i, b(i)]
      print *, a
    end block
    associate (m => k)
      m = 100*i
    end associate
    print *, a(k)
  end do
contains
  subroutine advance
    k = k + 500
  end subroutine
  subroutine maybe(x, y)
    integer :: x(:)
    integer, optional :: y(:)
    do i = 1, 2
      print *, x(i)
      if (present(y)) print *, y(i)
    end do
  end subroutine
  subroutine refill(seed)
    integer, intent(in) :: seed
    integer :: i
    do i = 1, n ! parallel
      a(i) = seed*i
      b(i) = seed - i
    end do
    rows(1)%v = a + 1; rows(3)%v = a + 3
    head%v = b + 1; head%next%v = b + 2
  end subroutine
end program
