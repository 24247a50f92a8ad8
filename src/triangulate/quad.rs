//! Chooses the diagonal of a quad in space in closed form, by the same aims as `bent::optimal_ring`.
//!
//! A quad's own normal is square to both diagonals. Seen along it they keep their lengths and cross
//! at one point, and in space they pass each other by a gap. All that matters follows from those.
//!
//! Benchmark rows: "250k bent quads, welded" and "250k quads, tilted and welded".

use fearless_simd::dispatch;
use glam::DVec3;

use super::flatness::{Diagonal, Form, tolerance};
use crate::base::simd::vector_level;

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

/// What is known of a quad, as bits, so that vector lanes can hold it.
#[derive(Clone, Copy, Default)]
pub struct Verdict(u64);

impl Verdict {
    const IS_FLAT: u64 = 1;
    const HAS_DIAGONAL: u64 = 2;
    const DIAGONAL_IS_AC: u64 = 4;

    /// The diagonal to take, unless the quad needs a more general method.
    #[inline(always)]
    pub fn diagonal(self) -> Option<Diagonal> {
        let is_ac = self.0 & Self::DIAGONAL_IS_AC != 0;
        let diagonal = std::hint::select_unpredictable(is_ac, Diagonal::Ac, Diagonal::Bd);
        (self.0 & Self::HAS_DIAGONAL != 0).then_some(diagonal)
    }

    /// `None` if the quad is not clearly flat, and crosses itself, has a corner in line with two
    /// others, or is too large or small for the products here. It may then be flat or bent.
    #[inline(always)]
    pub fn form(self) -> Option<Form> {
        match (self.0 & Self::IS_FLAT != 0, self.diagonal()) {
            (true, diagonal) => Some(diagonal.map_or(Form::Flat, Form::FlatQuad)),
            (false, diagonal) => diagonal.map(Form::BentQuad),
        }
    }
}

/// Decides on the quad with these corners, each rounded by `relative_rounding`. It has no branches,
/// so that the compiler can run it on several quads at once.
#[inline(always)]
pub fn classify([a, b, c, d]: [DVec3; 4], relative_rounding: f64) -> Verdict {
    let (ac, bd, ab) = (c - a, d - b, b - a);
    let normal = ac.cross(bd);
    // The gap between the diagonals, times the normal's length; positive if bd passes in front.
    let (gap, whole) = (normal.dot(ab), normal.length_squared());
    let (ac_squared, bd_squared) = (ac.length_squared(), bd.length_squared());
    let has_normal =
        (1e-40..1e40).contains(&whole) & !is_normal_noise(whole, [ac_squared, bd_squared]);
    let is_flat = gap * gap <= tolerance([a, b, c], relative_rounding).powi(2) * whole;

    // The areas of the four triangles as seen along the normal. Each pair adds up to `whole`.
    let (across, along_ac, along_bd) = (ac.dot(bd), ab.dot(ac), ab.dot(bd));
    let (abc, dab) =
        (along_ac * across - along_bd * ac_squared, along_ac * bd_squared - along_bd * across);
    let (cda, bcd) = (whole - abc, whole - dab);
    // A flat quad's triangles must have area by exact arithmetic, so far more than these err by. Nor
    // may one be a sliver, as beside a corner that only rounding has taken off a straight side.
    let size = ac_squared + bd_squared + ab.length_squared();
    let least_area = if is_flat { 1e-4 * whole + 1e-13 * size * size } else { 1e-9 * whole };

    // One fault for each triangle that is tilted, and four if either is too small or faces backward.
    let faults = |one: f64, other: f64, diagonal_squared: f64| {
        let rise = diagonal_squared * gap * gap / MOST_TILT_TANGENT.powi(2);
        let is_unusable = (one <= least_area) | (other <= least_area);
        u64::from(one * one < rise) + u64::from(other * other < rise) + 4 * u64::from(is_unusable)
    };
    let (ac_faults, bd_faults) = (faults(abc, cda, ac_squared), faults(dab, bcd, bd_squared));
    let has_diagonal = ac_faults.min(bd_faults) < if is_flat { 1 } else { 4 };
    // The Delaunay diagonal is the one whose two parts, either side of the crossing, have the smaller
    // product. A tie goes to the one in front, which encloses more, or in a flat quad to ac.
    let in_front = if is_flat { -TIE } else { TIE.copysign(gap) };
    let is_ac_delaunay = dab * bcd * ac_squared * (1.0 + in_front) < abc * cda * bd_squared;
    let is_ac = (ac_faults < bd_faults) | ((ac_faults == bd_faults) & is_ac_delaunay);
    Verdict(
        (Verdict::IS_FLAT * u64::from(has_normal & is_flat))
            | (Verdict::HAS_DIAGONAL * u64::from(has_normal & has_diagonal))
            | (Verdict::DIAGONAL_IS_AC * u64::from(is_ac)),
    )
}

/// The most quads in a [`QuadLanes`].
pub const LANES: usize = 16;

/// Quads side by side, as `[corner][axis][quad]`.
#[derive(Default)]
#[repr(align(64))]
pub struct QuadLanes([[[f64; LANES]; 3]; 4]);

impl QuadLanes {
    #[inline(always)]
    pub fn set(&mut self, quad: usize, corner: usize, point: DVec3) {
        let [xs, ys, zs] = &mut self.0[corner];
        (xs[quad], ys[quad], zs[quad]) = point.into();
    }

    /// As [`classify`], for each quad.
    #[inline(never)]
    pub fn classify(&self, relative_rounding: f64) -> [Verdict; LANES] {
        let mut verdicts = [Verdict::default(); LANES];
        dispatch!(vector_level(), _simd => {
            for (quad, verdict) in verdicts.iter_mut().enumerate() {
                let point = |[xs, ys, zs]: &[[f64; LANES]; 3]| DVec3::new(xs[quad], ys[quad], zs[quad]);
                let [a, b, c, d] = &self.0;
                *verdict = classify([point(a), point(b), point(c), point(d)], relative_rounding);
            }
        });
        verdicts
    }
}
