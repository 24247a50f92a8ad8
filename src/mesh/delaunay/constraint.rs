//! Constrained Delaunay meshes of the plane: forcing edges in, and adding vertices among them.
//!
//! Invariant: after each public method, every edge that is neither fixed nor open is Delaunay. The
//! triangles that a forced edge crosses give way to two polygons. Each is visible from the edge, so
//! one scan fills it, and flips then make it Delaunay.
//!
//! The scan is from Toussaint and Avis, "On a convex hull algorithm for polygons and its application
//! to triangulation problems" (1982).

use glam::DVec2;

use super::flip::{Retest, flip_stacked, illegal_twin, quad};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::predicates::{in_circle, orient};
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
    leaving: Vec<u32>,
    /// Edges that wait for the flip test.
    suspects: Vec<u32>,
    /// The triangles that the last trace crossed.
    crossed: Vec<u32>,
    /// Their outer sides, on the right of the trace and on its left.
    sides: [Vec<u32>; 2],
    /// The stack of the scan.
    chain: Vec<u32>,
}

/// How far [`Constrained::force`] came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forced {
    /// It made a fixed edge to this vertex, which is the first that lies exactly on the way.
    Reached(u32),
    /// This fixed edge already runs to that first vertex. Nothing has changed.
    Overlaps(u32),
    /// This fixed edge crosses the way before any vertex. Nothing has changed.
    Crosses(u32),
}

/// What a straight line from a vertex meets first.
enum Trace {
    /// It runs along this edge.
    Along(u32),
    /// It crosses triangles to reach this vertex.
    Across(u32),
    /// It crosses this fixed edge.
    Blocked(u32),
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

    /// Starts a fixed edge with `label` at `from`, towards `to`. Neither may be on the hull.
    #[inline]
    pub fn force(&mut self, from: u32, to: u32, label: u32) -> Result<Forced, OutOfMemory> {
        Ok(match self.trace(from, to, true)? {
            Trace::Along(edge) if self.mesh.free_twin(edge).is_none() => Forced::Overlaps(edge),
            Trace::Along(edge) => {
                self.fix(edge, label);
                Forced::Reached(self.mesh.origin(next(edge)))
            }
            Trace::Across(vertex) => {
                self.replace_crossed(label)?;
                Forced::Reached(vertex)
            }
            Trace::Blocked(edge) => Forced::Crosses(edge),
        })
    }

    /// The first vertex after `from` that is exactly on the way to `to`, whatever edges cross it.
    pub fn first_vertex_towards(&mut self, from: u32, to: u32) -> Result<u32, OutOfMemory> {
        Ok(match self.trace(from, to, false)? {
            Trace::Along(edge) => self.mesh.origin(next(edge)),
            Trace::Across(vertex) => vertex,
            Trace::Blocked(_) => unreachable!("the trace does not stop at fixed edges"),
        })
    }

    /// Follows the straight line from `from` to `to`, and fills `crossed` and `sides`.
    fn trace(&mut self, from: u32, to: u32, stops_at_fixed: bool) -> Result<Trace, OutOfMemory> {
        if let Some(edge) = self.edge(from, to) {
            return Ok(Trace::Along(edge));
        }
        let (mesh, points) = (&self.mesh, &self.points);
        let (start, goal) = (points[from as usize], points[to as usize]);
        let at = |edge: u32| points[mesh.origin(edge) as usize];
        let side = |edge: u32| orient(start, goal, at(edge));
        let first = self
            .edges_from(from)
            .find(|&edge| side(next(edge)) <= 0.0 && side(previous(edge)) > 0.0)
            .expect("the triangles round a vertex cover every direction");
        if side(next(first)) == 0.0 {
            return Ok(Trace::Along(first));
        }
        let [right, left] = &mut self.sides;
        right.try_refill(first, 1)?;
        left.try_refill(previous(first), 1)?;
        self.crossed.try_refill(first / 3, 1)?;
        let mut exit = next(first);
        loop {
            let link = mesh.twins[exit as usize];
            if stops_at_fixed && link & FIXED != 0 {
                return Ok(Trace::Blocked(exit));
            }
            let entry = link & !FIXED;
            self.crossed.try_push(entry / 3)?;
            let turn = side(previous(entry));
            if turn <= 0.0 {
                right.try_push(next(entry))?;
                exit = previous(entry);
            }
            if turn >= 0.0 {
                left.try_push(previous(entry))?;
                exit = next(entry);
            }
            if turn == 0.0 {
                return Ok(Trace::Across(mesh.origin(previous(entry))));
            }
        }
    }

    /// Replaces the triangles that the last trace crossed by as many that have it as a fixed edge.
    ///
    /// The new ones are made after the end of the mesh, since the old ones' links are still needed.
    fn replace_crossed(&mut self, label: u32) -> Result<(), OutOfMemory> {
        let (first_new, count) = (self.mesh.corners.len() as u32, self.crossed.len());
        self.reserve(count)?;
        self.labels.resize(self.labels.len() + 3 * count, 0);
        self.sides[1].reverse();
        let [backward, forward] = [self.fill(0, first_new)?, self.fill(1, first_new)?];
        self.mesh.join(forward, backward);
        self.fix(forward, label);
        self.flip_suspects(Retest::AllSides, first_new, |_| Ok(()))?;
        for (&triangle, new) in self.crossed.iter().zip((first_new..).step_by(3)) {
            self.mesh.move_triangle(new / 3, triangle);
            for (from, to) in (new..new + 3).zip(3 * triangle..) {
                self.labels[to as usize] = self.labels[from as usize];
                self.leaving[self.mesh.origin(to) as usize] = to;
            }
        }
        self.truncate(first_new);
        self.replaced += count;
        Ok(())
    }

    /// Fills the polygon within one list of `sides`, and returns its side along the new edge.
    fn fill(&mut self, list: usize, first_new: u32) -> Result<u32, OutOfMemory> {
        let Self { mesh, points, labels, sides, chain, suspects, .. } = self;
        // The chain holds old sides, which face the polygon, and new diagonals, which face away.
        let ends = |mesh: &TriangleMesh, edge: u32| {
            let [a, b] = mesh.ends(edge);
            if edge < first_new { [a, b] } else { [b, a] }
        };
        chain.clear();
        for mut later in sides[list].iter().copied() {
            while let Some(&earlier) = chain.last() {
                let ([a, b], [_, c]) = (ends(mesh, earlier), ends(mesh, later));
                if orient(points[a as usize], points[b as usize], points[c as usize]) <= 0.0 {
                    break;
                }
                let first = mesh.corners.len() as u32;
                mesh.corners.extend([a, b, c]);
                mesh.twins.extend([OPEN; 3]);
                for (edge, side) in [(earlier, first), (later, first + 1)] {
                    if edge < first_new {
                        mesh.move_links(edge, side);
                        labels[side as usize] = labels[edge as usize];
                    } else {
                        mesh.join(edge, side);
                        suspects.try_push(side)?;
                    }
                }
                chain.pop();
                later = first + 2;
            }
            chain.try_push(later)?;
        }
        assert_eq!(chain.len(), 1, "a polygon that is visible from one edge is filled by one scan");
        Ok(chain[0])
    }

    /// Whether `edge` can be split at `point`, which may be a little off it.
    #[inline]
    pub fn can_split(&self, edge: u32, point: DVec2) -> bool {
        let [a, b] = self.end_points(edge);
        self.can_split_face(edge, point)
            && (self.mesh.other_faces(edge).all(|twin| self.can_split_face(twin, point))
                || orient(a, b, point) > 0.0)
    }

    /// Whether splitting the triangle of `edge` at `point` leaves no triangle turned over.
    #[inline]
    fn can_split_face(&self, edge: u32, point: DVec2) -> bool {
        let ends = self.mesh.ends(edge);
        self.will_face(next(edge), point, ends) && self.will_face(previous(edge), point, ends)
    }

    /// Whether `point` is on the inner side of `edge`, or flips will replace that by edges where it is.
    #[inline]
    fn will_face(&self, mut edge: u32, point: DVec2, split_ends: [u32; 2]) -> bool {
        let faces = |edge: u32| {
            let [a, b] = self.end_points(edge);
            orient(a, b, point) > 0.0
        };
        while !faces(edge) {
            let Some(twin) = self.mesh.free_twin(edge) else { return false };
            let [a, b, c] = self.corner_points(twin);
            // Flips that came round to the split edge would need triangles that the split changes.
            if in_circle(a, b, c, point) <= 0.0
                || split_ends.contains(&self.mesh.origin(previous(twin)))
            {
                return false;
            }
            // A point in a triangle's circle is beyond one of its sides at most.
            edge = if faces(next(twin)) { previous(twin) } else { next(twin) };
        }
        true
    }

    /// Adds a vertex at a `point` that [can split](Self::can_split) `edge`, and returns it. If the
    /// edge is fixed or open, so are its halves, with its label.
    ///
    /// `changed` is told every triangle that is new or has changed, some perhaps more than once.
    pub fn split_edge(
        &mut self,
        edge: u32,
        point: DVec2,
        mut changed: impl FnMut(u32) -> Result<(), OutOfMemory>,
    ) -> Result<u32, OutOfMemory> {
        let (vertex, link) = (self.add_vertex(point)?, self.mesh.twins[edge as usize]);
        let (twin, label) = (link & !FIXED, self.labels[edge as usize]);
        let splits_twin = link != OPEN && self.can_split_face(twin, point);
        let is_in_circle = |face: u32| {
            let [a, b, c] = self.corner_points(face);
            in_circle(a, b, c, point) > 0.0
        };
        let is_in_circles = is_in_circle(edge) && (!splits_twin || is_in_circle(twin));
        let half = self.split_face(edge, vertex)?;
        let mut gap = None;
        if splits_twin {
            let other_half = self.split_face(twin, vertex)?;
            for (one, other) in [(edge, other_half), (twin, half)] {
                self.mesh.twins[one as usize] = other | link & FIXED;
                self.mesh.twins[other as usize] = one | link & FIXED;
            }
        } else if link != OPEN {
            // The triangle across is a needle that cannot be split. The old edge stays, unfixed.
            self.mesh.join(edge, twin);
            gap = Some(self.fill_gap(edge, half));
            self.fix(edge, label);
            self.fix(half, label);
        }
        // Rounding can put the point outside a large circle. Then the edges to it are in doubt too.
        let mut spokes = Vec::new();
        self.flip_suspects(Retest::FacingApex, 0, |edge| {
            if !is_in_circles {
                spokes.try_push(next(edge))?;
            }
            changed(edge / 3)
        })?;
        if !is_in_circles || gap.is_some() {
            self.suspects.try_extend(gap.into_iter())?;
            self.suspects.try_extend(spokes.into_iter())?;
            self.flip_suspects(Retest::AllSides, 0, |edge| changed(edge / 3))?;
        }
        Ok(vertex)
    }

    /// The vertex at `point`, which is added unless it is there. It is looked for from `triangle`, and
    /// must be inside the hull. Edges must still be forcible: see [`retain`](Self::retain).
    pub fn insert(&mut self, point: DVec2, mut triangle: u32) -> Result<u32, OutOfMemory> {
        // Across fixed edges a walk could go round in a circle, unless it picks its exits at random.
        let mut random = 0u32;
        loop {
            random = random.wrapping_add(1).wrapping_mul(0x9e37_79b9);
            let first = 3 * triangle + (random >> 16) % 3;
            let edges = [first, next(first), previous(first)];
            let side = |&edge: &u32| {
                let [a, b] = self.end_points(edge);
                orient(a, b, point)
            };
            if let Some(exit) = edges.into_iter().find(|edge| side(edge) < 0.0) {
                triangle = (self.mesh.twins[exit as usize] & !FIXED) / 3;
            } else if let Some(at) = edges.iter().find(|&&edge| self.end_points(edge)[0] == point) {
                return Ok(self.mesh.origin(*at));
            } else if let Some(edge) = edges.into_iter().find(|edge| side(edge) == 0.0) {
                return self.split_edge(edge, point, |_| Ok(()));
            } else {
                return self.split_triangle(triangle, point);
            }
        }
    }

    /// Adds a vertex at `point`, which is strictly inside `triangle`, and returns it.
    fn split_triangle(&mut self, triangle: u32, point: DVec2) -> Result<u32, OutOfMemory> {
        let (vertex, edge) = (self.add_vertex(point)?, 3 * triangle);
        let half = self.split_face(edge, vertex)?;
        let base = self.fill_gap(edge, half);
        self.suspects.try_push(base)?;
        self.flip_suspects(Retest::FacingApex, 0, |_| Ok(()))?;
        Ok(vertex)
    }

    /// [`TriangleMesh::split_face`], which also makes suspects of the two edges that face `vertex`.
    #[inline]
    fn split_face(&mut self, edge: u32, vertex: u32) -> Result<u32, OutOfMemory> {
        let half = self.mesh.split_face(edge, vertex);
        self.labels.extend([self.labels[edge as usize], self.labels[next(edge) as usize], 0]);
        self.note_leaving(half..half + 3);
        self.suspects.try_extend([previous(edge), half + 1].into_iter())?;
        Ok(half)
    }

    /// Adds the triangle between the two halves of a split `edge` and where it was. Returns the side
    /// that takes its place.
    fn fill_gap(&mut self, edge: u32, half: u32) -> u32 {
        let Self { mesh, labels, .. } = self;
        let base = mesh.corners.len() as u32;
        mesh.corners.extend([mesh.origin(edge), mesh.origin(next(half)), mesh.origin(half)]);
        mesh.twins.extend([OPEN; 3]);
        labels.extend([labels[edge as usize], 0, 0]);
        mesh.move_links(edge, base);
        mesh.join(base + 1, half);
        mesh.join(base + 2, edge);
        self.note_leaving(base..base + 3);
        base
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

    fn note_leaving(&mut self, edges: std::ops::Range<u32>) {
        if !self.leaving.is_empty() {
            edges.for_each(|edge| self.leaving[self.mesh.origin(edge) as usize] = edge);
        }
    }

    /// Makes room for this many more `triangles`.
    #[inline]
    pub fn reserve(&mut self, triangles: usize) -> Result<(), OutOfMemory> {
        self.mesh.reserve(triangles)?;
        Ok(self.labels.try_reserve(3 * triangles)?)
    }

    fn truncate(&mut self, edges: u32) {
        for array in [&mut self.mesh.corners, &mut self.mesh.twins, &mut self.labels] {
            array.truncate(edges as usize);
        }
    }

    /// Flips the suspects, but no edge whose twin is below `lowest_twin`. `settled` is told
    /// each edge that passes its test.
    #[inline]
    fn flip_suspects(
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
