//! Immutable materials and textures.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use triomphe::Arc;

use super::Error;
use super::identity::{fingerprint, identified_by_address};
use crate::base::memory;

pub(crate) struct TextureData {
    bytes: Vec<u8>,
    fingerprint: u32,
}

/// A handle to bytes that identify an image: its file's contents, or its path.
#[derive(Clone)]
pub struct Texture(pub(crate) Arc<TextureData>);

identified_by_address!(Texture);

impl Texture {
    /// Copies `bytes`.
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        let image = TextureData { bytes: memory::copied(bytes)?, fingerprint: fingerprint(bytes) };
        Ok(Self(Arc::try_new(image)?))
    }

    /// What it was made from.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// What identifies it while it lives.
    #[inline]
    pub(super) fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }

    /// A hash of its bytes, computed once.
    pub(super) fn fingerprint(&self) -> u32 {
        self.0.fingerprint
    }
}

/// Which property of a material a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the usual terms of physically based shading")]
pub enum Role {
    BaseColor,
    Displacement,
    Emissive,
    Glossiness,
    Metalness,
    Normal,
    Occlusion,
    Opacity,
    Reflectivity,
    Roughness,
    Specularity,
    Translucency,
    Transmission,
}

impl Role {
    /// How many slots a material has.
    pub const COUNT: usize = Self::Transmission as usize + 1;
}

/// One property of a material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MaterialSlot {
    /// Red, green, blue and alpha, or a scalar in `value[0]`.
    pub value: [f32; 4],
    /// The image that varies it over a surface.
    pub map: Option<Texture>,
    /// The channel of `map` that a scalar reads: 0 to 3, red to alpha.
    pub channel: u32,
    /// How `map` is sampled, in bits whose meaning is up to the caller.
    pub flags: u32,
}

/// What a material is made from. Index it by [`Role`].
#[derive(Clone, Debug, PartialEq)]
pub struct Properties {
    /// One slot for each [`Role`].
    pub slots: [MaterialSlot; Role::COUNT],
    /// How wide lines are drawn.
    pub line_thickness: f32,
    /// The index of refraction.
    pub refraction: f32,
}

impl Index<Role> for Properties {
    type Output = MaterialSlot;

    fn index(&self, role: Role) -> &MaterialSlot {
        &self.slots[role as usize]
    }
}

impl IndexMut<Role> for Properties {
    fn index_mut(&mut self, role: Role) -> &mut MaterialSlot {
        &mut self.slots[role as usize]
    }
}

impl Default for Properties {
    fn default() -> Self {
        let mut properties =
            Self { slots: Default::default(), line_thickness: 1.0, refraction: 1.5 };
        properties[Role::BaseColor].value = [1.0; 4];
        properties[Role::Emissive].value = [0.0, 0.0, 0.0, 1.0];
        properties[Role::Reflectivity].value = [0.04, 0.04, 0.04, 1.0];
        properties[Role::Metalness].value[0] = -1.0;
        for role in [Role::Normal, Role::Occlusion, Role::Roughness, Role::Specularity] {
            properties[role].value[0] = 1.0;
        }
        properties
    }
}

impl MaterialSlot {
    /// The bits of every field but the map, for exact comparison.
    #[inline]
    pub(super) fn bits(&self) -> [u32; 6] {
        let [red, green, blue, alpha] = self.value.map(f32::to_bits);
        [red, green, blue, alpha, self.channel, self.flags]
    }
}

impl Properties {
    /// The bits of every field but the slots, for exact comparison.
    #[inline]
    pub(super) fn bits(&self) -> [u32; 2] {
        [self.line_thickness.to_bits(), self.refraction.to_bits()]
    }
}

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
    fn of(properties: &Properties) -> Self {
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

/// Whether the slot numbered `at` has a channel that has no effect.
pub(super) fn has_unread_channel(at: usize, slot: &MaterialSlot) -> bool {
    slot.channel != 0
        && (slot.map.is_none() || MULTI_CHANNEL.iter().any(|&role| role as usize == at))
}

// The fields that are read for every part come first, in the reference count's cache line.
#[repr(C)]
pub(crate) struct MaterialData {
    fingerprint: u32,
    facts: MaterialFacts,
    properties: Properties,
}

impl MaterialData {
    fn new(properties: Properties) -> Self {
        let slots = &properties.slots;
        let maps = slots.each_ref().map(|slot| slot.map.as_ref().map_or(0, Texture::fingerprint));
        let values = slots.each_ref().map(MaterialSlot::bits);
        Self {
            fingerprint: fingerprint((values.as_flattened(), maps, properties.bits())),
            facts: MaterialFacts::of(&properties),
            properties,
        }
    }
}

/// A handle to immutable [`Properties`]. The default material is a constant, and takes no memory.
#[derive(Clone, Default)]
pub struct Material(pub(crate) Option<Arc<MaterialData>>);

identified_by_address!(Material);

impl Material {
    /// Makes a material. Values must be finite, and channels at most 3.
    pub fn new(properties: Properties) -> Result<Self, Error> {
        if let Some(slot) = properties.slots.iter().find(|slot| slot.channel > 3) {
            return Err(Error::Channel(slot.channel));
        }
        let scalars = [properties.line_thickness, properties.refraction];
        if !properties.slots.iter().flat_map(|slot| slot.value).chain(scalars).all(f32::is_finite) {
            return Err(Error::NotFinite("a material value"));
        }
        Ok(Self(Some(Arc::try_new(MaterialData::new(properties))?)))
    }

    /// What it was made from.
    #[inline]
    pub fn properties(&self) -> &Properties {
        &self.data().properties
    }

    /// What identifies it while it lives.
    #[inline]
    pub(super) fn address(&self) -> usize {
        std::ptr::from_ref(self.data()).addr()
    }

    #[inline]
    fn data(&self) -> &MaterialData {
        static DEFAULT: LazyLock<MaterialData> =
            LazyLock::new(|| MaterialData::new(Properties::default()));
        self.0.as_deref().unwrap_or_else(|| &DEFAULT)
    }

    #[inline]
    pub(super) fn fingerprint(&self) -> u32 {
        self.data().fingerprint
    }

    #[inline]
    pub(super) fn facts(&self) -> MaterialFacts {
        self.data().facts
    }
}
