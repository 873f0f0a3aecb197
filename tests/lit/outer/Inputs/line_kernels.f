      subroutine eliminate(line, n)
      implicit none
      integer n, line(n), i, w(0:40), seed, modulus
      common /pad/ w, seed
      data modulus /1009/
      w(0) = seed
      do i = 1, n
         w(i) = mod(3*w(i - 1) + line(i), modulus)
      end do
      end

      subroutine substitute(j, k)
      implicit none
      integer j, k, i, u(40, 40, 40), w(0:40), seed
      common /field/ u
      common /pad/ w, seed
      u(40, j, k) = w(40)
      do i = 39, 1, -1
         u(i, j, k) = mod(w(i) + 2*u(i + 1, j, k), 97)
      end do
      end
