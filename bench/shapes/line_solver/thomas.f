C     One row of the forward sweep, from the row above it.
      SUBROUTINE ELIMIN(SIDE0, DIAG0, RHS0, SIDE1, DIAG1, RHS1)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION SIDE0(5), DIAG0(5), RHS0(5), SIDE1(5), DIAG1(5), RHS1(5)
      DO M = 1, 5
         FACTOR = SIDE1(M)/DIAG0(M)
         DIAG1(M) = DIAG1(M) - FACTOR*SIDE0(M)
         RHS1(M) = RHS1(M) - FACTOR*RHS0(M)
      END DO
      END

C     The backward sweep.
      SUBROUTINE SUBSTI(X)
      INCLUDE 'fields.inc'
      DIMENSION X(5,*)
      DO M = 1, 5
         X(M,N) = X(M,N)/DIAG(M,N)
      END DO
      DO I = N - 1, 1, -1
         DO M = 1, 5
            X(M,I) = (X(M,I) - SIDE(M,I)*X(M,I+1))/DIAG(M,I)
         END DO
      END DO
      END
