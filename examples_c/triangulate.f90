! Meshes a square plate with a square hole, from Fortran.
!
!   gfortran $(pkg-config --variable fortran_module trireme) triangulate.f90 $(pkg-config --libs trireme)
program triangulate
  use trireme
  implicit none
  real(c_double), parameter :: outline(2, 8) = reshape([0, 0, 4, 0, 4, 4, 0, 4, 1, 1, 1, 3, 3, 3, 3, 1], [2, 8])
  type(trireme_triangulate_options) :: options
  integer, allocatable :: triangles(:, :)
  real(c_double), allocatable :: vertices(:, :)
  real(c_double) :: a(2), b(2), area
  integer :: t

  options = trireme_triangulate_options(method=TRIREME_METHOD_MAX_EDGE_LENGTH, max_edge_length=0.5d0, &
                                        swapping=TRIREME_SWAP_NEW)
  call trireme_triangulate_polygons(outline, triangles, vertices_per_loop=[4, 4], loops_per_polygon=[2], &
                                    options=options, vertices=vertices)

  area = 0
  do t = 1, size(triangles, 2)
    a = vertices(:, triangles(2, t)) - vertices(:, triangles(1, t))
    b = vertices(:, triangles(3, t)) - vertices(:, triangles(1, t))
    area = area + (a(1) * b(2) - a(2) * b(1)) / 2
  end do
  print '(i0, " triangles cover an area of ", f0.6)', size(triangles, 2), area
  deallocate (triangles, vertices)
  if (abs(area - 12) > 1d-12) error stop 'the area should be 12'
end program
