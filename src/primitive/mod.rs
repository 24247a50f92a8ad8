//! Polygons that own their vertices and attributes, and are triangulated in place.

mod attributes;

use std::slice;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use glam::DVec3;

pub use self::attributes::Attribute;
use self::attributes::{Attributes, on_demand};
use crate::base::memory::{self, Grow};
use crate::base::threads::Threads;
use crate::triangulate::pipeline::{Input, not_finite};
use crate::triangulate::points::magnitude;
use crate::triangulate::{Error, Options, Points, Polygons, Triangulation, Triangulator};

/// The most triangles that are kept with the positions.
const FEW: usize = 64;

/// The sources of such triangles.
static ALL_FROM_THE_FIRST: [u32; FEW] = [0; FEW];

/// How a primitive's corners are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Layout {
    /// One polygon of one loop, through the vertices in order. It needs no lists.
    Loop,
    /// Loops through the vertices in order.
    #[default]
    Sequence,
    /// Loops through `indices`.
    Indexed,
    /// What a small `Loop` becomes: triangles that follow the positions in their block.
    FewTriangles,
    Triangles,
}

/// What the simplest primitives do without.
#[derive(Debug, Default)]
struct Lists {
    indices: Vec<u32>,
    loop_sizes: Vec<u32>,
    /// Empty if each polygon has one loop.
    loop_counts: Vec<u32>,
    triangles: Vec<[u32; 3]>,
    sources: Vec<u32>,
}

/// Polygons with their vertices.
///
/// Programs hold many small ones at once, so a lone loop takes one allocation, triangles and all.
#[derive(Debug, Default)]
pub struct Primitive {
    /// The positions, and then any `FewTriangles`, two to an item.
    block: Vec<DVec3>,
    lists: Option<Box<[Lists; 1]>>,
    attributes: Attributes,
    magnitude: f64,
    rounding: f64,
    vertex_count: u32,
    /// How many vertices it was created with.
    given: u32,
    corner_count: u32,
    layout: Layout,
}

impl Primitive {
    /// A primitive with copies of `points` and `polygons`.
    pub fn new(points: Points, polygons: Polygons) -> Result<Self, Error> {
        let mut primitive = Self::default();
        primitive.assign(points, polygons, Threads::ONE).map(|()| primitive)
    }

    /// As [`Primitive::new`], reusing this one's memory. On an error it is left empty.
    #[inline(always)]
    pub fn assign(
        &mut self,
        points: Points,
        polygons: Polygons,
        threads: Threads,
    ) -> Result<(), Error> {
        if is_oversized(self.capacity(), points.count() + polygons.corner_count()) {
            *self = Self::default();
        }
        self.clear();
        self.copy_in(points, polygons, threads).inspect_err(|_| self.clear())
    }

    #[inline(always)]
    fn copy_in(
        &mut self,
        points: Points,
        polygons: Polygons,
        threads: Threads,
    ) -> Result<(), Error> {
        polygons.check_range(points.count())?;
        let corners = polygons.corner_count();
        let is_loop = polygons.is_one_loop() && polygons.indices().is_none();
        let room = if is_loop && corners <= FEW + 2 { corners.saturating_sub(1) / 2 } else { 0 };
        let magnitude = points.copy_into(&mut self.block, room, threads)?;
        self.magnitude = magnitude.ok_or_else(move || not_finite(points, polygons))?;
        self.rounding = points.format().rounding();
        (self.vertex_count, self.given) = (points.count() as u32, points.count() as u32);
        self.corner_count = corners as u32;
        if is_loop {
            self.layout = Layout::Loop;
            return Ok(());
        }
        self.copy_lists(polygons)
    }

    #[inline(never)]
    fn copy_lists(&mut self, polygons: Polygons) -> Result<(), Error> {
        let lists = on_demand(&mut self.lists)?;
        if let Some(indices) = polygons.indices() {
            lists.indices.try_extend(indices.iter().copied())?;
            self.layout = Layout::Indexed;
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
    #[inline(always)]
    pub fn clear(&mut self) {
        self.block.clear();
        if let Some([lists]) = self.lists.as_deref_mut() {
            lists.indices.clear();
            lists.loop_sizes.clear();
            lists.loop_counts.clear();
            lists.triangles.clear();
            lists.sources.clear();
        }
        self.attributes.clear();
        (self.layout, self.vertex_count, self.given, self.corner_count) = Default::default();
    }

    /// About how many items its arrays have room for.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        let of_lists = |[lists]: &[Lists; 1]| {
            let loops = lists.loop_sizes.capacity() + lists.loop_counts.capacity();
            lists.triangles.capacity() + lists.indices.capacity() + loops
        };
        self.block.capacity()
            + self.lists.as_deref().map_or(0, of_lists)
            + self.attributes.capacity()
    }

    #[inline(always)]
    fn lists(&self) -> &Lists {
        static NONE: Lists = Lists {
            indices: Vec::new(),
            loop_sizes: Vec::new(),
            loop_counts: Vec::new(),
            triangles: Vec::new(),
            sources: Vec::new(),
        };
        self.lists.as_deref().map_or(&NONE, |[lists]| lists)
    }

    /// Where each vertex is.
    #[inline(always)]
    pub fn positions(&self) -> &[DVec3] {
        &self.block[..self.vertex_count as usize]
    }

    /// Its polygons, which are triangles once it is triangulated.
    #[inline(always)]
    pub fn polygons(&self) -> Polygons<'_> {
        let corner_count = self.corner_count as usize;
        match self.layout {
            Layout::Loop => {
                Polygons::trusted(None, slice::from_ref(&self.corner_count), None, corner_count)
            }
            Layout::FewTriangles => {
                let corners = cast_slice(&self.block[self.vertex_count as usize..]);
                Polygons::triangles(corners[..corner_count].as_chunks().0)
            }
            Layout::Triangles => Polygons::triangles(&self.lists().triangles),
            Layout::Sequence | Layout::Indexed => {
                let Lists { indices, loop_sizes, loop_counts, .. } = self.lists();
                let indices = (self.layout == Layout::Indexed).then_some(&indices[..]);
                let loop_counts = Some(&loop_counts[..]).filter(|counts| !counts.is_empty());
                Polygons::trusted(indices, loop_sizes, loop_counts, corner_count)
            }
        }
    }

    fn is_triangulated(&self) -> bool {
        matches!(self.layout, Layout::FewTriangles | Layout::Triangles)
    }

    /// The vertex at each corner, loop after loop.
    #[inline(always)]
    pub fn indices(&mut self) -> Result<&mut [u32], Error> {
        if self.layout != Layout::FewTriangles {
            return self.listed_indices();
        }
        let corners = cast_slice_mut(&mut self.block[self.vertex_count as usize..]);
        Ok(&mut corners[..self.corner_count as usize])
    }

    fn listed_indices(&mut self) -> Result<&mut [u32], Error> {
        let lists = on_demand(&mut self.lists)?;
        if self.layout == Layout::Triangles {
            return Ok(lists.triangles.as_flattened_mut());
        }
        if self.layout == Layout::Loop {
            lists.loop_sizes.try_refill(self.corner_count, 1)?;
        }
        if self.layout != Layout::Indexed {
            lists.indices.try_extend(0..self.corner_count)?;
            self.layout = Layout::Indexed;
        }
        Ok(&mut lists.indices)
    }

    /// For each polygon, the number of the one at creation that it came from.
    pub fn sources(&mut self) -> Result<&[u32], Error> {
        let count = self.polygons().count() as u32;
        if !self.is_triangulated() && self.lists().sources.is_empty() {
            on_demand(&mut self.lists)?.sources.try_extend(0..count)?;
        }
        Ok(self.origins())
    }

    /// As [`sources`](Self::sources), but may be empty if each polygon has its own number.
    #[inline(always)]
    fn origins(&self) -> &[u32] {
        match self.layout {
            Layout::FewTriangles => &ALL_FROM_THE_FIRST[..self.corner_count as usize / 3],
            _ => &self.lists().sources,
        }
    }

    /// The values of `attribute`, vertex after vertex.
    pub fn attribute(&self, attribute: Attribute) -> Option<&[f64]> {
        self.attributes.get(attribute)
    }

    /// Gives each vertex its next [`Attribute::width`] numbers of `values`.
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
        copy.try_extend(values)?;
        if magnitude(&copy).is_none() {
            let is_bad = |vertex: u32| {
                copy[width * vertex as usize..][..width].iter().any(|value| !value.is_finite())
            };
            return Err(self.polygons().not_finite(vertices, is_bad));
        }
        Ok(self.attributes.set(attribute, copy)?)
    }

    /// Turns it inside out: reverses every loop, which keeps its first corner, and negates the normals.
    pub fn reverse(&mut self) -> Result<(), Error> {
        if self.is_triangulated() {
            self.indices()?.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
        } else {
            self.listed_indices()?;
            let Lists { indices, loop_sizes, .. } = on_demand(&mut self.lists)?;
            let mut rest = &mut indices[..];
            for &size in &*loop_sizes {
                if let Some([_, others @ ..]) = rest.split_off_mut(..size as usize) {
                    others.reverse();
                }
            }
        }
        self.attributes.negate_normals();
        Ok(())
    }

    /// Replaces its polygons by triangles, using `scratch` for the work. On an error it is unchanged.
    #[inline(always)]
    pub fn triangulate(
        &mut self,
        options: &Options,
        triangulator: &mut Triangulator,
        scratch: &mut Triangulation,
    ) -> Result<(), Error> {
        let input = Input {
            points: self.positions().into(),
            polygons: self.polygons(),
            magnitude: self.magnitude,
            rounding: self.rounding,
            is_2d: false,
            given: self.given as usize,
            origins: self.origins(),
            wants_parents: !self.attributes.is_empty(),
        };
        triangulator.run(input, options, scratch)?;
        let count = scratch.triangles.len();
        if self.layout == Layout::Loop && count <= FEW {
            // One more, to complete the last pair.
            scratch.triangles.try_push([0; 3])?;
            let pairs = scratch.triangles.as_chunks::<2>().0;
            if !scratch.points.is_empty() {
                self.add_vertices(scratch, pairs.len())?;
            }
            self.block.try_reserve_exact(pairs.len())?;
            self.block.extend(pairs.iter().map(|&pair| cast::<_, DVec3>(pair)));
            self.layout = Layout::FewTriangles;
        } else {
            self.take_triangles(scratch)?;
        }
        self.corner_count = 3 * count as u32;
        Ok(())
    }

    #[inline(never)]
    fn take_triangles(&mut self, scratch: &mut Triangulation) -> Result<(), Error> {
        on_demand(&mut self.lists)?;
        if is_oversized(scratch.triangles.capacity(), scratch.triangles.len()) {
            scratch.triangles = memory::copied(&scratch.triangles)?;
            scratch.sources = memory::copied(&scratch.sources)?;
        }
        if !scratch.points.is_empty() {
            self.add_vertices(scratch, 0)?;
        }
        self.block.truncate(self.vertex_count as usize);
        if self.is_triangulated() {
            let origins = self.origins();
            scratch.sources.iter_mut().for_each(|source| *source = origins[*source as usize]);
        }
        let lists = on_demand(&mut self.lists)?;
        std::mem::swap(&mut lists.triangles, &mut scratch.triangles);
        std::mem::swap(&mut lists.sources, &mut scratch.sources);
        lists.indices.clear();
        lists.loop_sizes.clear();
        self.layout = Layout::Triangles;
        Ok(())
    }

    /// Appends the new points of `result`, and leaves room for `more` items after them.
    #[inline(never)]
    fn add_vertices(&mut self, result: &Triangulation, more: usize) -> Result<(), Error> {
        let (old, new) = (self.vertex_count as usize, result.points.len());
        // All the memory first, so that a failure changes nothing, not even an array's address.
        let attributes = self.attributes.extended(&result.parents)?;
        self.block.try_reserve_exact((old + new + more).saturating_sub(self.block.len()))?;
        self.block.truncate(old);
        self.block.extend_from_slice(&result.points);
        (self.attributes, self.vertex_count) = (attributes, (old + new) as u32);
        Ok(())
    }
}

/// Whether to give up memory that is left from an earlier use, so that a small primitive does not hold it.
#[inline]
fn is_oversized(capacity: usize, needed: usize) -> bool {
    capacity > 16 * needed + 1024
}
