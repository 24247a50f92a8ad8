//! Immutable vertex and index arrays.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, cast_slice};
use triomphe::{Arc, HeaderSlice};

use super::Error;
use super::shared::{Kind, Object, fingerprint, identified_by_address};
use crate::base::memory;

/// The arrays of a geometry. An attribute that is absent is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arrays<'a> {
    /// Where the vertices are.
    pub positions: &'a [[f32; 3]],
    /// A normal for each vertex.
    pub normals: &'a [[f32; 3]],
    /// A place in the maps for each vertex.
    pub texcoords: &'a [[f32; 2]],
    /// Red, green, blue and alpha for each vertex.
    pub colors: &'a [[f32; 4]],
    /// The vertex numbers that indexed batches read.
    pub indices: &'a [u32],
}

/// Which attributes vertices have besides a position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Attributes {
    pub normals: bool,
    pub texcoords: bool,
    pub colors: bool,
}

/// The sizes of a geometry's arrays, which lie end to end in the order of [`Arrays`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    pub attributes: Attributes,
    pub vertices: u32,
    pub indices: u32,
}

impl Layout {
    /// The length of each array in 32-bit words.
    #[inline]
    pub fn lengths(self) -> [usize; 5] {
        let Attributes { normals, texcoords, colors } = self.attributes;
        let words =
            |present: bool, width: usize| usize::from(present) * width * self.vertices as usize;
        let indices = self.indices as usize;
        [words(true, 3), words(normals, 3), words(texcoords, 2), words(colors, 4), indices]
    }

    /// The length of all arrays in 32-bit words.
    #[inline]
    pub fn words(self) -> usize {
        self.lengths().iter().sum()
    }
}

/// Arrays of more words than this are copied into a block, which need not be cleared first.
const MOST_INLINE: usize = 4096;

/// Memory that holds the arrays of one or more geometries.
pub(super) type Block = Arc<Vec<u32>>;

#[repr(C)]
pub(crate) struct Data {
    layout: Layout,
    /// 0 until it is wanted in what flatten makes, which is large and seldom compared.
    fingerprint: AtomicU32,
    highest_index: u32,
    is_compact: bool,
    /// The block that the arrays are in and where they start, unless they follow this.
    elsewhere: Option<(Block, usize)>,
}

impl Data {
    /// How many words follow it.
    #[inline]
    pub fn inline_words(&self) -> usize {
        if self.elsewhere.is_some() { 0 } else { self.layout.words() }
    }
}

/// A geometry's object, and its arrays if they are few: one allocation, and one wait for memory.
pub(crate) type Stored = HeaderSlice<Object<Data>, [u32]>;

/// A handle to an immutable copy of vertex and index arrays.
#[derive(Clone)]
pub struct Geometry(pub(crate) Arc<Stored>);

identified_by_address!(Geometry);

impl Geometry {
    /// Copies `arrays`. Positions must be finite; indices are checked when a part uses them.
    pub fn new(arrays: &Arrays) -> Result<Self, Error> {
        let Arrays { positions, normals, texcoords, colors, indices } = *arrays;
        let is_present = |length: usize, name| match length {
            0 => Ok(false),
            _ if length == positions.len() => Ok(true),
            _ => Err(Error::AttributeCount(name)),
        };
        let count = |length: usize, name| u32::try_from(length).map_err(|_| Error::TooMany(name));
        let layout = Layout {
            attributes: Attributes {
                normals: is_present(normals.len(), "normals")?,
                texcoords: is_present(texcoords.len(), "texcoords")?,
                colors: is_present(colors.len(), "colors")?,
            },
            vertices: count(positions.len(), "vertices")?,
            indices: count(indices.len(), "indices")?,
        };
        if !all_finite(positions) {
            return Err(Error::NotFinite("a position"));
        }
        let arrays = [bits(positions), bits(normals), bits(texcoords), bits(colors), indices];
        let mut geometry;
        if layout.words() > MOST_INLINE {
            let mut words = memory::with_capacity(layout.words())?;
            arrays.iter().for_each(|array| words.extend_from_slice(array));
            geometry = Self::compact(layout, Some((Arc::try_new(words)?, 0)))?;
        } else {
            geometry = Self::compact(layout, None)?;
            let mut room = geometry.inline_words_mut();
            for array in arrays.into_iter().filter(|array| !array.is_empty()) {
                room.split_off_mut(..array.len()).unwrap_or_default().copy_from_slice(array);
            }
        }
        let data = &mut geometry.stored_mut().header.value;
        data.highest_index = indices.iter().fold(0, |highest, &index| highest.max(index));
        data.is_compact = data.highest_index as usize + 1 == positions.len()
            && name_every_vertex(indices, positions.len())?;
        // Now, while the arrays are in the cache.
        geometry.fingerprint();
        Ok(geometry)
    }

    /// A geometry whose positions are finite and whose indices name every vertex and no more.
    ///
    /// If its arrays are not `elsewhere`, they are zeros for the caller to fill.
    #[inline]
    pub(super) fn compact(
        layout: Layout,
        elsewhere: Option<(Block, usize)>,
    ) -> Result<Self, Error> {
        let (highest_index, fingerprint) = (layout.vertices.saturating_sub(1), AtomicU32::new(0));
        let value = Data { layout, highest_index, is_compact: true, elsewhere, fingerprint };
        let zeros = std::iter::repeat_n(0, value.inline_words());
        Ok(Self(Arc::try_from_header_and_iter(Object { kind: Kind::Geometry, value }, zeros)?))
    }

    /// The words of a geometry that is being made.
    pub(super) fn inline_words_mut(&mut self) -> &mut [u32] {
        &mut self.stored_mut().slice
    }

    fn stored_mut(&mut self) -> &mut Stored {
        Arc::get_mut(&mut self.0).expect("it has not been shared yet")
    }

    /// What it was made from.
    #[inline]
    pub fn arrays(&self) -> Arrays<'_> {
        let mut words = self.words();
        let mut next = |length: usize| words.split_off(..length).unwrap_or_default();
        let [positions, normals, texcoords, colors, indices] = self.layout().lengths();
        Arrays {
            positions: cast_slice(next(positions)),
            normals: cast_slice(next(normals)),
            texcoords: cast_slice(next(texcoords)),
            colors: cast_slice(next(colors)),
            indices: next(indices),
        }
    }

    #[inline]
    pub(crate) fn object(&self) -> &Object<Data> {
        &self.0.header
    }

    #[inline]
    pub(super) fn layout(&self) -> Layout {
        self.object().value.layout
    }

    #[inline]
    pub(super) fn words(&self) -> &[u32] {
        match &self.object().value.elsewhere {
            None => &self.0.slice,
            Some((block, start)) => &block[*start..][..self.layout().words()],
        }
    }

    pub(super) fn highest_index(&self) -> u32 {
        self.object().value.highest_index
    }

    /// Whether the indices name every vertex, and no more.
    pub(super) fn is_compact(&self) -> bool {
        self.object().value.is_compact
    }

    #[inline]
    pub(super) fn fingerprint(&self) -> u32 {
        let known = &self.object().value.fingerprint;
        if known.load(Relaxed) == 0 {
            known.store(fingerprint((self.layout(), self.words())).max(1), Relaxed);
        }
        known.load(Relaxed)
    }
}

/// Whether `indices`, all of which are below `count`, have every number that is.
fn name_every_vertex(indices: &[u32], count: usize) -> Result<bool, Error> {
    let mut used = memory::filled(false, count)?;
    indices.iter().for_each(|&index| used[index as usize] = true);
    Ok(!used.contains(&false))
}

fn bits<T: Pod>(array: &[T]) -> &[u32] {
    cast_slice(array)
}

/// Whether every coordinate is finite. It does not stop early, so that it can be vectorised.
#[inline(always)]
pub(super) fn all_finite(points: &[[f32; 3]]) -> bool {
    points.as_flattened().iter().fold(true, |all, coordinate| all & coordinate.is_finite())
}
