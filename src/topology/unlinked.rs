//! The faces that have been added but are not yet in the rings, and their corners.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::faces::Faces;

/// One corner of a face, seen from its vertex. It has the size of a slot, so that corners can be
/// sorted in the memory that their ring will take.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FaceCorner {
    /// The vertex that the face goes on to.
    pub to: i32,
    /// The vertex that it came from.
    pub from: i32,
    /// The index of the face.
    pub face: i32,
    /// Its position in the face.
    pub place: u32,
}

/// Calls `visit` with each corner of the faces in `range`, and its vertex.
#[inline]
pub fn for_each_corner(faces: &Faces, range: Range<usize>, mut visit: impl FnMut(i32, FaceCorner)) {
    faces.for_each(range, |face, vertices| {
        let face = face as i32;
        match *vertices {
            [a, b, c] => {
                visit(a, FaceCorner { to: b, from: c, face, place: 0 });
                visit(b, FaceCorner { to: c, from: a, face, place: 1 });
                visit(c, FaceCorner { to: a, from: b, face, place: 2 });
            }
            [first, .., mut from] => {
                for (place, &vertex) in vertices.iter().enumerate() {
                    let to = vertices.get(place + 1).copied().unwrap_or(first);
                    visit(vertex, FaceCorner { to, from, face, place: place as u32 });
                    from = vertex;
                }
            }
            _ => {}
        }
    });
}

/// Counts the corners of the faces that are not yet in the rings.
#[derive(Default)]
pub struct UnlinkedFaces {
    /// The first of them.
    pub first_face: usize,
    /// How many corners they have at each vertex.
    pub counts: Vec<u32>,
    /// How many corners they have in all.
    pub total: usize,
    /// An upper bound on `counts`.
    pub most: u32,
}

impl UnlinkedFaces {
    /// Counts a new face with these `vertices`.
    #[inline]
    pub fn add(&mut self, vertices: &[i32]) {
        let mut most = self.most;
        for &vertex in vertices {
            let count = &mut self.counts[vertex as usize];
            *count += 1;
            most = most.max(*count);
        }
        self.total += vertices.len();
        self.most = most;
    }

    /// Undoes [`Self::add`] for the faces from `first` on.
    pub fn remove(&mut self, faces: &Faces, first: usize) {
        faces.for_each(first..faces.len(), |_, vertices| {
            vertices.iter().for_each(|&vertex| self.counts[vertex as usize] -= 1);
            self.total -= vertices.len();
        });
    }
}
