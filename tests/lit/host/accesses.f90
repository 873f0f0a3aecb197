! Each kind of host access sees what a region has just written, and the next region sees what the host has.
! RUN: %compare %s --flags -O3
! RUN: %compare %s --flags "-O0 -fdefault-integer-8"
program accesses
  implicit none
  integer, parameter :: n = 3000
  type pair
    integer :: left, right(2)
  end type
  integer, target :: a(n), b(0:9, 300)
  integer, pointer :: one, backwards(:), skewed(:, :)
  integer :: index(n), i, j, k, shared(n), alias, block_of(n), first, rest(n - 1), twice
  type(pair) :: pairs(n), single
  complex :: z(n)
  character(200) :: text
  equivalence (shared(7), alias)
  common /data/ block_of
  namelist /group/ alias
  twice(i) = 2*a(i)

  call refill(1)
  print *, a(5), a(n:n - 4:-2), a(index(9)), a(index(1:3)), twice(77)
  call refill(2)
  print *, ((b(i, j), i=0, 9, 4), j=300, 298, -1), [(a(2*i + 1), i=1, 3)]
  call refill(3)
  one => a(17); backwards => a(n:1:-3); skewed => b(9:0:-2, 5:200:7)
  print *, one, backwards(2:4), skewed(2:3, 4:5), skewed(1, 1)
  call refill(4)
  one = -1; backwards(1:3) = [1, 2, 3]; skewed(2, 3) = -9
  call show
  call refill(5)
  text = '3 11 12 13'
  read (text, *) k, (a(i), i=k, k + 1), a(i + k)
  call show
  call refill(6)
  write (text, nml=group)
  print *, trim(text), alias
  call refill(7)
  single = pairs(8); pairs(9) = single; pairs(10)%right(2) = 0; z(3)%im = 0
  print *, pairs(7:11)%left, pairs(9:10), z(2:4)
  call refill(8)
  associate (part => a(100:200:50), item => b(3, 3), copy => a(1:5) + 1, column => pairs%left)
    copy_user: do i = 1, 3
      print *, part(i), item, copy(i), column(i)
    end do copy_user
    item = 0
  end associate
  call show
  call refill(9)
  select case (a(2))
  case (:0); print *, 'negative'
  case default; print *, 'positive', a(3)
  end select
  call refill(10)
  do i = a(1), a(3), a(2) - a(1)
    print *, i, a(i)
  end do
  call refill(11)
  call read_common(first, rest)
  print *, first, rest(n - 1)
  call refill(12)
  k = 0
  do while (a(k + 1) < 40)
    k = k + 1
    print *, k, b(1, k)
  end do
  call refill(13)
  call mvbits(a(4), 0, 3, a(5), 8)
  print *, a(5), transfer(a(1:2), 1_8), cshift(b(:, 2), 3), pack(a(1:9), index(1:9) > 30)
  call refill(14)
  print *, a([1500, 2, 2999]), b([9, 0, 4], 200), b(3, [300, 1])
  a([2000, 7]) = [-1, -2]
  call show
contains
  subroutine refill(seed)
    integer, intent(in) :: seed
    integer :: i, j
    do i = 1, n ! parallel
      a(i) = seed + i*seed
      index(i) = 1 + mod(i*seed*7, n)
      block_of(i) = i - seed
      z(i) = cmplx(i, seed)
    end do
    shared = seed ! parallel
    do i = 1, n
      pairs(i)%left = i + seed
      pairs(i)%right = [seed, -i]
    end do
    do j = 1, 300 ! parallel
      do i = 0, 9
        b(i, j) = i + j*seed
      end do
    end do
  end subroutine
  subroutine show
    print *, sum(a), sum(b) ! parallel
  end subroutine
end program

subroutine read_common(head, tail)
  integer :: head, tail(2999), first, rest(2999)
  common /data/ first, rest
  head = first
  tail(2999) = rest(2999)
end subroutine
