! An array without values is not uploaded, but whatever the host stores there first must be.
! RUN: %compare %s
module stores
  implicit none
  integer, parameter :: n = 60000
  type holder
    integer, allocatable :: part(:)
  end type
contains
  subroutine quietly(x)
    integer, allocatable, intent(out) :: x(:)
    allocate (x(n))
  end subroutine

  subroutine fill_odd(x)
    integer :: x(n), i
    do i = 1, n, 2 ! parallel
      x(i) = i
    end do
  end subroutine

  subroutine fill_even_in_order(x)
    integer :: x(n), i
    x(2) = 1
    do i = 4, n, 2
      x(i) = mod(5*x(i - 2) + 1, 1009)
    end do
  end subroutine

  subroutine automatic(m, seed)
    integer, intent(in) :: m, seed
    integer :: work(m), small(2000), i
    work(1) = seed
    work(m) = -seed
    work(m/2) = 3
    small(1000) = seed
    do i = 2, m - 1 ! parallel
      if (i /= m/2) work(i) = 1
    end do
    do i = 1, 2000 ! parallel
      if (i /= 1000) small(i) = 2
    end do
    print *, sum(work), sum(small)
  end subroutine
end module

program undefined
  use stores
  implicit none
  integer, allocatable :: resident(:), x(:), moved(:)
  integer, pointer :: p(:), q(:)
  type(holder) :: h(2)
  integer :: turn, status
  character(20) :: text
  allocate (resident(n))
  do turn = 1, 2
    resident = turn
    call automatic(n, turn)
    call quietly(x)
    call fill_even_in_order(x)
    call fill_odd(x)
    print *, sum(x)
    x(5) = 77
    allocate (x(n), stat=status)
    print *, status /= 0, sum(x)
    deallocate (x)
    allocate (x(n), source = turn + 4)
    call fill_odd(x)
    print *, sum(x)
    deallocate (x)
    allocate (x(n), stat=status)
    call move_alloc(x, moved)
    call fill_even_in_order(moved)
    call fill_odd(moved)
    print *, sum(moved)
    allocate (p(n), h(turn)%part(n))
    q => p(n/2:)
    text = '12 13'
    read (text, *) q(1), h(turn)%part(n)
    p(:n/2 - 1) = 1
    p(n/2 + 1:) = 2
    h(turn)%part(:n - 1) = 3
    print *, sum(p), sum(h(turn)%part)
    deallocate (p)
  end do
  print *, sum(resident)
end program
