//! Immutable vertex and index arrays.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, cast_slice};
use triomphe::{Arc, HeaderSlice, HeaderWithLength, ThinArc};

use super::Error;
use super::identity::{fingerprint, identified_by_address};
use crate::base::memory;

/// The arrays of a geometry. An attribute that is absent is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arrays<'a> {
    /// Where the vertices are.
    pub positions: &'a [[f32; 3]],
    /// A normal for each vertex.
    pub normals: &'a [[f32; 3]],
    /// Texture coordinates for each vertex.
    pub texcoords: &'a [[f32; 2]],
    /// Red, green, blue and alpha for each vertex.
    pub colors: &'a [[f32; 4]],
    /// The vertex numbers that indexed batches read.
    pub indices: &'a [u32],
}

/// Which attributes vertices have besides a position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct VertexFormat {
    /// Whether they have normals.
    pub normals: bool,
    /// Whether they have texture coordinates.
    pub texcoords: bool,
    /// Whether they have colours.
    pub colors: bool,
}

/// The sizes of a geometry's arrays, which lie end to end in the order of [`Arrays`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ArraySizes {
    /// Which of the optional arrays there are.
    pub attributes: VertexFormat,
    /// How many vertices there are.
    pub vertices: u32,
    /// How many indices there are.
    pub indices: u32,
}

impl ArraySizes {
    /// The length of each array in 32-bit words.
    #[inline]
    pub fn lengths(self) -> [usize; 5] {
        let VertexFormat { normals, texcoords, colors } = self.attributes;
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

/// Memory that holds the arrays of all the geometries that one bake made.
pub(super) type SharedArrays = Arc<Vec<u32>>;

/// All of a geometry but its arrays.
pub(crate) struct GeometryHeader {
    sizes: ArraySizes,
    /// A hash of the contents, or 0 if that is not yet known. Flatten's results are large and
    /// seldom compared, so they are hashed on demand.
    fingerprint: AtomicU32,
    highest_index: u32,
    /// Whether the indices name every vertex. Flatten then need not look for the ones in use.
    /// Benchmark row: "2CylinderEngine.glb".
    is_compact: bool,
    /// The block that holds the arrays, and their offset in it. `None` if they are inline.
    elsewhere: Option<(SharedArrays, usize)>,
}

impl GeometryHeader {
    /// The header of a geometry whose positions are finite, and whose indices name every vertex and no more.
    pub(super) fn compact(sizes: ArraySizes, elsewhere: Option<(SharedArrays, usize)>) -> Self {
        let (highest_index, fingerprint) = (sizes.vertices.saturating_sub(1), AtomicU32::new(0));
        Self { sizes, highest_index, is_compact: true, elsewhere, fingerprint }
    }
}

/// A handle to an immutable copy of vertex and index arrays.
#[derive(Clone)]
pub struct Geometry(pub(crate) ThinArc<GeometryHeader, u32>);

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
        let sizes = ArraySizes {
            attributes: VertexFormat {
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
        let highest_index = indices.iter().fold(0, |highest, &index| highest.max(index));
        let is_compact = highest_index as usize + 1 == positions.len()
            && name_every_vertex(indices, positions.len())?;
        let header =
            GeometryHeader { highest_index, is_compact, ..GeometryHeader::compact(sizes, None) };
        let geometry = Self::from_header(header, |mut room| {
            for array in arrays {
                room.split_off_mut(..array.len()).unwrap_or_default().copy_from_slice(array);
            }
        })?;
        // Hashed now, while the arrays are in the cache.
        geometry.fingerprint();
        Ok(geometry)
    }

    /// The geometry with `header`. Unless its arrays are elsewhere, they follow the header in the same
    /// allocation, and `fill` writes them.
    pub(super) fn from_header(
        header: GeometryHeader,
        fill: impl FnOnce(&mut [u32]),
    ) -> Result<Self, Error> {
        let length = if header.elsewhere.is_some() { 0 } else { header.sizes.words() };
        let header = HeaderWithLength::new(header, length);
        let mut stored: Arc<HeaderSlice<_, [u32]>> =
            Arc::try_from_header_and_iter(header, std::iter::repeat_n(0, length))?;
        fill(&mut Arc::get_mut(&mut stored).expect("it has not been shared yet").slice);
        Ok(Self(Arc::into_thin(stored)))
    }

    /// What it was made from.
    #[inline]
    pub fn arrays(&self) -> Arrays<'_> {
        let mut words = self.words();
        let mut next = |length: usize| words.split_off(..length).unwrap_or_default();
        let [positions, normals, texcoords, colors, indices] = self.sizes().lengths();
        Arrays {
            positions: cast_slice(next(positions)),
            normals: cast_slice(next(normals)),
            texcoords: cast_slice(next(texcoords)),
            colors: cast_slice(next(colors)),
            indices: next(indices),
        }
    }

    /// What identifies it while it lives.
    #[inline]
    pub(super) fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }

    #[inline]
    fn header(&self) -> &GeometryHeader {
        &self.0.header.header
    }

    #[inline]
    pub(super) fn sizes(&self) -> ArraySizes {
        self.header().sizes
    }

    #[inline]
    pub(super) fn words(&self) -> &[u32] {
        match &self.header().elsewhere {
            None => &self.0.slice,
            Some((block, start)) => &block[*start..][..self.sizes().words()],
        }
    }

    pub(super) fn highest_index(&self) -> u32 {
        self.header().highest_index
    }

    /// Whether the indices name every vertex, and no more.
    pub(super) fn is_compact(&self) -> bool {
        self.header().is_compact
    }

    #[inline]
    pub(super) fn fingerprint(&self) -> u32 {
        let known = &self.header().fingerprint;
        if known.load(Relaxed) == 0 {
            known.store(fingerprint((self.sizes(), self.words())).max(1), Relaxed);
        }
        known.load(Relaxed)
    }
}

/// Whether `indices`, which are all below `count`, include every number below it.
fn name_every_vertex(indices: &[u32], count: usize) -> Result<bool, Error> {
    let mut used = memory::filled(false, count)?;
    indices.iter().for_each(|&index| used[index as usize] = true);
    Ok(!used.contains(&false))
}

fn bits<T: Pod>(array: &[T]) -> &[u32] {
    cast_slice(array)
}

/// Whether every coordinate is finite. It does not stop early, so that it can be vectorised.
fn all_finite(points: &[[f32; 3]]) -> bool {
    points.as_flattened().iter().fold(true, |all, coordinate| all & coordinate.is_finite())
}
