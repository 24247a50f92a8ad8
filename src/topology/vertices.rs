//! The vertices of a mesh, and the hash tables (`Welder`s) that find them by position.
//!
//! Each table holds some prefix of the vertices. The one in use is brought up to date by the next add.

use super::add_buffers::{PointQueue, QUEUE_LEN};
use super::column::Column;
use super::records::{BoundingBox, Position, Vertex};
use super::stable_vec::StableVec;
use super::weld::{Key, Welder};
use super::{Error, MAX_COUNT, in_range};
use crate::base::memory::{Grow, OutOfMemory};

/// The fields of a [`Vertex`] that differ from one to the next, without padding.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct VertexRecord {
    /// As [`Vertex::source`].
    pub source: usize,
    /// As [`Vertex::position`]. An owner may write to it by address.
    pub position: Position,
}

/// The vertices of a mesh.
pub struct Vertices {
    pub(super) records: StableVec<VertexRecord>,
    /// Where a method of the mesh last put each vertex. Welding goes by this, since a caller may
    /// write to a record's position without saying so.
    keys: Vec<Key>,
    pub(super) flags: Column<i32>,
    pub(super) next_copies: Column<i32>,
    pub(super) bounds: BoundingBox,
    /// The table whose cells suit the present tolerance.
    welder: Welder,
    /// Tables for earlier tolerances. Rebuilding at each change would be quadratic for a model that
    /// sets one for each part (benchmark row "a tolerance for each part").
    idle_welders: Vec<Welder>,
    /// How many vertices there can be before welding needs more memory. It is 0 if `welder` has
    /// changed in any other way than by welding.
    weldable: usize,
    /// The chain steps that moving vertices has cost since the tables were last emptied.
    move_steps: usize,
    /// No two vertices are within this distance of each other on every axis, unless it is 0.
    separation: f32,
}

impl Default for Vertices {
    fn default() -> Self {
        let (records, keys, flags, bounds, welder, idle_welders) = Default::default();
        let (next_copies, weldable, move_steps, separation) = (Column::of(-1), 0, 0, 0.0);
        Self {
            records,
            keys,
            flags,
            next_copies,
            bounds,
            welder,
            idle_welders,
            weldable,
            move_steps,
            separation,
        }
    }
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

    /// `vertex`, if there is such a vertex.
    #[inline]
    pub(crate) fn checked(&self, vertex: usize) -> Result<usize, Error> {
        in_range("vertex", vertex, self.len())
    }

    /// A copy of vertex `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Result<Vertex, Error> {
        Ok(self.assemble(index, &self.records[self.checked(index)?]))
    }

    /// Copies of all of them, in order.
    pub fn iter(&self) -> impl Iterator<Item = Vertex> {
        self.records.iter().enumerate().map(|(index, record)| self.assemble(index, record))
    }

    #[inline]
    fn assemble(&self, index: usize, &VertexRecord { source, position }: &VertexRecord) -> Vertex {
        let (flags, next_copy) = (self.flags.get(index), self.next_copies.get(index));
        Vertex { source, position, flags, next_copy }
    }

    /// Where `vertex` is. The address stays the same as the mesh grows.
    #[inline]
    pub fn position(&self, vertex: usize) -> Result<&Position, Error> {
        Ok(&self.records[self.checked(vertex)?].position)
    }

    /// A box that has grown with each added vertex since it was last set or updated.
    pub fn bounds(&self) -> &BoundingBox {
        &self.bounds
    }

    /// How far apart on each axis points may be and still weld.
    pub fn epsilon(&self) -> f32 {
        self.welder.epsilon()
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
        self.separation = if self.is_empty() { epsilon } else { self.separation.min(epsilon) };
        Ok(())
    }

    /// Empties the tables, so that the next add reads every position again.
    fn clear_welders(&mut self) {
        self.idle_welders.clear();
        self.welder.clear();
        (self.weldable, self.move_steps) = (0, 0);
    }

    /// Moves each vertex to its entry of `positions`.
    pub(super) fn set_positions(&mut self, positions: &[Position]) {
        for ((record, key), &position) in self.records.iter_mut().zip(&mut self.keys).zip(positions)
        {
            (record.position, *key) = (position, Key::of(position));
        }
        self.separation = 0.0;
        self.clear_welders();
    }

    pub(super) fn set_position(&mut self, vertex: usize, position: Position) -> Result<(), Error> {
        let vertex = self.checked(vertex)?;
        self.records[vertex].position = position;
        let (old, mut steps) = (self.keys[vertex], Some(self.move_steps));
        for welder in self.idle_welders.iter_mut().chain([&mut self.welder]) {
            if vertex < welder.len() {
                self.keys[vertex] = old;
                let steps_out = welder.unlink(&self.keys, vertex);
                self.keys[vertex] = Key::of(position);
                steps = steps
                    .and_then(|sum| Some(sum + steps_out + welder.relink(&self.keys, vertex)?));
            }
        }
        (self.keys[vertex], self.weldable, self.separation) = (Key::of(position), 0, 0.0);
        // Moves are slow where many vertices coincide. Once they have cost as much as a rebuild,
        // rebuild, which keeps the total linear.
        match steps {
            Some(steps) if steps <= self.len() * (1 + self.idle_welders.len()) => {
                self.move_steps = steps;
            }
            _ => self.clear_welders(),
        }
        Ok(())
    }

    /// Makes room for `total` vertices.
    pub(super) fn reserve(&mut self, total: usize) -> Result<(), Error> {
        if total > MAX_COUNT {
            return Err(Error::TooMany("vertices"));
        }
        self.keys.try_reserve(total.saturating_sub(self.len()))?;
        Ok(self.records.reserve(total)?)
    }

    /// Appends a vertex at the origin, or else at the place of `original`. There must be room.
    pub(super) fn push_unwelded(&mut self, original: Option<usize>) {
        let at_origin = VertexRecord { source: 0, position: [0.0; 3] };
        self.records.push(original.map_or(at_origin, |vertex| self.records[vertex]));
        self.keys.push(original.map_or(Key::default(), |vertex| self.keys[vertex]));
        (self.weldable, self.separation) = (0, 0.0);
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for welder in self.idle_welders.iter_mut().chain([&mut self.welder]) {
            welder.truncate(&self.keys, len);
        }
        self.records.truncate(len);
        self.keys.truncate(len);
        self.flags.truncate(len);
        self.next_copies.truncate(len);
        self.weldable = 0;
    }

    /// Whether `count` points can be welded with no call of [`Self::prepare_to_weld`].
    #[inline]
    pub(super) fn can_weld(&self, count: usize) -> bool {
        self.len() + count <= self.weldable
    }

    /// Whether only equal points weld.
    #[inline]
    pub(crate) fn welds_exactly(&self) -> bool {
        self.welder.is_exact()
    }

    /// Brings the welder up to date, and makes room for at least `count` more vertices.
    /// `reserve_more` is given the room in all, for any other array that needs an entry for each.
    pub(super) fn prepare_to_weld(
        &mut self,
        count: usize,
        reserve_more: impl FnOnce(usize) -> Result<(), OutOfMemory>,
    ) -> Result<(), Error> {
        let len = self.len();
        // An eighth at a time, so that the arrays that are filled ahead are mostly in use.
        let room = (len + count.max(len / 8).max(60)).min(MAX_COUNT).max(len + count);
        self.reserve(room)?;
        self.welder.catch_up(&self.keys, room - len)?;
        reserve_more(room)?;
        self.weldable = room;
        Ok(())
    }

    /// Whether points at `a` and `b` might join the same vertex.
    #[inline(always)]
    pub(super) fn could_weld(&self, a: Key, b: Key) -> bool {
        if self.welds_exactly() { a == b } else { self.welder.could_share_a_vertex(a, b) }
    }

    /// The vertex that a point at `position` joins or makes. There must be room for it.
    pub(super) fn weld(&mut self, position: Position, source: usize) -> i32 {
        let key = Key::of(position);
        self.find_or_push(key, self.welder.prefetch(key), || VertexRecord { source, position })
    }

    /// Writes to `welded` the vertex that each point of `queue` joins or makes. There must be room.
    #[inline]
    pub(super) fn weld_all(&mut self, queue: &PointQueue, welded: &mut [i32]) {
        let (keys, mut hashes) = (&queue.keys[..queue.len], [0; QUEUE_LEN]);
        hashes.iter_mut().zip(keys).for_each(|(hash, &key)| *hash = self.welder.prefetch(key));
        // If no two vertices are within the tolerance, one that equals a point is its only match, and no
        // search is needed (benchmark row "with a tolerance"). Floats that are not negative are in the
        // order of their bits.
        let equal_is_lowest = self.separation.abs().to_bits() >= self.epsilon().abs().to_bits();
        let mut points = keys.iter().zip(&hashes).zip(welded).enumerate();
        // Two loops, so that the inner one, which changes no table, keeps their addresses in registers.
        while let Some((at, vertex)) = points.find_map(|(at, ((key, &hash), vertex))| {
            let guess = self.welder.guess(hash);
            *vertex = guess as i32;
            let is_found = equal_is_lowest && self.keys.get(guess) == Some(key);
            (!is_found).then_some((at, vertex))
        }) {
            let record =
                || VertexRecord { source: queue.sources[at], position: queue.positions[at] };
            *vertex = self.find_or_push(keys[at], hashes[at], record);
        }
    }

    #[inline(always)]
    fn find_or_push(&mut self, key: Key, hash: u64, record: impl FnOnce() -> VertexRecord) -> i32 {
        if let Some(found) = self.welder.find(&self.keys, key, hash) {
            return found as i32;
        }
        let record = record();
        self.keys.push(key);
        self.welder.push_unmatched(&self.keys, hash);
        self.records.push(record);
        self.bounds.include(record.position);
        self.len() as i32 - 1
    }
}
