C Reaches TDOTRI only through NCAR's TDEZ2D, and so names nothing of trireme's.
      PROGRAM SURFAC
      REAL X(3),Z(3,3),WINDOW(8)
      INTEGER LINEAR
      DATA X/0.,1.,2./,Z/4*0.,1.,4*0./
      CALL GOPKS (6,0)
      CALL GOPWK (1,2,41)
      CALL GACWK (1)
      CALL TDEZ2D (3,3,X,X,Z,2.5,-154.,80.,6)
C TDINIT has reached SET, whose window is centred on 0.
      CALL GETSET (WINDOW(1),WINDOW(2),WINDOW(3),WINDOW(4),WINDOW(5),
     +             WINDOW(6),WINDOW(7),WINDOW(8),LINEAR)
      IF (WINDOW(5).GE.0.) STOP 1
      CALL FRAME
      CALL GDAWK (1)
      CALL GCLWK (1)
      CALL GCLKS
      END
