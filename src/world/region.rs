//! The outlines of regions made of triangles.

use hashbrown::HashMap;

use super::{Error, World};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::mesh::next;

/// Closed loops of directed edges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loops {
    /// The edges of all loops. Each starts where the one before it ends, once welded.
    pub edges: Vec<u32>,
    /// Where each loop starts in `edges`, and then where the last one ends.
    pub starts: Vec<u32>,
}

impl Loops {
    /// The edges of each loop.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.starts.windows(2).map(|ends| &self.edges[ends[0] as usize..ends[1] as usize])
    }
}

impl World {
    /// The loops that part `triangles`, in any order and with any repeats, from the rest.
    ///
    /// The edges are the region's own, so it is on their right: they run clockwise round an island
    /// and the other way round a lake. Triangles that meet only at a vertex are not joined there.
    pub fn outline(&self, triangles: &[u32]) -> Result<Loops, Error> {
        // Which edges of each member have been traced. A map keeps a small region's cost small.
        let mut traced = HashMap::<u32, [bool; 3]>::new();
        let members = triangles.len().min(self.triangles().len());
        traced.try_reserve(members).map_err(|_| OutOfMemory)?;
        for &triangle in triangles {
            self.check_triangle(triangle)?;
            traced.entry(triangle).or_default();
        }
        let twin = |edge: u32| self.twins()[edge as usize];
        let mut loops = Loops { edges: Vec::new(), starts: memory::zeroed(1)? };
        for mut edge in triangles.iter().flat_map(|&triangle| 3 * triangle..3 * triangle + 3) {
            if traced.contains_key(&(twin(edge) / 3)) {
                continue;
            }
            let start = loops.edges.len();
            while let Some(marks) = traced.get_mut(&(edge / 3))
                && !std::mem::replace(&mut marks[edge as usize % 3], true)
            {
                loops.edges.try_push(edge)?;
                edge = next(edge);
                while traced.contains_key(&(twin(edge) / 3)) {
                    edge = next(twin(edge));
                }
            }
            if loops.edges.len() > start {
                loops.starts.try_push(loops.edges.len() as u32)?;
            }
        }
        Ok(loops)
    }
}
