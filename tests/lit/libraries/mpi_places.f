C     MPI calls in awkward places, with awkward buffers, in fixed form.
C     REQUIRES: mpi
C     RUN: %compare %s --ranks 2 --flags '-O3 -flto -w -std=legacy'
      PROGRAM PLACES
      INCLUDE 'mpif.h'
      PARAMETER (N = 3000)
      TYPE CELL
        SEQUENCE
        INTEGER KEY, VALUE
      END TYPE
      TYPE(CELL) CELLS(N)
      INTEGER REQ(6), STATUS(MPI_STATUS_SIZE, 6), WORLD
      CHARACTER*8 TEXT
      COMMON /GRID/ K1, K2(N), WORLD
      CALL MPI_INIT(IERR)
      WORLD = MPI_COMM_WORLD
      CALL MPI_COMM_RANK(WORLD, ME, IERR)
      DO 10 I = 1, N ! parallel
        K2(I) = I + 7*ME
        CELLS(I)%KEY = I
        CELLS(I)%VALUE = ME
   10 CONTINUE
      DO 20 I = 1, 3
   20 CALL MPI_IRECV(K2(100*I), 1, MPI_INTEGER, 1 - ME, I, WORLD,
     &  REQ(I), IERR)
      K2(1::2) = K2(1::2) + 1 ! parallel
      CALL MPI_BARRIER(WORLD, IERR)
      I = 1
   30 IF (I .LE. 3) CALL MPI_ISEND(CELLS(I)%KEY, 1, MPI_INTEGER,
     &  1 - ME, I, WORLD, REQ(3 + I), IERR)
      I = I + 1
      IF (I .LE. 4) GO TO 30
      CALL MPI_WAITALL(6, REQ, STATUS, IERR)
      K2 = 3*K2 ! parallel
C     A scalar stands for the COMMON block that it starts.
      K1 = ME
      CALL MPI_BCAST(K1, 50, MPI_INTEGER, 1, WORLD, IERR)
      CALL MPI_BCAST(CELLS(9), 20, MPI_INTEGER, 1, WORLD, IERR)
      CALL MPI_BCAST(CELLS(90:)%VALUE, 5, MPI_INTEGER, 1, WORLD, IERR)
      WRITE (TEXT, '(I8)') 11111111*ME
      CALL MPI_BCAST(TEXT(3:), 2, MPI_CHARACTER, 1, WORLD, IERR)
      CALL SHARE(K2(500), 40)
      K2 = K2 + CELLS%VALUE ! parallel
      IF (ME .EQ. 0) PRINT *, K1, SUM(K2), TEXT, STATUS(MPI_TAG, :3)
      CALL MPI_FINALIZE(IERR)
      END

      SUBROUTINE SHARE(K, M)
      INCLUDE 'mpif.h'
      INTEGER K(1)
      CALL MPI_BCAST(K, M, MPI_INTEGER, 1, MPI_COMM_WORLD, IERR)
      END
