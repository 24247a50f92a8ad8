//! Forcing edges into a mesh of the plane.
//!
//! The triangles that an edge crosses give way to two polygons, each of which is visible from the
//! edge and so can be filled by one scan (Toussaint and Avis, "On a Convex Hull Algorithm for
//! Polygons and its Application to Triangulation Problems", 1982).

use glam::DVec2;

use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::predicates::orient;
use crate::mesh::{FIXED, OPEN, TriangleMesh, next, previous};

/// A counter-clockwise mesh that is being given edges. Replaced triangles stay, unlinked.
pub struct Constrained<'a> {
    mesh: TriangleMesh,
    points: &'a [DVec2],
    /// An edge that leaves each vertex.
    leaving: Vec<u32>,
    /// The outer sides of the crossed triangles, on the right of the new edge and on its left.
    sides: [Vec<u32>; 2],
    chain: Vec<u32>,
}

impl<'a> Constrained<'a> {
    /// Starts from `mesh`, whose vertices are at `points`.
    pub fn new(mesh: TriangleMesh, points: &'a [DVec2]) -> Result<Self, OutOfMemory> {
        let mut leaving = memory::zeroed(points.len())?;
        mesh.corners.iter().zip(0..).for_each(|(&vertex, edge)| leaving[vertex as usize] = edge);
        Ok(Self { mesh, points, leaving, sides: Default::default(), chain: Vec::new() })
    }

    /// The mesh so far.
    pub fn mesh(&self) -> &TriangleMesh {
        &self.mesh
    }

    /// The edge between two vertices that are not on the rim, if there is one.
    pub fn edge(&self, from: u32, to: u32) -> Option<u32> {
        self.fan(from).find(|&edge| self.mesh.origin(next(edge)) == to)
    }

    /// The edges that leave `vertex`, which is not on the mesh's rim.
    fn fan(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let first = self.leaving[vertex as usize];
        let after = move |&edge: &u32| {
            Some(self.mesh.twins[previous(edge) as usize] & !FIXED).filter(|&edge| edge != first)
        };
        std::iter::successors(Some(first), after)
    }

    /// Makes a fixed edge between two vertices that are not on the rim. False if it would pass
    /// through a vertex or cross a fixed edge.
    pub fn insert(&mut self, from: u32, to: u32) -> Result<bool, OutOfMemory> {
        let end = |edge: u32| self.mesh.origin(next(edge));
        let side = |vertex: u32| {
            orient(
                self.points[from as usize],
                self.points[to as usize],
                self.points[vertex as usize],
            )
        };
        if let Some(edge) = self.edge(from, to) {
            self.mesh.fix(edge);
            return Ok(true);
        }
        let Some(first) =
            self.fan(from).find(|&edge| side(end(edge)) < 0.0 && side(end(next(edge))) > 0.0)
        else {
            return Ok(false);
        };
        let [right, left] = &mut self.sides;
        right.try_refill(first, 1)?;
        left.try_refill(previous(first), 1)?;
        let mut crossed = next(first);
        loop {
            let Some(entry) = self.mesh.free_twin(crossed) else { return Ok(false) };
            let apex = self.mesh.origin(previous(entry));
            let turn = side(apex);
            if turn <= 0.0 {
                right.try_push(next(entry))?;
                crossed = previous(entry);
            }
            if turn >= 0.0 {
                left.try_push(previous(entry))?;
                crossed = next(entry);
            }
            match (turn == 0.0, apex == to) {
                (true, true) => break,
                (true, false) => return Ok(false),
                _ => {}
            }
        }
        left.reverse();
        let [Some(one), Some(other)] = [self.fill(0)?, self.fill(1)?] else { return Ok(false) };
        self.mesh.join(one, other);
        self.mesh.fix(one);
        Ok(true)
    }

    /// Fills the polygon within one list of `sides`, and returns its side along the new edge.
    fn fill(&mut self, list: usize) -> Result<Option<u32>, OutOfMemory> {
        let Self { mesh, points, leaving, sides, chain } = self;
        mesh.reserve(sides[list].len())?;
        let fresh = mesh.corners.len() as u32;
        // The chain holds old sides, which face the polygon, and new diagonals, which face away.
        let ends = |mesh: &TriangleMesh, edge: u32| {
            let [a, b] = [edge, next(edge)].map(|edge| mesh.origin(edge));
            if edge < fresh { [a, b] } else { [b, a] }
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
                    if edge < fresh { mesh.move_links(edge, side) } else { mesh.join(edge, side) }
                }
                [a, b, c]
                    .into_iter()
                    .zip(first..)
                    .for_each(|(vertex, edge)| leaving[vertex as usize] = edge);
                chain.pop();
                later = first + 2;
            }
            chain.try_push(later)?;
        }
        Ok(Some(chain[0]).filter(|_| chain.len() == 1))
    }
}
