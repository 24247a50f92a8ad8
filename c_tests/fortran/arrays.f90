! The procedures that take ordinary arrays, judged by areas and by how edges meet.
program arrays
  use trireme
  implicit none
  integer, parameter :: dp = c_double
  real(dp), parameter :: pi = acos(-1.0_dp)
  ! A square of side 4 with a hole of side 2.
  real(dp), parameter :: plate(2, 8) = reshape([0, 0, 4, 0, 4, 4, 0, 4, 1, 1, 1, 3, 3, 3, 3, 1], [2, 8])
  character(len=200) :: errmsg
  integer :: stat

  call triangulating()
  call refining()
  call meshing()
  call painting()
  call refusing()
  call worlds(on_sphere=.false.)
  call worlds(on_sphere=.true.)
  if (command_argument_count() > 0) call failing_without_stat()

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: what
    if (condition) return
    print *, 'not true: ', what, '; errmsg: ', trim(errmsg)
    error stop 2
  end subroutine

  subroutine check_refused(cause)
    character(len=*), intent(in) :: cause
    call check(stat == TRIREME_ERROR .and. index(errmsg, cause) > 0, 'refused with ' // cause)
    errmsg = ''
  end subroutine

  ! Signed, as seen from +z.
  function area(vertices, triangles)
    real(dp), intent(in) :: vertices(:, :)
    integer, intent(in) :: triangles(:, :)
    real(dp) :: area, a(2), b(2)
    integer :: t
    area = 0
    do t = 1, size(triangles, 2)
      a = vertices(:2, triangles(2, t)) - vertices(:2, triangles(1, t))
      b = vertices(:2, triangles(3, t)) - vertices(:2, triangles(1, t))
      area = area + (a(1) * b(2) - a(2) * b(1)) / 2
    end do
  end function

  logical function near(a, b)
    real(dp), intent(in) :: a
    integer, intent(in) :: b
    near = abs(a - b) < 1e-9_dp
  end function

  ! The vertex at which an edge starts (step 0) or ends (step 1).
  integer function end_of(triangles, edge, step)
    integer, intent(in) :: triangles(:, :), edge, step
    end_of = triangles(mod(edge - 1 + step, 3) + 1, (edge + 2) / 3)
  end function

  subroutine triangulating()
    integer, allocatable :: triangles(:, :), sources(:), twins(:, :)
    real(dp) :: records(5, 16)

    errmsg = 'untouched'
    call trireme_triangulate_polygons(plate(:, :4), triangles, stat=stat, errmsg=errmsg)
    call check(stat == TRIREME_OK .and. errmsg == 'untouched', 'success leaves errmsg alone')
    call check(size(triangles, 2) == 2 .and. near(area(plate, triangles), 16), 'one loop')

    call trireme_triangulate_polygons(plate, triangles, vertices_per_loop=[4, 4], loops_per_polygon=[2], twins=twins)
    call check(size(triangles, 2) == 8 .and. near(area(plate, triangles), 12), 'a hole')
    call check(count(twins == 0) == 8, 'the edges of the loops have no twins')

    call trireme_triangulate_polygons(plate, triangles, [1, 2, 3, 5, 8, 7, 6], [3, 4], source_polygons=sources)
    call check(all(sources == [1, 2, 2]) .and. near(area(plate, triangles), 8 + 4), 'two indexed polygons')

    records = -1
    records(2:3, ::2) = plate
    records(4, ::2) = plate(1, :)
    call trireme_triangulate_polygons(records(2:4, ::2), triangles, vertices_per_loop=[4, 4], loops_per_polygon=[2])
    call check(near(area(plate, triangles), 12), 'a section of an array, in a tilted plane')

    call trireme_triangulate_polygons(plate(:, :0), triangles, vertices_per_loop=[integer ::], source_polygons=sources)
    call check(all(shape(triangles) == [3, 0]) .and. size(sources) == 0, 'no polygons')
  end subroutine

  subroutine refining()
    integer, allocatable :: triangles(:, :), parents(:, :)
    real(dp), allocatable :: vertices(:, :), weights(:, :)
    integer :: added

    call trireme_triangulate_polygons(plate, triangles, vertices_per_loop=[4, 4], loops_per_polygon=[2], &
      options=trireme_triangulate_options(method=TRIREME_METHOD_MAX_EDGE_LENGTH, max_edge_length=0.5_dp), &
      vertices=vertices, parents=parents, weights=weights)
    call check(size(triangles, 2) > 100 .and. near(area(vertices, triangles), 12), 'refined')
    call check(all(shape(vertices) == [2, 8 + size(parents, 2)]), 'each added point has parents')
    do added = 1, size(parents, 2)
      call check(near(norm2(matmul(vertices(:, parents(:, added)), weights(:, added)) - vertices(:, 8 + added)), 0), &
                 'a point is the sum of its parents')
    end do
  end subroutine

  subroutine meshing()
    integer, allocatable :: triangles(:, :), sources(:, :), twins(:, :)
    real(dp), allocatable :: vertices(:, :)
    integer :: t

    call trireme_mesh_points(plate, triangles, twins=twins)
    call check(size(triangles, 2) == 10 .and. near(area(plate, triangles), 16) .and. count(twins == 0) == 4, 'the hull')

    call trireme_mesh_points(plate, triangles, [1, 2, 3, 4], line_indices=[5, 7, 6, 8], vertices_per_line=[2, 2], &
                             vertices=vertices, source_edges=sources)
    call check(size(vertices, 2) == 9 .and. near(norm2(vertices(:, 9) - 2), 0), 'breaklines cross in the middle')
    call check(all([(count(sources == t), t = 1, 8)] == [1, 1, 1, 1, 4, 0, 4, 0]), 'source edges')

    call trireme_mesh_points(plate, triangles, vertices_per_loop=[4, 4], options=trireme_mesh_options(max_area=0.1_dp), &
                             vertices=vertices)
    call check(near(area(vertices, triangles), 12), 'a plate with a hole')
    call check(all([(area(vertices, triangles(:, t:t)) < 0.1001_dp, t = 1, size(triangles, 2))]), 'small triangles')

    call trireme_mesh_points(plate, triangles, line_indices=[1, 9], stat=stat, errmsg=errmsg)
    call check_refused('line_indices(2) is 9')
  end subroutine

  subroutine painting()
    ! Squares over one another: at z = 1, at z = 0, and on a slope from z = -1 to z = 1.
    real(dp), parameter :: squares(3, 12) = reshape([0, 0, 1, 2, 0, 1, 2, 2, 1, 0, 2, 1, 0, 0, 0, 2, 0, 0, 2, 2, 0, &
                                                     0, 2, 0, 0, 0, -1, 2, 0, 1, 2, 2, 1, 0, 2, -1], [3, 12])
    real(dp), parameter :: down(3) = [0, 0, -1]
    integer, allocatable :: triangles(:, :), sources(:)
    real(dp), allocatable :: vertices(:, :)

    call trireme_paint_polygons(squares, triangles, down, vertices_per_loop=[4, 4], source_polygons=sources)
    call check(all(sources == [2, 2, 1, 1]), 'a parallel view from above')
    call trireme_paint_polygons(squares, triangles, -down, [1.0_dp, 1.0_dp, -5.0_dp], vertices_per_loop=[4, 4], &
                                source_polygons=sources)
    call check(all(sources == [1, 1, 2, 2]), 'an eye below')
    call trireme_paint_polygons(squares(:, 5:), triangles, down, vertices_per_loop=[4, 4], vertices=vertices)
    call check(size(triangles, 2) > 4 .and. near(area(vertices, triangles), 8), 'squares that cross are cut')
    call trireme_paint_polygons(squares(:, :4), triangles, 0 * down, stat=stat, errmsg=errmsg)
    call check_refused('direction of view')
  end subroutine

  subroutine refusing()
    integer, allocatable :: triangles(:, :)

    call trireme_triangulate_polygons(plate, triangles, [1, 2, 0], stat=stat, errmsg=errmsg)
    call check_refused('indices(3) is 0, which is not from 1 to 8')
    call trireme_triangulate_polygons(plate, triangles, [1, 9, 2], stat=stat, errmsg=errmsg)
    call check_refused('indices(2) is 9')
    call trireme_triangulate_polygons(plate, triangles, [1, 2, 3], [4], stat=stat, errmsg=errmsg)
    call check_refused('vertices_per_loop adds up to 4, but the size of indices is 3')
    call trireme_triangulate_polygons(plate, triangles, vertices_per_loop=[5, 4], stat=stat, errmsg=errmsg)
    call check_refused('the number of points is 8')
    call trireme_triangulate_polygons(plate, triangles, vertices_per_loop=[9, -1], stat=stat, errmsg=errmsg)
    call check_refused('negative')
    call trireme_triangulate_polygons(plate, triangles, loops_per_polygon=[2], stat=stat, errmsg=errmsg)
    call check_refused('the number of loops is 1')
    call trireme_triangulate_polygons(transpose(plate), triangles, stat=stat, errmsg=errmsg)
    call check_refused('2 or 3 rows')
    call trireme_triangulate_polygons(plate, triangles, options=trireme_triangulate_options(method=7), &
                                      stat=stat, errmsg=errmsg)
    call check_refused('method')
    call check(.not. allocated(triangles), 'a failure gives no triangles')
    call trireme_mesh_world(plate, triangles, stat=stat, errmsg=errmsg)
    call check_refused('oval')
    call trireme_mesh_world(plate / 9, triangles, on_sphere=.true., seam_points=9, stat=stat, errmsg=errmsg)
    call check_refused('seam_points')
  end subroutine

  subroutine worlds(on_sphere)
    logical, intent(in) :: on_sphere
    real(dp), allocatable :: xy(:, :), vertices(:, :), areas(:), lengths(:, :)
    integer, allocatable :: triangles(:, :), welded(:), twins(:, :), found(:), starts(:), edges(:)
    type(c_ptr) :: world
    integer :: edge, twin

    call trireme_random_points(7, 500, xy)
    call trireme_mesh_world(xy, triangles, on_sphere, vertices=vertices, welded=welded, twins=twins, areas=areas, &
                            lengths=lengths, world=world)
    call check(near(sum(abs(vertices(:, :500) - xy)), 0), 'the points come first')
    if (on_sphere) then
      call check(size(triangles, 2) == 2 * 500 - 4 .and. near(sum(areas) - 4 * pi, 0), 'the globe is covered')
    else
      call check(near(sum(areas) + area(vertices, triangles), 0), 'areas on the map')
      call check(near(norm2(vertices(:, triangles(1, 9)) - vertices(:, triangles(2, 9))) - lengths(1, 9), 0), 'a length')
    end if
    do edge = 1, size(twins)
      twin = end_of(twins, edge, 0)
      call check(welded(end_of(triangles, edge, 0)) == welded(end_of(triangles, twin, 1)), 'a twin runs the other way')
    end do

    call trireme_locate_points(world, reshape([xy(:, 1), 9.0_dp, 9.0_dp], [2, 2]), found)
    call check(any(triangles(:, found(1)) == 1) .and. found(2) == 0, 'a vertex is in its triangle; a far point in none')
    call trireme_outline_region(world, [5], starts, edges)
    call check(all(starts == [1, 4]) .and. sum(edges) == 13 + 14 + 15, 'the outline of one triangle')
    call trireme_outline_region(world, [0], starts, edges, stat, errmsg)
    call check_refused('region(1) is 0')
    call trireme_world_destroy(world)
  end subroutine

  subroutine failing_without_stat()
    integer, allocatable :: triangles(:, :)
    call trireme_triangulate_polygons(plate, triangles, [1, 2, 0])
  end subroutine
end program
