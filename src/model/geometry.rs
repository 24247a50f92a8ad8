//! Immutable vertex and index arrays.

use std::sync::OnceLock;

use bytemuck::{Pod, cast_slice};
use triomphe::Arc;

use super::Error;
use super::shared::{Kind, Object, Shared, fingerprint, identified_by_address, share};
use crate::memory;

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

/// Where a geometry's arrays are.
pub(super) enum Words {
    Own(Box<[u32]>),
    InBlock { block: Arc<Vec<u32>>, start: usize },
}

pub(crate) struct Data {
    words: Words,
    /// Left until it is wanted in what flatten makes, which is large and seldom compared.
    fingerprint: OnceLock<u64>,
    layout: Layout,
    highest_index: u32,
    is_compact: bool,
}

/// A handle to an immutable copy of vertex and index arrays.
#[derive(Clone)]
pub struct Geometry(pub(crate) Shared<Data>);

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
        let mut words = memory::with_capacity(layout.words())?;
        if !all_finite(positions) {
            return Err(Error::NotFinite("a position"));
        }
        for array in [bits(positions), bits(normals), bits(texcoords), bits(colors), indices] {
            words.extend_from_slice(array);
        }
        let highest_index = indices.iter().fold(0, |highest, &index| highest.max(index));
        let is_compact = highest_index as usize + 1 == positions.len() && {
            let mut used = memory::filled(false, positions.len())?;
            indices.iter().for_each(|&index| used[index as usize] = true);
            !used.contains(&false)
        };
        let data = Data {
            layout,
            highest_index,
            is_compact,
            words: Words::Own(words.into_boxed_slice()),
            fingerprint: OnceLock::new(),
        };
        let geometry = Self(share(Kind::Geometry, data)?);
        // Now, while the arrays are in the cache.
        geometry.fingerprint();
        Ok(geometry)
    }

    /// A geometry whose positions are finite and whose indices name every vertex and no more.
    pub(super) fn compact(layout: Layout, words: Words) -> Result<Self, Error> {
        let (highest_index, fingerprint) = (layout.vertices.saturating_sub(1), OnceLock::new());
        let data = Data { layout, highest_index, is_compact: true, words, fingerprint };
        share(Kind::Geometry, data).map(Self)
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
        &self.0
    }

    #[inline]
    pub(super) fn layout(&self) -> Layout {
        self.0.value.layout
    }

    #[inline]
    pub(super) fn words(&self) -> &[u32] {
        match &self.0.value.words {
            Words::Own(words) => words,
            Words::InBlock { block, start } => &block[*start..][..self.layout().words()],
        }
    }

    pub(super) fn highest_index(&self) -> u32 {
        self.0.value.highest_index
    }

    /// Whether the indices name every vertex, and no more.
    pub(super) fn is_compact(&self) -> bool {
        self.0.value.is_compact
    }

    #[inline]
    pub(super) fn fingerprint(&self) -> u64 {
        *self.0.value.fingerprint.get_or_init(|| fingerprint((self.layout(), self.words())))
    }
}

fn bits<T: Pod>(array: &[T]) -> &[u32] {
    cast_slice(array)
}

/// Whether every coordinate is finite. It does not stop early, so that it can be vectorised.
#[inline(always)]
pub(super) fn all_finite(points: &[[f32; 3]]) -> bool {
    points.as_flattened().iter().fold(true, |all, coordinate| all & coordinate.is_finite())
}
