! The module `trireme`: the library's C calls, for Fortran 2003 and later.
!
! Compile this file with your program, since a .mod file suits only the compiler that made it. The C
! headers say what each call does. FORTRAN 77 calls (CALL TDOTRI and so on) need no module.
module trireme
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: TRIREME_OK = 0, TRIREME_ERROR = 1
  integer(c_int), parameter :: TRIREME_POINTS_FLOAT2 = 12, TRIREME_POINTS_FLOAT3 = 13
  integer(c_int), parameter :: TRIREME_POINTS_DOUBLE2 = 22, TRIREME_POINTS_DOUBLE3 = 23
  integer(c_int), parameter :: TRIREME_METHOD_SIMPLE = 0, TRIREME_METHOD_TRIANGLE_COUNT = 31
  integer(c_int), parameter :: TRIREME_METHOD_MAX_EDGE_LENGTH = 32
  integer(c_int), parameter :: TRIREME_SWAP_NONE = 0, TRIREME_SWAP_NEW = 41, TRIREME_SWAP_ALL = 42
  integer(c_int), parameter :: TRIREME_FILL_EVEN_ODD = 0, TRIREME_FILL_NON_ZERO = 51
  integer(c_int), parameter :: TRIREME_FILL_POSITIVE = 52, TRIREME_FILL_NEGATIVE = 53, TRIREME_FILL_AT_LEAST_TWO = 54

  ! Pointers are c_loc of arrays with the target attribute. Indices start at 0, as in C.
  type, bind(c) :: trireme_polygons
    type(c_ptr) :: points = c_null_ptr
    integer(c_size_t) :: point_count = 0
    integer(c_int) :: format = 0
    integer(c_size_t) :: stride = 0
    type(c_ptr) :: indices = c_null_ptr, vertices_per_loop = c_null_ptr, loops_per_polygon = c_null_ptr
    integer(c_size_t) :: polygon_count = 1
  end type

  type, bind(c) :: trireme_triangulate_options
    integer(c_size_t) :: size = 72
    integer(c_int) :: method = 0, swapping = 0, pre_split = 0, fill_rule = 0
    integer(c_int32_t) :: triangle_count = 0, triangle_limit = 0
    real(c_double) :: max_edge_length = 0, angle_tolerance = 0, normal(3) = 0
  end type

  type, bind(c) :: trireme_parents
    integer(c_int32_t) :: vertices(4)
    real(c_double) :: weights(4)
  end type

  ! Errors and threads: trireme.h
  interface
    function trireme_last_error() bind(c)
      import
      type(c_ptr) :: trireme_last_error
    end function

    function trireme_set_threads(count) bind(c)
      import
      integer(c_int), value :: count
      integer(c_int) :: trireme_set_threads
    end function
  end interface

  ! Triangulation: trireme.h. c_f_pointer makes arrays of the results.
  interface
    function trireme_triangulation_create() bind(c)
      import
      type(c_ptr) :: trireme_triangulation_create
    end function

    subroutine trireme_triangulation_destroy(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
    end subroutine

    function trireme_triangulate(input, options, triangulation) bind(c)
      import
      type(trireme_polygons), intent(in) :: input
      type(trireme_triangulate_options), intent(in) :: options
      type(c_ptr), value :: triangulation
      integer(c_int) :: trireme_triangulate
    end function

    function trireme_triangulation_triangle_count(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
      integer(c_size_t) :: trireme_triangulation_triangle_count
    end function

    function trireme_triangulation_triangles(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
      type(c_ptr) :: trireme_triangulation_triangles
    end function

    function trireme_triangulation_source_polygons(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
      type(c_ptr) :: trireme_triangulation_source_polygons
    end function

    function trireme_triangulation_new_point_count(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
      integer(c_size_t) :: trireme_triangulation_new_point_count
    end function

    function trireme_triangulation_new_points(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
      type(c_ptr) :: trireme_triangulation_new_points
    end function

    function trireme_triangulation_parents(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
      type(c_ptr) :: trireme_triangulation_parents
    end function

    function trireme_triangulation_twins(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
      type(c_ptr) :: trireme_triangulation_twins
    end function

    function trireme_triangulation_outline(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
      type(c_ptr) :: trireme_triangulation_outline
    end function

    function trireme_loops_count(loops) bind(c)
      import
      type(c_ptr), value :: loops
      integer(c_size_t) :: trireme_loops_count
    end function

    function trireme_loops_starts(loops) bind(c)
      import
      type(c_ptr), value :: loops
      type(c_ptr) :: trireme_loops_starts
    end function

    function trireme_loops_edges(loops) bind(c)
      import
      type(c_ptr), value :: loops
      type(c_ptr) :: trireme_loops_edges
    end function

    subroutine trireme_loops_destroy(loops) bind(c)
      import
      type(c_ptr), value :: loops
    end subroutine
  end interface

  ! TDPACK: ncarg/ncargC.h. A parameter's name needs no c_null_char.
  interface
    subroutine c_tdseti(pnam, ival) bind(c)
      import
      character(kind=c_char), intent(in) :: pnam(*)
      integer(c_int), value :: ival
    end subroutine

    subroutine c_tdsetr(pnam, rval) bind(c)
      import
      character(kind=c_char), intent(in) :: pnam(*)
      real(c_float), value :: rval
    end subroutine

    subroutine c_tdgeti(pnam, ival) bind(c)
      import
      character(kind=c_char), intent(in) :: pnam(*)
      integer(c_int), intent(out) :: ival
    end subroutine

    subroutine c_tdgetr(pnam, rval) bind(c)
      import
      character(kind=c_char), intent(in) :: pnam(*)
      real(c_float), intent(out) :: rval
    end subroutine

    subroutine c_tdinit(umid, vmid, wmid, uori, vori, wori, uthi, vthi, wthi, otep) bind(c)
      import
      real(c_float), value :: umid, vmid, wmid, uori, vori, wori, uthi, vthi, wthi, otep
    end subroutine

    subroutine c_tdprpt(u, v, w, x, y) bind(c)
      import
      real(c_float), value :: u, v, w
      real(c_float), intent(out) :: x, y
    end subroutine

    subroutine c_tdpara(ua, va, wa, ux, vx, wx, uy, vy, wy) bind(c)
      import
      real(c_float), value :: ua, va, wa, ux, vx, wx, uy, vy, wy
    end subroutine

    subroutine c_tdprpa(s, t, x, y) bind(c)
      import
      real(c_float), value :: s, t
      real(c_float), intent(out) :: x, y
    end subroutine

    subroutine c_tdprpi(x, y, s, t) bind(c)
      import
      real(c_float), value :: x, y
      real(c_float), intent(out) :: s, t
    end subroutine

    subroutine c_tdstri(u, nu, v, nv, w, lw1d, rtri, mtri, ntri, irst) bind(c)
      import
      real(c_float), intent(in) :: u(*), v(*), w(*)
      integer(c_int), value :: nu, nv, lw1d, mtri, irst
      real(c_float), intent(inout) :: rtri(10, *)
      integer(c_int), intent(inout) :: ntri
    end subroutine

    subroutine c_tditri(u, nu, v, nv, w, nw, f, lf1d, lf2d, fiso, rtri, mtri, ntri, irst) &
        bind(c)
      import
      real(c_float), intent(in) :: u(*), v(*), w(*), f(*)
      integer(c_int), value :: nu, nv, nw, lf1d, lf2d, mtri, irst
      real(c_float), value :: fiso
      real(c_float), intent(inout) :: rtri(10, *)
      integer(c_int), intent(inout) :: ntri
    end subroutine

    subroutine c_tdmtri(imrk, u, v, w, radius, rtri, mtri, ntri, irst, umin, vmin, wmin, &
        umax, vmax, wmax) bind(c)
      import
      integer(c_int), value :: imrk, mtri, irst
      real(c_float), value :: u, v, w, radius, umin, vmin, wmin, umax, vmax, wmax
      real(c_float), intent(inout) :: rtri(10, *)
      integer(c_int), intent(inout) :: ntri
    end subroutine

    subroutine c_tdttri(u, v, w, n, imrk, radius, gap, rtri, mtri, ntri, irst, umin, vmin, &
        wmin, umax, vmax, wmax) bind(c)
      import
      real(c_float), intent(in) :: u(*), v(*), w(*)
      integer(c_int), value :: n, imrk, mtri, irst
      real(c_float), value :: radius, gap, umin, vmin, wmin, umax, vmax, wmax
      real(c_float), intent(inout) :: rtri(10, *)
      integer(c_int), intent(inout) :: ntri
    end subroutine

    subroutine c_tdctri(rtri, mtri, ntri, iaxs, rcut) bind(c)
      import
      real(c_float), intent(inout) :: rtri(10, *)
      integer(c_int), value :: mtri, iaxs
      integer(c_int), intent(inout) :: ntri
      real(c_float), value :: rcut
    end subroutine

    subroutine c_tdsort(rwrk, nwrk, iord, iwrk) bind(c)
      import
      real(c_float), intent(in) :: rwrk(*)
      integer(c_int), value :: nwrk, iord
      integer(c_int), intent(out) :: iwrk(*)
    end subroutine

    subroutine c_tdotri(rtri, mtri, ntri, rtwk, itwk, iord) bind(c)
      import
      real(c_float), intent(inout) :: rtri(10, *), rtwk(*)
      integer(c_int), value :: mtri, iord
      integer(c_int), intent(inout) :: ntri
      integer(c_int), intent(out) :: itwk(*)
    end subroutine
  end interface

contains

  ! The text of trireme_last_error().
  function trireme_error_message() result(message)
    character(len=:), allocatable :: message
    character(kind=c_char), pointer :: text(:)
    integer :: length
    call c_f_pointer(trireme_last_error(), text, [huge(0)])
    length = 0
    do while (text(length + 1) /= c_null_char)
      length = length + 1
    end do
    message = transfer(text(:length), repeat(' ', length))
  end function
end module
