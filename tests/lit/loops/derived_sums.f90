! Sums through a defined operator are reductions, unless the loop reads them too.
! RUN: %compare %s
module ledgers
  implicit none
  type ledger
    integer :: gain = 0, loss = 0
    logical :: alarm = .false.
  end type
  interface operator(+)
    module procedure joined
  end interface
  interface operator(-)
    module procedure crossed
  end interface
contains
  type(ledger) function joined(left, right)
    type(ledger), intent(in) :: left, right
    joined%gain = left%gain + right%gain
    joined%loss = left%loss + right%loss
    joined%alarm = left%alarm .or. right%alarm
  end function
  type(ledger) function crossed(left, right)
    type(ledger), intent(in) :: left, right
    crossed%gain = left%gain + right%gain
    crossed%loss = mod(left%loss + left%gain, 1009)
  end function
end module

program trades
  use ledgers
  implicit none
  type(ledger) :: books
  integer :: i
  do i = 1, 5000
    books = books + ledger(mod(i, 7), mod(i, 11), i == 4321) ! parallel
  end do
  print *, books
  do i = 1, 5000
    books = books - ledger(mod(i, 7), 0, .false.) ! serial: carried-scalar
  end do
  print *, books
end program
