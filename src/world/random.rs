//! Random points of the oval.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;
use rand_core::RngCore;
use rand_pcg::Pcg64;

/// Endless points, uniform in the oval: the same for a `seed` on every machine, in every release.
pub fn random_points(seed: u64) -> impl Iterator<Item = DVec2> {
    let mut generator = Pcg64::new(seed.into(), 0);
    let mut coordinate = move || (generator.next_u64() as i64 >> 11) as f64 / (1u64 << 52) as f64;
    std::iter::repeat_with(move || DVec2::new(coordinate(), coordinate()))
        .filter(|point| point.length_squared() < 1.0)
        .map(|point| point * DVec2::new(PI, FRAC_PI_2))
}
