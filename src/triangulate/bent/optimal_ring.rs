//! The best triangles for a small ring of points in space, by dynamic programming over its diagonals.
//!
//! Any ring gets two triangles fewer than it has corners, and keeps each of its edges. Faults count
//! first. Then the sum of area × (a² + b² + c²) is least, which in a plane gives the Delaunay
//! triangles. Nothing depends on the ring's pose or first corner.
//!
//! After Klincsek, "Minimal triangulations of polygonal domains" (1980), and Musin, "Properties of the
//! Delaunay triangulation" (1997), for the sum.

use glam::DVec3;

use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};
use crate::triangulate::quad::{MOST_TILT_TANGENT, TIE};

/// The most corners of a ring. The time is cubic in them.
pub const MOST_CORNERS: usize = 24;

/// Counts of faults, a byte for each kind, so that one of a worse kind outweighs any of the others.
///
/// From the lowest byte: tilted; a repeated diagonal, under `KeepFacing`; backward; a repeated diagonal,
/// under `AllowBackward`; no area.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Faults(u64);

impl Faults {
    const TILTED: u64 = 1;
    const BACKWARD: u64 = 1 << 16;
    const NO_AREA: u64 = 1 << 32;

    /// Whether a triangle faces backward.
    pub fn has_backward(self) -> bool {
        self.0 & (0xff * Self::BACKWARD) != 0
    }

    /// Whether a triangle is no thicker than rounding.
    pub fn has_no_area(self) -> bool {
        self.0 & (0xff * Self::NO_AREA) != 0
    }

    /// How many diagonals are among those to avoid.
    pub fn repeats(self, avoidance: Avoidance) -> usize {
        (self.0 / avoidance as u64 % 256) as usize
    }
}

/// How much it matters that a diagonal is not one of those to avoid. The value is its weight as a fault.
#[derive(Clone, Copy, PartialEq)]
pub enum Avoidance {
    /// More than a tilted triangle, but less than one that faces backward.
    KeepFacing = 1 << 8,
    /// More than a triangle that faces backward.
    AllowBackward = 1 << 24,
}

/// The best way to fill the part of the ring that one diagonal cuts off.
#[derive(Clone, Copy, Debug, Default)]
struct SubRing {
    faults: Faults,
    cost: f64,
    /// The third corner of the triangle on the diagonal.
    apex: usize,
}

/// Scratch memory, and the last ring's triangles.
#[derive(Debug, Default)]
pub struct OptimalRing {
    /// For corners i < j, the part from i round to j is at `i * count + j`.
    parts: Vec<SubRing>,
    /// As places in the ring, and in its winding.
    pub triangles: Vec<[u32; 3]>,
}

impl_heap_size!(OptimalRing: parts, triangles);

impl OptimalRing {
    /// Fills `triangles` for the ring of `count` corners at `point(0)` and so on, which faces along the
    /// unit `normal`, and returns their faults. `is_taken` names the diagonals to avoid.
    pub fn fill(
        &mut self,
        count: usize,
        point: impl Fn(usize) -> DVec3,
        normal: DVec3,
        avoidance: Avoidance,
        is_taken: impl Fn(usize, usize) -> bool,
    ) -> Result<Faults, OutOfMemory> {
        let (points, least_height) = normalized(count, point);
        self.parts.try_refill(SubRing::default(), count * count)?;
        for span in 2..count {
            for (i, j) in (0..count).zip(span..count) {
                let with_apex = |apex: usize| {
                    let (left, right) =
                        (self.parts[i * count + apex], self.parts[apex * count + j]);
                    let (faults, cost) =
                        weigh([points[i], points[apex], points[j]], normal, least_height);
                    let faults = Faults(faults + left.faults.0 + right.faults.0);
                    SubRing { faults, cost: cost + left.cost + right.cost, apex }
                };
                let better = |a: SubRing, b: SubRing| {
                    if (b.faults, b.cost) < (a.faults, a.cost) { b } else { a }
                };
                let mut best = (i + 2..j).map(with_apex).fold(with_apex(i + 1), better);
                if span < count - 1 && is_taken(i, j) {
                    best.faults.0 += avoidance as u64;
                }
                self.parts[i * count + j] = best;
            }
        }
        self.list_triangles(count)?;
        Ok(self.parts[count - 1].faults)
    }

    /// Follows the best apexes inward from the ring's last edge.
    fn list_triangles(&mut self, count: usize) -> Result<(), OutOfMemory> {
        let on = |i: u32, j: u32| [i, self.parts[i as usize * count + j as usize].apex as u32, j];
        self.triangles.clear();
        self.triangles.try_reserve(count)?;
        self.triangles.push(on(0, count as u32 - 1));
        for done in 0..count - 2 {
            let [i, apex, j] = self.triangles[done];
            let diagonals = [(i, apex), (apex, j)].into_iter().filter(|(from, to)| to - from > 1);
            self.triangles.extend(diagonals.map(|(from, to)| on(from, to)));
        }
        Ok(())
    }
}

/// The ring moved to the origin and scaled to a radius of 1, and the rounding of its corners there.
fn normalized(count: usize, point: impl Fn(usize) -> DVec3) -> ([DVec3; MOST_CORNERS], f64) {
    let (origin, mut points) = (point(0), [DVec3::ZERO; MOST_CORNERS]);
    let ring = &mut points[..count];
    ring.iter_mut().enumerate().for_each(|(corner, offset)| *offset = point(corner) - origin);
    let centre = ring.iter().sum::<DVec3>() / count as f64;
    let radius =
        ring.iter().map(|corner| corner.distance(centre)).fold(f64::MIN_POSITIVE, f64::max);
    ring.iter_mut().for_each(|corner| *corner = (*corner - centre) / radius);
    (points, 16.0 * f64::EPSILON * (1.0 + origin.length() / radius))
}

/// The faults and the cost of one triangle.
fn weigh([a, b, c]: [DVec3; 3], normal: DVec3, least_height: f64) -> (u64, f64) {
    let facing = (b - a).cross(c - a);
    let sides = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
    let (area_squared, forward) = (facing.length_squared(), facing.dot(normal));
    let faults = if area_squared <= least_height * least_height * sides {
        Faults::NO_AREA
    } else if forward <= 0.0 {
        Faults::BACKWARD
    } else if forward * forward * (1.0 + MOST_TILT_TANGENT.powi(2)) < area_squared {
        Faults::TILTED
    } else {
        0
    };
    (faults, area_squared.sqrt() * sides - TIE * facing.dot(a))
}
