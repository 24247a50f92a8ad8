//! The area of a loop with an exact sign.

use glam::DVec2;

use super::expansion::Expansion;

/// Twice the area of the loop through `corners`: positive if counter-clockwise, and zero only if
/// it is exactly zero.
pub fn exact_area(corners: &[DVec2]) -> f64 {
    let mut sum = Expansion::default();
    for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        sum.add_product(&[a.x], &[b.y]);
        sum.add_product(&[-a.y], &[b.x]);
    }
    sum.value()
}
