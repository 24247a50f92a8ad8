//! Whether a face is flat: whether its corners lie in one plane, to within their rounding.

use glam::DVec3;

use crate::geometry::fit::spanning_normal;

/// What a face is, which decides how it is triangulated.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A flat quad, with a diagonal that makes two triangles of a fair size.
    FlatQuad(Diagonal),
    /// Any other face that is flat.
    Flat,
    /// A bent quad, with the diagonal that suits it best.
    BentQuad(Diagonal),
    /// Any other face that is not flat.
    Bent,
}

impl Form {
    pub fn is_flat(self) -> bool {
        matches!(self, Self::FlatQuad(_) | Self::Flat)
    }
}

/// A diagonal of the quad (a, b, c, d).
#[derive(Clone, Copy, PartialEq)]
pub enum Diagonal {
    Ac,
    Bd,
}

impl Diagonal {
    /// The two triangles on either side of it, in a quad with these vertices.
    #[inline(always)]
    pub fn split(self, [a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
        // Which diagonal wins is a coin toss on real meshes, so it must not be a branch.
        let [a, b, c, d] =
            std::hint::select_unpredictable(self == Self::Ac, [a, b, c, d], [b, c, d, a]);
        [[a, b, c], [c, d, a]]
    }
}

/// How far from a plane through three of its corners a flat face's others may be, in units of the
/// rounding of one coordinate. Those three are rounded too, and tip the plane.
const ALLOWANCE: f64 = 4.0;

/// `f64::max` without its test for NaN.
#[inline(always)]
fn larger(x: f64, y: f64) -> f64 {
    if x > y { x } else { y }
}

/// The distance from flat that rounding explains, for a face with these `corners` among its own.
#[inline(always)]
pub fn tolerance(corners: [DVec3; 3], relative_rounding: f64) -> f64 {
    let [a, b, c] = [corners[0].abs(), corners[1].abs(), corners[2].abs()];
    let size = DVec3::select(a.cmpgt(b), a, b);
    let size = DVec3::select(size.cmpgt(c), size, c);
    ALLOWANCE * relative_rounding * larger(larger(size.x, size.y), size.z)
}

/// Whether the face with `count` corners, which are at `point(0)` and so on, is flat.
#[inline(always)]
pub fn is_flat(count: u32, point: impl Fn(u32) -> DVec3 + Copy, relative_rounding: f64) -> bool {
    if count <= 3 {
        return true;
    }
    let height = point(0).z;
    (1..count).all(|corner| point(corner).z == height)
        || is_in_any_plane(count, point, relative_rounding)
}

#[inline(never)]
fn is_in_any_plane(
    count: u32,
    point: impl Fn(u32) -> DVec3 + Copy,
    relative_rounding: f64,
) -> bool {
    // Any plane that fits is proof, and three corners spread round the loop nearly always give one.
    let [a, b, c] = [0, count / 3, count - count / 3].map(point);
    let normal = (b - a).cross(c - a);
    normal != DVec3::ZERO && fits(count, point, normal, tolerance([a, b, c], relative_rounding))
        || !is_clearly_bent(count, point, normal, relative_rounding)
            && is_in_widest_plane(count, &point, relative_rounding)
}

/// Whether no plane can fit, where `normal` is the cross product of the offsets from the first corner
/// to two others. Benchmark row: "footprints, tilted, to the millimetre".
///
/// With any fourth corner those make a tetrahedron. If it is within `t` of a plane, and within `r` of
/// its first corner, six times its volume is under 64 `t` `r`², rounding included.
#[inline]
fn is_clearly_bent(
    count: u32,
    point: impl Fn(u32) -> DVec3,
    normal: DVec3,
    relative_rounding: f64,
) -> bool {
    let (origin, mut volume, mut reach_squared) = (point(0), 0.0, 0.0);
    for offset in (1..count).map(|corner| point(corner) - origin) {
        volume = larger(volume, normal.dot(offset).abs());
        reach_squared = larger(reach_squared, offset.length_squared());
    }
    let farthest = origin.abs() + reach_squared.sqrt();
    volume > 64.0 * tolerance([farthest; 3], relative_rounding) * reach_squared
}

/// Whether all corners are within `tolerance` of the plane through the first that has this `normal`.
#[inline]
fn fits(count: u32, point: impl Fn(u32) -> DVec3, normal: DVec3, tolerance: f64) -> bool {
    let (origin, limit) = (point(0), tolerance * normal.length());
    (1..count).all(|corner| normal.dot(point(corner) - origin).abs() <= limit)
}

#[inline(never)]
fn is_in_widest_plane(count: u32, point: &dyn Fn(u32) -> DVec3, relative_rounding: f64) -> bool {
    let corners = (0..count).map(point);
    let farthest = corners.clone().fold(DVec3::ZERO, |farthest, corner| farthest.max(corner.abs()));
    fits(count, point, spanning_normal(corners), tolerance([farthest; 3], relative_rounding))
}
