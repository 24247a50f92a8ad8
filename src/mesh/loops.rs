//! Traces the boundary of a set of triangles as closed loops of half-edges.
//!
//! From a boundary edge, the next one is found by turning about its end vertex through the set's own
//! triangles. So where the set touches itself at a vertex, each loop keeps to its own wedge.

use super::next;
use crate::base::memory::{self, Grow, OutOfMemory};

/// Closed loops of directed edges. Edge `3t + k` runs from corner `k` of triangle `t` to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loops {
    /// The edges of all loops. Each starts where the one before it ends.
    pub edges: Vec<u32>,
    /// Where each loop starts in `edges`, and then where the last one ends.
    pub starts: Vec<u32>,
}

impl Loops {
    /// The edges of each loop.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.starts.windows(2).map(|ends| &self.edges[ends[0] as usize..ends[1] as usize])
    }

    /// The boundary of `triangles`, which may repeat.
    ///
    /// `inner_twin` gives the edge opposed to one, if that is in the set too. `visit` is called for
    /// edges of the boundary, and returns true only the first time for each.
    pub(crate) fn trace(
        triangles: impl Iterator<Item = u32>,
        inner_twin: impl Fn(u32) -> Option<u32>,
        mut visit: impl FnMut(u32) -> Result<bool, OutOfMemory>,
    ) -> Result<Self, OutOfMemory> {
        let mut loops = Self { edges: Vec::new(), starts: memory::zeroed(1)? };
        let edges = triangles.flat_map(|triangle| 3 * triangle..3 * triangle + 3);
        for mut edge in edges.filter(|&edge| inner_twin(edge).is_none()) {
            let start = loops.edges.len();
            while visit(edge)? {
                loops.edges.try_push(edge)?;
                edge = next(edge);
                while let Some(twin) = inner_twin(edge) {
                    edge = next(twin);
                }
            }
            if loops.edges.len() > start {
                loops.starts.try_push(loops.edges.len() as u32)?;
            }
        }
        Ok(loops)
    }
}
