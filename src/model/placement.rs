//! Transforms positions and normals in double precision, eight at a time, and rounds them to
//! floats.
//!
//! No fused multiply-add is used, so the bits are the same at every vector width. Everything here
//! is inlined into the caller's vector dispatch. Benchmark row: "2CylinderEngine.glb".

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, f64x8, mask32x16, u8x64};
use glam::{DAffine3, DMat3};

use super::Error;

/// An instance's transform, ready for vertices.
pub(super) struct Placement {
    transform: DAffine3,
    /// A positive multiple of the inverse transpose, or of the cofactors if there is no inverse.
    for_normals: DMat3,
    /// Whether its determinant is negative, so that triangles must be reversed to keep their
    /// fronts.
    pub is_mirrored: bool,
}

impl Placement {
    #[inline(always)]
    pub fn new(transform: &DAffine3) -> Result<Self, Error> {
        if !transform.is_finite() {
            return Err(Error::TransformOverflow);
        }
        // Scaled to about 1, so that the products of a very large or small matrix stay in range.
        let DMat3 { x_axis, y_axis, z_axis } = transform.matrix3;
        let largest = x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
        // A power of two rounds nothing, so a singular matrix of small integers stays singular.
        let exponent = f64::from_bits(largest.to_bits() & f64::INFINITY.to_bits());
        let shrink = exponent.max(f64::MIN_POSITIVE).recip();
        let (x, y, z) = (x_axis * shrink, y_axis * shrink, z_axis * shrink);
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let is_mirrored = x.dot(cofactors.x_axis) < 0.0;
        let for_normals = cofactors * if is_mirrored { -1.0 } else { 1.0 };
        Ok(Self { transform: *transform, for_normals, is_mirrored })
    }

    /// Transforms positions. Returns whether floats can hold them all.
    #[inline(always)]
    #[must_use]
    pub fn positions<S: Simd>(&self, simd: S, from: &[[f32; 3]], to: &mut [[f32; 3]]) -> bool {
        let DAffine3 { matrix3, translation } = self.transform;
        map_points(
            simd,
            from,
            to,
            #[inline(always)]
            |points| {
                let [x, y, z] = multiply(&matrix3, points);
                [x + translation.x, y + translation.y, z + translation.z]
            },
        )
    }

    /// Transforms normals and gives them length 1. One with no direction becomes zero.
    #[inline(always)]
    pub fn normals<S: Simd>(&self, simd: S, from: &[[f32; 3]], to: &mut [[f32; 3]]) {
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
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

/// The x, y and z of eight points.
type Eight<S> = [f64x8<S>; 3];

#[inline(always)]
fn multiply<S: Simd>(matrix: &DMat3, [x, y, z]: Eight<S>) -> Eight<S> {
    let DMat3 { x_axis, y_axis, z_axis } = matrix;
    [
        x * x_axis.x + y * y_axis.x + z * z_axis.x,
        x * x_axis.y + y * y_axis.y + z * z_axis.y,
        x * x_axis.z + y * y_axis.z + z * z_axis.z,
    ]
}

/// Fills `to` with what `map` makes of `from`, in double precision. Returns whether all is finite.
#[inline(always)]
fn map_points<S: Simd>(
    simd: S,
    from: &[[f32; 3]],
    to: &mut [[f32; 3]],
    map: impl Fn(Eight<S>) -> Eight<S>,
) -> bool {
    // Loads take four points, so fewer than that are padded, and mapped by way of a buffer.
    let few;
    let mut mapped = [[0.0; 3]; 4];
    let (count, to) = (from.len(), &mut to[..from.len()]);
    let (source, target) = match from {
        [] => return true,
        [_, _, _, _, ..] => (from, &mut *to),
        [first, .., last] | [first @ last] => {
            few = [*first, from[count / 2], *last, *last];
            (&few[..], &mut mapped[..])
        }
    };
    let mut finite = mask32x16::splat(simd, true);
    for (from, to) in source.as_chunks::<8>().0.iter().zip(target.as_chunks_mut::<8>().0) {
        finite &= map_eight(simd, from, to, [0, 4], &map);
    }
    if !source.len().is_multiple_of(8) {
        // The last group overlaps the one before it, so that it can be a whole one.
        finite &= map_eight(
            simd,
            source,
            target,
            [source.len().saturating_sub(8), source.len() - 4],
            &map,
        );
    }
    if count < 4 {
        to.iter_mut().zip(mapped).for_each(|(to, point)| *to = point);
    }
    finite.all_true()
}

/// Maps the four points from each of `starts` on. Returns which coordinates are finite.
#[inline(always)]
fn map_eight<S: Simd>(
    simd: S,
    from: &[[f32; 3]],
    to: &mut [[f32; 3]],
    [first, second]: [usize; 2],
    map: &impl Fn(Eight<S>) -> Eight<S>,
) -> mask32x16<S> {
    let loaded = [load(simd, &from[first..]), load(simd, &from[second..])];
    let ((x, y), (z, _)) =
        (pick(simd, loaded, X_AND_Y).widen(), pick(simd, loaded, Z_TWICE).widen());
    let [x, y, z] = (*map)([x, y, z]);
    let mapped = [x.narrow(y), z.narrow(z)];
    store(pick(simd, mapped, const { points_from(0) }), &mut to[first..]);
    store(pick(simd, mapped, const { points_from(4) }), &mut to[second..]);
    mapped[0].is_finite() & mapped[1].is_finite()
}

/// The first four of `points`, as their first eight floats and their last eight.
#[inline(always)]
fn load<S: Simd>(simd: S, points: &[[f32; 3]]) -> f32x16<S> {
    let floats = points[..4].as_flattened();
    f32x8::from_slice(simd, &floats[..8]).combine(f32x8::from_slice(simd, &floats[4..]))
}

/// The reverse of [`load`].
#[inline(always)]
fn store<S: Simd>(four: f32x16<S>, points: &mut [[f32; 3]]) {
    let ((first, last), floats) = (four.split(), points[..4].as_flattened_mut());
    first.store_slice(&mut floats[..8]);
    last.store_slice(&mut floats[4..]);
}

/// Shuffles of two [`load`]s, which hold eight points: to all x and then all y, and to all z twice.
const X_AND_Y: [u8; 64] = bytes([0, 3, 6, 13, 16, 19, 22, 29, 1, 4, 7, 14, 17, 20, 23, 30]);
const Z_TWICE: [u8; 64] = bytes([2, 5, 12, 15, 18, 21, 28, 31, 2, 5, 12, 15, 18, 21, 28, 31]);

/// The shuffle from eight x, eight y and eight z to the four points from `first` on, as [`store`]
/// takes them.
const fn points_from(first: u8) -> [u8; 64] {
    let (mut lanes, mut lane) = ([0; 16], 0);
    while lane < 16 {
        let float = if lane < 8 { lane } else { lane - 4 };
        lanes[lane as usize] = float % 3 * 8 + first + float / 3;
        lane += 1;
    }
    bytes(lanes)
}

/// The byte shuffle that picks the given 32-bit `lanes`.
const fn bytes(lanes: [u8; 16]) -> [u8; 64] {
    let (mut bytes, mut byte) = ([0; 64], 0);
    while byte < 64 {
        bytes[byte] = 4 * lanes[byte / 4] + byte as u8 % 4;
        byte += 1;
    }
    bytes
}

#[inline(always)]
fn pick<S: Simd>(simd: S, [low, high]: [f32x16<S>; 2], bytes: [u8; 64]) -> f32x16<S> {
    low.concat_swizzle_dyn(high, u8x64::load_array(simd, bytes))
}
