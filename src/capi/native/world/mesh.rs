//! Making a world, and asking about its triangles.

use std::ffi::c_int;
use std::ptr::{null, null_mut};

use glam::DVec2;

use super::arguments::points;
use crate::capi::support::boundary::{Outcome, boundary, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::pointers::{give_away, reference, reference_mut, slice_mut, take_back};
use crate::capi::support::status::trireme_status;
use crate::capi::support::threads::threads;
use crate::world::{self, World};

/// The most points that one of the trireme_world calls takes.
pub const TRIREME_WORLD_MAX_POINTS: usize = 100000000;
/// The most seam points that trireme_world_on_map may be asked for.
pub const TRIREME_WORLD_MAX_SEAM_POINTS: usize = 1000000;

const _: () = assert!(
    TRIREME_WORLD_MAX_POINTS == world::MAX_POINTS
        && TRIREME_WORLD_MAX_SEAM_POINTS == world::MAX_SEAM_POINTS
);

/// A closed triangle mesh of the oval map or of the globe.
///
/// It never changes, so threads may share it. Its arrays live until it is destroyed.
#[allow(non_camel_case_types)]
pub struct trireme_world(pub(super) World);

/// The body of an export that makes a world by `build`.
///
/// # Safety
/// `xy` is NULL, or points to `count` points.
unsafe fn create(
    call: &str,
    xy: *const f64,
    count: usize,
    build: impl FnOnce(&[DVec2]) -> Result<World, world::Error>,
) -> *mut trireme_world {
    boundary(call, null_mut(), || {
        // SAFETY: the caller's promise.
        let points = unsafe { points(xy, count, "xy") }?;
        with_default_float_mode(|| give_away(trireme_world(build(points)?)))
    })
}

/// The body of an export that reads `world`. Returns `failed` on an error.
///
/// # Safety
/// `world` is NULL or live.
pub(super) unsafe fn ask<T>(
    call: &str,
    world: *const trireme_world,
    failed: T,
    query: impl FnOnce(&World) -> Outcome<T>,
) -> T {
    // SAFETY: the caller's promise.
    boundary(call, failed, || query(&unsafe { reference(world, "world") }?.0))
}

/// Makes the Delaunay mesh of `count` points on the flat map, closed along the seam.
///
/// The outline is the two poles and `seam_points` mirrored pairs on the ellipse; 0 picks a number
/// that suits `count`. A point on the ellipse is a seam point too. A pair is added beside any point
/// that would be left outside, and a few more vertices if the welded mesh would not be simple.
///
/// Returns NULL if a point is NaN or outside the oval; trireme_last_error() names its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_on_map(
    xy: *const f64,
    count: usize,
    seam_points: usize,
) -> *mut trireme_world {
    // SAFETY: the header asks for `count` points.
    unsafe { create("trireme_world_on_map", xy, count, |xy| World::on_map(xy, seam_points)) }
}

/// Makes the Delaunay mesh of `count` points of the oval on the globe. No vertex is added, and
/// points within 1e-7 radians are welded.
///
/// Returns NULL for a bad point, for fewer than 4, and if they are all in one hemisphere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_on_sphere(
    xy: *const f64,
    count: usize,
) -> *mut trireme_world {
    // SAFETY: the header asks for `count` points.
    unsafe { create("trireme_world_on_sphere", xy, count, World::on_sphere) }
}

/// Frees `world` and its arrays. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_destroy(world: *mut trireme_world) {
    // SAFETY: a live world is a box that `create` gave away.
    unsafe { take_back(world) };
}

/// How many vertices there are: the caller's points, and then those that were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_vertex_count(world: *const trireme_world) -> usize {
    // SAFETY: the header asks for a live world.
    unsafe { ask("trireme_world_vertex_count", world, 0, |world| Ok(world.points().len())) }
}

/// How many triangles there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_triangle_count(world: *const trireme_world) -> usize {
    // SAFETY: the header asks for a live world.
    unsafe { ask("trireme_world_triangle_count", world, 0, |world| Ok(world.triangles().len())) }
}

/// The x and y of each vertex on the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_points(world: *const trireme_world) -> *const f64 {
    // SAFETY: the header asks for a live world.
    unsafe { ask("trireme_world_points", world, null(), |world| Ok(world.points().as_ptr())) }
        .cast()
}

/// For each vertex, the lowest index of a vertex at the same place on the globe.
///
/// Seen through this, the mesh is a simple triangulated sphere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_welded(world: *const trireme_world) -> *const u32 {
    // SAFETY: the header asks for a live world.
    unsafe { ask("trireme_world_welded", world, null(), |world| Ok(world.welded().as_ptr())) }
}

/// Three vertices for each triangle: clockwise on the map with y up, or from outside the globe.
///
/// Directed edge 3t + k runs from corner k of triangle t to corner (k + 1) % 3.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_triangles(world: *const trireme_world) -> *const u32 {
    // SAFETY: the header asks for a live world.
    unsafe { ask("trireme_world_triangles", world, null(), |world| Ok(world.triangles().as_ptr())) }
        .cast()
}

/// The opposed edge of each directed edge. The neighbour across edge e is triangle twins[e] / 3.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_twins(world: *const trireme_world) -> *const u32 {
    // SAFETY: the header asks for a live world.
    unsafe { ask("trireme_world_twins", world, null(), |world| Ok(world.twins().as_ptr())) }
}

/// Writes one area and three edge lengths for each triangle. Either array may be NULL.
///
/// They are measured on the map or on the unit sphere, whichever the mesh was made on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_measure(
    world: *const trireme_world,
    areas: *mut f64,
    lengths: *mut f64,
) -> trireme_status {
    status("trireme_world_measure", || {
        // SAFETY: the header asks for a live world, and for room for each triangle in each array.
        let (world, areas, lengths) = unsafe {
            let world = &reference(world, "world")?.0;
            let count = world.triangles().len();
            let areas = (!areas.is_null()).then(|| slice_mut(areas, count, "areas"));
            let lengths = (!lengths.is_null()).then(|| slice_mut(lengths.cast(), count, "lengths"));
            (world, areas.transpose()?, lengths.transpose()?)
        };
        Ok(with_default_float_mode(|| world.measure(areas, lengths, threads()))?)
    })
}

/// Writes the triangle that holds each of `count` points; UINT32_MAX for one outside the oval.
///
/// A point between a map's outline and the ellipse gets the triangle beside it. The first call
/// builds an index, after which each point takes about constant time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_locate(
    world: *const trireme_world,
    xy: *const f64,
    count: usize,
    triangles: *mut u32,
) -> trireme_status {
    status("trireme_world_locate", || {
        // SAFETY: the header asks for a live world, `count` points and room for their triangles.
        let (world, xy, triangles) = unsafe {
            let world = &reference(world, "world")?.0;
            (world, points(xy, count, "xy")?, slice_mut(triangles, count, "triangles")?)
        };
        Ok(with_default_float_mode(|| world.locate(xy, triangles, threads()))?)
    })
}

/// Sets `*inside` to 1 if the point is in `triangle` or on its border, and otherwise to 0.
///
/// A point is always in the triangle that trireme_world_locate gives for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_contains(
    world: *const trireme_world,
    triangle: u32,
    x: f64,
    y: f64,
    inside: *mut c_int,
) -> trireme_status {
    status("trireme_world_contains", || {
        // SAFETY: the header asks for a live world and a place for the answer.
        let (world, inside) =
            unsafe { (&reference(world, "world")?.0, reference_mut(inside, "inside")?) };
        *inside = with_default_float_mode(|| world.contains(triangle, DVec2::new(x, y)))?.into();
        Ok(())
    })
}
