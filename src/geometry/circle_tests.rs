//! The floating-point filter of [`in_circle`](super::predicates::in_circle), for several circles at
//! once in vector registers. A sign that it gives is certain; the caller settles the rest exactly.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use glam::DVec2;

/// The relative error bound: 16 unit roundoffs, where the arithmetic below can lose 11.
const ERROR: f64 = 8.0 * f64::EPSILON;

/// How many tests [`in_circles`] makes.
pub const GROUP: usize = 4;

/// Sets bit `2 * k` if `in_circle(a[k], b[k], c[k], d[k])` is surely positive, and the next bit if it
/// is surely negative. A near tie sets neither.
#[inline(always)]
pub fn in_circles<S: Simd>(simd: S, [a, b, c, d]: [[DVec2; GROUP]; 4]) -> u64 {
    let d = f64x8::load_array(simd, bytemuck::cast(d));
    let p = f64x8::load_array(simd, bytemuck::cast(a)) - d;
    let q = f64x8::load_array(simd, bytemuck::cast(b)) - d;
    let r = f64x8::load_array(simd, bytemuck::cast(c)) - d;
    // Each cross product's two terms are summed separately, in the x and y lanes, and subtracted last.
    let (p_yx, q_yx, r_yx) = (swapped(p), swapped(q), swapped(r));
    let (pp, qq, rr) = (p * p + p_yx * p_yx, q * q + q_yx * q_yx, r * r + r_yx * r_yx);
    // No multiply-adds are fused, so that the same tests are uncertain on every processor.
    let terms = pp * (q * r_yx) + qq * (r * p_yx) + rr * (p * q_yx);
    (terms - swapped(terms)).simd_gt((rr * (pp + qq) + pp * qq) * ERROR).to_bitmask()
}

/// Whether `point` is inside a counter-clockwise triangle by more than rounding could account for.
#[inline(always)]
pub fn is_well_inside([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    let (p, q, r) = (a - point, b - point, c - point);
    let least = p.perp_dot(q).min(q.perp_dot(r)).min(r.perp_dot(p));
    least > ERROR * (p * p + q * q + r * r).element_sum()
}

/// Each point with its x and y exchanged.
#[inline(always)]
fn swapped<S: Simd>(points: f64x8<S>) -> f64x8<S> {
    points.slide_within_blocks::<1>(points)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::base::simd::vector_level;
    use crate::geometry::predicates::in_circle;

    #[test]
    fn no_answer_differs_from_the_exact_one_on_a_grid_full_of_near_ties() {
        let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
        let mut sure = 0;
        for _ in 0..100_000 {
            let mut coordinate = || 0.1 * f64::from(dice.random_range(-2..4));
            let quad = [(); 4].map(|()| DVec2::new(coordinate(), coordinate()));
            let [a, b, c, d] = quad.map(|point| robust::Coord { x: point.x, y: point.y });
            let exact = robust::incircle(a, b, c, d);
            let quads = quad.map(|point| [point; GROUP]);
            let signs = dispatch!(vector_level(), simd => in_circles(simd, quads));
            assert!(signs == 0 || signs == if exact > 0.0 { 0x55 } else { 0xaa } && exact != 0.0);
            assert_eq!(
                in_circle(quad[0], quad[1], quad[2], quad[3]).partial_cmp(&0.0),
                exact.partial_cmp(&0.0)
            );
            sure += usize::from(signs != 0);
        }
        assert!(sure > 70_000, "{sure}");
    }
}
