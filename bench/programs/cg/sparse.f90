module sparse
  use harness, only: dp
  implicit none
  type csr
    integer :: rows = 0
    integer, allocatable :: first(:), column(:)
    real(dp), allocatable :: value(:)
  contains
    procedure :: apply
  end type
contains
  ! A shifted 5-point Laplacian on an n by n grid, assembled serially.
  function laplacian(n) result(a)
    integer, intent(in) :: n
    type(csr) :: a
    integer :: i, j, row, k
    a%rows = n*n
    allocate (a%first(n*n + 1), a%column(5*n*n - 4*n), a%value(5*n*n - 4*n))
    k = 1
    do j = 1, n
      do i = 1, n
        row = i + (j - 1)*n
        a%first(row) = k
        if (j > 1) call put(row - n, -1d0)
        if (i > 1) call put(row - 1, -1d0)
        call put(row, 4.01d0)
        if (i < n) call put(row + 1, -1d0)
        if (j < n) call put(row + n, -1d0)
      end do
    end do
    a%first(n*n + 1) = k
  contains
    subroutine put(column, value)
      integer, intent(in) :: column
      real(dp), intent(in) :: value
      a%column(k) = column; a%value(k) = value; k = k + 1
    end subroutine
  end function

  subroutine apply(a, x, y)
    class(csr), intent(in) :: a
    real(dp), intent(in) :: x(:)
    real(dp), intent(out) :: y(:)
    integer :: i, k
    do i = 1, a%rows
      y(i) = 0
      do k = a%first(i), a%first(i + 1) - 1
        y(i) = y(i) + a%value(k)*x(a%column(k))
      end do
    end do
  end subroutine
end module
