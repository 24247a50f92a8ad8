//! Sorts parts into *draws*, each of which becomes one part of the flattened model.

use hashbrown::HashMap;

use super::collect;
use super::piece::Piece;
use crate::base::memory::Grow;
use crate::model::equivalence::MaterialClasses;
use crate::model::geometry::{Attributes, Layout};
use crate::model::instances::Instances;
use crate::model::node::Parts;
use crate::model::node_graph::index_u32;
use crate::model::redundancy::{ClearedMaterials, effective_flags};
use crate::model::{Batch, Error, Geometry, Part, PartFlags, Primitive};

/// What the parts that become one draw have in common. The material is a class of equivalence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Draw {
    material: u32,
    flags: PartFlags,
    layer: i32,
    list: Primitive,
    attributes: Attributes,
}

/// The draws of the result.
#[derive(Default)]
pub struct Draws {
    cleared: ClearedMaterials,
    materials: MaterialClasses,
    numbers: HashMap<Draw, u32>,
    list: Vec<Draw>,
}

impl Draws {
    #[inline]
    pub fn piece_of(&mut self, part: &Part) -> Result<Option<Piece>, Error> {
        let Some(geometry) = &part.geometry else { return Ok(None) };
        let draw = self.draw_of(part, geometry.layout().attributes)?;
        Ok(Some(Piece::new(geometry, part.batch, draw)))
    }

    fn draw_of(&mut self, part: &Part, attributes: Attributes) -> Result<u32, Error> {
        let draw = Draw {
            material: self.materials.class(self.cleared.of(part)?)?,
            flags: effective_flags(part),
            layer: part.layer,
            list: part.batch.primitive.list(),
            attributes,
        };
        let new = index_u32(self.list.len())?;
        self.numbers.try_reserve(1)?;
        let found = *self.numbers.entry(draw).or_insert(new);
        if found == new {
            self.list.try_push(draw)?;
        }
        Ok(found)
    }

    /// A layout for each draw, with nothing in it yet.
    pub fn empty_layouts(&self) -> Result<Vec<Layout>, Error> {
        let layout = |draw: &Draw| Layout { attributes: draw.attributes, vertices: 0, indices: 0 };
        collect(self.list.iter().map(|draw| Ok(layout(draw))))
    }

    /// A part for each draw, in order of first appearance, given the geometry of each.
    pub fn into_parts(
        self,
        geometries: impl ExactSizeIterator<Item = Result<Geometry, Error>>,
        instances: &Instances<Piece>,
    ) -> Result<Parts, Error> {
        let mut unplaced = collect(self.list.iter().zip(geometries).map(|(draw, geometry)| {
            let geometry = geometry?;
            Ok(Some(Part {
                batch: Batch::indices(draw.list, 0, geometry.layout().indices),
                geometry: Some(geometry),
                material: self.materials.first(draw.material).clone(),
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
