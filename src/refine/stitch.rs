//! Links a list of triangles into a mesh that can be refined.

use glam::DVec3;

use super::high_valence_edges::{HighValenceEdges, has_high_valence};
use crate::base::memory::{self, OutOfMemory};
use crate::mesh::adjacency::{for_each_shared_edge, half_edges};
use crate::mesh::{FIXED, OPEN, next};

/// The `twins` array for the triangles with these `corners`, whose vertices are at `positions`.
///
/// Two opposed half-edges become free twins if `may_flip` says so. Any others with the same ends
/// form a fixed circle, or, if there are very many, stay open and are added to `unlinked`.
pub fn stitch(
    corners: &[u32],
    positions: &[DVec3],
    unlinked: &mut HighValenceEdges,
    may_flip: impl Fn(u32, u32) -> bool,
) -> Result<Vec<u32>, OutOfMemory> {
    let mut twins = memory::filled(OPEN, corners.len())?;
    for_each_shared_edge(half_edges(corners), positions.len(), |shared| {
        let faces = shared.iter().map(|face| face.index());
        let (first, last) = (shared[0].index(), shared[shared.len() - 1].index());
        if has_high_valence(faces.clone(), corners, positions) {
            return unlinked.add([first, next(first)].map(|edge| corners[edge as usize]));
        }
        let is_opposed = corners[first as usize] == corners[next(last) as usize];
        let flag = if shared.len() == 2 && is_opposed && may_flip(first, last) { 0 } else { FIXED };
        faces.fold(last, |earlier, face| {
            twins[earlier as usize] = face | flag;
            face
        });
        Ok(())
    })?;
    Ok(twins)
}
