//! Chooses the diagonal of a bent quad in closed form, by the same aims as `optimal_ring`.
//!
//! A quad's own normal is square to both diagonals. Seen along it they keep their lengths and cross
//! at one point, and in space they pass each other by a gap. All that matters follows from those.
//!
//! Benchmark row: "250k bent quads, welded".

use glam::DVec3;

use super::optimal_ring::{MOST_TILT_TANGENT, TIE};
use crate::triangulate::flatness::tolerance;

/// What a quad (a, b, c, d) turns out to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Quad {
    Flat,
    /// Bent, and best split from a to c.
    SplitAc,
    /// Bent, and best split from b to d.
    SplitBd,
    /// It crosses itself, has a corner in line with two others, or is too large or small for the
    /// products here. It may be flat or bent.
    Undecided,
}

impl Quad {
    /// Whether a diagonal has been chosen.
    #[inline(always)]
    pub fn is_split(self) -> bool {
        matches!(self, Self::SplitAc | Self::SplitBd)
    }

    /// The two triangles of a split quad with these vertices.
    #[inline(always)]
    pub fn triangles(self, [a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
        // Which diagonal wins is a coin toss on real meshes, so it must not be a branch.
        let [a, b, c, d] =
            std::hint::select_unpredictable(self == Self::SplitAc, [a, b, c, d], [b, c, d, a]);
        [[a, b, c], [c, d, a]]
    }
}

/// Decides on the quad with these corners, each rounded by `relative_rounding`.
#[inline(always)]
pub fn classify([a, b, c, d]: [DVec3; 4], relative_rounding: f64) -> Quad {
    if (a.z == b.z) & (a.z == c.z) & (a.z == d.z) {
        return Quad::Flat;
    }
    let (ac, bd, ab) = (c - a, d - b, b - a);
    let normal = ac.cross(bd);
    // The gap between the diagonals, times the normal's length; positive if bd passes in front.
    let (gap, whole) = (normal.dot(ab), normal.length_squared());
    let (ac_squared, bd_squared) = (ac.length_squared(), bd.length_squared());
    if !(1e-40..1e40).contains(&whole) || whole <= 1e-12 * ac_squared * bd_squared {
        return Quad::Undecided;
    }
    if gap * gap <= tolerance([a, b, c], relative_rounding).powi(2) * whole {
        return Quad::Flat;
    }
    // The areas of the four triangles as seen along the normal. Each pair adds up to `whole`.
    let (across, along_ac, along_bd) = (ac.dot(bd), ab.dot(ac), ab.dot(bd));
    let (abc, dab) =
        (along_ac * across - along_bd * ac_squared, along_ac * bd_squared - along_bd * across);
    let (cda, bcd) = (whole - abc, whole - dab);

    let faults = |one: f64, other: f64, diagonal_squared: f64| {
        let rise = diagonal_squared * gap * gap / MOST_TILT_TANGENT.powi(2);
        let is_unusable = (one <= 1e-9 * whole) | (other <= 1e-9 * whole);
        u32::from(one * one < rise) + u32::from(other * other < rise) + 4 * u32::from(is_unusable)
    };
    let (ac_faults, bd_faults) = (faults(abc, cda, ac_squared), faults(dab, bcd, bd_squared));
    if ac_faults.min(bd_faults) >= 4 {
        return Quad::Undecided;
    }
    // The Delaunay diagonal is the one whose two parts, either side of the crossing, have the smaller
    // product. A tie goes to the one in front, which encloses more.
    let is_ac_delaunay =
        dab * bcd * ac_squared * (1.0 + TIE.copysign(gap)) < abc * cda * bd_squared;
    let is_ac = (ac_faults < bd_faults) | ((ac_faults == bd_faults) & is_ac_delaunay);
    std::hint::select_unpredictable(is_ac, Quad::SplitAc, Quad::SplitBd)
}
