! Meshes a square plate with a square hole, from Fortran.
!
!   gfortran $(pkg-config --variable fortran_module trireme) triangulate.f90 $(pkg-config --libs trireme)
program triangulate
  use trireme
  implicit none
  real(c_double), target :: outline(2, 8) = reshape([0, 0, 4, 0, 4, 4, 0, 4, 1, 1, 1, 3, 3, 3, 3, 1], [2, 8])
  integer(c_int32_t), target :: vertices_per_loop(2) = [4, 4], loops_per_polygon(1) = [2]
  type(trireme_polygons) :: plate
  type(trireme_triangulate_options) :: options
  type(c_ptr) :: mesh
  integer(c_int32_t), pointer :: triangles(:, :)
  real(c_double), pointer :: added(:, :)
  real(c_double), allocatable :: points(:, :)
  real(c_double) :: a(2), b(2), area
  integer :: t

  plate = trireme_polygons(points=c_loc(outline), point_count=8, format=TRIREME_POINTS_DOUBLE2, &
                           vertices_per_loop=c_loc(vertices_per_loop), loops_per_polygon=c_loc(loops_per_polygon))
  options = trireme_triangulate_options(method=TRIREME_METHOD_MAX_EDGE_LENGTH, max_edge_length=0.5d0, &
                                        swapping=TRIREME_SWAP_ALL)
  mesh = trireme_triangulation_create()
  if (trireme_triangulate(plate, options, mesh) /= TRIREME_OK) then
    print *, trireme_error_message()
    error stop
  end if

  ! Indices start at 0, and the points that were added come after the caller's own.
  call c_f_pointer(trireme_triangulation_triangles(mesh), triangles, &
                   [3_c_size_t, trireme_triangulation_triangle_count(mesh)])
  call c_f_pointer(trireme_triangulation_new_points(mesh), added, &
                   [3_c_size_t, trireme_triangulation_new_point_count(mesh)])
  allocate (points(2, 0:7 + size(added, 2)))
  points(:, :7) = outline
  points(:, 8:) = added(:2, :)

  area = 0
  do t = 1, size(triangles, 2)
    a = points(:, triangles(2, t)) - points(:, triangles(1, t))
    b = points(:, triangles(3, t)) - points(:, triangles(1, t))
    area = area + (a(1) * b(2) - a(2) * b(1)) / 2
  end do
  print '(i0, " triangles cover an area of ", f0.6)', size(triangles, 2), area
  call trireme_triangulation_destroy(mesh)
  deallocate (points)
  if (abs(area - 12) > 1d-12) error stop 'the area should be 12'
end program
