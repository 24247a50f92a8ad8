//! Builds the geometries of a flattened model in place, all in one block of memory.

use bytemuck::cast_slice_mut;
use triomphe::Arc;

use super::geometry::{ArraySizes, GeometryHeader};
use super::{Error, Geometry};
use crate::base::memory;

/// The arrays of a geometry that is being made. An attribute that is absent is empty.
pub(super) struct ArraysMut<'a> {
    /// Where the vertices are.
    pub positions: &'a mut [[f32; 3]],
    /// A normal for each vertex.
    pub normals: &'a mut [[f32; 3]],
    /// Texture coordinates for each vertex.
    pub texcoords: &'a mut [[f32; 2]],
    /// Red, green, blue and alpha for each vertex.
    pub colors: &'a mut [[f32; 4]],
    /// The vertex at each corner.
    pub indices: &'a mut [u32],
}

/// Splits off the first `count` of `items`. An absent attribute has none, and gives none.
#[inline(always)]
fn front<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    items.split_off_mut(..count).unwrap_or_default()
}

impl<'a> ArraysMut<'a> {
    fn cut_from(words: &mut &'a mut [u32], sizes: ArraySizes) -> Self {
        let [positions, normals, texcoords, colors, indices] =
            sizes.lengths().map(|length| front(words, length));
        Self {
            positions: cast_slice_mut(positions),
            normals: cast_slice_mut(normals),
            texcoords: cast_slice_mut(texcoords),
            colors: cast_slice_mut(colors),
            indices,
        }
    }

    /// Cuts off and returns the first `vertices` of each attribute, and the first `indices`.
    #[inline(always)]
    pub fn split_off(&mut self, vertices: usize, indices: usize) -> Self {
        Self {
            positions: front(&mut self.positions, vertices),
            normals: front(&mut self.normals, vertices),
            texcoords: front(&mut self.texcoords, vertices),
            colors: front(&mut self.colors, vertices),
            indices: front(&mut self.indices, indices),
        }
    }
}

/// One geometry, which `fill` makes as [`GeometryHeader::compact`] requires.
pub(super) fn geometry(sizes: ArraySizes, fill: impl FnOnce(ArraysMut)) -> Result<Geometry, Error> {
    Geometry::from_header(GeometryHeader::compact(sizes, None), |mut words| {
        fill(ArraysMut::cut_from(&mut words, sizes))
    })
}

/// Zeroed arrays for a list of geometries, to be filled and then frozen.
pub(super) struct GeometryBuilder<'a> {
    draw_sizes: &'a [ArraySizes],
    block: Vec<u32>,
}

impl<'a> GeometryBuilder<'a> {
    pub fn new(draw_sizes: &'a [ArraySizes]) -> Result<Self, Error> {
        Ok(Self {
            draw_sizes,
            block: memory::zeroed(draw_sizes.iter().map(|sizes| sizes.words()).sum())?,
        })
    }

    pub fn arrays(&mut self) -> impl ExactSizeIterator<Item = ArraysMut<'_>> {
        let mut words = &mut self.block[..];
        self.draw_sizes.iter().map(move |sizes| ArraysMut::cut_from(&mut words, *sizes))
    }

    /// The geometries, which have been filled as [`GeometryHeader::compact`] requires.
    pub fn finish(self) -> Result<impl ExactSizeIterator<Item = Result<Geometry, Error>>, Error> {
        let (block, mut end) = (Arc::try_new(self.block)?, 0);
        Ok(self.draw_sizes.iter().map(move |&sizes| {
            let start = end;
            end += sizes.words();
            Geometry::from_header(
                GeometryHeader::compact(sizes, Some((block.clone(), start))),
                |_| {},
            )
        }))
    }
}
