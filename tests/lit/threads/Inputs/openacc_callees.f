      module openacc_callees
      contains
        subroutine add_index(column, n)
        integer column(n)
c$acc kernels async(2)
        do i = 1, n
          column(i) = column(i) + i
        end do
c$acc end kernels
        end subroutine

        subroutine only_waits
c$acc wait
        end subroutine
      end module

c     Only the link sees this one's statements.
      subroutine negate(column, n)
      integer column(n)
      do 10 i = 1, n
        column(i) = -column(i)
   10 continue
c$acc update self(column)
      end
