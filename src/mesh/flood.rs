//! Flood fill, from triangle to triangle.

use super::TriangleMesh;
use crate::base::memory::{Grow, OutOfMemory};

impl TriangleMesh {
    /// Spreads from triangle `seed` across edges that are not fixed, open or a wall. `enter` is asked
    /// at each arrival whether to go on, and must say no to a triangle that it has seen.
    pub fn flood(
        &self,
        seed: u32,
        stack: &mut Vec<u32>,
        is_wall: impl Fn(u32) -> bool,
        mut enter: impl FnMut(u32) -> Result<bool, OutOfMemory>,
    ) -> Result<(), OutOfMemory> {
        stack.try_refill(seed, 1)?;
        while let Some(triangle) = stack.pop() {
            if enter(triangle)? {
                let ways = (3 * triangle..3 * triangle + 3).filter(|&edge| !is_wall(edge));
                stack.try_reserve(3)?;
                stack.extend(ways.filter_map(|edge| Some(self.free_twin(edge)? / 3)));
            }
        }
        Ok(())
    }
}
