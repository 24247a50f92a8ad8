//! A mesh with its points and labels, and the edits that keep those in step: fixing, releasing and
//! flipping edges, and dropping triangles.

use glam::DVec2;

use crate::base::memory::{self, Grow, OutOfMemory};
use crate::mesh::delaunay::flip::{Retest, flip_stacked, illegal_twin, quad};
use crate::mesh::{FIXED, OPEN, TriangleMesh, next, previous};

/// A mesh with its points, and a label for each fixed or open half-edge.
///
/// Labels mean nothing here, except that those of two twins differ in their lowest bit only.
pub struct Constrained {
    /// The triangles.
    pub mesh: TriangleMesh,
    /// Where each vertex is.
    pub points: Vec<DVec2>,
    /// The label of each half-edge. Those of edges that may be flipped are stale.
    pub labels: Vec<u32>,
    /// How many triangles forced edges have replaced, as a measure of work.
    pub replaced: usize,
    /// An edge that leaves each vertex. It is empty once no more edges are to be forced.
    pub(super) leaving: Vec<u32>,
    /// Edges that wait for the flip test.
    pub(super) suspects: Vec<u32>,
    /// The triangles that the last trace crossed.
    pub(super) crossed: Vec<u32>,
    /// Their outer sides, on the right of the trace and on its left.
    pub(super) sides: [Vec<u32>; 2],
    /// The stack of the scan.
    pub(super) chain: Vec<u32>,
}

impl Constrained {
    /// Starts from the Delaunay `mesh` of `points`, which covers their convex hull.
    pub fn new(mesh: TriangleMesh, points: Vec<DVec2>) -> Result<Self, OutOfMemory> {
        let mut leaving = memory::zeroed(points.len())?;
        mesh.corners.iter().zip(0..).for_each(|(&vertex, edge)| leaving[vertex as usize] = edge);
        let labels = memory::zeroed(mesh.corners.len())?;
        let (suspects, crossed, sides, chain) = Default::default();
        Ok(Self { mesh, points, labels, replaced: 0, leaving, suspects, crossed, sides, chain })
    }

    /// Keeps only the triangles that are `wanted`, in their order. Only fixed edges may part those
    /// from the rest, and they become open. No edge can be forced afterwards.
    pub fn retain(&mut self, wanted: impl Fn(u32) -> bool) -> Result<(), OutOfMemory> {
        let Self { mesh, labels, .. } = self;
        self.leaving = Vec::new();
        let (mut numbers, mut count) = (memory::with_capacity(mesh.triangle_count())?, 0);
        numbers.extend((0..mesh.triangle_count() as u32).map(|triangle| {
            let is_wanted = wanted(triangle);
            count += u32::from(is_wanted);
            if is_wanted { count - 1 } else { OPEN }
        }));
        for (old, &new) in numbers.iter().enumerate().filter(|&(_, &new)| new != OPEN) {
            for (from, to) in (0..3).map(|corner| (3 * old + corner, 3 * new as usize + corner)) {
                let (link, twin) = (mesh.twins[from], mesh.twins[from] & !FIXED);
                mesh.twins[to] = match numbers.get(twin as usize / 3) {
                    None | Some(&OPEN) => OPEN,
                    Some(&across) => (3 * across + twin % 3) | link & FIXED,
                };
                (mesh.corners[to], labels[to]) = (mesh.corners[from], labels[from]);
            }
        }
        self.truncate(3 * count);
        Ok(())
    }

    /// The edges that leave `vertex`, counter-clockwise. It must not be on the hull.
    #[inline]
    pub fn edges_from(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let first = self.leaving[vertex as usize];
        let after = move |&edge: &u32| {
            Some(self.mesh.twins[previous(edge) as usize] & !FIXED).filter(|&edge| edge != first)
        };
        std::iter::successors(Some(first), after)
    }

    /// The edge between two vertices that are not on the hull, if there is one.
    #[inline]
    pub fn edge(&self, from: u32, to: u32) -> Option<u32> {
        self.edges_from(from).find(|&edge| self.mesh.origin(next(edge)) == to)
    }

    /// The positions of the two ends of `edge`.
    #[inline]
    pub fn end_points(&self, edge: u32) -> [DVec2; 2] {
        self.mesh.ends(edge).map(|end| self.points[end as usize])
    }

    /// Fixes `edge`, which is not open, and gives it `label`.
    #[inline]
    pub fn fix(&mut self, edge: u32, label: u32) {
        self.mesh.fix(edge);
        self.labels[edge as usize] = label;
        self.labels[(self.mesh.twins[edge as usize] & !FIXED) as usize] = label ^ 1;
    }

    /// Lets the fixed `edge` be flipped again, and flips whatever then needs it.
    pub fn release(&mut self, edge: u32) -> Result<(), OutOfMemory> {
        self.release_and_tell(edge, &mut |_| Ok(()))
    }

    fn release_and_tell(
        &mut self,
        edge: u32,
        changed: &mut dyn FnMut(u32) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        self.mesh.join(edge, self.mesh.twins[edge as usize] & !FIXED);
        self.suspects.try_push(edge)?;
        self.flip_suspects(Retest::AllSides, 0, |edge| changed(edge / 3))
    }

    /// Replaces the fixed `edge` by the other two sides of its triangle. Those that are fixed or open
    /// already keep their labels. `changed` is told every triangle that may have changed.
    #[cold]
    pub fn bend_through_apex(
        &mut self,
        edge: u32,
        mut changed: impl FnMut(u32) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        for side in [next(edge), previous(edge)] {
            if self.mesh.free_twin(side).is_some() {
                self.fix(side, self.labels[edge as usize] ^ 1);
            }
        }
        self.release_and_tell(edge, &mut changed)
    }

    /// Appends `point`, and makes room for the two triangles that it will add.
    #[inline]
    pub fn add_vertex(&mut self, point: DVec2) -> Result<u32, OutOfMemory> {
        self.reserve(2)?;
        self.points.try_push(point)?;
        if !self.leaving.is_empty() {
            self.leaving.try_push(0)?;
        }
        Ok(self.points.len() as u32 - 1)
    }

    /// The corners of the triangle of `edge`, from its origin.
    #[inline]
    pub fn corner_points(&self, edge: u32) -> [DVec2; 3] {
        let at = |edge| self.points[self.mesh.origin(edge) as usize];
        [at(edge), at(next(edge)), at(previous(edge))]
    }

    /// Makes room for this many more `triangles`.
    #[inline]
    pub fn reserve(&mut self, triangles: usize) -> Result<(), OutOfMemory> {
        self.mesh.reserve(triangles)?;
        Ok(self.labels.try_reserve(3 * triangles)?)
    }

    pub(super) fn truncate(&mut self, edges: u32) {
        for array in [&mut self.mesh.corners, &mut self.mesh.twins, &mut self.labels] {
            array.truncate(edges as usize);
        }
    }

    /// Flips the suspects, but no edge whose twin is below `lowest_twin`. `settled` is told
    /// each edge that passes its test.
    #[inline]
    pub(super) fn flip_suspects(
        &mut self,
        retest: Retest,
        lowest_twin: u32,
        mut settled: impl FnMut(u32) -> Result<(), OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        let Self { mesh, points, labels, leaving, suspects, .. } = self;
        flip_stacked(mesh, suspects, retest, |mesh, edge| {
            let is_in_range = mesh.twins[edge as usize] >= lowest_twin;
            let Some(twin) = is_in_range.then(|| illegal_twin(mesh, points, edge)).flatten() else {
                return settled(edge).map(|()| None);
            };
            labels[edge as usize] = labels[previous(twin) as usize];
            labels[twin as usize] = labels[previous(edge) as usize];
            if !leaving.is_empty() {
                let [a, b, c, d] = quad(mesh, edge, twin);
                (leaving[a], leaving[b]) = (next(twin), next(edge));
                (leaving[c], leaving[d]) = (twin, edge);
            }
            Ok(Some(twin))
        })
    }
}
