C Every routine by its FORTRAN 77 name, with no NCAR library.
      PROGRAM LEGACY
      INTEGER MTRI
      PARAMETER (MTRI=500)
      REAL RTRI(10,MTRI),RTWK(MTRI,2),AXIS(2),FLAT(2,2),CELL(2,2,2)
      REAL KEYS(3),FOV,X,Y,S,T,VIEW(38)
      INTEGER ITWK(MTRI),NTRI,ISET,IHND,ISTE,I
      COMMON /TDCOM1/ IHND,ISTE,VIEW
      DATA AXIS/-1.,1./,FLAT/4*0./,CELL/0.,7*1./,KEYS/2.,3.,1./
C
C The defaults are there although this program declares the block too.
      CALL TDGETR ('FOV - FIELD OF VIEW',FOV)
      CALL TDGETI ('SET',ISET)
      IF (NINT(FOV).NE.20.OR.ISET.NE.1.OR.NINT(VIEW(3)).NE.9) STOP 1
      CALL TDSETI ('STE',1)
      CALL TDSETR ('FOV',30.)
      IF (ISTE.NE.1.OR.NINT(VIEW(30)).NE.30) STOP 2
C
      CALL TDINIT (0.,0.,10.,0.,0.,0.,0.,1.,0.,0.)
      CALL TDPRPT (1.,2.,5.,X,Y)
      IF (ABS(X-2.)+ABS(Y-4.).GT.1.E-5) STOP 3
      CALL TDPARA (0.,0.,5.,2.,0.,0.,0.,4.,0.)
      CALL TDPRPI (X,Y,S,T)
      IF (ABS(S-.5)+ABS(T-.5).GT.1.E-5) STOP 4
      CALL TDPRPA (1.,0.,X,Y)
      IF (ABS(X-4.)+ABS(Y).GT.1.E-5) STOP 5
C
      NTRI=0
      CALL TDSTRI (AXIS,2,AXIS,2,FLAT,2,RTRI,MTRI,NTRI,1)
      CALL TDCTRI (RTRI,MTRI,NTRI,1,0.)
      IF (NTRI.NE.6) STOP 6
      CALL TDITRI (AXIS,2,AXIS,2,AXIS,2,CELL,2,2,.9,RTRI,MTRI,NTRI,2)
      CALL TDMTRI (-2,0.,0.,.1,.5,RTRI,MTRI,NTRI,3,0.,0.,0.,0.,0.,0.)
      CALL TDTTRI (AXIS,AXIS,AXIS,2,-1,.5,0.,RTRI,MTRI,NTRI,4,
     +             0.,0.,0.,0.,0.,0.)
      IF (NTRI.NE.6+1+8+4*4) STOP 7
C
      CALL TDSORT (KEYS,3,0,ITWK)
      IF (ITWK(1).NE.3.OR.ITWK(2).NE.1.OR.ITWK(3).NE.2) STOP 8
      CALL TDOTRI (RTRI,MTRI,NTRI,RTWK,ITWK,0)
      DO 10 I=2,NTRI
        IF (RTWK(ITWK(I),1).GT.RTWK(ITWK(I-1),1)) STOP 9
   10 CONTINUE
C The octahedron passes through the flat surface.
      CALL TDOTRI (RTRI,MTRI,NTRI,RTWK,ITWK,1)
      IF (NTRI.LE.31.OR.NTRI.GE.MTRI) STOP 10
      END
