//! Forces an edge between two vertices into a constrained Delaunay mesh.
//!
//! The triangles that the edge crosses give way to two polygons. Each is visible from the edge, so one
//! scan fills it, and flips then make it Delaunay. Nothing changes outside those triangles.
//!
//! The scan is from Toussaint and Avis, "On a convex hull algorithm for polygons and its application
//! to triangulation problems" (1982).

use super::constrained::Constrained;
use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::predicates::orient;
use crate::mesh::delaunay::flip::Retest;
use crate::mesh::{FIXED, OPEN, TriangleMesh, next, previous};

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
}
