C     Labels, shared DO ends and long lines in fixed form.
C RUN: %compare %s --flags "-O3 -w"
C RUN: %compare %s --flags "-w -ffixed-line-length-132 -fno-automatic"
      INTEGER A(50,40), TOTAL
      EXTERNAL TWICE, TOTAL
      DATA K /0/
    5 DO 10, J = 1, 40
      DO 10 I = 1, 50
   10 A(I,J) = I + J + K
      DO 20 J = 1, 3
      CALL TWICE(A, 2000, *25)
      DO 20 I = 1, 2
         IF (I .EQ. J) GO TO 20
         CALL TWICE(A, 2000, *25)
   20 IF (A(I,J) .GT. 0) PRINT *, 'A string that is long enough to be
     &continued, and to need it again', A(I,J), 9H  a, b  c
   25 K = K + 1; IF (K .LT. 2) GO TO 5
      DO 30, WHILE (A(1,1) .LT. 100000)
         CALL TWICE(A, 2000, *35)
   30 CONTINUE
   35 IF (A(2,2) - 7) 40, 40, 50
   40 PRINT *, 'SMALL'
   50 DO 60 I = 1, 2
         CALL TWICE(A, 2000, *60)
         PRINT *, A(I,1), TOTAL(A)
   60 END DO
      CALL APPLY(TWICE, TOTAL, A)
      END

C     Dummy procedures, declared and not, and a matrix used as a vector.
      SUBROUTINE APPLY(SUB, IFUN, A)
      INTEGER A(50,40)
      EXTERNAL IFUN
      A = 1
      CALL SUB(A, 2000, *10)
   10 A = A + 1
      K = 0
      DO 20 I = 1, 3
      K = K + 600
   20 PRINT *, A(K,1)
      PRINT *, IFUN(A)
      END

      SUBROUTINE TWICE(A, N, *)
      INTEGER A(1)
      DO 10 I = 1, N
   10 A(I) = 2*A(I) ! parallel
      IF (A(N) .GT. 5000000) RETURN 1
      IF (A(N) .GT. 0) GO TO 99
      A(1) = 0
   99 END

      INTEGER FUNCTION TOTAL(A)
      INTEGER A(50,*)
      TOTAL = 0
      DO 10 J = 1, 40
   10 TOTAL = IEOR(TOTAL, A(J,J))
      END
