//! How polygons are numbered, and how far each has come in being ordered.

/// A triangle, by its rank in depth, or a piece, numbered from after the last triangle.
pub type Id = u32;

/// Ids, and the positions in the traversal's path, are below this.
pub const MOST_IDS: usize = 1 << 30;

/// What has become of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It has no place in the order yet.
    Waiting,
    /// All of it has its place in the order.
    Placed,
    /// It is at this position in the traversal's path, until what hides it has been placed.
    Open(u32),
    /// It has been cut into this piece and the next.
    Cut(Id),
}

/// A [`Progress`] in four bytes; zero is `Waiting`.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Zeroable)]
pub struct PackedProgress(u32);

impl PackedProgress {
    #[inline]
    pub fn new(state: Progress) -> Self {
        Self(match state {
            Progress::Waiting => 0,
            Progress::Placed => 1,
            Progress::Open(position) => position << 2 | 2,
            Progress::Cut(first) => first << 2 | 3,
        })
    }

    #[inline]
    pub fn get(self) -> Progress {
        match self.0 & 3 {
            0 => Progress::Waiting,
            1 => Progress::Placed,
            2 => Progress::Open(self.0 >> 2),
            _ => Progress::Cut(self.0 >> 2),
        }
    }
}
