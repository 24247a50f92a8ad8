//! Finds the flags and material fields of a part that have no effect, as listed in `docs/model.md`.

use hashbrown::HashMap;

use super::{Error, Material, MaterialSlot, Part, PartFlags, Primitive, Properties, Role};

/// A base alpha no larger than this shows nothing.
const ALMOST_ZERO: f32 = 1e-6;

/// The slots that read all channels of their map.
const MULTI_CHANNEL: [Role; 5] =
    [Role::BaseColor, Role::Emissive, Role::Normal, Role::Reflectivity, Role::Translucency];

bitflags::bitflags! {
    /// Facts about a material, worked out once, that decide which of a part's fields are redundant.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub(super) struct MaterialFacts: u8 {
        /// A slot has a channel other than 0, but reads no single channel of a map.
        const UNREAD_CHANNEL = 1;
        /// A line thickness other than 1.
        const LINE_THICKNESS = 2;
        /// The base colour's alpha is almost 0, but its slot is not all zero.
        const INVISIBLE_BASE = 4;
        /// No alpha other than 1, and no map that could bring any.
        const SOLID = 8;
    }
}

impl MaterialFacts {
    pub fn of(properties: &Properties) -> Self {
        let base = &properties[Role::BaseColor];
        let alpha = base.value[3];
        let is_blank = base.bits() == [0; 6] && base.map.is_none();
        let has_alpha_map = base.map.is_some() || properties[Role::Opacity].map.is_some();
        let mut slots = properties.slots.iter().enumerate();
        let mut fields = Self::empty();
        fields.set(Self::UNREAD_CHANNEL, slots.any(|(at, slot)| has_unread_channel(at, slot)));
        fields.set(Self::LINE_THICKNESS, properties.line_thickness != 1.0);
        fields.set(Self::INVISIBLE_BASE, alpha.abs() <= ALMOST_ZERO && !is_blank);
        fields.set(Self::SOLID, alpha == 1.0 && !has_alpha_map);
        fields
    }
}

fn has_unread_channel(at: usize, slot: &MaterialSlot) -> bool {
    slot.channel != 0
        && (slot.map.is_none() || MULTI_CHANNEL.iter().any(|&role| role as usize == at))
}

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
    let has_colors = part.geometry.as_ref().is_some_and(|shape| shape.layout().attributes.colors);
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
