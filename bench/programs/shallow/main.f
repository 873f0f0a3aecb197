C     Linear shallow water in FORTRAN 77: COMMON, INCLUDE, shared DO
C     labels, a statement function, external routines.
C     Arguments: n steps
      PROGRAM WAVES
      INCLUDE 'fields.inc'
      CHARACTER*32 TEXT
      INTEGER*8 IT0, IT1, IRATE
      BUMP(X,Y) = 1 + 0.1D0*EXP(-40*((X-0.5D0)**2 + (Y-0.4D0)**2))
      CALL GETARG(1, TEXT)
      READ (TEXT,*) M
      CALL GETARG(2, TEXT)
      READ (TEXT,*) NSTEPS
      N = M
      DT = 0.3D0
      DO 10 J = 1, N+2
      DO 10 I = 1, M+2
         H(I,J) = BUMP(DBLE(I)/M, DBLE(J)/N)
         U(I,J) = 0
   10    V(I,J) = 0
      CALL SYSTEM_CLOCK(IT0, IRATE)
      ISTEP = 0
   20 ISTEP = ISTEP + 1
      CALL MOMENT
      CALL WRAP(U, MX, M, N)
      CALL WRAP(V, MX, M, N)
      CALL HEIGHT
      CALL WRAP(H(1,1), MX, M, N)
      IF (ISTEP .LT. NSTEPS) GO TO 20
      CALL SYSTEM_CLOCK(IT1)
      WRITE (*,*) 'rate waves',
     &   72D0*M*N*NSTEPS*IRATE/MAX(IT1-IT0,1_8)/1D9, 'GB/s'
      E = 0
      PEAK = -1
      DO 30 J = 2, N+1
         DO 30 I = 2, M+1
            E = E + (H(I,J)-1)**2 + U(I,J)**2 + V(I,J)**2
            IF (H(I,J) .LE. PEAK) GO TO 30
            PEAK = H(I,J)
   30 CONTINUE
      WRITE (*,*) 'energy', E, PEAK, I, J
      END
