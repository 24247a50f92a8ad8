//! The area of a loop with an exact sign, by Shewchuk's floating-point expansions.

use glam::DVec2;

use super::double_double::DoubleDouble;

/// Twice the area of the loop through `corners`: positive if counter-clockwise, and zero only if
/// it is exactly zero.
pub fn exact_area(corners: &[DVec2]) -> f64 {
    // The exact sum so far, as parts that do not overlap, smallest first.
    let mut parts: Vec<f64> = Vec::new();
    let mut add = |mut carried: f64| {
        parts.retain_mut(|part| {
            DoubleDouble { high: carried, low: *part } = DoubleDouble::sum(carried, *part);
            *part != 0.0
        });
        parts.push(carried);
    };
    for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        for (x, y) in [(a.x, b.y), (-a.y, b.x)] {
            let DoubleDouble { high, low } = DoubleDouble::product(x, y);
            add(low);
            add(high);
        }
    }
    parts.iter().sum()
}
