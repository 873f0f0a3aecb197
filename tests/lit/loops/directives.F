C RUN: %compare %s
      PROGRAM FIXED
      INTEGER A(100), P(100)
CF90CUDA SERIAL
      DO 10 I = 1, 100 ! serial: directive
   10 P(I) = 101 - I
#ifdef NEVER
*f90cuda serial
#else
*f90cuda parallel
#endif
      DO 20 I = 1, 100 ! parallel
   20 A(P(I)) = I
      PRINT *, A(1), A(100)
      END
