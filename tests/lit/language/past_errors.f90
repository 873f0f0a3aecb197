! RUN: %compare %s
! The records after the first bad one hold rubbish, which the original code never looks at.
module records
  implicit none
  integer, parameter :: n = 20000
contains
  subroutine divide(count, mean)
    integer, intent(in) :: count(n)
    integer, intent(inout) :: mean(n)
    integer :: i
    do i = 1, n
      if (count(i) < 0) then ! parallel
        print *, 'divide ends at', i
        return
      end if
      mean(i) = mean(i)/count(i)
    end do
  end subroutine

  ! The test needs what is stored, so it cannot run on its own.
  subroutine divide_then_test(count, mean)
    integer, intent(in) :: count(n)
    integer, intent(inout) :: mean(n)
    integer :: i
    do i = 1, n
      mean(i) = (mean(i) + 1000)/count(i) + mod(i, count(i)) ! parallel
      if (mean(i) < 0) then
        print *, 'divide_then_test ends at', i
        return
      end if
    end do
  end subroutine

  subroutine gather(count, place, table, mean)
    integer, intent(in) :: count(n), place(n), table(*)
    integer, intent(inout) :: mean(n)
    integer :: i, own(4)
    do i = 1, n
      own = i ! parallel
      own(place(i)) = table(place(i))
      mean(i) = sum(own)*count(i)
      if (mean(i) < 0) then
        print *, 'gather ends at', i
        return
      end if
    end do
  end subroutine

  subroutine tally(count, place, bins)
    integer, intent(in) :: count(n), place(n)
    integer, intent(inout) :: bins(:)
    integer :: i
    do i = 1, n
      bins(place(i)) = bins(place(i)) + 1 ! parallel
      if (sum(count(i:min(i + 40, n))) == -1) then
        print *, 'tally ends at', i
        return
      end if
    end do
  end subroutine

  subroutine iterate(count, place, mean)
    integer, intent(in) :: count(n), place(n)
    integer, intent(inout) :: mean(n)
    integer :: i, k, left
    do i = 1, n
      left = 12 ! parallel
      do while (left > 0 .and. count(i) >= 0)
        left = left - count(i)
      end do
      do k = 1, place(i)
        left = ieor(3*left, k)/4
      end do
      mean(i) = left
      if (count(i) < 0) then
        print *, 'iterate ends at', i
        return
      end if
    end do
  end subroutine

  ! Only the negative value says where the arrays end.
  subroutine roots(x, y, most)
    real, intent(in) :: x(*)
    real, intent(inout) :: y(*)
    integer, intent(in) :: most
    integer :: i
    do i = 1, most
      if (x(i) < 0) then ! parallel
        print *, 'roots ends at', i
        return
      end if
      y(i) = sqrt(x(i))
    end do
  end subroutine

  subroutine look_up(table, length, which, mean, last)
    integer, intent(in) :: length, table(length), which, last
    integer, intent(inout) :: mean(n)
    integer :: i
    do i = 1, last
      if (which > length) then
        print *, 'no entry', which
        return
      end if
      mean(i) = table(which) + i ! parallel
    end do
  end subroutine
end module

program past_errors
  use records
  implicit none
  integer, allocatable :: count(:), place(:), mean(:), table(:)
  real, allocatable :: x(:), y(:)
  integer :: i, round
  allocate (mean(n))
  count = [(1 + mod(i, 4), i=1, n)]
  place = count
  table = [5, 6, 7, 8]
  x = count**2
  y = x
  do round = 1, 2
    mean = 600
    call divide(count, mean)
    print *, sum(mean)
    call divide_then_test(count, mean)
    print *, sum(mean)
    call gather(count, place, table, mean)
    print *, sum(mean)
    call tally(count, place, table)
    print *, table
    call iterate(count, place, mean)
    print *, sum(mean)
    call roots(x, y, merge(n, 2000000000, round == 1))
    print *, nint(y(699))
    call look_up(table, 4, merge(2, 2000000000, round == 1), mean, n)
    call look_up(table, huge(1), 2000000000, mean, 0)
    print *, sum(mean)
    count(700) = -1
    count(701:) = 0
    place(701:) = 2000000000
    x(700) = -1
  end do
end program
