C     LU factors with partial pivoting, as FORTRAN 77 loops and an AXPY.
      PROGRAM DENSE
      IMPLICIT NONE
      DOUBLE PRECISION, ALLOCATABLE :: A(:,:)
      INTEGER, ALLOCATABLE :: SWAPS(:)
      DOUBLE PRECISION LOGDET
      INTEGER N, STEPS, STEP, I, J
      READ *, N, STEPS
      ALLOCATE (A(N,N), SWAPS(N))
      DO 40 STEP = 1, STEPS
        DO 20 J = 1, N
          DO 10 I = 1, N
            A(I,J) = SIN(DBLE(I)*I + DBLE(I)*J*J + STEP)
   10     CONTINUE
   20   CONTINUE
        CALL FACTOR(A, N, N, SWAPS)
        LOGDET = 0
        DO 30 I = 1, N
          LOGDET = LOGDET + LOG(ABS(A(I,I)))
   30   CONTINUE
        PRINT *, LOGDET
   40 CONTINUE
      END

      SUBROUTINE FACTOR(A, LDA, N, SWAPS)
      IMPLICIT NONE
      INTEGER LDA, N, SWAPS(*), I, J, K, BEST
      DOUBLE PRECISION A(LDA,*), LARGEST, T
      DO 40 K = 1, N - 1
        BEST = K
        LARGEST = -1
        DO 10 I = K, N
          IF (ABS(A(I,K)) .GT. LARGEST) THEN
            LARGEST = ABS(A(I,K))
            BEST = I
          END IF
   10   CONTINUE
        SWAPS(K) = BEST
        IF (LARGEST .EQ. 0) GO TO 40
        T = A(BEST,K)
        A(BEST,K) = A(K,K)
        A(K,K) = T
        T = -1/T
        DO 20 I = K + 1, N
          A(I,K) = T*A(I,K)
   20   CONTINUE
        DO 30 J = K + 1, N
          T = A(BEST,J)
          IF (BEST .NE. K) THEN
            A(BEST,J) = A(K,J)
            A(K,J) = T
          END IF
          CALL AXPY(N - K, T, A(K+1,K), A(K+1,J))
   30   CONTINUE
   40 CONTINUE
      END

      SUBROUTINE AXPY(N, FACTOR, X, Y)
      IMPLICIT NONE
      INTEGER N, I
      DOUBLE PRECISION FACTOR, X(*), Y(*)
      IF (N .LE. 0) RETURN
      IF (FACTOR .EQ. 0) RETURN
      DO 10 I = 1, N
        Y(I) = Y(I) + FACTOR*X(I)
   10 CONTINUE
      END
