//! The area of a loop with an exact sign.

use glam::DVec2;

use super::expansion::Expansion;

/// Twice the area of the loop through `corners`: positive if counter-clockwise, and zero only if
/// it is exactly zero.
pub fn exact_area(corners: &[DVec2]) -> f64 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let add = |sum: Expansion, (a, b): (&DVec2, &DVec2)| {
        sum.plus_product(&[a.x], &[b.y]).plus_product(&[-a.y], &[b.x])
    };
    edges.fold(Expansion::default(), add).value()
}
