//! Adds a vertex to a constrained Delaunay mesh: splits an edge or a triangle, then flips.
//!
//! A point that splits an edge has been rounded, so it is usually a little off the edge. A split may
//! therefore turn a thin triangle over, and is allowed only where the flips will remove that triangle.
//!
//! After Lawson, "Software for C1 surface interpolation" (1977).

use glam::DVec2;

use super::constrained::Constrained;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::predicates::{in_circle, orient};
use crate::mesh::delaunay::flip::Retest;
use crate::mesh::{FIXED, OPEN, next, previous};

impl Constrained {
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

    /// `TriangleMesh::split_face`, which also makes suspects of the two edges that face `vertex`.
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

    fn note_leaving(&mut self, edges: std::ops::Range<u32>) {
        if !self.leaving.is_empty() {
            edges.for_each(|edge| self.leaving[self.mesh.origin(edge) as usize] = edge);
        }
    }
}
