//! The splits, tests and flips that make a mesh Delaunay, where it has no fixed edges.

use fearless_simd::Simd;
use glam::DVec2;

use crate::base::memory::{Grow, OutOfMemory};
use crate::geometry::circle_tests::in_circles;
use crate::geometry::predicates::in_circle;
use crate::mesh::{OPEN, TriangleMesh, flip, next, previous};

/// A mesh's arrays as slices of one length, which keeps a tight loop's checks few.
pub struct Links<'a> {
    corners: &'a mut [u32],
    twins: &'a mut [u32],
}

impl<'a> Links<'a> {
    #[inline(always)]
    pub fn of(mesh: &'a mut TriangleMesh) -> Self {
        Self { twins: &mut mesh.twins[..mesh.corners.len()], corners: &mut mesh.corners }
    }

    #[inline(always)]
    pub fn vertices(&self, triangle: u32) -> [u32; 3] {
        let first = 3 * triangle as usize;
        [self.corners[first], self.corners[first + 1], self.corners[first + 2]]
    }

    /// The vertex that faces the twin of `edge`, unless that is open.
    #[inline(always)]
    pub fn vertex_across(&self, edge: u32) -> Option<u32> {
        let twin = self.twins[edge as usize];
        (twin != OPEN).then(|| self.corners[previous(twin) as usize])
    }

    /// Points `twin` at `edge`, unless it is open.
    #[inline(always)]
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

/// Stands in for the vertex across an open edge: the filter never finds this in a circle.
pub const REMOTE: DVec2 = DVec2::splat(1e40);

/// The site that faces `twin`, which may be [`OPEN`].
#[inline(always)]
pub fn across(corners: &[u32], sites: &[DVec2], twin: u32) -> DVec2 {
    // As a `usize`, the edge before an open one is out of range too.
    let before = if twin.is_multiple_of(3) { twin as usize + 2 } else { twin as usize - 1 };
    *corners.get(before).map_or(&REMOTE, |&vertex| &sites[vertex as usize])
}

/// Whether `edge` is not Delaunay.
#[inline]
pub fn needs_flip(mesh: &TriangleMesh, sites: &[DVec2], edge: u32) -> bool {
    let site = |edge: u32| sites[mesh.origin(edge) as usize];
    mesh.free_twin(edge).is_some_and(|twin| {
        in_circle(site(edge), site(twin), site(previous(twin)), site(previous(edge))) > 0.0
    })
}

/// Whether every triangle is surely clockwise. Adds the edges that need a flip to `suspects`.
#[inline(always)]
pub fn is_clockwise<S: Simd>(
    simd: S,
    mesh: &TriangleMesh,
    sites: &[DVec2],
    suspects: &mut Vec<u32>,
) -> Result<bool, OutOfMemory> {
    const RUN: usize = 64;
    let mut unsure = [0; 3 * RUN + 1];
    for (first, run) in (0..).step_by(RUN).zip(mesh.twins.as_chunks::<3>().0.chunks(RUN)) {
        let mut count = 0;
        for (triangle, twins) in (first..).zip(run) {
            let [a, b, c] = mesh.sites(sites, triangle);
            let far = |corner: usize| across(&mesh.corners, sites, twins[corner]);
            // A remote site is outside a triangle's circle just if that is clockwise.
            let quads =
                [[a, b, c, a], [b, c, a, b], [far(0), far(1), far(2), REMOTE], [c, a, b, c]];
            let signs = in_circles(simd, quads);
            if signs & 0b1000_0000 == 0 {
                return Ok(false);
            }
            for corner in (0..3).take_while(|_| signs != 0b1010_1010) {
                let edge = 3 * triangle + corner;
                unsure[count] = edge;
                count +=
                    usize::from((signs >> (2 * corner) & 2 == 0) & (edge < twins[corner as usize]));
            }
        }
        for &edge in unsure[..count].iter().filter(|&&edge| needs_flip(mesh, sites, edge)) {
            suspects.try_push(edge)?;
        }
    }
    Ok(true)
}

/// Flips until the mesh is Delaunay, given all of the edges that may not be.
///
/// If `FACE_ONE` vertex, in a mesh that was Delaunay without it, the edges to it need no test.
pub fn flip_suspects<const FACE_ONE: bool>(
    mesh: &mut TriangleMesh,
    sites: &[DVec2],
    suspects: &mut Vec<u32>,
) -> Result<(), OutOfMemory> {
    while let Some(edge) = suspects.pop() {
        if needs_flip(mesh, sites, edge) {
            let twin = mesh.twins[edge as usize];
            mesh.flip(edge, twin);
            suspects.try_reserve(4)?;
            suspects.extend([edge, next(twin)]);
            if !FACE_ONE {
                suspects.extend([twin, next(edge)]);
            }
        }
    }
    Ok(())
}
