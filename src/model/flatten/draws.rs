//! Sorts parts into *draws*, each of which becomes one part of the flattened model.

use hashbrown::HashMap;

use super::piece::Piece;
use crate::base::memory::Grow;
use crate::model::equivalence::MaterialClasses;
use crate::model::geometry::{ArraySizes, VertexFormat};
use crate::model::instances::Instances;
use crate::model::lists::{collect, index_u32};
use crate::model::node::Parts;
use crate::model::redundancy::{ClearedMaterials, effective_flags};
use crate::model::{Batch, Error, Geometry, Part, PartFlags, Primitive};

/// What the parts that become one draw have in common. The material is a class of equivalence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Draw {
    material: u32,
    flags: PartFlags,
    layer: i32,
    list: Primitive,
    attributes: VertexFormat,
}

/// The draws of one node of the result, numbered from 0.
#[derive(Default)]
pub struct DrawList {
    numbers: HashMap<Draw, u32>,
    list: Vec<Draw>,
}

/// Finds the draw of each part.
#[derive(Default)]
pub struct DrawSorter {
    cleared: ClearedMaterials,
    /// The classes that the draws' materials are numbered by.
    pub materials: MaterialClasses,
    /// The draws that have been met.
    pub draws: DrawList,
}

impl DrawSorter {
    #[inline]
    pub fn piece_of(&mut self, part: &Part) -> Result<Option<Piece>, Error> {
        let Some(geometry) = &part.geometry else { return Ok(None) };
        let draw = Draw {
            material: self.materials.class(self.cleared.of(part)?)?,
            flags: effective_flags(part),
            layer: part.layer,
            list: part.batch.primitive.list(),
            attributes: geometry.sizes().attributes,
        };
        Ok(Some(Piece::new(geometry, part.batch, self.draws.number_of(draw)?)))
    }
}

impl DrawList {
    pub fn get(&self, number: u32) -> Draw {
        self.list[number as usize]
    }

    /// The number of `draw`, which is added if it is new.
    #[inline(always)]
    pub fn number_of(&mut self, draw: Draw) -> Result<u32, Error> {
        let new = index_u32(self.list.len())?;
        self.numbers.try_reserve(1)?;
        let found = *self.numbers.entry(draw).or_insert(new);
        if found == new {
            self.list.try_push(draw)?;
        }
        Ok(found)
    }

    /// The sizes of each draw's arrays while they are empty.
    pub fn empty_sizes(&self) -> Result<Vec<ArraySizes>, Error> {
        let sizes =
            |draw: &Draw| ArraySizes { attributes: draw.attributes, vertices: 0, indices: 0 };
        collect(self.list.iter().map(|draw| Ok(sizes(draw))))
    }

    /// A part for each draw, in order of first appearance, given the geometry of each.
    pub fn parts(
        &self,
        materials: &MaterialClasses,
        geometries: impl ExactSizeIterator<Item = Result<Geometry, Error>>,
        instances: &Instances<Piece>,
    ) -> Result<Parts, Error> {
        let mut unplaced = collect(self.list.iter().zip(geometries).map(|(draw, geometry)| {
            let geometry = geometry?;
            Ok(Some(Part {
                batch: Batch::indices(draw.list, 0, geometry.sizes().indices),
                geometry: Some(geometry),
                material: materials.first(draw.material).clone(),
                flags: draw.flags,
                layer: draw.layer,
            }))
        }))?;
        let mut parts = Parts::new();
        parts.try_reserve_exact(unplaced.len())?;
        instances.first_instances(|piece| {
            if let Some(part) = unplaced[piece.draw as usize].take() {
                parts.push(part);
            }
            parts.len() < unplaced.len()
        })?;
        Ok(parts)
    }
}
