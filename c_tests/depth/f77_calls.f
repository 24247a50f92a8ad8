C     TDSORT and TDOTRI as FORTRAN 77 calls them.
      PROGRAM CALLS
      REAL RTRI(10,8), RTWK(8,2), VALUES(3)
      INTEGER ITWK(8), NTRI
      DATA RTRI /-2.,-2.,0., 2.,-2.,0., 0.,2.,0., 1.,
     +           0.,0.,-1., 0.,1.,1., 0.,-1.,1., 2., 60*0./
      DATA VALUES /2., 3., 1./, NTRI /2/
      CALL TDSORT(VALUES, 3, 0, ITWK)
      IF (ANY(ITWK(1:3) .NE. (/3, 1, 2/))) STOP 1
      CALL TDINIT(3., 2., 9., 0., 0., 0., 0., 1., 0., 0.)
      CALL TDOTRI(RTRI, 8, NTRI, RTWK, ITWK, -1)
      IF (NINT(RTWK(1,1)) .NE. 122 .OR. NINT(RTWK(2,2)) .NE. 74) STOP 2
      CALL TDOTRI(RTRI, 8, NTRI, RTWK, ITWK, 1)
      IF (NTRI .NE. 4) STOP 3
      IF (ANY(NINT(RTRI(10,ITWK(1:4))) .NE. (/2, 1, 2, 2/))) STOP 4
      END
