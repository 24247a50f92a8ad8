//! The split and the flip of point insertion, for meshes that have no fixed edges.

use crate::mesh::{OPEN, TriangleMesh, flip, next, previous};

/// A mesh's arrays as slices of one length, so that a tight loop needs few bounds checks.
pub struct Links<'a> {
    corners: &'a mut [u32],
    twins: &'a mut [u32],
}

impl<'a> Links<'a> {
    #[inline]
    pub fn of(mesh: &'a mut TriangleMesh) -> Self {
        Self { twins: &mut mesh.twins[..mesh.corners.len()], corners: &mut mesh.corners }
    }

    #[inline]
    pub fn vertices(&self, triangle: u32) -> [u32; 3] {
        let first = 3 * triangle as usize;
        [self.corners[first], self.corners[first + 1], self.corners[first + 2]]
    }

    /// The vertex that faces the twin of `edge`, unless that is open.
    #[inline]
    pub fn vertex_across(&self, edge: u32) -> Option<u32> {
        let twin = self.twins[edge as usize];
        (twin != OPEN).then(|| self.corners[previous(twin) as usize])
    }

    /// Points `twin` at `edge`, unless it is open.
    #[inline]
    fn relink(&mut self, twin: u32, edge: u32) {
        if let Some(link) = self.twins.get_mut(twin as usize) {
            *link = edge;
        }
    }

    /// Cuts `triangle` into itself, `room` and the next, each with `vertex` as its last corner.
    ///
    /// Returns the three edges that face `vertex`, and their twins.
    #[inline(always)]
    pub fn split(&mut self, triangle: u32, vertex: u32, room: u32) -> [[u32; 3]; 2] {
        let ([a, b, c], old, new) =
            (self.vertices(triangle), 3 * triangle as usize, 3 * room as usize);
        let outside = [self.twins[old], self.twins[old + 1], self.twins[old + 2]];
        let [ab, bc, ca] = [3 * triangle, 3 * room, 3 * room + 3];
        self.corners[old + 2] = vertex;
        self.corners[new..new + 6].copy_from_slice(&[b, c, vertex, c, a, vertex]);
        (self.twins[old + 1], self.twins[old + 2]) = (bc + 2, ca + 1);
        let twins = [outside[1], ca + 2, ab + 1, outside[2], ab + 2, bc + 1];
        self.twins[new..new + 6].copy_from_slice(&twins);
        self.relink(outside[1], bc);
        self.relink(outside[2], ca);
        [[ab, bc, ca], outside]
    }

    /// Flips `edge`, if it still has `twin` and the vertex across it is `accepted`.
    ///
    /// Returns the two edges that then face the vertex that `edge` faced, and their twins.
    #[inline(always)]
    pub fn flip_if(
        &mut self,
        edge: u32,
        twin: u32,
        accepted: impl FnOnce(u32) -> bool,
    ) -> Option<[[u32; 2]; 2]> {
        let (before_twin, after_twin) = (previous(twin), next(twin));
        let far = self.corners[before_twin as usize];
        if self.twins[edge as usize] != twin || !accepted(far) {
            return None;
        }
        let outside = [self.twins[before_twin as usize], self.twins[after_twin as usize]];
        flip(self.corners, self.twins, edge, twin);
        Some([[edge, after_twin], outside])
    }
}
