//! The steps that work on the parts of one node.

use hashbrown::HashMap;

use super::SimplifyFlags;
use super::journal::Changes;
use crate::memory::Grow;
use crate::model::equivalence::{GeometryClasses, MaterialClasses};
use crate::model::node::Parts;
use crate::model::redundancy::{ClearedMaterials, effective_flags};
use crate::model::survey::number;
use crate::model::{Batch, Error, Geometry, Material, Part, PartFlags};

/// What parts must have in common to be merged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State<'a> {
    /// The first one met that is equivalent to the part's.
    geometry: Option<&'a Geometry>,
    /// A class of equivalence.
    material: u32,
    flags: PartFlags,
    layer: i32,
}

/// A part as it will be. It takes no reference of its own to what it has already.
struct Gathered<'a> {
    source: &'a Part,
    geometry: Option<&'a Geometry>,
    new_material: Option<Material>,
    batch: Batch,
    state: State<'a>,
    /// Its place, and that of the first part with the same state.
    place: u32,
    group: u32,
}

impl Gathered<'_> {
    /// Whether it is `part`, but for its material.
    #[inline]
    fn is(&self, part: &Part) -> bool {
        std::ptr::eq(self.source, part)
            && (self.geometry, self.batch, self.state.flags)
                == (part.geometry.as_ref(), part.batch, part.flags)
    }

    #[inline]
    fn into_part(self) -> Part {
        Part {
            geometry: self.geometry.cloned(),
            material: self.new_material.unwrap_or_else(|| self.source.material.clone()),
            batch: self.batch,
            flags: self.state.flags,
            layer: self.state.layer,
        }
    }
}

/// Steps 1 to 5, for the parts of one node after another.
pub struct PartSteps<'a> {
    flags: SimplifyFlags,
    cleared: ClearedMaterials,
    geometries: GeometryClasses<'a>,
    materials: MaterialClasses,
    gathered: Vec<Gathered<'a>>,
}

impl<'a> PartSteps<'a> {
    /// Ready for about `count` parts in all.
    pub fn new(flags: SimplifyFlags, count: usize) -> Result<Self, Error> {
        let (cleared, materials, gathered) = Default::default();
        Ok(Self {
            flags,
            cleared,
            geometries: GeometryClasses::with_capacity(count)?,
            materials,
            gathered,
        })
    }

    /// Whether no parts have been gathered since the last were taken.
    pub fn is_empty(&self) -> bool {
        self.gathered.is_empty()
    }

    /// Whether the arrays of the next geometries are likely to be read.
    #[inline]
    pub fn is_finding_copies(&self) -> bool {
        self.geometries.last_was_copy
    }

    /// Appends `parts` as steps 1, 2 and 5 leave them, which need only one part at a time.
    #[inline]
    pub fn gather(&mut self, parts: &'a [Part]) -> Result<(), Error> {
        use SimplifyFlags as Step;

        let steps = self.flags;
        for part in parts {
            if steps.contains(Step::REMOVE_EMPTY_PARTS) && part.is_empty() {
                continue;
            }
            let (mut geometry, mut material) = (part.geometry.as_ref(), &part.material);
            let mut state = State { geometry, material: 0, flags: part.flags, layer: part.layer };
            if steps.contains(Step::REMOVE_REDUNDANT) {
                (state.flags, material) = (effective_flags(part), self.cleared.of(part)?);
            }
            if steps.intersects(Step::SORT_PARTS | Step::MERGE_PARTS | Step::REPLACE_EQUIVALENT) {
                state.geometry = geometry.map(|own| self.geometries.first_like(own)).transpose()?;
                state.material = self.materials.class(material)?;
            }
            if steps.contains(Step::REPLACE_EQUIVALENT) {
                (geometry, material) = (state.geometry, self.materials.first(state.material));
            }
            let place = number(self.gathered.len())?;
            self.gathered.try_push(Gathered {
                source: part,
                geometry,
                new_material: (*material != part.material).then(|| material.clone()),
                batch: part.batch,
                state,
                place,
                group: place,
            })?;
        }
        Ok(())
    }

    /// Runs steps 3 and 4 on the gathered parts, and notes in `changes` that they take the place of
    /// `own`, the parts of `node`. Returns how many they are.
    #[inline]
    pub fn finish(&mut self, node: u32, own: &[Part], changes: &mut Changes) -> Result<u32, Error> {
        if self.gathered.len() > 1 {
            if self.flags.contains(SimplifyFlags::SORT_PARTS) {
                self.sort()?;
            }
            if self.flags.contains(SimplifyFlags::MERGE_PARTS) {
                self.gathered.dedup_by(|next, last| {
                    last.state == next.state && extend(&mut last.batch, next.batch)
                });
            }
        }
        let count = self.gathered.len();
        if count == own.len() && self.gathered.iter().zip(own).all(|(new, old)| new.is(old)) {
            while let Some(Gathered { new_material, .. }) = self.gathered.pop() {
                let place = self.gathered.len() as u32;
                new_material
                    .map_or(Ok(()), |new| changes.materials.try_push((node, place, new)))?;
            }
        } else {
            let mut parts = Parts::new();
            parts.try_reserve_exact(count)?;
            self.gathered.drain(..).for_each(|gathered| parts.push(gathered.into_part()));
            changes.parts.try_push((node, parts))?;
        }
        Ok(count as u32)
    }

    fn sort(&mut self) -> Result<(), Error> {
        let mut groups = HashMap::new();
        for gathered in &mut self.gathered {
            groups.try_reserve(1)?;
            gathered.group = *groups.entry(gathered.state).or_insert(gathered.place);
        }
        self.gathered.sort_unstable_by_key(|Gathered { batch, place, group, .. }| {
            let Batch { primitive, zero, first, count } = *batch;
            (*group, zero.is_none(), zero, primitive, first, count, *place)
        });
        Ok(())
    }
}

/// Adds `next` to the end of `batch`, if that is where it starts.
fn extend(batch: &mut Batch, next: Batch) -> bool {
    let is_adjacent = !batch.primitive.is_strip()
        && (batch.primitive, batch.zero) == (next.primitive, next.zero)
        && batch.first.checked_add(batch.count) == Some(next.first);
    let merged = batch.count.checked_add(next.count).filter(|_| is_adjacent);
    merged.map(|count| batch.count = count).is_some()
}
