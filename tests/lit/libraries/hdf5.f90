! HDF5's modules are read, and its calls bring back their arguments only.
! REQUIRES: hdf5
! RUN: %compare %s --flags '-I/usr/include/hdf5/serial -lhdf5_serial_fortran -lhdf5_serial'
! MOVES-AT-MOST: 50000
program snapshots
  use hdf5
  use iso_c_binding
  implicit none
  integer, parameter :: n = 30
  real(8), allocatable :: bystander(:), a(:, :)
  real(8), allocatable, target :: b(:, :)
  integer(hid_t) :: file, space, set
  integer(hsize_t) :: extents(2) = n
  type(c_ptr) :: address
  integer :: error, i, j
  allocate (bystander(100000), a(n, n), b(n, n))
  bystander = 1 ! parallel
  do concurrent(i=1:n, j=1:n) ! parallel
    a(i, j) = i + 100*j
    b(i, j) = -1
  end do
  call h5open_f(error)
  call h5fcreate_f('snapshot.h5', h5f_acc_trunc_f, file, error)
  call h5screate_simple_f(2, extents, space, error)
  call h5dcreate_f(file, 'a', h5t_native_double, space, set, error)
  call h5dwrite_f(set, h5t_native_double, a, extents, error)
  call h5dread_f(set, h5t_native_double, b, extents, error)
  b = b + a ! parallel
  print *, error, sum(b), sum(bystander)

  ! A C pointer may lead anywhere.
  deallocate (bystander)
  address = c_loc(b)
  call h5dread_f(set, h5t_native_double, address, error)
  print *, error, sum(b) ! parallel
  call h5dclose_f(set, error)
  call h5fclose_f(file, error)
end program
