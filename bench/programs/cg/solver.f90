module solver
  use harness, only: dp
  use sparse
  implicit none
contains
  subroutine conjugate_gradient(a, b, x, iterations, residual)
    type(csr), intent(in) :: a
    real(dp), intent(in) :: b(:)
    real(dp), intent(out) :: x(:), residual
    integer, intent(in) :: iterations
    real(dp), allocatable :: r(:), p(:), q(:)
    real(dp) :: rho, previous, alpha
    integer :: iteration
    x = 0; r = b; p = b
    allocate (q, mold=b)
    rho = dot_product(r, r)
    do iteration = 1, iterations
      call a%apply(p, q)
      alpha = rho/dot_product(p, q)
      x = x + alpha*p
      r = r - alpha*q
      previous = rho
      rho = sum(r**2)
      if (rho < 1d-60) exit
      p = r + (rho/previous)*p
    end do
    residual = sqrt(rho)
  end subroutine
end module
