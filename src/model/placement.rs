//! Moving vertices to where an instance draws them.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};
use glam::{DAffine3, DMat3};

/// The least double that rounds to an infinite float: half a step above the largest finite one.
const OVERFLOW: f64 = f32::MAX as f64 + (1u128 << 103) as f64;

/// An instance's transform, ready for vertices.
pub(super) struct Placement {
    transform: DAffine3,
    /// A positive multiple of the inverse transpose, or of the cofactors if there is no inverse.
    for_normals: DMat3,
    /// Whether it turns a right hand into a left.
    pub is_mirrored: bool,
}

impl Placement {
    #[inline(always)]
    pub fn new(transform: DAffine3) -> Self {
        // Scaled to about 1, so that the products of a very large or small matrix stay in range.
        let DMat3 { x_axis, y_axis, z_axis } = transform.matrix3;
        let largest = x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
        // A power of two rounds nothing, so a singular matrix of small integers stays singular.
        let exponent = f64::from_bits(largest.to_bits() & f64::INFINITY.to_bits());
        let shrink = exponent.max(f64::MIN_POSITIVE).recip();
        let (x, y, z) = (x_axis * shrink, y_axis * shrink, z_axis * shrink);
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let is_mirrored = x.dot(cofactors.x_axis) < 0.0;
        Self {
            transform,
            for_normals: cofactors * if is_mirrored { -1.0 } else { 1.0 },
            is_mirrored,
        }
    }

    /// Transforms positions. Returns whether floats can hold them all.
    #[inline(always)]
    #[must_use]
    pub fn positions<S: Simd>(&self, simd: S, from: &[[f32; 3]], to: &mut [[f32; 3]]) -> bool {
        let DAffine3 { matrix3, translation } = self.transform;
        let mut fit = mask64x4::splat(simd, true);
        map_points(
            simd,
            from,
            to,
            #[inline(always)]
            |points| {
                let [x, y, z] = multiply(&matrix3, points);
                let [x, y, z] = [x + translation.x, y + translation.y, z + translation.z];
                fit &= x.abs().simd_lt(OVERFLOW)
                    & y.abs().simd_lt(OVERFLOW)
                    & z.abs().simd_lt(OVERFLOW);
                [x, y, z]
            },
        );
        fit.all_true()
    }

    /// Transforms normals and gives them length 1. One with no direction becomes zero.
    #[inline(always)]
    pub fn normals<S: Simd>(&self, simd: S, from: &[[f32; 3]], to: &mut [[f32; 3]]) {
        let (zero, one) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 1.0));
        map_points(
            simd,
            from,
            to,
            #[inline(always)]
            |normals| {
                let [x, y, z] = multiply(&self.for_normals, normals);
                let square = x * x + y * y + z * z;
                let has_direction = square.simd_gt(zero) & square.simd_lt(f64::INFINITY);
                let factor = one / square.sqrt();
                [
                    has_direction.select(x * factor, zero),
                    has_direction.select(y * factor, zero),
                    has_direction.select(z * factor, zero),
                ]
            },
        );
    }
}

/// The x, y and z of four points.
type Four<S> = [f64x4<S>; 3];

#[inline(always)]
fn multiply<S: Simd>(matrix: &DMat3, [x, y, z]: Four<S>) -> Four<S> {
    let DMat3 { x_axis, y_axis, z_axis } = matrix;
    [
        x * x_axis.x + y * y_axis.x + z * z_axis.x,
        x * x_axis.y + y * y_axis.y + z * z_axis.y,
        x * x_axis.z + y * y_axis.z + z * z_axis.z,
    ]
}

/// Fills `to` with what `map` makes of `from`, four points at a time and in double precision.
#[inline(always)]
fn map_points<S: Simd>(
    simd: S,
    from: &[[f32; 3]],
    to: &mut [[f32; 3]],
    mut map: impl FnMut(Four<S>) -> Four<S>,
) {
    let ((fours, rest), (to_fours, to_rest)) = (from.as_chunks(), to.as_chunks_mut());
    for (to, &from) in to_fours.iter_mut().zip(fours) {
        *to = narrow(map(widen(simd, from)));
    }
    if let (&[first, ..], &[.., last]) = (rest, rest) {
        let mapped = narrow(map(widen(simd, [first, rest[rest.len() / 2], last, last])));
        to_rest.iter_mut().zip(mapped).for_each(|(to, point)| *to = point);
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, [a, b, c, d]: [[f32; 3]; 4]) -> Four<S> {
    let axis = |at: usize| [a[at].into(), b[at].into(), c[at].into(), d[at].into()];
    [
        f64x4::simd_from(simd, axis(0)),
        f64x4::simd_from(simd, axis(1)),
        f64x4::simd_from(simd, axis(2)),
    ]
}

#[inline(always)]
fn narrow<S: Simd>([x, y, z]: Four<S>) -> [[f32; 3]; 4] {
    let point = |at: usize| [x[at] as f32, y[at] as f32, z[at] as f32];
    [point(0), point(1), point(2), point(3)]
}
