      SUBROUTINE S(K, *)
      COMMON /C/ A(3)
      F(X) = X + 1
      DO 10 I = 1, 2
      DO 10, J = 1, 2
      IF (I - J) 10, 20, 30
   10 CALL T(3HA;B,
     &  *30)
      ENTRY E(K)
C$    ASSIGN 20 TO L
   20 READ (5, *, END=30) K
	GO TO (20, 30), K
      CALL TAU_PROFILE_TIMER(H, 'N')
      CALL TAU_PROFILE_START(H)
   30 END
