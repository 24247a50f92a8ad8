! Draws an isosurface over a terrain as a shaded SVG, with TDPACK's routines and no NCAR library.
!
!   gfortran $(pkg-config --variable fortran_module trireme) plot.f90 $(pkg-config --libs trireme) -o plot
!   ./plot out.svg
program plot
  use trireme
  implicit none
  integer, parameter :: n = 48, mtri = 60000, pixels = 900
  integer, parameter :: ground = 1, plume = 2
  ! Red, green and blue, of the top and then of the underside, for each style.
  real, parameter :: colours(3, 2, 2) = reshape([120, 175, 100, 110, 85, 60, 245, 150, 70, 170, 60, 50], [3, 2, 2])
  real, save :: axis(n), heights(n, n), field(n, n, n), rtri(10, mtri), rtwk(mtri, 2)
  integer, save :: itwk(mtri)
  real :: eye(3), viewport(4), window(4)
  integer :: ntri = 0, svg, i, j, k
  character(4096) :: path

  call get_command_argument(1, path)
  if (path == '') error stop 'usage: plot OUTPUT.svg'

  axis = [(2 * (i - 1.) / (n - 1) - 1, i = 1, n)]
  do concurrent (i = 1:n, j = 1:n)
    heights(i, j) = 0.22 * sin(4 * axis(i)) * cos(3 * axis(j)) - 0.1 * axis(i) - 0.45
  end do
  ! The distance from a spiral that widens as it rises out of the ground, less its thickness.
  do concurrent (i = 1:n, j = 1:n, k = 1:n)
    associate (rise => axis(k) + 1)
      field(i, j, k) = hypot(axis(i) - 0.28 * rise * cos(5 * rise), axis(j) - 0.28 * rise * sin(5 * rise)) - 0.12 * rise - 0.08
    end associate
  end do

  call c_tdstri(axis, n, axis, n, heights, n, rtri, mtri, ntri, ground)
  call c_tditri(axis, n, axis, n, axis(7:), n - 12, field(:, :, 7:), n, n, 0., rtri, mtri, ntri, plume)
  call c_tdsetr('FOV', 27.)
  call c_tdinit(3.6, -4.6, 2.6, 0., 0., -0.15, 0., 0., 1., 0.)
  call c_tdotri(rtri, mtri, ntri, rtwk, itwk, 1)
  if (ntri == mtri) error stop 'the list is full: raise mtri'
  call trireme_tdpack_view(eye, viewport, window)

  open (newunit=svg, file=path, status='replace', action='write')
  write (svg, '(a, 2(i0, a))') "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 ", pixels, " ", pixels, &
    "' stroke-width='0.7' stroke-linejoin='round'><rect width='100%' height='100%' fill='#16202f'/>"
  do k = 1, ntri
    call paint(reshape(rtri(:9, itwk(k)), [3, 3]), nint(rtri(10, itwk(k))))
  end do
  write (svg, '(a)') '</svg>'
  close (svg)
  print '(i0, " pieces: ", a)', ntri, trim(path)

contains

  subroutine paint(corners, style)
    real, intent(in) :: corners(3, 3)
    integer, intent(in) :: style
    real, parameter :: light(3) = [0.1, -0.6, 0.79]
    real :: a(3), b(3), normal(3), x, y, page(2, 3)
    integer :: side, corner
    character(7) :: colour

    ! The top is the side from which the corners run counterclockwise.
    a = corners(:, 2) - corners(:, 1)
    b = corners(:, 3) - corners(:, 1)
    normal = cshift(a, 1) * cshift(b, 2) - cshift(a, 2) * cshift(b, 1)
    normal = normal / max(norm2(normal), tiny(x))
    side = merge(1, 2, dot_product(normal, eye - corners(:, 1)) >= 0)
    if (side == 2) normal = -normal
    write (colour, '("#", 3z2.2)') nint(colours(:, side, style) * (0.62 + 0.38 * dot_product(normal, light)))

    ! The window fills the viewport, as it would after NCAR's SET. SVG's y runs downward.
    do corner = 1, 3
      call c_tdprpt(corners(1, corner), corners(2, corner), corners(3, corner), x, y)
      page(1, corner) = viewport(1) + (viewport(2) - viewport(1)) * (x - window(1)) / (window(2) - window(1))
      page(2, corner) = 1 - viewport(3) - (viewport(4) - viewport(3)) * (y - window(3)) / (window(4) - window(3))
    end do
    ! An outline of the same colour closes the seams that antialiasing leaves.
    write (svg, '(a, 3(f0.2, ",", f0.2, 1x), 5a)') "<polygon points='", pixels * page, &
      "' fill='", colour, "' stroke='", colour, "'/>"
  end subroutine
end program
