! The cost model counts a sparse product's entries, and not its rows.
! RUN: %compare %s --args 1000000 2
! RUN: %f90cuda --no-gpu -O2 %s -o %t
! RUN: XDG_CACHE_HOME=%t.none F90CUDA_PROFILE=1 %t 1000000 1 2>&1 | FileCheck %s
! RUN: XDG_CACHE_HOME=%t.none F90CUDA_PROFILE=1 %t 10 1 2>&1 | FileCheck %s --check-prefix=SHORT
program long_rows
  implicit none
  integer, allocatable :: first(:), value(:)
  integer :: y(40), i, k, entries, steps
  character(20) :: text
  call get_command_argument(1, text)
  read (text, *) entries
  call get_command_argument(2, text)
  read (text, *) steps
  allocate (value(1000000), source=3)
  first = [1, (1 + entries, i=1, 40)]
  do while (steps > 0)
    ! The columns are the runs as written, and on the cpu, the gpu and sim.
    ! CHECK: 0 1 0 0 {{.*}}long_rows.f90:[[@LINE+2]]-
    ! SHORT: 1 0 0 0 {{.*}}long_rows.f90:[[@LINE+1]]-
    do i = 1, 40
      y(i) = 0
      do k = first(i), first(i + 1) - 1
        y(i) = y(i) + mod(k, 7)*value(k)
      end do
    end do
    print *, y(:2)
    steps = steps - 1
  end do
end program
