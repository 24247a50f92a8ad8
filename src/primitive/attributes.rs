//! The values that a primitive's vertices may have besides their positions.

use glam::DVec3;

use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{self, OutOfMemory};
use crate::triangulate::Parents;

/// A value that each vertex may have, and that new vertices get by interpolation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// Three numbers, scaled to length 1 after interpolation.
    Normal,
    /// Texture coordinates: two numbers.
    Uv,
    /// Red, green and blue.
    Colour,
}

impl Attribute {
    const ALL: [Self; 3] = [Self::Normal, Self::Uv, Self::Colour];

    /// How many numbers a vertex has.
    pub fn width(self) -> usize {
        if self == Self::Uv { 2 } else { 3 }
    }
}

/// The numbers of each attribute, vertex after vertex.
#[derive(Debug, Default)]
pub struct AttributeArrays {
    /// Indexed by `Attribute`. The array of one that is not set is kept only for its memory.
    arrays: Option<Box<[[Vec<f64>; 3]; 1]>>,
    is_set: [bool; 3],
}

impl_heap_size!(AttributeArrays: arrays; is_set);

/// The value in `place`, which is allocated if this is its first use.
#[inline]
pub fn get_or_allocate<T: Default>(place: &mut Option<Box<[T; 1]>>) -> Result<&mut T, OutOfMemory> {
    let [value] = &mut **match place {
        Some(boxed) => boxed,
        None => place.insert(memory::boxed(T::default())?),
    };
    Ok(value)
}

impl AttributeArrays {
    /// Whether none is set.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.is_set == [false; 3]
    }

    /// Unsets all of them, keeping their memory.
    #[inline]
    pub fn clear(&mut self) {
        self.is_set = [false; 3];
    }

    /// The values of `attribute`, if it is set.
    pub fn get(&self, attribute: Attribute) -> Option<&[f64]> {
        let [arrays] = self.arrays.as_deref().filter(|_| self.is_set[attribute as usize])?;
        Some(&arrays[attribute as usize])
    }

    /// An empty array, which may have memory from an earlier use of `attribute`.
    #[inline]
    pub fn take_spare(&mut self, attribute: Attribute) -> Vec<f64> {
        let arrays = self.arrays.as_deref_mut().filter(|_| !self.is_set[attribute as usize]);
        let mut spare =
            arrays.map_or(Vec::new(), |[arrays]| std::mem::take(&mut arrays[attribute as usize]));
        spare.clear();
        spare
    }

    #[inline]
    pub fn set(&mut self, attribute: Attribute, values: Vec<f64>) -> Result<(), OutOfMemory> {
        get_or_allocate(&mut self.arrays)?[attribute as usize] = values;
        self.is_set[attribute as usize] = true;
        Ok(())
    }

    pub fn negate_normals(&mut self) {
        if let Some([arrays]) = self.arrays.as_deref_mut() {
            arrays[Attribute::Normal as usize].iter_mut().for_each(|value| *value = -*value);
        }
    }

    /// A copy that also has values for new vertices with these `parents`.
    pub fn extended(&self, parents: &[Parents]) -> Result<Self, OutOfMemory> {
        let mut copy = Self::default();
        for attribute in Attribute::ALL {
            let Some(old) = self.get(attribute) else { continue };
            let mut values = memory::with_capacity(old.len() + attribute.width() * parents.len())?;
            values.extend_from_slice(old);
            parents.iter().for_each(|parents| interpolate(attribute, &mut values, parents));
            copy.set(attribute, values)?;
        }
        Ok(copy)
    }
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
