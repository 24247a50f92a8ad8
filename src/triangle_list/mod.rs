//! A list of triangles in storage that its owner provides.

pub mod vectors;

use glam::Vec3;

/// Three corners, counterclockwise from the top side, and a number that says how to draw them.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Triangle {
    /// The corners.
    pub corners: [Vec3; 3],
    /// The caller's style number, which pieces inherit.
    pub style: f32,
}

/// Triangles in a slice of records, whose length is the list's capacity.
#[derive(Debug)]
pub struct TriangleList<'a> {
    /// All the storage, used or not.
    pub(crate) records: &'a mut [Triangle],
    /// How many of the records hold triangles.
    pub(crate) used: usize,
}

impl<'a> TriangleList<'a> {
    /// The list whose triangles are the first `used` of `records`, or all if there are fewer.
    #[inline]
    pub fn new(records: &'a mut [Triangle], used: usize) -> Self {
        Self { used: used.min(records.len()), records }
    }

    /// The triangles in use.
    #[inline]
    pub fn triangles(&self) -> &[Triangle] {
        &self.records[..self.used]
    }

    /// Whether every record is in use, so that triangles may have been dropped.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.used == self.records.len()
    }

    /// Appends a triangle, if there is room.
    #[inline]
    pub fn push(&mut self, corners: [Vec3; 3], style: f32) {
        if let Some(record) = self.records.get_mut(self.used) {
            *record = Triangle { corners, style };
            self.used += 1;
        }
    }

    /// Takes `count` more records into use, or all that are left, for the caller to fill.
    #[inline]
    pub(crate) fn claim(&mut self, count: usize) -> &mut [Triangle] {
        let start = self.used;
        self.used += count.min(self.records.len() - start);
        &mut self.records[start..self.used]
    }
}
