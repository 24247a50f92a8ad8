//! Chooses the diagonal of a bent quad in closed form, by the same aims as `bent::optimal_ring`.
//!
//! A quad's own normal is square to both diagonals. Seen along it they keep their lengths and cross
//! at one point, and in space they pass each other by a gap. All that matters follows from those.
//!
//! Benchmark row: "250k bent quads, welded".

use glam::DVec3;

use super::flatness::{Diagonal, Form, tolerance};

/// The tangent of 20°: a triangle that is further than that from its face's normal is tilted.
pub const MOST_TILT_TANGENT: f64 = 0.363_970_234_266_202_34;

/// Choices that differ by less than this share are a tie, which goes to the larger volume.
pub const TIE: f64 = 1e-6;

/// Whether the cross product of a quad's diagonals says nothing of its plane: they are parallel, as in a
/// bow tie, or one is as short as rounding. The lengths of all three are given squared.
#[inline(always)]
pub fn is_normal_noise(normal: f64, [one, other]: [f64; 2]) -> bool {
    (normal <= 1e-12 * one * other) | (normal <= 1e-24 * (one + other) * (one + other))
}

/// Decides on the quad with these corners, each rounded by `relative_rounding`.
///
/// `None` if it crosses itself, has a corner in line with two others, or is too large or small for
/// the products here. It may then be flat or bent.
#[inline(always)]
pub fn classify([a, b, c, d]: [DVec3; 4], relative_rounding: f64) -> Option<Form> {
    if (a.z == b.z) & (a.z == c.z) & (a.z == d.z) {
        return Some(Form::Flat);
    }
    let (ac, bd, ab) = (c - a, d - b, b - a);
    let normal = ac.cross(bd);
    // The gap between the diagonals, times the normal's length; positive if bd passes in front.
    let (gap, whole) = (normal.dot(ab), normal.length_squared());
    let (ac_squared, bd_squared) = (ac.length_squared(), bd.length_squared());
    if !(1e-40..1e40).contains(&whole) || is_normal_noise(whole, [ac_squared, bd_squared]) {
        return None;
    }
    if gap * gap <= tolerance([a, b, c], relative_rounding).powi(2) * whole {
        return Some(Form::Flat);
    }
    // The areas of the four triangles as seen along the normal. Each pair adds up to `whole`.
    let (across, along_ac, along_bd) = (ac.dot(bd), ab.dot(ac), ab.dot(bd));
    let (abc, dab) =
        (along_ac * across - along_bd * ac_squared, along_ac * bd_squared - along_bd * across);
    let (cda, bcd) = (whole - abc, whole - dab);

    // One fault for each triangle that is tilted, and four if either has no area or faces backward.
    let faults = |one: f64, other: f64, diagonal_squared: f64| {
        let rise = diagonal_squared * gap * gap / MOST_TILT_TANGENT.powi(2);
        let is_unusable = (one <= 1e-9 * whole) | (other <= 1e-9 * whole);
        u32::from(one * one < rise) + u32::from(other * other < rise) + 4 * u32::from(is_unusable)
    };
    let (ac_faults, bd_faults) = (faults(abc, cda, ac_squared), faults(dab, bcd, bd_squared));
    if ac_faults.min(bd_faults) >= 4 {
        return None;
    }
    // The Delaunay diagonal is the one whose two parts, either side of the crossing, have the smaller
    // product. A tie goes to the one in front, which encloses more.
    let is_ac_delaunay =
        dab * bcd * ac_squared * (1.0 + TIE.copysign(gap)) < abc * cda * bd_squared;
    let is_ac = (ac_faults < bd_faults) | ((ac_faults == bd_faults) & is_ac_delaunay);
    Some(Form::BentQuad(std::hint::select_unpredictable(is_ac, Diagonal::Ac, Diagonal::Bd)))
}
