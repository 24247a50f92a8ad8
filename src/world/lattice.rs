//! Meshing points that lie in rows and columns.
//!
//! Inserting those meets one tie after another, and each takes exact arithmetic. So they are nudged
//! out of line, meshed, and put back, which leaves one tie in each cell.

use glam::DVec2;

use super::outline::Outline;
use crate::base::memory::{self, OutOfMemory};
use crate::mesh::delaunay::insertion::Delaunay;

/// Far more than rounding, and far less than the spacing of a likely grid.
const NUDGE: f64 = 1e-10;

/// Fewer sites than this are not worth a look.
const FEWEST: usize = 512;

/// Whether many of the last `sites`, which follow a curve, are level with the next, and many below it.
fn is_lattice(sites: &[DVec2]) -> bool {
    const SAMPLES: usize = 64;
    let stride = sites.len() / (2 * SAMPLES);
    let pairs = sites.windows(2).rev().step_by(stride).take(SAMPLES);
    let is_in_line =
        |pair: &[DVec2], axis: usize| pair[0][axis] == pair[1][axis] && pair[0] != pair[1];
    (0..2).all(|axis| pairs.clone().filter(|pair| is_in_line(pair, axis)).count() > SAMPLES / 5)
}

/// `site`, moved by an amount that depends only on where it is, so that repeats stay together.
#[inline(always)]
fn nudged(site: DVec2) -> DVec2 {
    let mixed = site.x.to_bits() ^ site.y.to_bits().rotate_left(32);
    let bits = (mixed ^ mixed >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    site + DVec2::new(f64::from((bits >> 48) as i16), f64::from((bits >> 32) as i16))
        * (NUDGE / 32768.0)
}

/// The mesh of `sites`, which start with the corners of `outline`.
pub(super) fn mesh(mut sites: Vec<DVec2>, outline: &Outline) -> Result<Delaunay, OutOfMemory> {
    let of = |sites| {
        Delaunay::of(sites, outline.corner_count())
            .map(|mesh| mesh.expect("the outline has an area"))
    };
    if sites.len() >= FEWEST && is_lattice(&sites) {
        let mut moved = memory::with_capacity(sites.len())?;
        moved.extend(
            sites.iter().map(|&site| if outline.is_far_inside(site) { nudged(site) } else { site }),
        );
        let mut delaunay = of(moved)?;
        if delaunay.move_sites(&mut sites)? {
            return Ok(delaunay);
        }
    }
    of(sites)
}
