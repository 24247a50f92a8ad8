//! Polygons that own their vertices and attributes, and are triangulated in place.

use glam::DVec3;

use super::plan::{Input, not_finite};
use super::points::magnitude;
use super::{Error, Options, Parents, Points, Polygons, Triangulation, Triangulator};
use crate::memory::{self, Grow};
use crate::threads::Threads;

/// A value that each vertex may have, and that new vertices get by interpolation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// Three numbers, scaled to length 1 after interpolation.
    Normal,
    /// Two numbers.
    Uv,
    /// Three numbers.
    Colour,
}

impl Attribute {
    const ALL: [Self; 3] = [Self::Normal, Self::Uv, Self::Colour];

    /// How many numbers a vertex has.
    pub fn width(self) -> usize {
        if self == Self::Uv { 2 } else { 3 }
    }
}

/// How a primitive's corners are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Layout {
    /// Loops through the vertices in order.
    #[default]
    Sequence,
    /// Loops through `indices`.
    Indexed,
    Triangles,
}

/// Polygons with their vertices.
#[derive(Debug, Default)]
pub struct Primitive {
    positions: Vec<DVec3>,
    magnitude: f64,
    rounding: f64,
    /// How many vertices it was created with.
    given: usize,
    attributes: [Option<Vec<f64>>; 3],
    layout: Layout,
    indices: Vec<u32>,
    loop_sizes: Vec<u32>,
    /// Empty if each polygon has one loop.
    loop_counts: Vec<u32>,
    corner_count: usize,
    triangles: Vec<[u32; 3]>,
    sources: Vec<u32>,
}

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
        let magnitude = points.copy_into(&mut self.positions, threads)?;
        self.magnitude = magnitude.ok_or_else(|| not_finite(points, &polygons))?;
        self.rounding = points.format().rounding();
        (self.given, self.corner_count) = (points.count(), polygons.corner_count());
        if let Some(indices) = polygons.indices() {
            self.indices.try_extend(indices.iter().copied())?;
            self.layout = Layout::Indexed;
        }
        match polygons.loop_sizes() {
            Some(&[size]) => self.loop_sizes.try_push(size)?,
            Some(sizes) => self.loop_sizes.try_extend(sizes.iter().copied())?,
            None => self.loop_sizes.try_refill(3, polygons.count())?,
        }
        if let Some(counts @ ([0 | 2..] | [_, _, ..])) = polygons.loop_counts() {
            self.loop_counts.try_extend(counts.iter().copied())?;
        }
        Ok(())
    }

    /// A copy, unless there is no memory for one.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let mut attributes = [None, None, None];
        for (copy, values) in attributes.iter_mut().zip(&self.attributes) {
            *copy = values.as_deref().map(memory::copied).transpose()?;
        }
        Ok(Self {
            positions: memory::copied(&self.positions)?,
            attributes,
            indices: memory::copied(&self.indices)?,
            loop_sizes: memory::copied(&self.loop_sizes)?,
            loop_counts: memory::copied(&self.loop_counts)?,
            triangles: memory::copied(&self.triangles)?,
            sources: memory::copied(&self.sources)?,
            ..*self
        })
    }

    /// Empties it, keeping its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.positions.clear();
        self.indices.clear();
        self.loop_sizes.clear();
        self.loop_counts.clear();
        self.triangles.clear();
        self.sources.clear();
        self.attributes = Default::default();
        (self.layout, self.corner_count, self.given) = (Layout::Sequence, 0, 0);
    }

    /// About how many items its arrays have room for.
    #[inline]
    pub fn capacity(&self) -> usize {
        let loops = self.loop_sizes.capacity() + self.loop_counts.capacity();
        self.positions.capacity() + self.triangles.capacity() + self.indices.capacity() + loops
    }

    /// Where each vertex is.
    #[inline]
    pub fn positions(&self) -> &[DVec3] {
        &self.positions
    }

    /// Its polygons, which are triangles once it is triangulated.
    #[inline]
    pub fn polygons(&self) -> Polygons<'_> {
        if self.layout == Layout::Triangles {
            return Polygons::triangles(&self.triangles);
        }
        let indices = (self.layout == Layout::Indexed).then_some(&self.indices[..]);
        let loop_counts = Some(&self.loop_counts[..]).filter(|counts| !counts.is_empty());
        Polygons::trusted(indices, &self.loop_sizes, loop_counts, self.corner_count)
    }

    /// The vertex at each corner, loop after loop.
    #[inline]
    pub fn indices(&mut self) -> Result<&mut [u32], Error> {
        match self.layout {
            Layout::Triangles => return Ok(self.triangles.as_flattened_mut()),
            Layout::Sequence => self.indices.try_extend(0..self.corner_count as u32)?,
            Layout::Indexed => {}
        }
        self.layout = Layout::Indexed;
        Ok(&mut self.indices)
    }

    /// For each polygon, the number of the one at creation that it came from.
    pub fn sources(&mut self) -> Result<&[u32], Error> {
        if self.layout != Layout::Triangles && self.sources.is_empty() {
            self.sources.try_extend(0..self.polygons().count() as u32)?;
        }
        Ok(&self.sources)
    }

    /// The values of `attribute`, vertex after vertex.
    pub fn attribute(&self, attribute: Attribute) -> Option<&[f64]> {
        self.attributes[attribute as usize].as_deref()
    }

    /// Gives each vertex its next [`Attribute::width`] numbers of `values`.
    pub fn set_attribute(
        &mut self,
        attribute: Attribute,
        values: impl ExactSizeIterator<Item = f64>,
    ) -> Result<(), Error> {
        let (width, mut copy) = (attribute.width(), Vec::new());
        if values.len() != width * self.positions.len() {
            return Err(Error::Mismatched);
        }
        copy.try_extend(values)?;
        if magnitude(copy.iter().copied()).is_none() {
            let is_bad = |vertex: u32| {
                copy[width * vertex as usize..][..width].iter().any(|value| !value.is_finite())
            };
            return Err(self.polygons().not_finite(self.positions.len(), is_bad));
        }
        self.attributes[attribute as usize] = Some(copy);
        Ok(())
    }

    /// Turns it inside out: reverses every loop, which keeps its first corner, and negates the normals.
    pub fn reverse(&mut self) -> Result<(), Error> {
        self.indices()?;
        self.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        let mut rest = &mut self.indices[..];
        for &size in &self.loop_sizes {
            if let Some([_, others @ ..]) = rest.split_off_mut(..size as usize) {
                others.reverse();
            }
        }
        self.attributes[Attribute::Normal as usize]
            .iter_mut()
            .flatten()
            .for_each(|value| *value = -*value);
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
        let options = Options { parents: self.attributes.iter().any(Option::is_some), ..*options };
        let input = Input {
            points: self.positions[..].into(),
            polygons: self.polygons(),
            magnitude: self.magnitude,
            rounding: self.rounding,
            given: self.given,
            origins: &self.sources,
        };
        triangulator.run(&input, &options, scratch)?;
        if is_oversized(scratch.triangles.capacity(), scratch.triangles.len()) {
            scratch.triangles = memory::copied(&scratch.triangles)?;
            scratch.sources = memory::copied(&scratch.sources)?;
        }
        if !scratch.points.is_empty() {
            self.add_vertices(&scratch.points, &scratch.parents)?;
        }
        if self.layout == Layout::Triangles {
            scratch.sources.iter_mut().for_each(|source| *source = self.sources[*source as usize]);
        }
        std::mem::swap(&mut self.triangles, &mut scratch.triangles);
        std::mem::swap(&mut self.sources, &mut scratch.sources);
        self.indices.clear();
        self.loop_sizes.clear();
        self.layout = Layout::Triangles;
        Ok(())
    }

    fn add_vertices(&mut self, positions: &[DVec3], parents: &[Parents]) -> Result<(), Error> {
        // All the memory first, so that a failure changes nothing, not even an array's address.
        let grown = |old: &[f64], width: usize| {
            let mut values = memory::with_capacity(old.len() + width * positions.len())?;
            values.extend_from_slice(old);
            Ok::<_, Error>(values)
        };
        let mut attributes = [None, None, None];
        for attribute in Attribute::ALL {
            let Some(old) = self.attribute(attribute) else { continue };
            let values = attributes[attribute as usize].insert(grown(old, attribute.width())?);
            parents.iter().for_each(|parents| interpolate(attribute, values, parents));
        }
        self.positions.try_reserve_exact(positions.len())?;
        self.positions.extend_from_slice(positions);
        self.attributes = attributes;
        Ok(())
    }
}

/// Whether to give up memory that is left from an earlier use, so that a small primitive does not hold it.
#[inline]
fn is_oversized(capacity: usize, needed: usize) -> bool {
    capacity > 16 * needed + 1024
}

/// Appends the value of the vertex with these `parents`.
fn interpolate(attribute: Attribute, values: &mut Vec<f64>, parents: &Parents) {
    let width = attribute.width();
    let value = |vertex: u32| {
        let numbers = &values[width * vertex as usize..][..width];
        DVec3::new(numbers[0], numbers[1], numbers.get(2).copied().unwrap_or_default())
    };
    let mut sum: DVec3 = parents
        .vertices
        .into_iter()
        .zip(parents.weights)
        .map(|(vertex, weight)| value(vertex) * weight)
        .sum();
    if attribute == Attribute::Normal {
        sum = sum.normalize_or_zero();
    }
    values.extend_from_slice(&sum.to_array()[..width]);
}
