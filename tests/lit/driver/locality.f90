! gfortran 12 refuses locality specifiers, so the host code gives the verdict and the modules.
!
! RUN: rm -rf %t && mkdir -p %t/mods && cd %t
! RUN: %f90cuda --no-gpu -Jmods %s
! RUN: for target in serial sim cpu; do F90CUDA_TARGET=$target ./a.out | grep -x 'total 333833500'; done
! RUN: find mods -type f | sort | FileCheck %s --match-full-lines --implicit-check-not=/
! CHECK: mods/.f90cuda/totals.json
! CHECK: mods/totals.mod
module totals
contains
  integer function total(n)
    integer :: n, i, square, running
    running = 0
    do concurrent(i=1:n) local(square) reduce(+:running)
      square = i*i
      running = running + square
    end do
    total = running
  end function
end module

program locality
  use totals
  print '(a, i0)', 'total ', total(1000)
end program
