//! The neighbours and the outline of a result, worked out from its triangles when they are asked for.

use super::{Error, Triangulation};
use crate::base::memory;
use crate::mesh::adjacency::{for_each_shared_edge, half_edges};
use crate::mesh::loops::Loops;
use crate::mesh::{OPEN, next};

/// In place of an edge, where there is none.
pub const NO_EDGE: u32 = OPEN;

impl Triangulation {
    /// For each directed edge, the opposed one. Edge `3t + k` runs from corner `k` of triangle `t` to
    /// the next corner, so the neighbouring triangle is its twin divided by 3.
    ///
    /// Edges pair by their indices. The twin is [`NO_EDGE`] unless just two triangles have the edge,
    /// in opposite directions. The lines and dots of a painting order do not count as triangles.
    pub fn twins(&self) -> Result<Vec<u32>, Error> {
        let corners = self.triangles().as_flattened();
        let mut twins = memory::filled(NO_EDGE, corners.len())?;
        for_each_shared_edge(half_edges(corners), self.next_point() as usize, |shared| {
            let mut edges =
                shared.iter().map(|edge| edge.index()).filter(|edge| self.is_triangle(edge / 3));
            if let (Some(one), Some(other), None) = (edges.next(), edges.next(), edges.next())
                && corners[one as usize] == corners[next(other) as usize]
            {
                (twins[one as usize], twins[other as usize]) = (other, one);
            }
            Ok(())
        })?;
        Ok(twins)
    }

    /// The loops of the edges that have no twin. The triangles are on their left, and where those
    /// touch at a vertex, each loop keeps to its own wedge.
    pub fn outline(&self) -> Result<Loops, Error> {
        let twins = self.twins()?;
        let mut visited = memory::zeroed::<bool>(twins.len())?;
        Ok(Loops::trace(
            (0..self.triangles().len() as u32).filter(|&triangle| self.is_triangle(triangle)),
            |edge| Some(twins[edge as usize]).filter(|&twin| twin != NO_EDGE),
            |edge| Ok(!std::mem::replace(&mut visited[edge as usize], true)),
        )?)
    }

    /// False for a line, (a, b, b), and a dot, (a, a, a).
    fn is_triangle(&self, triangle: u32) -> bool {
        let [_, b, c] = self.triangles()[triangle as usize];
        b != c
    }
}
