//! The vertices of a mesh, with the welder kept in step.

use super::add::Point;
use super::loans::Loans;
use super::records::{Bounds, Position, Vertex};
use super::stable::Stable;
use super::weld::{Key, Welder};
use super::{Error, MAX_COUNT, in_range, out_of_range};

/// How many lent positions stay watched after an add. Watching all would make adds quadratic.
const WATCHED: usize = 16;

/// The vertices of a mesh.
#[derive(Default)]
pub struct Vertices {
    pub(super) records: Stable<Vertex>,
    pub(super) bounds: Bounds,
    pub(super) owner: usize,
    pub(super) welder: Welder,
    /// How many vertices the welder has room for; 0 if it has yet to hear of some.
    weldable: usize,
    loans: Loans,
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

    /// Notes that the position of vertex `index` may be written to, for the next add to see.
    #[inline]
    pub fn lend(&self, index: usize) {
        self.loans.note(index);
    }

    pub(super) fn get_mut(&mut self, index: usize) -> Result<&mut Vertex, Error> {
        let index = in_range("vertex", index, self.len())?;
        Ok(&mut self.records[index])
    }

    /// Has the next add read every position afresh, and weld with this tolerance.
    pub(super) fn reset_welder(&mut self, epsilon: f32) {
        self.welder.reset(epsilon);
        self.weldable = 0;
    }

    /// Makes room for `total` vertices.
    pub(super) fn reserve(&mut self, total: usize) -> Result<(), Error> {
        if total > MAX_COUNT {
            return Err(Error::TooMany("vertices"));
        }
        self.records.reserve(total)?;
        Ok(self.loans.reserve(total)?)
    }

    /// Appends a copy of `vertex`, for which there is room.
    pub(super) fn push(&mut self, vertex: Vertex) {
        self.records.push(Vertex { index: self.len() as u32, ..vertex });
        self.weldable = 0;
    }

    /// The vertex that would be appended next, at `position`.
    #[inline(always)]
    pub(super) fn fresh(&self, position: Position, source: usize) -> Vertex {
        let index = self.len() as u32;
        Vertex { owner: self.owner, source, position, flags: 0, next_copy: -1, index }
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.welder.truncate(len);
        self.records.truncate(len);
    }

    /// Whether `count` points can be welded with no call of [`Self::prepare_to_weld`].
    #[inline(always)]
    pub(super) fn can_weld(&self, count: usize) -> bool {
        self.len() + count <= self.weldable
    }

    /// Makes room for `count` more vertices, or more than that. Returns the room in all.
    pub(super) fn room_for(&mut self, count: usize) -> Result<usize, Error> {
        self.reserve(self.len() + count)?;
        Ok(self.records.capacity().min(MAX_COUNT))
    }

    /// Tells the welder of every vertex, and gives it the `room` that the vertices have.
    pub(super) fn prepare_to_weld(&mut self, room: usize) -> Result<(), Error> {
        self.reserve(room)?;
        self.welder.reserve(room)?;
        let mut steps = 0;
        for vertex in self.records.slices(self.welder.len()..self.records.len()).flatten() {
            steps += self.welder.push(vertex.position);
            // Crowds at one place make single changes slow.
            if steps > self.records.len() {
                self.welder.refill(self.records.iter().map(|vertex| vertex.position));
                break;
            }
        }
        self.weldable = room;
        Ok(())
    }

    /// Tells the welder of writes to lent positions.
    #[inline(always)]
    pub(super) fn catch_up(&mut self) {
        if !self.loans.is_empty() {
            self.review_loans();
        }
    }

    #[inline(never)]
    fn review_loans(&mut self) {
        let (mut steps, mut count) = (0, 0);
        for index in self.loans.iter() {
            count += 1;
            let Some(vertex) = self.records.get(index) else { continue };
            if steps <= self.records.len() && self.welder.is_stale(index, vertex.position) {
                steps += self.welder.shift(index, vertex.position);
            }
        }
        if steps > self.len() {
            self.reset_welder(self.epsilon());
        }
        if count > WATCHED {
            self.loans.keep_latest(WATCHED);
        }
    }

    /// Whether points weld by their keys alone, with no tolerance and no lent position to doubt.
    #[inline(always)]
    pub(super) fn welds_plainly(&self) -> bool {
        self.welder.is_exact() & self.loans.is_empty()
    }

    /// The vertex that `point`, which has this `key`, joins or makes, if points weld plainly.
    #[inline(always)]
    pub(super) fn weld_plainly(&mut self, key: Key, point: Point) -> i32 {
        let [x, y, z] = point.position;
        match self.welder.find_equal(key) {
            Some(found) => found as i32,
            None => self.create(x, y, z, point.source) as i32,
        }
    }

    /// The vertex that a point at `key` joins.
    #[inline(always)]
    pub(super) fn find(&mut self, key: Key) -> Option<u32> {
        let found = self.welder.find(key)?;
        if self.loans.is_empty() { Some(found) } else { self.confirm(key, found) }
    }

    /// Makes a vertex of a point that joins none.
    #[inline(never)]
    pub(super) fn create(&mut self, x: f32, y: f32, z: f32, source: usize) -> u32 {
        let vertex = self.fresh([x, y, z], source);
        self.welder.push(vertex.position);
        self.records.push(vertex);
        self.bounds.include(vertex.position);
        vertex.index
    }

    /// Finds a vertex that is still at `key`, though a loan no longer watched was written to.
    #[inline(never)]
    fn confirm(&mut self, key: Key, mut found: u32) -> Option<u32> {
        while let position = self.records[found as usize].position
            && self.welder.is_stale(found as usize, position)
        {
            self.welder.shift(found as usize, position);
            found = self.welder.find(key)?;
        }
        Some(found)
    }
}
