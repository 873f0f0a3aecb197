! RUN: %compare --foreign %S/Inputs/digests.f90 %s
! Variables that begin and end inside an iteration.
module helpers
  implicit none
contains
  function doubled(x)
    integer, intent(in) :: x(:)
    integer, allocatable :: doubled(:)
    doubled = 2*x
  end function
  integer function with_scratch(x)
    integer, intent(in), target :: x(:)
    integer, allocatable :: work(:), more(:)
    integer, pointer :: tail(:)
    integer :: m
    m = size(x)
    if (.not. allocated(work)) allocate (work(m + 1))
    work(1) = 0
    work(2:) = x
    more = work*work
    tail => x(2:)
    with_scratch = sum(more) + tail(1) + size(tail)
    deallocate (work)
  end function
  integer function spread_of(x)
    integer, intent(in) :: x(:)
    integer :: sorted(size(x))
    sorted = x(size(x):1:-1)
    spread_of = maxval(sorted) - sorted(1) + sorted(size(x))
  end function
end module

program locals
  use digests
  use helpers
  implicit none
  integer, parameter :: n = 120
  integer, target :: a(4, n)
  integer, pointer :: column(:), last
  integer, allocatable :: scratch(:)
  integer :: b(n), i, m
  integer :: halves(2*n), whole(n, 2)
  equivalence (halves, whole)

  m = 4
  a = reshape([(mod(i, 23), i = 1, 4*n)], shape(a)) ! parallel
  do i = 1, n
    b(i) = with_scratch(a(:, i)) + sum(doubled(a(:2, i))) ! parallel
  end do
  call show('callees', b)
  do i = 1, n
    column => a(:, i) ! parallel
    column(2) = column(1) + column(4)
  end do
  do i = 1, n
    allocate (scratch(m)) ! parallel
    column => a(4:1:-1, i)
    scratch(:) = column
    a(:, i) = scratch
    deallocate (scratch)
  end do
  do i = 1, n
    last => a(1, i) ! serial: allocation
    b(i) = last
  end do
  print *, last
  do i = 1, n
    block
      integer :: own(0:m), k
      own = [(k*i, k = 0, m)] ! parallel
      associate (top => own(m), cell => a(2, i), sum => i + m)
        cell = cell + top + sum + lbound(own, 1)
      end associate
    end block
  end do
  call show('a', [a])
  do i = 1, n
    m = max(1, i - 2) ! parallel
    b(i) = spread_of(a(1, m:min(n, i + 2))) + spread_of(2*a(2, i::3)) + spread_of(a(:1 + mod(i, 4), i))
  end do
  call show('changing sizes', b)
  halves(:n) = b ! parallel
  whole(:, 2) = 5 ! parallel
  halves(2:n + 1) = whole(:, 1)
  call show('equivalence', halves)
end program
