c Directives in fixed form, around labelled loops that share their last statement.
c RUN: %compare %s --flags '-O2 -fopenmp -std=legacy'
      subroutine relax(a, b, n, s)
      integer a(n, n), b(n, n), s
C$OMP PARALLEL DO DEFAULT(SHARED)
*$omp1PRIVATE(I, J, K)REDUCTION(+:
c$omp+ S) ! a comment
      do 10 j = 1, n ! parallel
      do 10 i = 1, n
        k = a(i, j) + i
        b(i, j) = mod(k*j, 101)
   10 s = s + b(i, j)
      do 20 m = 1, 2
c$omp paralleldo
      do 20 j = 1, n
        a(m, j) = b(j, m) + a(m, j)
   20 continue
      l = 0
   30 l = l + 1
c$omp parallel do ordered
      do 40 j = 2, n
c$omp ordered
        a(3, j) = a(3, j - 1) + l
c$omp end ordered
   40 continue
c$omp end parallel do
      if (l .lt. 2) goto 30
c$    s = s + 1
      end

      program fixed
      integer a(100, 100), b(100, 100), s
      a = 1
      s = 0
      do it = 1, 3
        call relax(a, b, 100, s)
        print *, s, sum(a), sum(b)
      end do
      end
