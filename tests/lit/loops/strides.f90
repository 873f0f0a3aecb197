! Linearised subscripts, strides that are known only at run time, and counters that step with a loop.
! RUN: %compare %s
subroutine axpy(n, x, incx, y, incy)
  integer :: x(*), y(*)
  ix = 1
  iy = 1
  if (incx < 0) ix = (1 - n)*incx + 1
  if (incy < 0) iy = (1 - n)*incy + 1
  do i = 1, n
    y(iy) = mod(2*y(iy) + x(ix), 1009) ! parallel
    ix = ix + incx
    iy = iy + incy
  end do
  print *, ix, iy
end subroutine

subroutine leading(m, n, a, ld)
  integer :: a(*)
  do j = 1, n ! parallel
    do i = 1, m
      a(i + (j - 1)*ld) = mod(2*a(i + (j - 1)*ld) + j, 1009)
    end do
  end do
end subroutine

subroutine spellings(nx, ny, nz, plane, a)
  integer :: a(0:*), plane
  do j = 1, ny ! parallel
    do i = 1, nx
      a(i + j*(nx + 2)) = a(i + j*(nx + 2)) + i
    end do
  end do
  do j = 0, ny - 1 ! parallel
    do i = 0, 2*nx - 1
      a(2*nx*j + i) = a(2*nx*j + i) + j
    end do
  end do
  do k = 0, nz - 1 ! parallel
    do j = 0, ny - 1
      do i = 0, nx - 1
        m = k*plane + j*nx + i
        a(m) = a(m) + k
      end do
    end do
  end do
  do k = 0, nz - 1 ! parallel
    do j = 0, ny - 1
      do i = 0, nx - 1
        a((k*ny + j)*nx + i) = i - a((k*ny + j)*nx + i)
      end do
    end do
  end do
  m = 4
  do j = 1, ny ! parallel
    do i = 1, nx
      m = m + 1
      a(m) = a(m) + i*j
    end do
  end do
  print *, m
end subroutine

subroutine packed(order, a)
  integer :: order, a(*)
  n = order ! A dummy could lie where the counter may reach, and the region would decline.
  do j = 1, n ! parallel
    do i = 1, j
      a(j*(j - 1)/2 + i) = a(j*(j - 1)/2 + i) + i
    end do
  end do
  k = 0
  do j = 1, n ! parallel
    do i = j, n
      k = k + 1
      a(k) = a(k) - j
    end do
  end do
  print *, k
end subroutine

program strides
  integer :: x(9000), y(9000), weights(9000)
  do i = 1, 9000
    x(i) = mod(i*i, 101)
    weights(i) = mod(i, 37)
  end do
  y = 1
  call axpy(900, x, 2, y, 3)
  call axpy(900, x, -1, y, -7)
  call axpy(900, x, 0, y, 1)
  call axpy(900, x, 1, y, 0)
  call axpy(0, x, 1, y, 1)
  call show
  call leading(40, 50, y, 43)
  call leading(40, 50, y, 40)
  call leading(40, 50, y, 39)
  call leading(40, 50, y(5000), -40)
  call show
  call spellings(13, 11, 7, 150, y)
  call spellings(13, 11, 7, 142, y)
  call show
  call packed(70, y)
  call show
contains
  subroutine show
    print *, sum(y*weights)
  end subroutine
end program
