//! Refinement by halving the longest edge, after Rivara, "Algorithms for Refining Triangular Grids
//! Suitable for Adaptive and Multigrid Techniques" (1984).

mod bisect;
pub mod high_valence_edges;
mod sliver;
pub mod stitch;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::plane::Plane;
use crate::mesh::{OPEN, TriangleMesh, next};
use crate::triangulate::{Error, Options, Swapping};

/// The area of an equilateral triangle with sides of 1: no triangle within that limit has more.
pub const LARGEST_AREA: f64 = 0.433_012_701_892_219_4;

/// The geometry under a mesh that is being refined.
pub trait Surface {
    fn position(&self, vertex: u32) -> DVec3;

    #[inline(always)]
    fn squared_distance(&self, a: u32, b: u32) -> f64 {
        self.position(a).distance_squared(self.position(b))
    }

    /// A plane in which `triangle` is counter-clockwise.
    fn plane(&self, mesh: &TriangleMesh, triangle: u32) -> Plane;

    /// The vertex that an open edge with these `ends` must be split at, since other faces have it.
    #[inline(always)]
    fn shared_midpoint(&self, _ends: [u32; 2]) -> Option<u32> {
        None
    }

    /// Adds a vertex at `position`, halfway along an edge with these `ends` and `faces`. The second
    /// half of each face is about to be appended to the mesh.
    fn add_midpoint(
        &mut self,
        position: DVec3,
        ends: [u32; 2],
        faces: &[u32],
    ) -> Result<u32, OutOfMemory>;

    /// Whether `edge` should be flipped. If so, it is about to be.
    fn wants_flip(
        &mut self,
        mesh: &TriangleMesh,
        edge: u32,
        twin: u32,
    ) -> Result<bool, OutOfMemory>;

    /// Makes `triangle` part of the same polygon as `owner`.
    fn reassign(&mut self, _triangle: u32, _owner: u32) {}
}

/// Scratch memory for refinement.
#[derive(Debug, Default)]
pub struct Scratch {
    /// Triangles that have changed since they were last measured.
    touched: Vec<u32>,
    pub flips: Vec<u32>,
    faces: Vec<u32>,
}

/// A mesh that is being refined. A triangle that it drops is left with three equal corners.
pub struct Refiner<'a, S> {
    mesh: &'a mut TriangleMesh,
    surface: S,
    options: &'a Options,
    scratch: &'a mut Scratch,
    /// The triangles that count towards the limit but are not in this mesh.
    elsewhere: usize,
    pub dropped: usize,
    /// Triangles after this one are still to be measured, so need not be noted as touched.
    frontier: u32,
}

/// An edge of a triangle, in the order of halving: longest first, then by its ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    squared_length_bits: u64,
    ends: Reverse<u64>,
    edge: u32,
}

impl Candidate {
    fn squared_length(self) -> f64 {
        f64::from_bits(self.squared_length_bits)
    }
}

impl<'a, S: Surface> Refiner<'a, S> {
    pub fn new(
        mesh: &'a mut TriangleMesh,
        surface: S,
        options: &'a Options,
        scratch: &'a mut Scratch,
        elsewhere: usize,
    ) -> Self {
        scratch.touched.clear();
        scratch.flips.clear();
        Self { mesh, surface, options, scratch, elsewhere, dropped: 0, frontier: u32::MAX }
    }

    fn swaps(&self) -> bool {
        self.options.swapping != Swapping::None
    }

    #[inline(always)]
    fn ends(&self, edge: u32) -> [u32; 2] {
        [self.mesh.origin(edge), self.mesh.origin(next(edge))]
    }

    /// The longest edge of `triangle`, and its squared length.
    #[inline(always)]
    fn longest(&self, triangle: u32) -> (u32, f64) {
        let [a, b, c] = self.mesh.vertices(triangle);
        let length = |from, to| self.surface.squared_distance(from, to);
        let [ab, bc, ca] = [length(a, b), length(b, c), length(c, a)];
        let longer = |one: (u32, f64), other: (u32, f64)| {
            std::hint::select_unpredictable(other.1 > one.1, other, one)
        };
        longer(longer((3 * triangle, ab), (3 * triangle + 1, bc)), (3 * triangle + 2, ca))
    }

    /// Halves edges until none is too long. Each is the longest of all its triangles when it is halved.
    ///
    /// Triangles are taken in order, since following the changes would wander out of the cache.
    pub fn limit_length(&mut self) -> Result<(), Error> {
        let limit = self.options.too_long().powi(2);
        self.reserve_for_length()?;
        self.frontier = 0;
        while (self.frontier as usize) < self.mesh.triangle_count() {
            self.scratch.touched.try_push(self.frontier)?;
            while let Some(triangle) = self.scratch.touched.pop() {
                let (edge, length) = self.longest(triangle);
                if length <= limit {
                    continue;
                }
                let longer = self
                    .mesh
                    .other_faces(edge)
                    .map(|face| face / 3)
                    .find(|&face| self.longest(face).1 > length);
                match longer {
                    Some(face) => self.scratch.touched.try_extend([triangle, face].into_iter())?,
                    None => self.bisect(edge)?,
                }
            }
            self.frontier += 1;
        }
        Ok(())
    }

    /// Fails at once if even the fewest triangles that could meet the length limit are too many.
    fn reserve_for_length(&mut self) -> Result<(), Error> {
        let (limit, mut area, mut rim) = (self.options.too_long(), 0.0, 0.0);
        for (corners, twins) in
            self.mesh.corners.as_chunks::<3>().0.iter().zip(self.mesh.twins.as_chunks::<3>().0)
        {
            let [a, b, c] = corners.map(|vertex| self.surface.position(vertex));
            area += (b - a).cross(c - a).length() / 2.0;
            for (side, twin) in [b - a, c - b, a - c].into_iter().zip(twins) {
                rim += if *twin == OPEN { side.length() } else { 0.0 };
            }
        }
        // A triangle has at most three edges on the rim, and nearly all have at most one.
        let fewest = (area / (LARGEST_AREA * limit * limit))
            .max(rim / limit - 2.0 * self.mesh.triangle_count() as f64)
            as usize;
        self.options.admit(fewest.saturating_add(self.elsewhere))?;
        // Halving leaves edges between half the limit and all of it, so this many are as good as certain.
        Ok(self.mesh.reserve((2 * fewest).saturating_sub(self.mesh.triangle_count()))?)
    }

    /// Halves the longest edge of all until there are enough triangles.
    pub fn reach_count(&mut self) -> Result<(), Error> {
        let wanted = self.options.triangle_count as usize;
        self.mesh.reserve(wanted.saturating_sub(self.mesh.triangle_count()) + 1)?;
        let mut queue = BinaryHeap::new();
        while self.mesh.triangle_count() - self.dropped < wanted {
            // The queue holds only the band of lengths that is next in turn.
            let triangles = 0..self.mesh.triangle_count() as u32;
            let floor =
                triangles.clone().map(|triangle| self.longest(triangle).1).fold(0.0, f64::max)
                    * 0.7;
            if floor == 0.0 {
                return Err(Error::NoArea);
            }
            self.scratch.touched.try_extend(triangles)?;
            while self.mesh.triangle_count() - self.dropped < wanted {
                while let Some(triangle) = self.scratch.touched.pop() {
                    if self.longest(triangle).1 >= floor {
                        queue.try_reserve(1)?;
                        queue.extend(
                            (3 * triangle..3 * triangle + 3).map(|edge| self.candidate(edge)).max(),
                        );
                    }
                }
                let Some(first) = queue.pop() else { break };
                if self.candidate(first.edge) == first {
                    self.bisect(first.edge)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn candidate(&self, edge: u32) -> Candidate {
        let [a, b] = sorted(self.ends(edge));
        let ends = Reverse(u64::from(a) << 32 | u64::from(b));
        Candidate { squared_length_bits: self.surface.squared_distance(a, b).to_bits(), ends, edge }
    }
}

/// The ends of an edge, the lower first.
#[inline(always)]
pub fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// Whether `corners` are those of a triangle that refinement has not dropped.
#[inline(always)]
pub fn is_kept([a, b, _]: &[u32; 3]) -> bool {
    a != b
}
