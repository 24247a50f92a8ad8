//! Chooses the edges to halve, to meet a length limit or to reach a count of triangles.
//!
//! Invariant: an edge is halved only when it is the longest of every triangle on it. The mesh then
//! stays free of T-junctions, and the smallest angle is at least half of what it was.
//!
//! After Rivara, "Algorithms for refining triangular grids suitable for adaptive and multigrid
//! techniques" (1984).

use super::tournament::Tournament;
use super::{Error, Surface, sorted};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::Grow;
use crate::mesh::{OPEN, TriangleMesh, next};

/// The area of an equilateral triangle with sides of 1: no triangle within that limit has more.
pub const LARGEST_AREA: f64 = 0.433_012_701_892_219_4;

/// What a refiner may do.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Whether to flip the edges round each new vertex, as far as [`Surface::wants_flip`] says.
    pub swaps: bool,
    /// The most triangles that there may be, in this mesh and elsewhere.
    pub triangle_limit: u32,
    /// The triangles that count towards the limit but are not in this mesh.
    pub triangles_elsewhere: usize,
}

/// Scratch memory for refinement.
#[derive(Debug, Default)]
pub struct Scratch {
    /// Triangles that have changed since they were last measured.
    pub(super) touched: Vec<u32>,
    /// Edges that wait for the flip test.
    pub flips: Vec<u32>,
    /// The half-edges of the edge that is being halved.
    pub(super) faces: Vec<u32>,
}

impl_heap_size!(Scratch: touched, flips, faces);

/// A mesh that is being refined. A sliver that it drops stays, with three equal corners, for the
/// caller to filter out by [`is_kept`](super::is_kept).
pub struct Refiner<'a, S: ?Sized> {
    pub(super) mesh: &'a mut TriangleMesh,
    pub(super) settings: Settings,
    pub(super) scratch: &'a mut Scratch,
    /// How many triangles have been dropped.
    pub dropped: usize,
    /// Triangles after this one are still to be measured, so need not be noted as touched.
    pub(super) frontier: u32,
    /// Last, so that rare cases can take it as `dyn Surface`, and be compiled only once.
    pub(super) surface: S,
}

/// An edge of a triangle, in the order of halving: longest first, then by its ends.
#[derive(Clone, Copy)]
struct Candidate {
    /// The bits of its squared length, which sort as the float does, and then those of its ends,
    /// inverted. As one number they compare without a branch.
    priority: u128,
    edge: u32,
}

impl<S: ?Sized> Refiner<'_, S> {
    /// Fails if this mesh may not have `triangles` in all.
    #[inline]
    pub(super) fn check_limit(&self, triangles: usize) -> Result<(), Error> {
        let Settings { triangle_limit: limit, triangles_elsewhere, .. } = self.settings;
        if triangles.saturating_add(triangles_elsewhere) > limit as usize {
            return Err(Error::TriangleLimit { limit });
        }
        Ok(())
    }

    /// The vertices at which `edge` starts and ends.
    #[inline]
    pub(super) fn ends(&self, edge: u32) -> [u32; 2] {
        [self.mesh.origin(edge), self.mesh.origin(next(edge))]
    }
}

impl<'a, S: Surface> Refiner<'a, S> {
    pub fn new(
        mesh: &'a mut TriangleMesh,
        surface: S,
        settings: Settings,
        scratch: &'a mut Scratch,
    ) -> Self {
        debug_assert_eq!(mesh.check_links(), Ok(()));
        scratch.touched.clear();
        scratch.flips.clear();
        Self { mesh, surface, settings, scratch, dropped: 0, frontier: u32::MAX }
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

    /// Halves edges until none is longer than `max_length`.
    ///
    /// Triangles are visited in the order in which they are stored, which is kinder to the cache
    /// than following the changes across the mesh.
    pub fn limit_length(&mut self, max_length: f64) -> Result<(), Error> {
        let limit = max_length.powi(2);
        self.reserve_for_length(max_length)?;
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
        debug_assert_eq!(self.mesh.check_links(), Ok(()));
        Ok(())
    }

    /// Fails at once if even the fewest triangles that could meet the length limit are too many.
    fn reserve_for_length(&mut self, limit: f64) -> Result<(), Error> {
        let (mut area, mut perimeter) = (0.0, 0.0);
        for (corners, twins) in
            self.mesh.corners.as_chunks::<3>().0.iter().zip(self.mesh.twins.as_chunks::<3>().0)
        {
            let [a, b, c] = corners.map(|vertex| self.surface.position(vertex));
            area += (b - a).cross(c - a).length() / 2.0;
            for (side, twin) in [b - a, c - b, a - c].into_iter().zip(twins) {
                perimeter += if *twin == OPEN { side.length() } else { 0.0 };
            }
        }
        // A triangle has at most three edges on the boundary, and nearly all have at most one.
        let fewest = (area / (LARGEST_AREA * limit * limit))
            .max(perimeter / limit - 2.0 * self.mesh.triangle_count() as f64)
            as usize;
        self.check_limit(fewest)?;
        // Halving leaves edges between half the limit and all of it, so twice as many are likely.
        Ok(self.mesh.reserve((2 * fewest).saturating_sub(self.mesh.triangle_count()))?)
    }

    /// Halves the longest edge of all until there are at least `wanted` triangles.
    pub fn reach_count(&mut self, wanted: usize) -> Result<(), Error> {
        if self.mesh.triangle_count() - self.dropped >= wanted {
            return Ok(());
        }
        self.mesh.reserve(wanted.saturating_sub(self.mesh.triangle_count()) + 1)?;
        let mut priorities = Tournament::new(wanted)?;
        self.scratch.touched.try_extend(0..self.mesh.triangle_count() as u32)?;
        let most_dropped = self.mesh.triangle_count() + 2 * wanted;
        while self.mesh.triangle_count() - self.dropped < wanted {
            // Edges a few roundings long give slivers as fast as they are split.
            if self.dropped > most_dropped {
                return Err(Error::LengthTooSmall);
            }
            priorities.grow_to(self.mesh.triangle_count())?;
            while let Some(triangle) = self.scratch.touched.pop() {
                priorities.set(triangle as usize, self.first_candidate(triangle).priority);
            }
            let has_length = |&(_, priority): &(usize, u128)| priority >> 64 != 0;
            let (triangle, _) = priorities.winner().filter(has_length).ok_or(Error::NoArea)?;
            self.bisect(self.first_candidate(triangle as u32).edge)?;
        }
        debug_assert_eq!(self.mesh.check_links(), Ok(()));
        Ok(())
    }

    /// The edge of `triangle` that is to be halved first.
    #[inline]
    fn first_candidate(&self, triangle: u32) -> Candidate {
        let ([a, b, c], first) = (self.mesh.vertices(triangle), 3 * triangle);
        let earlier = |one: Candidate, other: Candidate| {
            std::hint::select_unpredictable(other.priority > one.priority, other, one)
        };
        let two = earlier(self.candidate(first, [a, b]), self.candidate(first + 1, [b, c]));
        earlier(two, self.candidate(first + 2, [c, a]))
    }

    #[inline(always)]
    fn candidate(&self, edge: u32, ends: [u32; 2]) -> Candidate {
        let [a, b] = sorted(ends);
        let length = self.surface.squared_distance(a, b).to_bits();
        let ends = u64::from(a) << 32 | u64::from(b);
        Candidate { priority: u128::from(length) << 64 | u128::from(!ends), edge }
    }
}
