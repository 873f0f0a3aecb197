program caller
  implicit none
  integer :: a(2000), i
  integer, external :: scaled
  do i = 1, size(a)
    a(i) = scaled(i)
  end do
  print '(a, i0)', 'total ', sum(a)
end program
