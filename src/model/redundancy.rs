//! Finds the flags and material fields of a part that have no effect, as listed in `docs/model.md`.

use hashbrown::HashMap;

use super::material::{MaterialFacts, has_unread_channel};
use super::{Error, Material, MaterialSlot, Part, PartFlags, Primitive, Role};

/// The flags of `part` that have an effect.
#[inline]
pub(super) fn effective_flags(part: &Part) -> PartFlags {
    let mut flags = part.flags;
    if part.batch.primitive.list() != Primitive::Triangles {
        flags -= PartFlags::FRONT_FACES | PartFlags::BACK_FACES;
    }
    if flags.contains(PartFlags::OPAQUE) {
        flags -= PartFlags::TRANSPARENT;
    }
    let has_colors = part.geometry.as_ref().is_some_and(|shape| shape.sizes().attributes.colors);
    if part.material.facts().contains(MaterialFacts::SOLID) && !has_colors {
        flags -= PartFlags::TRANSPARENT | PartFlags::OPAQUE;
    }
    flags
}

/// The materials made by clearing fields, kept so that parts which shared a material still do.
#[derive(Default)]
pub(super) struct ClearedMaterials(HashMap<(Material, MaterialFacts), Material>);

impl ClearedMaterials {
    /// The material of `part` without the fields that have no effect on it.
    #[inline]
    pub fn of<'a>(&'a mut self, part: &'a Part) -> Result<&'a Material, Error> {
        let mut redundant = part.material.facts() - MaterialFacts::SOLID;
        if part.batch.primitive.list() == Primitive::Lines {
            redundant -= MaterialFacts::LINE_THICKNESS;
        }
        if part.flags.contains(PartFlags::OPAQUE) {
            redundant -= MaterialFacts::INVISIBLE_BASE;
        }
        if redundant.is_empty() {
            Ok(&part.material)
        } else {
            self.without(&part.material, redundant)
        }
    }

    fn without(
        &mut self,
        material: &Material,
        redundant: MaterialFacts,
    ) -> Result<&Material, Error> {
        use hashbrown::hash_map::Entry;

        self.0.try_reserve(1)?;
        let place = match self.0.entry((material.clone(), redundant)) {
            Entry::Occupied(cleared) => return Ok(cleared.into_mut()),
            Entry::Vacant(place) => place,
        };
        let mut properties = material.properties().clone();
        if redundant.contains(MaterialFacts::LINE_THICKNESS) {
            properties.line_thickness = 1.0;
        }
        if redundant.contains(MaterialFacts::INVISIBLE_BASE) {
            properties[Role::BaseColor] = MaterialSlot::default();
        }
        for (at, slot) in properties.slots.iter_mut().enumerate() {
            if has_unread_channel(at, slot) {
                slot.channel = 0;
            }
        }
        Ok(place.insert(Material::new(properties)?))
    }
}
