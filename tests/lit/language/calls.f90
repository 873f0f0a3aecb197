! RUN: %compare --foreign %S/Inputs/digests.f90 %s
module callees
  implicit none
  integer, parameter :: weights(0:3) = [2, 3, 5, 7]
contains
  integer function weighted(k, scale, offset)
    integer, value :: k
    integer, intent(in), optional :: scale, offset
    k = iand(k, 3)
    weighted = weights(k)*merge(scale, 1, present(scale))
    if (.not. present(offset)) return
    weighted = weighted + offset
  end function
  elemental integer function shifted(x, by)
    integer, intent(in) :: x
    integer, intent(in), optional :: by
    shifted = x + 1
    if (present(by)) shifted = x + by
  end function
  elemental subroutine swap(x, y)
    integer, intent(inout) :: x, y
    integer :: old
    old = x; x = y; y = old
  end subroutine
  function powers(x, n)
    integer, intent(in) :: x, n
    integer :: powers(n), k
    powers = [(x**k, k = 0, n - 1)]
  end function
  integer function next(seed)
    integer, intent(inout) :: seed
    seed = mod(171*seed, 30269)
    next = seed/7
  end function
  integer function twice(f, x)
    interface
      integer function f(x)
        integer, intent(in) :: x
      end function
    end interface
    integer, intent(in) :: x
    twice = f(f(x))
  end function
  integer function triple(x)
    integer, intent(in) :: x
    triple = 3*x + 1
  end function
  integer function given(table, k)
    integer, intent(in), optional :: table(2)
    integer, value, optional :: k
    given = 0
    if (present(table)) given = table(2)
    if (present(k)) given = given + 100*k
  end function
  subroutine pass_on(a, table, by)
    integer, intent(inout) :: a(:)
    integer, intent(in), optional :: table(2), by(:)
    integer :: i
    do i = 1, size(a)
      a(i) = a(i) + given(table, i) ! parallel
    end do
    a = shifted(a, by) ! parallel
  end subroutine
end module

program calls
  use callees
  use digests
  implicit none
  integer, parameter :: n = 200
  integer :: a(n), b(n), i, k, seed, square, base
  integer, external :: from_common, from_data, counted
  integer :: factors(3)
  common /shared/ factors
  square(k) = k*k + base

  base = 4
  factors = [2, 3, 4]
  do i = 1, n
    a(i) = weighted(i) + weighted(i, offset=i) + weighted(scale=2, k=i + 1) ! parallel
    b(i) = square(i) + inner(i) + from_common(i) + sum(powers(i, 3)) + twice(triple, i) ! parallel
  end do
  call swap(a, b) ! parallel
  call show('swapped', a - 2*b)
  call pass_on(a)
  call show('absent', a)
  call pass_on(a, [1, 2], b)
  call show('present', a)
  a = shifted(a, a(1)) ! parallel
  call show('overlap', a)

  do i = 1, n
    seed = i
    a(i) = 2*next(seed) ! parallel
    if (mod(next(seed), 2) == 0) a(i) = -a(i)
    do while (next(seed) > 1000)
      a(i) = a(i) + 1
    end do
  end do
  call show('private state', a)
  do i = 1, n
    seed = i
    if (i > 100 .and. next(seed) > 9) a(i) = 0 ! serial: side-effects
    b(i) = seed
  end do
  call show('skipped call', a + b)
  do i = 1, n
    a(i) = from_data(i)
  end do
  call show('initial values', a)
  do i = 1, n
    a(i) = counted() ! serial: saved-state
  end do
  call show('hidden state', a)
contains
  integer function inner(j)
    integer, intent(in) :: j
    inner = j*base
  end function
end program

integer function from_common(j)
  integer :: j, first, others(2)
  common /shared/ first, others
  from_common = first*others(1 + mod(j, 2))
end function

integer function counted()
  integer :: calls = 0
  calls = calls + 1
  counted = calls
end function

integer function from_data(j)
  integer :: j, offset = 5, table(0:1, 2), same(3) = 9, k
  data (table(k, 1), k = 0, 1), table(:, 2) /2, 3, 2*7/
  from_data = table(mod(j, 2), 1)*table(1, 2) + offset + same(1 + mod(j, 3))
end function
