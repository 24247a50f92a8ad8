//! The triangles that wait for quality refinement, roughly in order of their shortest edges.
//!
//! There are two first-in, first-out buckets for each power of two of the squared length.

use std::collections::VecDeque;

use crate::base::memory::{Grow, OutOfMemory};

/// A triangle that is too thin or too large.
#[derive(Clone, Copy)]
pub struct BadTriangle {
    /// Its shortest edge.
    pub edge: u32,
    /// Its vertices from that edge's origin on, which tell whether it is still in the mesh.
    pub vertices: [u32; 3],
}

pub struct BadTriangleQueue {
    buckets: Vec<VecDeque<BadTriangle>>,
    /// The buckets before this one are empty.
    lowest: usize,
    /// The rank of the first bucket, which takes all shorter edges too.
    first_rank: usize,
}

/// The exponent of a positive number, and the first bit of its fraction.
fn rank(squared_length: f64) -> usize {
    (squared_length.to_bits() >> 51) as usize
}

impl BadTriangleQueue {
    /// An empty queue that does not tell lengths below `shortest` apart.
    pub fn new(shortest: f64) -> Self {
        Self { buckets: Vec::new(), lowest: 0, first_rank: rank(shortest * shortest) }
    }

    #[inline]
    pub fn push(&mut self, triangle: BadTriangle, squared_length: f64) -> Result<(), OutOfMemory> {
        let bucket = rank(squared_length).saturating_sub(self.first_rank);
        while self.buckets.len() <= bucket {
            self.buckets.try_push(VecDeque::new())?;
        }
        self.buckets[bucket].try_reserve(1)?;
        self.buckets[bucket].push_back(triangle);
        self.lowest = self.lowest.min(bucket);
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Option<BadTriangle> {
        loop {
            if let Some(triangle) = self.buckets.get_mut(self.lowest)?.pop_front() {
                return Some(triangle);
            }
            self.lowest += 1;
        }
    }
}
