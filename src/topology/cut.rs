//! Cuts a face into triangles that have only its own corners, for the `TRIANGULATE` option.
//!
//! It is the triangulator's work, with two differences. A face that would need a new vertex is filled
//! as a folded one instead. And diagonals can avoid only the edges that the mesh has so far.

use glam::{DVec3, Vec3};

use super::faces::Faces;
use super::records::Position;
use crate::base::memory::{Grow, OutOfMemory};
use crate::triangulate::repeated_edges::{AVOIDANCES, DiagonalMender};
use crate::triangulate::{Format, Polygons, Triangulation, Triangulator};

/// Scratch memory, and the edges of the mesh's faces.
#[derive(Default)]
pub struct Cutter {
    triangulator: Triangulator,
    result: Triangulation,
    positions: Vec<Position>,
    /// The face's triangles, as places among its corners and as vertices of the mesh.
    by_corner: Vec<[u32; 3]>,
    by_vertex: Vec<[u32; 3]>,
    mender: DiagonalMender,
    /// How many of the mesh's faces `mender` knows the edges of.
    pub counted_faces: usize,
}

impl Cutter {
    /// The triangles of the face through `vertices`, as places among its corners, in its winding. The
    /// caller must add them to `faces`.
    pub fn cut(
        &mut self,
        vertices: &[i32],
        position: impl Fn(u32) -> Position + Copy,
        faces: &Faces,
    ) -> Result<&[[u32; 3]], OutOfMemory> {
        self.positions.clear();
        self.positions.try_extend(vertices.iter().map(|&vertex| position(vertex as u32)))?;
        self.triangulate()?;
        let named = |places: &[u32; 3]| places.map(|place| vertices[place as usize] as u32);
        self.by_corner
            .retain(|places| matches!(named(places), [a, b, c] if a != b && b != c && c != a));
        self.by_vertex.clear();
        self.by_vertex.try_extend(self.by_corner.iter().map(named))?;

        self.count_edges(faces)?;
        let position = |vertex| DVec3::from(Vec3::from(position(vertex)));
        for avoidance in AVOIDANCES {
            self.mender.mend(
                &mut self.by_vertex,
                position,
                Format::Float3.rounding(),
                avoidance,
            )?;
        }
        if self.by_corner.iter().map(named).ne(self.by_vertex.iter().copied()) {
            let mut by_index = Vec::new();
            by_index.try_extend((0..vertices.len()).map(|at| (vertices[at] as u32, at as u32)))?;
            by_index.sort_unstable();
            let place = |vertex| by_index[by_index.partition_point(|pair| pair.0 < vertex)].1;
            for (places, mended) in self.by_corner.iter_mut().zip(&self.by_vertex) {
                if named(places) != *mended {
                    *places = mended.map(place);
                }
            }
        }
        Ok(&self.by_corner)
    }

    /// Fills `by_corner`.
    fn triangulate(&mut self) -> Result<(), OutOfMemory> {
        let (count, points) = ([self.positions.len() as u32], self.positions[..].into());
        let face = Polygons::trusted(None, &count, None, self.positions.len());
        self.triangulator.triangulate_on_corners(points, face, &mut self.result)?;
        self.by_corner.clear();
        self.by_corner.try_extend(self.result.triangles().iter().copied())
    }

    /// Tells `mender` of the faces that were added whole since the last cut, and of this face's triangles.
    fn count_edges(&mut self, faces: &Faces) -> Result<(), OutOfMemory> {
        if self.counted_faces > faces.len() {
            (self.mender, self.counted_faces) = Default::default();
        }
        for corners in (self.counted_faces..faces.len()).filter_map(|face| faces.corners(face).ok())
        {
            self.mender.count_loop(bytemuck::cast_slice(corners))?;
        }
        self.counted_faces = faces.len() + self.by_vertex.len();
        self.by_vertex.iter().try_for_each(|triangle| self.mender.count_loop(triangle))
    }
}
