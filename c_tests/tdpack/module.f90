! Each TDPACK interface of the module passes its arguments as the FORTRAN 77 name takes them.
program module_calls
  use trireme
  implicit none
  external :: tdinit, tdprpt, tdpara, tdprpa, tdprpi, tdstri, tditri, tdmtri, tdttri, tdctri, tdotri
  integer, parameter :: mtri = 2000
  real :: u(2) = [-1., 1.], v(2) = [-2., 1.], w(2) = [-1., 3.], f(8) = [0., 1., 2., 1., 3., 1., 0., 2.]
  real :: old(10, mtri) = 0, new(10, mtri) = 0, rtwk(mtri, 2), a(6), b(6), fov
  integer :: old_count = 0, new_count = 0, old_order(mtri) = 0, new_order(mtri) = 0, flag

  call c_tdsetr('FOV', 31.5)
  call c_tdgetr('FOV', fov)
  call c_tdseti('HND', 1)
  call c_tdgeti('HND', flag)
  if (nint(2 * fov) /= 63 .or. flag /= 1) error stop 'parameters'
  call c_tdseti('BAD', 1)
  if (trireme_error_message() /= 'c_tdseti: no parameter is named "BAD"') error stop 'message'
  if (trireme_set_threads(1) /= TRIREME_OK) error stop 'threads'

  call tdinit(9., 8., 7., .1, .2, .3, 0., 1., 5., .4)
  call tdpara(1., 2., 3., 4., 5., 7., -1., 1., 0.)
  call tdprpt(1., 2., 3., a(1), a(2))
  call tdprpa(.3, .6, a(3), a(4))
  call tdprpi(.3, .6, a(5), a(6))
  call tdstri(u, 2, v, 2, f, 3, old, mtri, old_count, 1)
  call tditri(u, 2, v, 2, w, 2, f, 2, 2, .5, old, mtri, old_count, 2)
  call tdmtri(3, .1, .2, .3, 1., old, mtri, old_count, 3, -.1, -.2, -.3, .4, .5, .9)
  call tdttri(u, v, w, 2, 2, .5, .1, old, mtri, old_count, 4, -.6, -.7, -.8, .9, 1., 2.)
  call tdctri(old, mtri, old_count, 2, .1)
  call tdotri(old, mtri, old_count, rtwk, old_order, 1)

  call c_tdinit(9., 8., 7., .1, .2, .3, 0., 1., 5., .4)
  call c_tdpara(1., 2., 3., 4., 5., 7., -1., 1., 0.)
  call c_tdprpt(1., 2., 3., b(1), b(2))
  call c_tdprpa(.3, .6, b(3), b(4))
  call c_tdprpi(.3, .6, b(5), b(6))
  call c_tdstri(u, 2, v, 2, f, 3, new, mtri, new_count, 1)
  call c_tditri(u, 2, v, 2, w, 2, f, 2, 2, .5, new, mtri, new_count, 2)
  call c_tdmtri(3, .1, .2, .3, 1., new, mtri, new_count, 3, -.1, -.2, -.3, .4, .5, .9)
  call c_tdttri(u, v, w, 2, 2, .5, .1, new, mtri, new_count, 4, -.6, -.7, -.8, .9, 1., 2.)
  call c_tdctri(new, mtri, new_count, 2, .1)
  call c_tdotri(new, mtri, new_count, rtwk, new_order, 1)

  if (any(abs(a - b) > 0)) error stop 'projections'
  if (new_count < 20 .or. new_count /= old_count .or. any(abs(new - old) > 0)) error stop 'triangles'
  if (any(new_order /= old_order)) error stop 'order'
  call c_tdsort(f, 3, 1, new_order)
  if (any(new_order(:3) /= [3, 2, 1])) error stop 'sort'
end program
