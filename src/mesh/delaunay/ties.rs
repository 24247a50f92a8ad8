//! Settles the circle tests of a batch that floating point leaves in doubt, as a fifth are on a grid.
//!
//! Most of those are rectangles, which vector comparisons find. The rest nearly all fit in integers.
//! Both answers are exact. Together they make the benchmark row "World on the map, 1e5 grid points"
//! 1.5 times as fast as the general predicate does.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use glam::DVec2;

use crate::geometry::circle_tests::GROUP;

/// Sets bit `2 * k` if `a[k]` to `b[k]`, and `c[k]` to `d[k]`, are the diagonals of a rectangle whose
/// sides are parallel to the axes. Its corners are on one circle.
#[inline(always)]
pub fn rectangles<S: Simd>(simd: S, [a, b, c, d]: [[DVec2; GROUP]; 4]) -> u64 {
    let a = f64x8::load_array(simd, bytemuck::cast(a));
    let b = f64x8::load_array(simd, bytemuck::cast(b));
    let c = f64x8::load_array(simd, bytemuck::cast(c));
    let d = f64x8::load_array(simd, bytemuck::cast(d));
    // The ends must pair off one way in x, which has the even bits, and the other way in y.
    let one_way = (a.simd_eq(c) & b.simd_eq(d)).to_bitmask();
    let other_way = (a.simd_eq(d) & b.simd_eq(c)).to_bitmask();
    (one_way & other_way >> 1 | one_way >> 1 & other_way) & 0x55
}

/// The offsets of `points` from `origin` as integers up to 2⁵¹, if one power of two scales them to
/// such.
#[inline(always)]
fn whole_offsets(points: [DVec2; 3], origin: DVec2) -> Option<[[i64; 2]; 3]> {
    let offsets = points.map(|point| point - origin);
    let largest = offsets[0].abs().max(offsets[1].abs()).max(offsets[2].abs()).max_element();
    // Adding this rounds an offset to 51 bits of the largest, and leaves those in the low bits.
    let power = f64::from_bits((largest + f64::MIN_POSITIVE).to_bits() & f64::INFINITY.to_bits());
    let rounder = 6.0 * power;
    let (mut whole, mut is_exact) = ([[0; 2]; 3], true);
    for ((whole, point), offset) in whole.iter_mut().zip(points).zip(offsets) {
        let sum = offset + rounder;
        // If the offset itself was rounded, one of the two ways back shows it.
        let is_kept = (origin + offset).cmpeq(point) & (point - offset).cmpeq(origin);
        is_exact &= (is_kept & (sum - rounder).cmpeq(offset)).all();
        *whole = sum.to_array().map(|sum| sum.to_bits().wrapping_sub(rounder.to_bits()) as i64);
    }
    is_exact.then_some(whole)
}

/// Whether `point` is strictly inside the circle through a counter-clockwise `triangle`, or `None` if
/// their offsets do not fit in integers.
#[inline(never)]
pub fn is_in_circle(triangle: [DVec2; 3], point: DVec2) -> Option<bool> {
    /// The determinant has over 200 bits, so it is summed as three digits of this many.
    const DIGIT: u32 = 60;
    let digits = |value: i128| ((value >> DIGIT) as i64, value as i64 & ((1 << DIGIT) - 1));
    let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
    let [p, q, r] = whole_offsets(triangle, point)?;
    let (mut high, mut middle, mut low) = (0, 0, 0);
    for ([px, py], [qx, qy], [rx, ry]) in [(p, q, r), (q, r, p), (r, p, q)] {
        let lift = digits(product(px, px) + product(py, py));
        let cross = digits(product(qx, ry) - product(qy, rx));
        high += product(lift.0, cross.0);
        middle += product(lift.0, cross.1) + product(lift.1, cross.0);
        low += product(lift.1, cross.1);
    }
    // An integer is positive if one less is not negative, which the top digit shows.
    Some(high + ((middle + ((low - 1) >> DIGIT)) >> DIGIT) >= 0)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::base::simd::vector_level;

    #[test]
    fn every_answer_is_the_exact_one_on_grids_of_any_spacing_and_place() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let (mut answers, mut ties, mut found_rectangles) = (0, 0, 0);
        for case in 0..300_000 {
            let spacing = [1.0, 0.1, random.random_range(0.5..1.0), 3e-50, 7e15][case % 5];
            let start = [-2.0, 1e-9, 1.0, 5.0, 300.0, 1e6, 1e15][case % 7];
            let mut coordinate = || spacing * (start + f64::from(random.random_range(0..4)));
            let quad @ [a, b, c, d] = [(); 4].map(|()| DVec2::new(coordinate(), coordinate()));
            let [p, q, r, s] = quad.map(|point| robust::Coord { x: point.x, y: point.y });
            let exact = robust::incircle(p, q, r, s);
            if let Some(answer) = is_in_circle([a, b, c], d) {
                assert_eq!(answer, exact > 0.0, "{quad:?}");
                (answers, ties) = (answers + 1, ties + usize::from(exact == 0.0));
            }
            let quads = quad.map(|point| [point; GROUP]);
            let found = dispatch!(vector_level(), simd => rectangles(simd, quads));
            assert!(found == 0 || found == 0x55 && exact == 0.0, "{quad:?}");
            found_rectangles += usize::from(found != 0);
        }
        let counts = (answers, ties, found_rectangles);
        assert!(answers > 120_000 && ties > 20_000 && found_rectangles > 1000, "{counts:?}");
    }

    #[test]
    fn an_offset_that_was_rounded_gets_no_answer() {
        let triangle = [DVec2::X, DVec2::ONE, DVec2::Y];
        assert_eq!(is_in_circle(triangle, DVec2::ZERO), Some(false));
        assert_eq!(is_in_circle(triangle, DVec2::splat(1e-15f32.into())), None);
        assert_eq!(is_in_circle(triangle, DVec2::splat(1e-30)), None);
        assert_eq!(is_in_circle(triangle, DVec2::splat(2f64.powi(-50))), Some(true));
    }
}
