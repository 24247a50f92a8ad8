//! Moving vertices, and flagging all that the move touches.

use super::faces::Faces;
use super::records::{BoundingBox, Position, Vertex, is_finite};
use super::{Error, Mesh, in_range};
use crate::base::memory;

impl Mesh {
    /// Moves every vertex to its entry of `positions`, welding none, and recomputes the box.
    ///
    /// The three change flags of vertices, and that of faces, then tell what this call changed.
    pub fn update(&mut self, positions: &[Position]) -> Result<(), Error> {
        let count = self.vertices.len();
        if count > 0 {
            in_range("position", count - 1, positions.len())?;
        }
        self.link()?;
        let mut flags: Vec<u8> = memory::with_capacity(count)?;
        let mut bounds = BoundingBox::default();
        for (vertex, &position) in self.vertices.iter().zip(positions) {
            if !is_finite(position) {
                return Err(Error::NotFinite);
            }
            bounds.include(position);
            flags.push(u8::from(vertex.position != position) * Vertex::CHANGED as u8);
        }
        let moved = |flags: &[u8], vertex: i32| flags[vertex as usize] & Vertex::CHANGED as u8 != 0;
        for vertex in 0..count {
            self.rings.check(vertex, self.faces.len())?;
            if self.rings.ring(vertex)?.iter().any(|slot| moved(&flags, slot.vertex)) {
                flags[vertex] |= Vertex::NEIGHBOR_CHANGED as u8;
            }
        }
        let mut changed_faces: Vec<bool> = memory::with_capacity(self.faces.len())?;
        for corners in self.faces.iter() {
            let mut changed = false;
            for &vertex in corners {
                in_range("vertex", vertex as usize, count)?;
                changed |= moved(&flags, vertex);
            }
            if changed {
                corners.iter().for_each(|&at| flags[at as usize] |= Vertex::FACE_CHANGED as u8);
            }
            changed_faces.push(changed);
        }

        const CHANGES: i32 = Vertex::CHANGED | Vertex::NEIGHBOR_CHANGED | Vertex::FACE_CHANGED;
        let vertex_flags = self.vertices.flags.first_mut(count)?;
        let face_flags = self.faces.flags.first_mut(changed_faces.len())?;
        for (old, new) in vertex_flags.iter_mut().zip(flags) {
            *old = *old & !CHANGES | i32::from(new);
        }
        for (old, changed) in face_flags.iter_mut().zip(changed_faces) {
            *old = *old & !Faces::CHANGED | if changed { Faces::CHANGED } else { 0 };
        }
        self.vertices.set_positions(positions);
        self.vertices.bounds = bounds;
        Ok(())
    }
}
