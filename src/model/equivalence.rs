//! Sorts geometries, textures and materials into classes whose contents are equal bit for bit.
//!
//! Each object carries a fingerprint of its contents, and only objects with equal fingerprints are
//! compared. The classes last for one call, and change no object.

use std::hash::Hash;

use hashbrown::{HashMap, HashTable};

use super::lists::index_u32;
use super::{Error, Geometry, Material, Texture};
use crate::base::memory::Grow;

/// Widens a fingerprint to a hash. The table uses both the high and the low bits.
#[inline]
fn spread(fingerprint: u32) -> u64 {
    u64::from(fingerprint) << 32 | u64::from(fingerprint)
}

/// The classes of one kind of object, numbered in the order in which they are met.
struct Classes<T> {
    /// The representative of each class: the first object of it that was met.
    firsts: Vec<T>,
    /// The fingerprint of each class, and its number.
    by_fingerprint: HashTable<(u32, u32)>,
    /// The classes of objects that have been compared with another.
    compared: HashMap<T, u32>,
}

impl<T> Default for Classes<T> {
    fn default() -> Self {
        Self { firsts: Vec::new(), by_fingerprint: HashTable::new(), compared: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Classes<T> {
    /// The class of `object`, if one has been met. An object is compared only once, however
    /// many parts use it.
    #[inline]
    fn find(
        &mut self,
        object: &T,
        fingerprint: u32,
        mut is_equivalent_to: impl FnMut(&T) -> Result<bool, Error>,
    ) -> Result<Option<u32>, Error> {
        if let Some(&class) = self.compared.get(object) {
            return Ok(Some(class));
        }
        let candidates = self.by_fingerprint.iter_hash(spread(fingerprint));
        for &(_, class) in candidates.filter(|candidate| candidate.0 == fingerprint) {
            let first = &self.firsts[class as usize];
            if first == object {
                return Ok(Some(class));
            }
            if is_equivalent_to(first)? {
                self.compared.try_reserve(1)?;
                self.compared.insert(object.clone(), class);
                return Ok(Some(class));
            }
        }
        Ok(None)
    }

    /// Starts a class with `first` as its representative.
    #[inline]
    fn add(&mut self, first: T, fingerprint: u32) -> Result<u32, Error> {
        let class = index_u32(self.firsts.len())?;
        self.firsts.try_push(first)?;
        self.by_fingerprint.try_reserve(1, |entry| spread(entry.0))?;
        self.by_fingerprint
            .insert_unique(spread(fingerprint), (fingerprint, class), |entry| spread(entry.0));
        Ok(class)
    }
}

impl Classes<Texture> {
    /// The first texture met that is equivalent to `texture`.
    fn first_like(&mut self, texture: &Texture) -> Result<&Texture, Error> {
        let (fingerprint, bytes) = (texture.fingerprint(), texture.bytes());
        let found = self.find(texture, fingerprint, |first| Ok(first.bytes() == bytes))?;
        let class = found.map_or_else(|| self.add(texture.clone(), fingerprint), Ok)?;
        Ok(&self.firsts[class as usize])
    }
}

/// The geometries that one call has met.
#[derive(Default)]
pub(super) struct GeometryClasses {
    classes: Classes<Geometry>,
}

impl GeometryClasses {
    /// A number that equivalent geometries, and only they, have in common.
    #[inline]
    pub fn class(&mut self, geometry: &Geometry) -> Result<u32, Error> {
        let (fingerprint, words) = (geometry.fingerprint(), geometry.words());
        let found = self.classes.find(geometry, fingerprint, |first| {
            Ok(first.sizes() == geometry.sizes() && first.words() == words)
        })?;
        found.map_or_else(|| self.classes.add(geometry.clone(), fingerprint), Ok)
    }

    /// The first geometry met of a class.
    #[inline]
    pub fn first(&self, class: u32) -> &Geometry {
        &self.classes.firsts[class as usize]
    }
}

/// The materials that one call has met, and their textures.
#[derive(Default)]
pub(super) struct MaterialClasses {
    materials: Classes<Material>,
    textures: Classes<Texture>,
}

impl MaterialClasses {
    /// A number that equivalent materials, and only they, have in common.
    #[inline]
    pub fn class(&mut self, material: &Material) -> Result<u32, Error> {
        let (fingerprint, ours) = (material.fingerprint(), material.properties());
        let found = self.materials.find(material, fingerprint, |first| {
            let theirs = first.properties();
            for (our, their) in ours.slots.iter().zip(&theirs.slots) {
                let map = our.map.as_ref().map(|map| self.textures.first_like(map)).transpose()?;
                if our.bits() != their.bits() || map != their.map.as_ref() {
                    return Ok(false);
                }
            }
            Ok(ours.bits() == theirs.bits())
        })?;
        found.map_or_else(|| self.add(material), Ok)
    }

    fn add(&mut self, material: &Material) -> Result<u32, Error> {
        let mut remapped = None;
        for (at, slot) in material.properties().slots.iter().enumerate() {
            let Some(map) = &slot.map else { continue };
            let first = self.textures.first_like(map)?;
            if first != map {
                let properties = remapped.get_or_insert_with(|| material.properties().clone());
                properties.slots[at].map = Some(first.clone());
            }
        }
        let first = remapped.map_or_else(|| Ok(material.clone()), Material::new)?;
        self.materials.add(first, material.fingerprint())
    }

    /// The representative of a class: its first material, with each map replaced by the
    /// representative of the map's own class.
    #[inline]
    pub fn first(&self, class: u32) -> &Material {
        &self.materials.firsts[class as usize]
    }
}
