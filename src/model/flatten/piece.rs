//! Copies one part into a flattened model, with only the vertices that its batch uses.
//!
//! Invariant: once a piece is compacted, its batch uses every vertex of one range of its geometry
//! and no others. A batch whose vertices are scattered gets a compact copy of its geometry first.

use std::ops::Range;

use fearless_simd::Simd;
use glam::{DVec3, Vec3};
use hashbrown::HashMap;

use crate::base::memory;
use crate::model::geometry::ArraySizes;
use crate::model::geometry_builder::{self, ArraysMut};
use crate::model::lists::usize_range;
use crate::model::placement::Placement;
use crate::model::prefetch::{AHEAD, fetch, fetch_header};
use crate::model::{Batch, Error, Geometry, Primitive};

/// A part that is to be baked.
#[derive(Clone)]
pub struct Piece {
    geometry: Geometry,
    batch: Batch,
    /// The vertices that the batch uses. Empty until that is known.
    vertices: Range<u32>,
    /// The number of the draw that it goes into.
    pub draw: u32,
}

impl Piece {
    #[inline]
    pub fn new(geometry: &Geometry, batch: Batch, draw: u32) -> Self {
        let sizes = geometry.sizes();
        let vertices = match batch.zero {
            None => batch.first..batch.first + batch.count,
            Some(_) if batch.count == sizes.indices && geometry.is_compact() => 0..sizes.vertices,
            Some(_) => 0..0,
        };
        Self { geometry: geometry.clone(), batch, vertices, draw }
    }

    /// Prefetches the geometries of the pieces a little after the one at `index`.
    #[inline(always)]
    pub fn prefetch_after(pieces: &[Self], index: usize) {
        pieces.get(index + 4 * AHEAD).inspect(|later| fetch_header(&later.geometry));
        if let Some(later) = pieces.get(index + 2 * AHEAD) {
            fetch(later.geometry.words());
        }
    }

    /// The positions of the vertices that it uses.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> {
        let positions = &self.geometry.arrays().positions[usize_range(&self.vertices)];
        positions.iter().map(|&position| Vec3::from(position).as_dvec3())
    }

    /// The ends of each edge from one corner of a line or triangle to the next. Points are taken as a
    /// line strip.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let (arrays, batch) = (self.geometry.arrays(), self.batch);
        let is_joined = move |&corner: &usize| match batch.primitive {
            Primitive::Lines => corner % 2 != 0,
            Primitive::Triangles => corner % 3 != 0,
            _ => true,
        };
        (1..batch.count as usize).filter(is_joined).map(move |corner| {
            [batch.position(&arrays, corner - 1), batch.position(&arrays, corner)]
        })
    }

    /// How many corners an instance has.
    #[inline]
    pub fn corners(&self) -> u32 {
        self.batch.corners() as u32
    }

    /// Adds the sizes of `count` instances to `sizes`.
    #[inline]
    pub fn add_to(&self, sizes: &mut ArraySizes, count: u32) {
        sizes.vertices += count * self.vertices.len() as u32;
        sizes.indices += count * self.corners();
    }

    /// Writes an instance at the front of `output`, whose first vertex has the number `*base` in
    /// its draw, and advances both.
    #[inline(always)]
    pub fn bake(
        &self,
        simd: impl Simd,
        placement: &Placement,
        output: &mut ArraysMut,
        base: &mut u32,
    ) -> Result<(), Error> {
        let (from, vertices) = (self.geometry.arrays(), usize_range(&self.vertices));
        let to = output.split_off(vertices.len(), self.batch.corners() as usize);
        let positions = &from.positions[vertices.clone()];
        if !placement.positions(simd, positions, to.positions) {
            return Err(Error::CoordinateOverflow);
        }
        placement.normals(simd, of_vertices(from.normals, &vertices), to.normals);
        if !to.texcoords.is_empty() {
            to.texcoords.copy_from_slice(of_vertices(from.texcoords, &vertices));
        }
        if !to.colors.is_empty() {
            to.colors.copy_from_slice(of_vertices(from.colors, &vertices));
        }
        let (primitive, mirrored, first) = (self.batch.primitive, placement.is_mirrored, *base);
        if let Some(zero) = self.batch.zero {
            let shift = first.wrapping_add(zero).wrapping_sub(self.vertices.start);
            let indices = &from.indices[self.batch.range()];
            unroll(primitive, mirrored, to.indices, |index| indices[index].wrapping_add(shift));
        } else {
            unroll(primitive, mirrored, to.indices, |index| first + index as u32);
        }
        *base += vertices.len() as u32;
        Ok(())
    }
}

/// The values that an attribute has at `vertices`: none if it is absent.
#[inline(always)]
fn of_vertices<'a, T>(attribute: &'a [T], vertices: &Range<usize>) -> &'a [T] {
    attribute.get(vertices.clone()).unwrap_or_default()
}

/// Writes the corners of a batch as a list, given the vertex at each offset in the batch.
#[inline(always)]
fn unroll(primitive: Primitive, mirrored: bool, list: &mut [u32], vertex: impl Fn(usize) -> u32) {
    let turns_triangles = mirrored && primitive == Primitive::Triangles;
    if turns_triangles || primitive == Primitive::TriangleStrip {
        for (number, corners) in list.as_chunks_mut().0.iter_mut().enumerate() {
            let [a, b, c] = primitive.triangle(number, mirrored);
            *corners = [vertex(a), vertex(b), vertex(c)];
        }
    } else if primitive == Primitive::LineStrip {
        list.iter_mut().enumerate().for_each(|(at, corner)| *corner = vertex(at.div_ceil(2)));
    } else {
        list.iter_mut().enumerate().for_each(|(at, corner)| *corner = vertex(at));
    }
}

/// Finds the vertices of indexed batches, in time that does not depend on the size of their geometry.
#[derive(Default)]
pub struct Compactor {
    /// For each vertex, 0 or one more than its index in `used`. All 0 between batches.
    ranks: Vec<u32>,
    used: Vec<u32>,
    /// The compact copies made so far, by the geometry and batch that they replace.
    copied: HashMap<(Geometry, Batch), Piece>,
}

impl Compactor {
    /// Finds the range of vertices that `piece` uses, copying them if they are scattered.
    #[inline]
    pub fn compact(&mut self, piece: &mut Piece) -> Result<(), Error> {
        match piece.batch.zero {
            Some(zero) if piece.vertices.is_empty() => self.find_vertices(piece, zero),
            _ => Ok(()),
        }
    }

    fn find_vertices(&mut self, piece: &mut Piece, zero: u32) -> Result<(), Error> {
        let key = (piece.geometry.clone(), piece.batch);
        if let Some(copy) = self.copied.get(&key) {
            *piece = Piece { draw: piece.draw, ..copy.clone() };
            return Ok(());
        }
        let from = key.0.arrays();
        let indices = &from.indices[piece.batch.range()];
        if self.ranks.len() < from.positions.len() {
            self.ranks = memory::zeroed(from.positions.len().max(2 * self.ranks.len()))?;
        }
        self.used.try_reserve(indices.len().min(from.positions.len()))?;
        let (mut lowest, mut highest) = (u32::MAX, 0);
        for vertex in indices.iter().map(|index| index + zero) {
            if self.ranks[vertex as usize] == 0 {
                self.used.push(vertex);
                self.ranks[vertex as usize] = self.used.len() as u32;
                (lowest, highest) = (lowest.min(vertex), highest.max(vertex));
            }
        }
        let count = self.used.len() as u32;
        if highest - lowest + 1 == count {
            piece.vertices = lowest..highest + 1;
        } else {
            let sizes = ArraySizes { vertices: count, indices: piece.batch.count, ..key.0.sizes() };
            let copy = geometry_builder::geometry(sizes, |to| {
                self.pick(from.positions, to.positions);
                self.pick(from.normals, to.normals);
                self.pick(from.texcoords, to.texcoords);
                self.pick(from.colors, to.colors);
                for (to, index) in to.indices.iter_mut().zip(indices) {
                    *to = self.ranks[(index + zero) as usize] - 1;
                }
            })?;
            let batch = Batch::indices(piece.batch.primitive, 0, piece.batch.count);
            *piece = Piece::new(&copy, batch, piece.draw);
            self.copied.try_reserve(1)?;
            self.copied.insert(key, piece.clone());
        }
        self.used.drain(..).for_each(|vertex| self.ranks[vertex as usize] = 0);
        Ok(())
    }

    fn pick<T: Copy>(&self, from: &[T], to: &mut [T]) {
        to.iter_mut().zip(&self.used).for_each(|(to, &vertex)| *to = from[vertex as usize]);
    }
}
