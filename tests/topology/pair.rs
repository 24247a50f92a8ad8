//! A mesh beside its model.

use trireme::topology::{Error, Mesh, Point, Position, Slot, Style};

use super::oracle::Oracle;
use super::shapes::{FaceList, place};

pub fn add(mesh: &mut Mesh, numbers: &[usize]) -> Result<Option<usize>, Error> {
    let points: Vec<_> = numbers.iter().map(|&number| Point::at(place(number))).collect();
    mesh.add_face(&points, Style::default())
}

pub fn all_rings(mesh: &mut Mesh) -> Vec<Vec<Slot>> {
    let (count, rings) = (mesh.vertices().len(), mesh.rings().unwrap());
    (0..count).map(|vertex| rings.ring(vertex).unwrap().to_vec()).collect()
}

/// A mesh and its model, which are told the same.
#[derive(Default)]
pub struct Pair {
    pub mesh: Mesh,
    pub oracle: Oracle,
}

impl Pair {
    /// The rings are read after each face for which `read` says so.
    pub fn of(faces: &FaceList, mut read: impl FnMut() -> bool) -> Self {
        let mut pair = Self::default();
        for (number, face) in faces.iter().enumerate() {
            let style = Style { part: i32::from(number % 5 == 1), material: number / 7 % 2 };
            pair.add(&face.iter().map(|&point| place(point)).collect::<Vec<_>>(), style);
            if read() {
                pair.mesh.rings().unwrap();
            }
        }
        pair
    }

    pub fn add(&mut self, positions: &[Position], style: Style) {
        let points: Vec<_> = positions.iter().copied().map(Point::at).collect();
        assert_eq!(self.mesh.add_face(&points, style), Ok(self.oracle.add(positions, style)));
    }

    pub fn add_batch(&mut self, faces: &[Vec<Position>], style: Style) {
        let first = self.mesh.add_batch(style, None, |batch| {
            faces.iter().try_for_each(|face| {
                batch.add_face(&face.iter().copied().map(Point::at).collect::<Vec<_>>(), None)
            })
        });
        assert_eq!(first, Ok(faces.iter().filter_map(|face| self.oracle.add(face, style)).min()));
    }

    pub fn split(&mut self, range: std::ops::Range<usize>) {
        self.mesh.split(range.clone()).unwrap();
        self.oracle.split(range);
    }

    pub fn split_all(&mut self) {
        self.split(0..self.oracle.positions.len());
    }

    pub fn check(&mut self) {
        self.oracle.check(&mut self.mesh);
    }

    /// Replaces the mesh by a copy made through the setters alone.
    pub fn rebuild(&mut self) -> Result<(), Error> {
        let (rings, mut copy) = (all_rings(&mut self.mesh), Mesh::default());
        copy.set_epsilon(self.oracle.epsilon)?;
        copy.set_vertex_count(rings.len())?;
        copy.set_face_count(self.mesh.faces().len())?;
        for (index, (vertex, ring)) in self.mesh.vertices().iter().zip(&rings).enumerate() {
            copy.set_position(index, vertex.position)?;
            copy.set_next_copy(index, vertex.next_copy)?;
            *copy.vertex_flags_mut(index)? = vertex.flags;
            copy.set_degree(index, ring.len())?;
            ring.iter().enumerate().try_for_each(|(at, &slot)| copy.set_slot(index, at, slot))?;
        }
        for (index, corners) in self.mesh.faces().iter().enumerate() {
            copy.set_corner_count(index, corners.len())?.copy_from_slice(corners);
            copy.set_style(index, self.mesh.faces().style(index)?)?;
        }
        self.mesh = copy;
        Ok(())
    }
}
