//! Polygons that own their vertices and attributes, and are triangulated in place.
//!
//! Programs hold many thousands of primitives that are each one small loop. Such a primitive takes a
//! single allocation, which has its positions and later its triangles (benchmark row "footprints,
//! LiExecute"). Any other has index lists in a second box. `Storage` says which.
//!
//! Invariants: triangulating only appends vertices, and a call that fails changes nothing, but for
//! `assign`, which leaves the primitive empty.

mod attributes;
mod copy;

use std::slice;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use glam::DVec3;

pub use self::attributes::Attribute;
use self::attributes::{AttributeArrays, get_or_allocate};
use self::copy::copy_points;
use crate::base::heap_size::{HeapSize, impl_heap_size};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::threads::Threads;
use crate::triangulate::input::{Input, not_finite};
use crate::triangulate::output::list_sources;
use crate::triangulate::points::Survey;
use crate::triangulate::reverse::Reversal;
use crate::triangulate::{Error, Format, Options, Points, Polygons, Triangulation, Triangulator};

/// The most triangles that are stored in the same allocation as the positions.
const MAX_PACKED: usize = 64;

/// How a primitive's corners are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Storage {
    /// One polygon of one loop, through the vertices in order. It needs no lists.
    Loop,
    /// Loops through the vertices in order.
    #[default]
    Sequence,
    /// Loops through `indices`.
    Indexed,
    /// A small `Loop` after triangulation: its triangles follow the positions in `block`.
    PackedTriangles,
    /// Triangles in `Lists::triangles`.
    Triangles,
}

/// The index arrays, which a `Loop` and `PackedTriangles` do not need.
#[derive(Debug, Default)]
struct Lists {
    /// The vertex at each corner, if the storage is `Indexed`.
    indices: Vec<u32>,
    /// The number of corners of each loop.
    loop_sizes: Vec<u32>,
    /// The number of loops of each polygon; empty if each has one.
    loop_counts: Vec<u32>,
    triangles: Vec<[u32; 3]>,
    /// Where the triangles of each original polygon end, while `sources` is not listed.
    ends: Vec<u32>,
    /// The original polygon of each polygon or triangle. While it is empty, `ends` or the
    /// numbers of the polygons imply it.
    sources: Vec<u32>,
}

impl_heap_size!(Lists: indices, loop_sizes, loop_counts, triangles, ends, sources);

impl Lists {
    /// Gives `result` the arrays that an earlier use has left here, if they are larger than its own.
    /// Otherwise two sets would take turns, and so take twice the memory. Once `sources` has been listed
    /// nothing is lent, as the caller's pointer to it must outlast a triangulation that fails.
    fn lend_spare_arrays(&mut self, result: &mut Triangulation) {
        if self.sources.is_empty() && self.triangles.capacity() > result.triangles.capacity() {
            self.swap_arrays(result);
            self.triangles.clear();
            self.ends.clear();
            self.sources.clear();
        }
    }

    fn swap_arrays(&mut self, result: &mut Triangulation) {
        std::mem::swap(&mut self.triangles, &mut result.triangles);
        std::mem::swap(&mut self.ends, &mut result.ends);
        std::mem::swap(&mut self.sources, &mut result.sources);
    }
}

/// Polygons with their vertices, which may have normals, texture coordinates and colours.
#[derive(Debug, Default)]
pub struct Primitive {
    /// The positions, and then any `PackedTriangles`, of which two fit in the bytes of a `DVec3`.
    block: Vec<DVec3>,
    /// How the positions are stored in `block`. With `PackedTriangles` it is `Double3`.
    format: Format,
    lists: Option<Box<[Lists; 1]>>,
    attributes: AttributeArrays,
    survey: Survey,
    /// How the positions were given, which tells their precision.
    given_format: Format,
    vertex_count: u32,
    /// How many vertices it was created with.
    original_vertex_count: u32,
    corner_count: u32,
    storage: Storage,
}

impl_heap_size!(
    Primitive: block, lists, attributes; format, survey, given_format, vertex_count, original_vertex_count,
    corner_count, storage
);

impl Primitive {
    /// A primitive with copies of `points` and `polygons`.
    pub fn new(points: Points, polygons: Polygons) -> Result<Self, Error> {
        let mut primitive = Self::default();
        primitive.assign(points, polygons, Threads::ONE).map(|()| primitive)
    }

    /// As [`Primitive::new`], reusing this one's memory. On an error it is left empty.
    #[inline]
    pub fn assign(
        &mut self,
        points: Points,
        polygons: Polygons,
        threads: Threads,
    ) -> Result<(), Error> {
        if is_oversized(
            self.heap_size() / size_of::<DVec3>(),
            points.count() + polygons.corner_count(),
        ) {
            *self = Self::default();
        }
        self.clear();
        self.copy_in(points, polygons, threads).inspect_err(|_| self.clear())
    }

    #[inline]
    fn copy_in(
        &mut self,
        points: Points,
        polygons: Polygons,
        threads: Threads,
    ) -> Result<(), Error> {
        let polygons = polygons.without_implied_indices();
        polygons.check_range(points.count())?;
        let corners = polygons.corner_count();
        let is_loop = polygons.is_one_loop() && polygons.indices().is_none();
        // A simple loop gives `corners - 2` triangles, packed two to an item.
        let room =
            if is_loop && corners <= MAX_PACKED + 2 { corners.saturating_sub(1) / 2 } else { 0 };
        (self.format, self.survey) = copy_points(points, &mut self.block, room, threads)?
            .ok_or_else(move || not_finite(points, polygons))?;
        self.given_format = points.format();
        (self.vertex_count, self.original_vertex_count) =
            (points.count() as u32, points.count() as u32);
        self.corner_count = corners as u32;
        if is_loop {
            self.storage = Storage::Loop;
            return Ok(());
        }
        self.copy_lists(polygons)
    }

    fn copy_lists(&mut self, polygons: Polygons) -> Result<(), Error> {
        let lists = get_or_allocate(&mut self.lists)?;
        if let Some(indices) = polygons.indices() {
            lists.indices.try_extend(indices.iter().copied())?;
            self.storage = Storage::Indexed;
        }
        match polygons.loop_sizes() {
            Some(sizes) => lists.loop_sizes.try_extend(sizes.iter().copied())?,
            None => lists.loop_sizes.try_refill(3, polygons.count())?,
        }
        let counts = polygons.loop_counts().unwrap_or_default();
        if counts.iter().fold(false, |differs, &count| differs | (count != 1)) {
            lists.loop_counts.try_extend(counts.iter().copied())?;
        }
        Ok(())
    }

    /// A copy, unless there is no memory for one.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let copy = |[lists]: &[Lists; 1]| {
            memory::boxed(Lists {
                indices: memory::copied(&lists.indices)?,
                loop_sizes: memory::copied(&lists.loop_sizes)?,
                loop_counts: memory::copied(&lists.loop_counts)?,
                triangles: memory::copied(&lists.triangles)?,
                ends: memory::copied(&lists.ends)?,
                sources: memory::copied(&lists.sources)?,
            })
        };
        Ok(Self {
            block: memory::copied(&self.block)?,
            lists: self.lists.as_deref().map(copy).transpose()?,
            attributes: self.attributes.extended(&[])?,
            ..*self
        })
    }

    /// Empties it, keeping its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.block.clear();
        if let Some([lists]) = self.lists.as_deref_mut() {
            lists.indices.clear();
            lists.loop_sizes.clear();
            lists.loop_counts.clear();
            lists.triangles.clear();
            lists.ends.clear();
            lists.sources.clear();
        }
        self.attributes.clear();
        (self.storage, self.vertex_count, self.original_vertex_count, self.corner_count) =
            Default::default();
    }

    #[inline]
    fn lists(&self) -> &Lists {
        static NONE: Lists = Lists {
            indices: Vec::new(),
            loop_sizes: Vec::new(),
            loop_counts: Vec::new(),
            triangles: Vec::new(),
            ends: Vec::new(),
            sources: Vec::new(),
        };
        self.lists.as_deref().map_or(&NONE, |[lists]| lists)
    }

    /// Where each vertex is.
    #[inline]
    pub fn points(&self) -> Points<'_> {
        Points::packed(cast_slice(&self.block), self.format, self.vertex_count as usize)
    }

    /// The same, as an array of doubles, which is made now if they are stored in less room.
    #[inline]
    pub fn positions(&mut self) -> Result<&[DVec3], Error> {
        self.widen(0)?;
        Ok(&self.block[..self.vertex_count as usize])
    }

    /// Stores the positions as `DVec3`, with room for `more` items after them.
    fn widen(&mut self, more: usize) -> Result<(), OutOfMemory> {
        let room = self.vertex_count as usize + more;
        if self.format != Format::Double3 {
            let mut wide = memory::with_capacity(room)?;
            self.points().append_to(&mut wide);
            (self.block, self.format) = (wide, Format::Double3);
        }
        Ok(self.block.try_reserve_exact(room.saturating_sub(self.block.len()))?)
    }

    /// Its polygons, which are triangles once it is triangulated.
    #[inline]
    pub fn polygons(&self) -> Polygons<'_> {
        let corner_count = self.corner_count as usize;
        match self.storage {
            Storage::Loop => {
                Polygons::trusted(None, slice::from_ref(&self.corner_count), None, corner_count)
            }
            Storage::PackedTriangles => {
                let corners = cast_slice(&self.block[self.vertex_count as usize..]);
                Polygons::triangles(corners[..corner_count].as_chunks().0)
            }
            Storage::Triangles => Polygons::triangles(&self.lists().triangles),
            Storage::Sequence | Storage::Indexed => {
                let Lists { indices, loop_sizes, loop_counts, .. } = self.lists();
                let indices = (self.storage == Storage::Indexed).then_some(&indices[..]);
                let loop_counts = Some(&loop_counts[..]).filter(|counts| !counts.is_empty());
                Polygons::trusted(indices, loop_sizes, loop_counts, corner_count)
            }
        }
    }

    fn is_triangulated(&self) -> bool {
        matches!(self.storage, Storage::PackedTriangles | Storage::Triangles)
    }

    /// The vertex at each corner, loop after loop. The array is made now if it was only implied.
    #[inline]
    pub fn indices(&mut self) -> Result<&mut [u32], Error> {
        if self.storage != Storage::PackedTriangles {
            return self.listed_indices();
        }
        let corners = cast_slice_mut(&mut self.block[self.vertex_count as usize..]);
        Ok(&mut corners[..self.corner_count as usize])
    }

    /// As [`indices`](Self::indices), for any storage but `PackedTriangles`.
    fn listed_indices(&mut self) -> Result<&mut [u32], Error> {
        let lists = get_or_allocate(&mut self.lists)?;
        if self.storage == Storage::Triangles {
            return Ok(lists.triangles.as_flattened_mut());
        }
        if self.storage == Storage::Loop {
            lists.loop_sizes.try_refill(self.corner_count, 1)?;
        }
        if self.storage != Storage::Indexed {
            lists.indices.try_extend(0..self.corner_count)?;
            self.storage = Storage::Indexed;
        }
        Ok(&mut lists.indices)
    }

    /// For each polygon, the index of the original polygon that it came from.
    pub fn sources(&mut self) -> Result<&[u32], Error> {
        let (count, is_triangulated) = (self.polygons().count() as u32, self.is_triangulated());
        let Lists { ends, sources, .. } = get_or_allocate(&mut self.lists)?;
        list_sources(ends, sources)?;
        if sources.is_empty() {
            sources.try_extend((0..count).map(|own| if is_triangulated { 0 } else { own }))?;
        }
        Ok(sources)
    }

    /// The values of `attribute`, vertex after vertex.
    pub fn attribute(&self, attribute: Attribute) -> Option<&[f64]> {
        self.attributes.get(attribute)
    }

    /// Sets `attribute` from `values`, which has [`Attribute::width`] finite numbers for each vertex.
    pub fn set_attribute(
        &mut self,
        attribute: Attribute,
        values: impl ExactSizeIterator<Item = f64>,
    ) -> Result<(), Error> {
        let (width, vertices) = (attribute.width(), self.vertex_count as usize);
        if values.len() != width * vertices {
            return Err(Error::Mismatched);
        }
        let mut copy = self.attributes.take_spare(attribute);
        let mut are_finite = true;
        copy.try_reserve(values.len())?;
        #[expect(
            clippy::manual_inspect,
            reason = "`inspect` hides the length, which makes `extend` slow"
        )]
        copy.extend(values.map(|value| {
            are_finite &= value.is_finite();
            value
        }));
        if !are_finite {
            let is_bad = |vertex: u32| {
                copy[width * vertex as usize..][..width].iter().any(|value| !value.is_finite())
            };
            return Err(self.polygons().not_finite(vertices, is_bad));
        }
        Ok(self.attributes.set(attribute, copy)?)
    }

    /// Turns it inside out: reverses every loop and negates the normals.
    pub fn reverse(&mut self) -> Result<(), Error> {
        if self.is_triangulated() {
            self.indices()?.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
        } else {
            let reversal = Reversal::plan(self.points(), self.polygons())?;
            self.listed_indices()?;
            let Lists { indices, loop_sizes, .. } = get_or_allocate(&mut self.lists)?;
            reversal.apply(indices, loop_sizes);
        }
        self.attributes.negate_normals();
        Ok(())
    }

    /// Replaces its polygons by triangles, using `scratch` for the work. On an error it is unchanged.
    #[inline]
    pub fn triangulate(
        &mut self,
        options: &Options,
        triangulator: &mut Triangulator,
        scratch: &mut Triangulation,
    ) -> Result<(), Error> {
        let was_triangulated = self.is_triangulated();
        if was_triangulated {
            self.sources()?;
        }
        if !was_triangulated && let Some([lists]) = self.lists.as_deref_mut() {
            lists.lend_spare_arrays(scratch);
        }
        let input = Input {
            points: self.points(),
            polygons: self.polygons().without_implied_indices(),
            survey: self.survey,
            rounding: self.given_format.rounding(),
            is_2d: false,
            given: self.original_vertex_count as usize,
            origins: &self.lists().sources,
            wants_parents: !self.attributes.is_empty(),
        };
        triangulator.run(input, options, scratch)?;
        let count = scratch.triangles.len();
        if self.storage == Storage::Loop && self.format == Format::Double3 && count <= MAX_PACKED {
            // Padding completes the last pair if the count is odd, and is left out otherwise.
            scratch.triangles.try_push([0; 3])?;
            let pairs = scratch.triangles.as_chunks::<2>().0;
            if !scratch.points.is_empty() {
                self.add_vertices(scratch, pairs.len())?;
            }
            self.block.try_reserve_exact(pairs.len())?;
            self.block.extend(pairs.iter().map(|&pair| cast::<_, DVec3>(pair)));
            self.lists.iter_mut().for_each(|lists| lists[0].sources.clear());
            self.storage = Storage::PackedTriangles;
        } else {
            self.take_triangles(scratch)?;
        }
        self.corner_count = 3 * count as u32;
        Ok(())
    }

    /// Takes the triangles of `scratch` by swapping arrays with it.
    fn take_triangles(&mut self, scratch: &mut Triangulation) -> Result<(), Error> {
        get_or_allocate(&mut self.lists)?;
        if is_oversized(scratch.triangles.capacity(), scratch.triangles.len()) {
            scratch.triangles = memory::copied(&scratch.triangles)?;
            scratch.ends = memory::copied(&scratch.ends)?;
            scratch.sources = memory::copied(&scratch.sources)?;
        }
        if self.is_triangulated() {
            scratch.list_sources()?;
            let origins = &self.lists().sources;
            scratch.sources.iter_mut().for_each(|source| *source = origins[*source as usize]);
        }
        if !scratch.points.is_empty() {
            self.add_vertices(scratch, 0)?;
        }
        // This drops any packed triangles. Positions never reach past that point, in any format.
        self.block.truncate(self.vertex_count as usize);
        let lists = get_or_allocate(&mut self.lists)?;
        lists.swap_arrays(scratch);
        lists.indices.clear();
        lists.loop_sizes.clear();
        self.storage = Storage::Triangles;
        Ok(())
    }

    /// Appends the new points of `result`, and leaves room for `more` items after them.
    fn add_vertices(&mut self, result: &Triangulation, more: usize) -> Result<(), Error> {
        let (old, new) = (self.vertex_count as usize, result.points.len());
        // All the memory first, so that a failure changes nothing, not even an array's address.
        let attributes = self.attributes.extended(&result.parents)?;
        self.widen(new + more)?;
        self.block.truncate(old);
        self.block.extend_from_slice(&result.points);
        (self.attributes, self.vertex_count) = (attributes, (old + new) as u32);
        Ok(())
    }
}

/// Whether an array that is left from an earlier use is too large for a primitive to hold on to.
#[inline]
fn is_oversized(capacity: usize, needed: usize) -> bool {
    capacity > 16 * needed + 1024
}
