! gfortran compiles this, so its caller must bring the array back first.
subroutine elsewhere(array)
  real(8) :: array(*)
  array(1) = 0
end subroutine
