//! The area of a loop with an exact sign, by Shewchuk's floating-point expansions.

use glam::DVec2;

/// The sum of `a` and `b`, and what rounding took from it.
#[inline(always)]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let of_b = sum - a;
    (sum, (a - (sum - of_b)) + (b - of_b))
}

/// Twice the area of the loop through `corners`: positive if counter-clockwise, and zero only if
/// it is exactly zero.
pub fn exact_area(corners: &[DVec2]) -> f64 {
    // The exact sum so far, as parts that do not overlap, smallest first.
    let mut parts: Vec<f64> = Vec::new();
    let mut add = |mut carried: f64| {
        parts.retain_mut(|part| {
            (carried, *part) = two_sum(carried, *part);
            *part != 0.0
        });
        parts.push(carried);
    };
    for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        for (x, y) in [(a.x, b.y), (-a.y, b.x)] {
            add(x.mul_add(y, -(x * y)));
            add(x * y);
        }
    }
    parts.iter().sum()
}
