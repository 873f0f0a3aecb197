program squares
  implicit none
  integer :: a(1000), i
  do i = 1, size(a)
    a(i) = i*i
  end do
  print '(a, i0)', 'total ', sum(a)
end program
