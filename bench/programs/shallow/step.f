      SUBROUTINE MOMENT
      INCLUDE 'fields.inc'
      DO 10 J = 2, N+1
      DO 10 I = 2, M+1
         U(I,J) = U(I,J) - DT*(H(I+1,J) - H(I,J))
         V(I,J) = V(I,J) - DT*(H(I,J+1) - H(I,J))
   10 CONTINUE
      END

C     The loops are in the wrong order for memory, as old code often is.
      SUBROUTINE HEIGHT
      INCLUDE 'fields.inc'
      DO 20 I = 2, M+1
         DO 10 J = 2, N+1
            DIV = U(I,J) - U(I-1,J)
     &          + V(I,J) - V(I,J-1)
            H(I,J) = H(I,J) - DT*DIV
   10    CONTINUE
   20 CONTINUE
      END
