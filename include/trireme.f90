! The module `trireme`, for Fortran 2003 and later: the library's C calls under their own names, and,
! after `contains`, procedures that take ordinary arrays and count from 1.
!
! Compile this file with your program, since a .mod file suits only the compiler that made it. The C
! headers say what each call does. FORTRAN 77 calls (CALL TDOTRI and so on) need no module.
module trireme
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: TRIREME_OK = 0, TRIREME_ERROR = 1
  integer(c_int), parameter :: TRIREME_POINTS_FLOAT2 = 12, TRIREME_POINTS_FLOAT3 = 13
  integer(c_int), parameter :: TRIREME_POINTS_DOUBLE2 = 22, TRIREME_POINTS_DOUBLE3 = 23
  integer(c_int), parameter :: TRIREME_METHOD_SIMPLE = 30, TRIREME_METHOD_TRIANGLE_COUNT = 31
  integer(c_int), parameter :: TRIREME_METHOD_MAX_EDGE_LENGTH = 32
  integer(c_int), parameter :: TRIREME_SWAP_NONE = 40, TRIREME_SWAP_NEW = 41, TRIREME_SWAP_ALL = 42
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

  type, bind(c) :: trireme_mesh_options
    integer(c_size_t) :: size = 88
    type(c_ptr) :: line_indices = c_null_ptr, vertices_per_line = c_null_ptr
    integer(c_size_t) :: line_count = 0
    real(c_double) :: min_angle = 0, max_area = 0, normal(3) = 0
    integer(c_int) :: fill_rule = 0, keep_boundary = 0
    integer(c_size_t) :: triangle_limit = 0
  end type

  type, bind(c) :: trireme_parents
    integer(c_int32_t) :: vertices(4)
    real(c_double) :: weights(4)
  end type

  ! Version, errors and threads: trireme.h
  interface
    function trireme_version() bind(c)
      import
      type(c_ptr) :: trireme_version
    end function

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

    ! `eye` is c_loc of three doubles, or c_null_ptr for a parallel view.
    function trireme_paint_order(input, options, eye, forward, triangulation) bind(c)
      import
      type(trireme_polygons), intent(in) :: input
      type(trireme_triangulate_options), intent(in) :: options
      type(c_ptr), value :: eye, triangulation
      real(c_double), intent(in) :: forward(3)
      integer(c_int) :: trireme_paint_order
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

    function trireme_mesh(input, options, triangulation) bind(c)
      import
      type(trireme_polygons), intent(in) :: input
      type(trireme_mesh_options), intent(in) :: options
      type(c_ptr), value :: triangulation
      integer(c_int) :: trireme_mesh
    end function

    function trireme_triangulation_source_edges(triangulation) bind(c)
      import
      type(c_ptr), value :: triangulation
      type(c_ptr) :: trireme_triangulation_source_edges
    end function
  end interface

  ! World meshes: trireme.h
  interface
    function trireme_world_random_points(seed, count, xy) bind(c)
      import
      integer(c_int64_t), value :: seed
      integer(c_size_t), value :: count
      real(c_double), intent(out) :: xy(2, *)
      integer(c_int) :: trireme_world_random_points
    end function

    function trireme_world_to_lonlat(xy, count, lonlat) bind(c)
      import
      real(c_double), intent(in) :: xy(2, *)
      integer(c_size_t), value :: count
      real(c_double), intent(out) :: lonlat(2, *)
      integer(c_int) :: trireme_world_to_lonlat
    end function

    function trireme_world_from_lonlat(lonlat, count, xy) bind(c)
      import
      real(c_double), intent(in) :: lonlat(2, *)
      integer(c_size_t), value :: count
      real(c_double), intent(out) :: xy(2, *)
      integer(c_int) :: trireme_world_from_lonlat
    end function

    function trireme_world_on_map(xy, count, seam_points) bind(c)
      import
      real(c_double), intent(in) :: xy(2, *)
      integer(c_size_t), value :: count, seam_points
      type(c_ptr) :: trireme_world_on_map
    end function

    function trireme_world_on_sphere(xy, count) bind(c)
      import
      real(c_double), intent(in) :: xy(2, *)
      integer(c_size_t), value :: count
      type(c_ptr) :: trireme_world_on_sphere
    end function

    subroutine trireme_world_destroy(world) bind(c)
      import
      type(c_ptr), value :: world
    end subroutine

    function trireme_world_vertex_count(world) bind(c)
      import
      type(c_ptr), value :: world
      integer(c_size_t) :: trireme_world_vertex_count
    end function

    function trireme_world_triangle_count(world) bind(c)
      import
      type(c_ptr), value :: world
      integer(c_size_t) :: trireme_world_triangle_count
    end function

    function trireme_world_points(world) bind(c)
      import
      type(c_ptr), value :: world
      type(c_ptr) :: trireme_world_points
    end function

    function trireme_world_welded(world) bind(c)
      import
      type(c_ptr), value :: world
      type(c_ptr) :: trireme_world_welded
    end function

    function trireme_world_triangles(world) bind(c)
      import
      type(c_ptr), value :: world
      type(c_ptr) :: trireme_world_triangles
    end function

    function trireme_world_twins(world) bind(c)
      import
      type(c_ptr), value :: world
      type(c_ptr) :: trireme_world_twins
    end function

    function trireme_world_measure(world, areas, lengths) bind(c)
      import
      type(c_ptr), value :: world, areas, lengths
      integer(c_int) :: trireme_world_measure
    end function

    function trireme_world_locate(world, xy, count, triangles) bind(c)
      import
      type(c_ptr), value :: world
      real(c_double), intent(in) :: xy(2, *)
      integer(c_size_t), value :: count
      integer(c_int32_t), intent(out) :: triangles(*)
      integer(c_int) :: trireme_world_locate
    end function

    function trireme_world_contains(world, triangle, x, y, inside) bind(c)
      import
      type(c_ptr), value :: world
      integer(c_int32_t), value :: triangle
      real(c_double), value :: x, y
      integer(c_int), intent(out) :: inside
      integer(c_int) :: trireme_world_contains
    end function

    function trireme_world_outline(world, triangles, count) bind(c)
      import
      type(c_ptr), value :: world
      integer(c_int32_t), intent(in) :: triangles(*)
      integer(c_size_t), value :: count
      type(c_ptr) :: trireme_world_outline
    end function

    subroutine trireme_loops_destroy(loops) bind(c)
      import
      type(c_ptr), value :: loops
    end subroutine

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

    subroutine trireme_tdpack_view(eye, viewport, window) bind(c)
      import
      real(c_float), intent(out) :: eye(3), viewport(4), window(4)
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

  ! The first failure of a call. Its later steps then do nothing.
  type, private :: outcome
    logical :: failed = .false.
    character(len=512) :: message = ''
  end type

  ! Loops or lines as C takes them: the points along them, from 0, and how many each has.
  type, private :: path_arrays
    integer(c_int32_t), allocatable :: indices(:), counts(:)
    type(c_ptr) :: to_indices = c_null_ptr, to_counts = c_null_ptr
    integer :: count = 0
  end type

  ! `input`, and the arrays to which it points.
  type, private :: polygon_arrays
    type(trireme_polygons) :: input
    real(c_double), allocatable :: points(:, :)
    type(path_arrays) :: loops
    integer(c_int32_t), allocatable :: loops_per_polygon(:)
  end type

  private :: take_polygons, take_paths, take_indices, take_counts, give_triangulation, give_list, give_table, &
             require, require_ok, require_memory, finish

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

  ! In the procedures below, a point is a column of an array, and every index starts at 1. If a call
  ! fails, `stat` is TRIREME_ERROR, `errmsg` says why, and there are no results. Without `stat`, a
  ! failure stops the program.

  ! Triangulates polygons, as trireme_triangulate does.
  !
  !   points(2 or 3, :)      the points
  !   triangles(3, :)        the corners of each triangle, as columns of `vertices`
  !   indices(:)             the point at each corner, loop after loop; by default 1, 2, 3, ...
  !   vertices_per_loop(:)   by default, all corners are one loop
  !   loops_per_polygon(:)   by default, each loop is a polygon
  !   vertices(2 or 3, :)    `points`, and then the points that were added
  !   source_polygons(:)     the polygon of each triangle
  !   parents(4, :), weights(4, :)   each added point, as a weighted sum of earlier vertices
  !   twins(3, :)            the opposed edge of each edge, or 0. Edge 3 (t - 1) + k starts at corner k of triangle t.
  subroutine trireme_triangulate_polygons(points, triangles, indices, vertices_per_loop, loops_per_polygon, &
                                          options, vertices, source_polygons, parents, weights, twins, stat, errmsg)
    real(c_double), intent(in) :: points(:, :)
    integer, allocatable, intent(out) :: triangles(:, :)
    integer, intent(in), optional :: indices(:), vertices_per_loop(:), loops_per_polygon(:)
    type(trireme_triangulate_options), intent(in), optional :: options
    real(c_double), allocatable, intent(out), optional :: vertices(:, :), weights(:, :)
    integer, allocatable, intent(out), optional :: source_polygons(:), parents(:, :), twins(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(outcome) :: state
    type(polygon_arrays), target :: polygons
    type(trireme_triangulate_options) :: chosen
    type(c_ptr) :: made

    if (present(options)) chosen = options
    call take_polygons(state, points, indices, vertices_per_loop, loops_per_polygon, polygons)
    made = trireme_triangulation_create()
    call require_ok(state, c_associated(made))
    if (.not. state%failed) call require_ok(state, trireme_triangulate(polygons%input, chosen, made) == TRIREME_OK)
    call give_triangulation(state, made, points, triangles, vertices, source_polygons, parents, weights, twins)
    call trireme_triangulation_destroy(made)
    call finish(state, stat, errmsg)
  end subroutine

  ! Makes a constrained Delaunay mesh, as trireme_mesh does. The arguments are as above, but all the loops
  ! bound one region. With neither `indices` nor `vertices_per_loop`, that is the convex hull.
  !
  !   line_indices(:), vertices_per_line(:)   breaklines, given as the loops are; none by default
  !   options                its members for breaklines must be left alone
  !   source_edges(3, :)     the input edge that each edge lies on, or 0: the loops' edges, then the lines'
  subroutine trireme_mesh_points(points, triangles, indices, vertices_per_loop, line_indices, vertices_per_line, &
                                 options, vertices, source_edges, parents, weights, twins, stat, errmsg)
    real(c_double), intent(in) :: points(:, :)
    integer, allocatable, intent(out) :: triangles(:, :)
    integer, intent(in), optional :: indices(:), vertices_per_loop(:), line_indices(:), vertices_per_line(:)
    type(trireme_mesh_options), intent(in), optional :: options
    real(c_double), allocatable, intent(out), optional :: vertices(:, :), weights(:, :)
    integer, allocatable, intent(out), optional :: source_edges(:, :), parents(:, :), twins(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(outcome) :: state
    type(polygon_arrays), target :: region
    type(path_arrays), target :: lines
    type(trireme_mesh_options) :: chosen
    type(c_ptr) :: made
    integer :: loop_count

    loop_count = 1
    if (present(vertices_per_loop)) loop_count = size(vertices_per_loop)
    call take_polygons(state, points, indices, vertices_per_loop, [loop_count], region)
    if (.not. (present(indices) .or. present(vertices_per_loop))) region%input%polygon_count = 0
    if (present(options)) chosen = options
    call require(state, chosen%line_count == 0, 'give breaklines as line_indices and vertices_per_line, not in options')
    if (present(line_indices) .or. present(vertices_per_line)) &
      call take_paths(state, 'line_indices', line_indices, 'vertices_per_line', vertices_per_line, size(points, 2), lines)
    chosen%line_indices = lines%to_indices
    chosen%vertices_per_line = lines%to_counts
    chosen%line_count = lines%count

    made = trireme_triangulation_create()
    call require_ok(state, c_associated(made))
    if (.not. state%failed) call require_ok(state, trireme_mesh(region%input, chosen, made) == TRIREME_OK)
    call give_triangulation(state, made, points, triangles, vertices, parents=parents, weights=weights, twins=twins)
    if (present(source_edges) .and. .not. state%failed) &
      call give_table(state, trireme_triangulation_source_edges(made), size(triangles, 2, c_size_t), source_edges)
    call trireme_triangulation_destroy(made)
    call finish(state, stat, errmsg)
  end subroutine

  ! Triangulates polygons, cuts them where it must, and puts the pieces farthest first, as trireme_paint_order
  ! does. Arguments not named here are those of trireme_triangulate_polygons.
  !
  !   forward(3)             the direction of view
  !   eye(3)                 without it, the view is parallel
  subroutine trireme_paint_polygons(points, triangles, forward, eye, indices, vertices_per_loop, loops_per_polygon, &
                                    options, vertices, source_polygons, parents, weights, stat, errmsg)
    real(c_double), intent(in) :: points(:, :), forward(3)
    integer, allocatable, intent(out) :: triangles(:, :)
    real(c_double), intent(in), optional :: eye(3)
    integer, intent(in), optional :: indices(:), vertices_per_loop(:), loops_per_polygon(:)
    type(trireme_triangulate_options), intent(in), optional :: options
    real(c_double), allocatable, intent(out), optional :: vertices(:, :), weights(:, :)
    integer, allocatable, intent(out), optional :: source_polygons(:), parents(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(outcome) :: state
    type(polygon_arrays), target :: polygons
    type(trireme_triangulate_options) :: chosen
    real(c_double), target :: place(3)
    type(c_ptr) :: made, to_eye

    if (present(options)) chosen = options
    to_eye = c_null_ptr
    if (present(eye)) then
      place = eye
      to_eye = c_loc(place)
    end if
    call take_polygons(state, points, indices, vertices_per_loop, loops_per_polygon, polygons)
    made = trireme_triangulation_create()
    call require_ok(state, c_associated(made))
    if (.not. state%failed) &
      call require_ok(state, trireme_paint_order(polygons%input, chosen, to_eye, forward, made) == TRIREME_OK)
    call give_triangulation(state, made, points, triangles, vertices, source_polygons, parents, weights)
    call trireme_triangulation_destroy(made)
    call finish(state, stat, errmsg)
  end subroutine

  ! Points that are uniform in the oval map, as trireme_world_random_points gives them.
  subroutine trireme_random_points(seed, count, xy, stat, errmsg)
    integer, intent(in) :: seed, count
    real(c_double), allocatable, intent(out) :: xy(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(outcome) :: state
    integer :: status

    call require(state, count >= 0, 'count is negative')
    allocate (xy(2, count), stat=status)
    call require_memory(state, status)
    if (.not. state%failed) &
      call require_ok(state, trireme_world_random_points(int(seed, c_int64_t), int(count, c_size_t), xy) == TRIREME_OK)
    call finish(state, stat, errmsg)
  end subroutine

  ! Makes a closed mesh of points of the oval map, as trireme_world_on_map or trireme_world_on_sphere does.
  !
  !   xy(2, :)               the points
  !   triangles(3, :)        clockwise. Edge 3 (t - 1) + k starts at corner k of triangle t.
  !   on_sphere              whether to mesh the globe and not the flat map; false by default
  !   seam_points            for the flat map; by default, a number that suits the points
  !   vertices(2, :)         `xy`, and then the points that were added
  !   welded(:)              for each vertex, the first one at the same place on the globe
  !   twins(3, :)            the opposed edge of each edge
  !   areas(:), lengths(3, :)
  !   world                  for trireme_locate_points and trireme_outline_region; free it with trireme_world_destroy
  subroutine trireme_mesh_world(xy, triangles, on_sphere, seam_points, vertices, welded, twins, areas, lengths, &
                                world, stat, errmsg)
    real(c_double), intent(in) :: xy(:, :)
    integer, allocatable, intent(out) :: triangles(:, :)
    logical, intent(in), optional :: on_sphere
    integer, intent(in), optional :: seam_points
    real(c_double), allocatable, intent(out), optional :: vertices(:, :)
    integer, allocatable, intent(out), optional :: welded(:), twins(:, :)
    real(c_double), allocatable, intent(out), optional, target :: areas(:), lengths(:, :)
    type(c_ptr), intent(out), optional :: world
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(outcome) :: state
    type(c_ptr) :: made, to_areas, to_lengths
    integer(c_size_t) :: seam, vertex_count, triangle_count
    real(c_double), pointer :: points(:, :)
    logical :: is_sphere
    integer :: status

    is_sphere = .false.
    if (present(on_sphere)) is_sphere = on_sphere
    seam = 0
    if (present(seam_points)) seam = seam_points
    call require(state, size(xy, 1) == 2, 'xy must have 2 rows')
    call require(state, seam >= 0, 'seam_points is negative')
    call require(state, seam == 0 .or. .not. is_sphere, 'a mesh on the sphere has no seam_points')
    made = c_null_ptr
    if (.not. state%failed) then
      if (is_sphere) then
        made = trireme_world_on_sphere(xy, size(xy, 2, c_size_t))
      else
        made = trireme_world_on_map(xy, size(xy, 2, c_size_t), seam)
      end if
      call require_ok(state, c_associated(made))
    end if

    if (.not. state%failed) then
      vertex_count = trireme_world_vertex_count(made)
      triangle_count = trireme_world_triangle_count(made)
      call give_table(state, trireme_world_triangles(made), triangle_count, triangles)
      if (present(vertices)) then
        call c_f_pointer(trireme_world_points(made), points, [2_c_size_t, vertex_count])
        allocate (vertices(2, vertex_count), source=points, stat=status)
        call require_memory(state, status)
      end if
      if (present(welded)) call give_list(state, trireme_world_welded(made), vertex_count, welded)
      if (present(twins)) call give_table(state, trireme_world_twins(made), triangle_count, twins)
      to_areas = c_null_ptr
      to_lengths = c_null_ptr
      if (present(areas)) then
        allocate (areas(triangle_count), stat=status)
        call require_memory(state, status)
        if (status == 0) to_areas = c_loc(areas)
      end if
      if (present(lengths)) then
        allocate (lengths(3, triangle_count), stat=status)
        call require_memory(state, status)
        if (status == 0) to_lengths = c_loc(lengths)
      end if
      if (present(areas) .or. present(lengths)) &
        call require_ok(state, trireme_world_measure(made, to_areas, to_lengths) == TRIREME_OK)
    end if

    if (state%failed .or. .not. present(world)) then
      call trireme_world_destroy(made)
      made = c_null_ptr
    end if
    if (present(world)) world = made
    call finish(state, stat, errmsg)
  end subroutine

  ! The triangle of `world` that holds each point of xy(2, :); 0 for one outside the oval.
  subroutine trireme_locate_points(world, xy, triangles, stat, errmsg)
    type(c_ptr), intent(in) :: world
    real(c_double), intent(in) :: xy(:, :)
    integer, allocatable, intent(out) :: triangles(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(outcome) :: state
    integer(c_int32_t), allocatable, target :: found(:)
    integer :: status

    call require(state, size(xy, 1) == 2, 'xy must have 2 rows')
    allocate (found(size(xy, 2) + 1), stat=status)
    call require_memory(state, status)
    if (.not. state%failed) &
      call require_ok(state, trireme_world_locate(world, xy, size(xy, 2, c_size_t), found) == TRIREME_OK)
    if (.not. state%failed) call give_list(state, c_loc(found), size(xy, 2, c_size_t), triangles)
    call finish(state, stat, errmsg)
  end subroutine

  ! The loops round the triangles of `world` that region(:) lists, as trireme_world_outline gives them.
  ! Loop i is edges(starts(i) : starts(i + 1) - 1).
  subroutine trireme_outline_region(world, region, starts, edges, stat, errmsg)
    type(c_ptr), intent(in) :: world
    integer, intent(in) :: region(:)
    integer, allocatable, intent(out) :: starts(:), edges(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(outcome) :: state
    integer(c_int32_t), allocatable :: from_zero(:)
    type(c_ptr) :: loops

    call require(state, c_associated(world), 'world is null')
    if (.not. state%failed) &
      call take_indices(state, 'region', region, int(trireme_world_triangle_count(world)), from_zero)
    if (.not. state%failed) then
      loops = trireme_world_outline(world, from_zero, size(region, kind=c_size_t))
      call require_ok(state, c_associated(loops))
      if (.not. state%failed) call give_list(state, trireme_loops_starts(loops), trireme_loops_count(loops) + 1, starts)
      if (.not. state%failed) &
        call give_list(state, trireme_loops_edges(loops), int(starts(size(starts)) - 1, c_size_t), edges)
      call trireme_loops_destroy(loops)
    end if
    call finish(state, stat, errmsg)
  end subroutine

  ! ---- From Fortran's arrays to C's. Each copy has a spare item, since c_loc takes no empty array. ----

  subroutine take_polygons(state, points, indices, vertices_per_loop, loops_per_polygon, polygons)
    type(outcome), intent(inout) :: state
    real(c_double), intent(in) :: points(:, :)
    integer, intent(in), optional :: indices(:), vertices_per_loop(:), loops_per_polygon(:)
    type(polygon_arrays), intent(inout), target :: polygons
    integer :: status

    call require(state, size(points, 1) == 2 .or. size(points, 1) == 3, 'points must have 2 or 3 rows')
    allocate (polygons%points(size(points, 1), size(points, 2) + 1), stat=status)
    call require_memory(state, status)
    call take_paths(state, 'indices', indices, 'vertices_per_loop', vertices_per_loop, size(points, 2), polygons%loops)
    if (state%failed) return
    polygons%points(:, :size(points, 2)) = points
    polygons%input%points = c_loc(polygons%points)
    polygons%input%point_count = size(points, 2)
    polygons%input%format = merge(TRIREME_POINTS_DOUBLE2, TRIREME_POINTS_DOUBLE3, size(points, 1) == 2)
    polygons%input%indices = polygons%loops%to_indices
    polygons%input%vertices_per_loop = polygons%loops%to_counts
    polygons%input%polygon_count = polygons%loops%count
    if (.not. present(loops_per_polygon)) return

    call take_counts(state, 'loops_per_polygon', loops_per_polygon, 'the number of loops', polygons%loops%count, &
                     .true., polygons%loops_per_polygon)
    if (state%failed) return
    polygons%input%loops_per_polygon = c_loc(polygons%loops_per_polygon)
    polygons%input%polygon_count = size(loops_per_polygon)
  end subroutine

  ! Without `indices` the paths take the points in order, and without `counts` there is one path.
  subroutine take_paths(state, indices_name, indices, counts_name, counts, point_count, paths)
    type(outcome), intent(inout) :: state
    character(len=*), intent(in) :: indices_name, counts_name
    integer, intent(in), optional :: indices(:), counts(:)
    integer, intent(in) :: point_count
    type(path_arrays), intent(inout), target :: paths
    character(len=64) :: total_name
    integer :: total

    total = point_count
    total_name = 'the number of points'
    if (present(indices)) then
      call take_indices(state, indices_name, indices, point_count, paths%indices)
      total = size(indices)
      total_name = 'the size of ' // indices_name
    end if
    if (present(counts)) then
      call take_counts(state, counts_name, counts, trim(total_name), total, present(indices), paths%counts)
    else
      call take_counts(state, counts_name, [total], trim(total_name), total, .true., paths%counts)
    end if
    if (state%failed) return
    if (present(indices)) paths%to_indices = c_loc(paths%indices)
    paths%to_counts = c_loc(paths%counts)
    paths%count = size(paths%counts) - 1
  end subroutine

  ! Copies indices that must be from 1 to `last`, and makes them count from 0.
  subroutine take_indices(state, name, indices, last, copy)
    type(outcome), intent(inout) :: state
    character(len=*), intent(in) :: name
    integer, intent(in) :: indices(:), last
    integer(c_int32_t), allocatable, intent(out) :: copy(:)
    character(len=len(state%message)) :: message
    integer :: place, status

    allocate (copy(size(indices) + 1), stat=status)
    call require_memory(state, status)
    if (state%failed) return
    do place = 1, size(indices)
      if (indices(place) < 1 .or. indices(place) > last) then
        write (message, '(a, "(", i0, ") is ", i0, ", which is not from 1 to ", i0)') name, place, indices(place), last
        call require(state, .false., message)
        return
      end if
      copy(place) = int(indices(place) - 1, c_int32_t)
    end do
  end subroutine

  ! Copies counts whose sum must be `total` or, unless `is_exact`, less. C would read past its arrays otherwise.
  subroutine take_counts(state, name, counts, total_name, total, is_exact, copy)
    type(outcome), intent(inout) :: state
    character(len=*), intent(in) :: name, total_name
    integer, intent(in) :: counts(:), total
    logical, intent(in) :: is_exact
    integer(c_int32_t), allocatable, intent(out) :: copy(:)
    character(len=len(state%message)) :: message
    integer(c_int64_t) :: counted
    integer :: status

    call require(state, all(counts >= 0), name // ' has a negative count')
    counted = sum(int(counts, c_int64_t))
    if (counted > total .or. (is_exact .and. counted < total)) then
      write (message, '(a, " adds up to ", i0, ", but ", a, " is ", i0)') name, counted, total_name, total
      call require(state, .false., message)
    end if
    allocate (copy(size(counts) + 1), stat=status)
    call require_memory(state, status)
    if (.not. state%failed) copy(:size(counts)) = int(counts, c_int32_t)
  end subroutine

  ! ---- From C's arrays to Fortran's. C's index for "none", UINT32_MAX, becomes 0. ----

  subroutine give_triangulation(state, made, points, triangles, vertices, source_polygons, parents, weights, twins)
    type(outcome), intent(inout) :: state
    type(c_ptr), intent(in) :: made
    real(c_double), intent(in) :: points(:, :)
    integer, allocatable, intent(inout) :: triangles(:, :)
    real(c_double), allocatable, intent(inout), optional :: vertices(:, :), weights(:, :)
    integer, allocatable, intent(inout), optional :: source_polygons(:), parents(:, :), twins(:, :)
    real(c_double), pointer :: new_points(:, :)
    type(trireme_parents), pointer :: new_parents(:)
    integer(c_size_t) :: triangle_count, added, point
    integer :: status

    if (state%failed) return
    triangle_count = trireme_triangulation_triangle_count(made)
    added = trireme_triangulation_new_point_count(made)
    call give_table(state, trireme_triangulation_triangles(made), triangle_count, triangles)
    if (present(source_polygons)) &
      call give_list(state, trireme_triangulation_source_polygons(made), triangle_count, source_polygons)
    if (present(twins)) call give_table(state, trireme_triangulation_twins(made), triangle_count, twins)

    status = 0
    if (present(vertices)) allocate (vertices(size(points, 1), size(points, 2) + added), stat=status)
    if (present(parents) .and. status == 0) allocate (parents(4, added), stat=status)
    if (present(weights) .and. status == 0) allocate (weights(4, added), stat=status)
    call require_memory(state, status)
    if (state%failed) return
    if (present(vertices)) vertices(:, :size(points, 2)) = points
    if (added == 0) return
    call c_f_pointer(trireme_triangulation_new_points(made), new_points, [3_c_size_t, added])
    call c_f_pointer(trireme_triangulation_parents(made), new_parents, [added])
    do point = 1, added
      if (present(vertices)) vertices(:, size(points, 2) + point) = new_points(:size(points, 1), point)
      if (present(parents)) parents(:, point) = new_parents(point)%vertices + 1
      if (present(weights)) weights(:, point) = new_parents(point)%weights
    end do
  end subroutine

  ! Copies `count` indices, and makes them count from 1.
  subroutine give_list(state, from, count, list)
    type(outcome), intent(inout) :: state
    type(c_ptr), intent(in) :: from
    integer(c_size_t), intent(in) :: count
    integer, allocatable, intent(out) :: list(:)
    integer(c_int32_t), pointer :: indices(:)
    integer :: status

    allocate (list(count), stat=status)
    call require_memory(state, status)
    if (count > 0) call require_ok(state, c_associated(from))
    if (state%failed .or. count == 0) return
    call c_f_pointer(from, indices, [count])
    list(:) = indices + 1
  end subroutine

  ! The same, for three indices in each of `count` columns.
  subroutine give_table(state, from, count, table)
    type(outcome), intent(inout) :: state
    type(c_ptr), intent(in) :: from
    integer(c_size_t), intent(in) :: count
    integer, allocatable, intent(out) :: table(:, :)
    integer(c_int32_t), pointer :: indices(:, :)
    integer :: status

    allocate (table(3, count), stat=status)
    call require_memory(state, status)
    if (count > 0) call require_ok(state, c_associated(from))
    if (state%failed .or. count == 0) return
    call c_f_pointer(from, indices, [3_c_size_t, count])
    table(:, :) = indices + 1
  end subroutine

  ! ---- Failures ----

  subroutine require(state, condition, message)
    type(outcome), intent(inout) :: state
    logical, intent(in) :: condition
    character(len=*), intent(in) :: message
    if (.not. (condition .or. state%failed)) state = outcome(.true., message)
  end subroutine

  ! For a C call, which has left its own message if it failed.
  subroutine require_ok(state, succeeded)
    type(outcome), intent(inout) :: state
    logical, intent(in) :: succeeded
    if (.not. succeeded) call require(state, .false., trireme_error_message())
  end subroutine

  ! For the `stat` of an allocation.
  subroutine require_memory(state, status)
    type(outcome), intent(inout) :: state
    integer, intent(in) :: status
    call require(state, status == 0, 'out of memory')
  end subroutine

  subroutine finish(state, stat, errmsg)
    use, intrinsic :: iso_fortran_env, only: error_unit
    type(outcome), intent(in) :: state
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg

    if (present(stat)) stat = merge(TRIREME_ERROR, TRIREME_OK, state%failed)
    if (.not. state%failed) return
    if (present(errmsg)) errmsg = state%message
    if (present(stat)) return
    write (error_unit, '(2a)') 'trireme: ', trim(state%message)
    stop 1
  end subroutine
end module
