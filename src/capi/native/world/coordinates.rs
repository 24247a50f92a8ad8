//! Points of the oval: random ones, and their longitudes and latitudes.

use glam::DVec2;

use super::arguments::{points, points_mut};
use crate::base::memory;
use crate::capi::support::boundary::{Outcome, status};
use crate::capi::support::float_mode::with_default_float_mode;
use crate::capi::support::status::trireme_status;
use crate::world;

/// Writes `count` points, uniform in the oval, to `xy`: two doubles each.
///
/// The oval has x in [-pi, pi] and y in [-pi/2, pi/2]. A seed gives the same points on every
/// machine and in every release, and a larger count only adds to them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_random_points(
    seed: u64,
    count: usize,
    xy: *mut f64,
) -> trireme_status {
    status("trireme_world_random_points", || {
        // SAFETY: the header asks for room for `count` points.
        let places = unsafe { points_mut(xy, count, "xy") }?;
        with_default_float_mode(|| {
            places.iter_mut().zip(world::random_points(seed)).for_each(|(to, point)| *to = point);
        });
        Ok(())
    })
}

/// Writes the longitude and latitude, in radians, of `count` points of the oval.
///
/// The oval is a Mollweide map, with north at +y and east at +x. `lonlat` may be `xy`. Fails if a
/// point is outside the oval.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_to_lonlat(
    xy: *const f64,
    count: usize,
    lonlat: *mut f64,
) -> trireme_status {
    status("trireme_world_to_lonlat", || {
        // SAFETY: the header asks for `count` points in each array.
        unsafe { convert((xy, "xy"), (lonlat, "lonlat"), count, world::to_longitude_latitude) }
    })
}

/// Writes the point of the oval for each of `count` pairs of longitude and latitude in radians.
///
/// Longitudes past pi either way wrap round. `xy` may be `lonlat`. Fails if a number is not finite
/// or a latitude is past a pole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trireme_world_from_lonlat(
    lonlat: *const f64,
    count: usize,
    xy: *mut f64,
) -> trireme_status {
    status("trireme_world_from_lonlat", || {
        // SAFETY: the header asks for `count` points in each array.
        unsafe { convert((lonlat, "lonlat"), (xy, "xy"), count, world::from_longitude_latitude) }
    })
}

/// Converts a copy of the input, so that the arrays may overlap and a failure writes nothing.
///
/// # Safety
/// Each pointer is NULL, or points to `count` points.
unsafe fn convert(
    input: (*const f64, &str),
    output: (*mut f64, &str),
    count: usize,
    conversion: fn(&mut [DVec2]) -> Result<(), world::Error>,
) -> Outcome<()> {
    // SAFETY: the caller's promise.
    let mut copy = memory::copied(unsafe { points(input.0, count, input.1) }?)?;
    // SAFETY: the caller's promise, and the input is no longer borrowed.
    let output = unsafe { points_mut(output.0, count, output.1) }?;
    with_default_float_mode(|| -> Outcome<()> { Ok(conversion(&mut copy)?) })?;
    output.copy_from_slice(&copy);
    Ok(())
}
