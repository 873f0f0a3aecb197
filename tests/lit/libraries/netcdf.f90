! netCDF's module is read, and its calls bring back their arguments only, also inside a call that checks them.
! REQUIRES: netcdf
! RUN: %compare %s --flags '-I/usr/include -lnetcdff'
! MOVES-AT-MOST: 50000
program snapshots
  use netcdf
  implicit none
  integer, parameter :: n = 30
  real(8), allocatable :: bystander(:), a(:, :), b(:, :)
  integer :: file, dimensions(2), variable, status, i, j
  allocate (bystander(100000), a(n, n), b(n, n))
  bystander = 1 ! parallel
  do concurrent(i=1:n, j=1:n) ! parallel
    a(i, j) = i + 100*j
    b(i, j) = -1
  end do
  call check(nf90_create('snapshot.nc', nf90_clobber, file))
  call check(nf90_def_dim(file, 'x', n, dimensions(1)))
  call check(nf90_def_dim(file, 'y', n, dimensions(2)))
  call check(nf90_def_var(file, 'a', nf90_double, dimensions, variable))
  call check(nf90_enddef(file))
  call check(nf90_put_var(file, variable, a, start=[1, 1]))
  status = nf90_get_var(file, variable, b(2:, 3:), count=[n - 1, n - 2])
  call check(nf90_close(file))
  b = b + a ! parallel
  print *, status, sum(b), sum(bystander)
contains
  subroutine check(code)
    integer, intent(in) :: code
    if (code /= nf90_noerr) error stop trim(nf90_strerror(code))
  end subroutine
end program
