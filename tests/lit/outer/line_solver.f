! Lines are solved by external procedures of another file, through scratch in COMMON.
! RUN: %compare %s %S/Inputs/line_kernels.f
! LAUNCHES-AT-MOST: 12
      program lines
      implicit none
      integer n, i, j, k
      parameter (n = 40)
      integer u(n, n, n), w(0:n), seed
      common /field/ u
      common /pad/ w, seed
      do k = 1, n
         do j = 1, n
            do i = 1, n
               u(i, j, k) = mod(i*j + k, 17)
            end do
         end do
      end do
      do k = 1, n
         do j = 1, n
            seed = j + k ! parallel
            call eliminate(u(1, j, k), n)
            call substitute(j, k)
         end do
      end do
      print *, sum(u), w, seed
! Here a line starts from what the one before has left.
      do k = 1, n
         seed = w(n) ! serial: missing-body
         call eliminate(u(1, 1, k), n)
      end do
      print *, w
      end
