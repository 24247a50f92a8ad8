//! The vertices of a mesh, and the hash tables (`Welder`s) that find them by position.
//!
//! Each table holds some prefix of the vertices, at their `weld_position`s. The one in use is
//! brought up to date by the next add.

use super::add::Point;
use super::records::{Bounds, Position, Vertex};
use super::stable_vec::StableVec;
use super::weld::{Key, Welder};
use super::{Error, MAX_COUNT, in_range, out_of_range};
use crate::base::memory::Grow;

/// The vertices of a mesh.
#[derive(Default)]
pub struct Vertices {
    pub(super) records: StableVec<Vertex>,
    pub(super) bounds: Bounds,
    /// The table whose cells suit the present tolerance.
    pub(super) welder: Welder,
    /// Tables for earlier tolerances. Rebuilding at each change would be quadratic for a model that
    /// sets one for each part (benchmark row "a tolerance for each part").
    idle_welders: Vec<Welder>,
    /// How many vertices `welder` has room for; 0 if it lacks some of the existing ones.
    weldable: usize,
    /// The hash chain steps that moving vertices has cost since the tables were last emptied.
    move_steps: usize,
}

impl Vertices {
    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Vertex `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Result<&Vertex, Error> {
        self.records.get(index).ok_or(out_of_range("vertex", index, self.len()))
    }

    /// All of them, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Vertex> {
        self.records.iter()
    }

    /// A box that has grown with each added vertex since it was last set or updated.
    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// How far apart on each axis points may be and still weld.
    pub fn epsilon(&self) -> f32 {
        self.welder.epsilon()
    }

    pub(super) fn get_mut(&mut self, index: usize) -> Result<&mut Vertex, Error> {
        let index = in_range("vertex", index, self.len())?;
        Ok(&mut self.records[index])
    }

    /// Welds later points with this tolerance.
    pub(super) fn set_epsilon(&mut self, epsilon: f32) -> Result<(), Error> {
        if !self.welder.suits(epsilon) {
            let found = self.idle_welders.iter().position(|welder| welder.suits(epsilon));
            let index = found.unwrap_or(self.idle_welders.len());
            if found.is_none() {
                self.idle_welders.try_push(Welder::default())?;
            }
            std::mem::swap(&mut self.welder, &mut self.idle_welders[index]);
            self.weldable = 0;
        }
        self.welder.set_epsilon(epsilon);
        Ok(())
    }

    /// Empties the tables, so that the next add reads every position again.
    pub(super) fn clear_welders(&mut self) {
        self.idle_welders.clear();
        self.welder.clear();
        (self.weldable, self.move_steps) = (0, 0);
    }

    pub(super) fn set_position(&mut self, index: usize, position: Position) -> Result<(), Error> {
        let vertex = self.get_mut(index)?;
        (vertex.position, vertex.weld_position) = (position, position);
        for welder in self.idle_welders.iter_mut().chain([&mut self.welder]) {
            if index < welder.len() {
                self.move_steps += welder.move_to(index, position);
            }
        }
        // Moves are slow where many vertices coincide. Once they have cost as much as a rebuild,
        // rebuild, which keeps the total linear.
        if self.move_steps > self.len() * (1 + self.idle_welders.len()) {
            self.clear_welders();
        }
        Ok(())
    }

    /// Makes room for `total` vertices.
    pub(super) fn reserve(&mut self, total: usize) -> Result<(), Error> {
        if total > MAX_COUNT {
            return Err(Error::TooMany("vertices"));
        }
        Ok(self.records.reserve(total)?)
    }

    /// Appends a copy of `vertex`, for which there is room.
    pub(super) fn push(&mut self, vertex: Vertex) {
        self.records.push(vertex);
        self.weldable = 0;
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.welder.truncate(len);
        self.idle_welders.iter_mut().for_each(|welder| welder.truncate(len));
        self.records.truncate(len);
    }

    /// Whether `count` points can be welded with no call of [`Self::prepare_to_weld`].
    #[inline]
    pub(super) fn can_weld(&self, count: usize) -> bool {
        self.len() + count <= self.weldable
    }

    /// Makes room for `count` more vertices, or more than that. Returns the room in all.
    pub(super) fn room_for(&mut self, count: usize) -> Result<usize, Error> {
        self.reserve(self.len() + count)?;
        Ok(self.records.capacity().min(MAX_COUNT))
    }

    /// Brings the welder up to date, and gives it space for `room` vertices.
    pub(super) fn prepare_to_weld(&mut self, room: usize) -> Result<(), Error> {
        self.reserve(room)?;
        self.welder.reserve(room)?;
        let mut steps = 0;
        for vertex in self.records.slices(self.welder.len()..self.records.len()).flatten() {
            steps += self.welder.push(vertex.weld_position);
            // Many coincident vertices make single inserts slow; a rebuild is linear.
            if steps > self.records.len() {
                self.welder.refill(self.records.iter().map(|vertex| vertex.weld_position));
                break;
            }
        }
        self.weldable = room;
        Ok(())
    }

    /// The vertex that `point`, which has this `key`, joins or makes, when there is no tolerance.
    #[inline]
    pub(super) fn weld_exactly(&mut self, key: Key, point: Point) -> i32 {
        let [x, y, z] = point.position;
        match self.welder.find_equal(key) {
            Some(found) => found as i32,
            None => self.create(x, y, z, point.source) as i32,
        }
    }

    /// Appends a vertex for a point that welds to none, and returns its index. There must be room.
    #[inline(never)]
    pub(super) fn create(&mut self, x: f32, y: f32, z: f32, source: usize) -> u32 {
        self.welder.push([x, y, z]);
        self.records.push(Vertex::new([x, y, z], source));
        self.bounds.include([x, y, z]);
        self.len() as u32 - 1
    }
}
