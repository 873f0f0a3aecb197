C     Line solvers that call another file: implicit diffusion of five
C     fields in alternating directions, with scratch in COMMON.
      PROGRAM LINES
      INCLUDE 'fields.inc'
      READ *, N, NSTEPS
      IF (N .GT. NMAX) ERROR STOP 'the grid is too large'
      DO K = 1, N
         DO J = 1, N
            DO I = 1, N
               DO M = 1, 5
                  U(M,I,J,K) = 1 + MOD(I*M + 3*J + 7*K, 11)*0.1D0
               END DO
            END DO
         END DO
      END DO
      DO ISTEP = 1, NSTEPS
         CALL SOURCE
         CALL ALONGX
         CALL ALONGZ
      END DO
      PRINT *, (U(M,N/2,N/3,N/4), M = 1, 5)
      END

      SUBROUTINE SOURCE
      INCLUDE 'fields.inc'
      DO K = 1, N
         DO J = 2, N - 1
            DO I = 1, N
               DO M = 1, 5
                  R(M,I,J,K) = 0.8D0*U(M,I,J,K)
     &                        + 0.1D0*(U(M,I,J-1,K) + U(M,I,J+1,K))
               END DO
            END DO
         END DO
      END DO
      END

      SUBROUTINE ALONGX
      INCLUDE 'fields.inc'
      DO K = 1, N
         DO J = 2, N - 1
            DO I = 1, N
               DO M = 1, 5
                  SIDE(M,I) = -0.3D0*SQRT(U(M,I,J,K))/U(1,I,J,K)
                  DIAG(M,I) = 1 - 2*SIDE(M,I)
               END DO
            END DO
            DO I = 2, N
               CALL ELIMIN(SIDE(1,I-1), DIAG(1,I-1), R(1,I-1,J,K),
     &                     SIDE(1,I), DIAG(1,I), R(1,I,J,K))
            END DO
            CALL SUBSTI(R(1,1,J,K))
         END DO
      END DO
      END

      SUBROUTINE ALONGZ
      INCLUDE 'fields.inc'
      DO J = 2, N - 1
         DO I = 1, N
            DO K = 1, N
               DO M = 1, 5
                  SIDE(M,K) = -0.3D0*SQRT(U(M,I,J,K))/U(1,I,J,K)
                  DIAG(M,K) = 1 - 2*SIDE(M,K)
                  ROW(M,K) = R(M,I,J,K)
               END DO
            END DO
            DO K = 2, N
               CALL ELIMIN(SIDE(1,K-1), DIAG(1,K-1), ROW(1,K-1),
     &                     SIDE(1,K), DIAG(1,K), ROW(1,K))
            END DO
            CALL SUBSTI(ROW)
            DO K = 1, N
               DO M = 1, 5
                  U(M,I,J,K) = ROW(M,K)
               END DO
            END DO
         END DO
      END DO
      END
