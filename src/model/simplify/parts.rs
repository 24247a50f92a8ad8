//! Steps 1 to 5 for the parts of one node: drop, clear, sort, merge and replace.

use super::SimplifyFlags;
use super::journal::Journal;
use crate::model::equivalence::{GeometryClasses, MaterialClasses};
use crate::model::lists::index_u32;
use crate::model::redundancy::{ClearedMaterials, effective_flags};
use crate::model::{Batch, Contents, Error, Part};

/// What parts must have in common to be merged. Geometry and material are classes of equivalence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MergeKey {
    geometry: Option<u32>,
    material: u32,
    flags: u32,
    layer: i32,
}

/// A part that stays.
struct KeptPart {
    key: MergeKey,
    /// Its index, and that of the first part with the same key.
    index: u32,
    group: u32,
}

/// Runs these steps on one node after another. Classes of equivalence span all of them.
pub struct PartSteps {
    flags: SimplifyFlags,
    cleared: ClearedMaterials,
    geometries: GeometryClasses,
    materials: MaterialClasses,
    kept: Vec<KeptPart>,
    order: Vec<u32>,
}

impl PartSteps {
    pub fn new(flags: SimplifyFlags) -> Self {
        let (cleared, geometries, materials, kept, order) = Default::default();
        Self { flags, cleared, geometries, materials, kept, order }
    }

    pub fn run(&mut self, node: &mut Contents, journal: &mut Journal) -> Result<(), Error> {
        let [removes, sorts, merges] = [
            SimplifyFlags::REMOVE_EMPTY_PARTS,
            SimplifyFlags::SORT_PARTS,
            SimplifyFlags::MERGE_PARTS,
        ]
        .map(|step| self.flags.contains(step));
        let parts = &mut node.parts[..];
        let count = parts.len();
        self.kept.clear();
        self.kept.try_reserve(parts.len())?;
        for index in 0..index_u32(parts.len())? {
            let part = &mut parts[index as usize];
            if !(removes && part.is_empty()) {
                let key = self.revise(index, part, (sorts || merges) && count > 1, journal)?;
                self.kept.push(KeptPart { key, index, group: index });
            }
        }
        if sorts {
            self.sort(parts);
        }
        self.order.clear();
        self.order.try_reserve(self.kept.len())?;
        for alike in self.kept.chunk_by(|a, b| merges && a.key == b.key) {
            let mut rest = alike.iter().map(|part| part.index).peekable();
            while let Some(index) = rest.next() {
                let mut batch = parts[index as usize].batch;
                while rest.next_if(|&next| extend(&mut batch, parts[next as usize].batch)).is_some()
                {
                }
                if batch != parts[index as usize].batch {
                    journal.set_count(index, &mut parts[index as usize], batch.count)?;
                }
                self.order.push(index);
            }
        }
        journal.arrange_parts(node, &mut self.order)
    }

    /// Runs steps 2 and 5 on a part, and returns its key. The key's classes are filled in only if
    /// `needs_key`.
    fn revise(
        &mut self,
        index: u32,
        part: &mut Part,
        needs_key: bool,
        journal: &mut Journal,
    ) -> Result<MergeKey, Error> {
        let replaces = self.flags.contains(SimplifyFlags::REPLACE_EQUIVALENT);
        let (mut flags, mut material) = (part.flags, &part.material);
        if self.flags.contains(SimplifyFlags::REMOVE_REDUNDANT) {
            (flags, material) = (effective_flags(part), self.cleared.of(part)?);
        }
        let mut key =
            MergeKey { geometry: None, material: 0, flags: flags.bits(), layer: part.layer };
        if replaces || needs_key {
            key.geometry =
                part.geometry.as_ref().map(|own| self.geometries.class(own)).transpose()?;
            key.material = self.materials.class(material)?;
        }
        if replaces {
            material = self.materials.first(key.material);
        }
        if *material != part.material {
            let material = material.clone();
            journal.set_material(index, part, material)?;
        }
        if flags != part.flags {
            journal.set_flags(index, part, flags)?;
        }
        if replaces
            && let (Some(own), Some(class)) = (&mut part.geometry, key.geometry)
            && own != self.geometries.first(class)
        {
            journal.set_geometry(index, own, self.geometries.first(class).clone())?;
        }
        Ok(key)
    }

    fn sort(&mut self, parts: &[Part]) {
        self.kept.sort_unstable_by_key(|part| (part.key, part.index));
        for alike in self.kept.chunk_by_mut(|a, b| a.key == b.key) {
            let first = alike[0].index;
            alike.iter_mut().for_each(|part| part.group = first);
        }
        self.kept.sort_unstable_by_key(|&KeptPart { index, group, .. }| {
            let Batch { primitive, zero, first, count } = parts[index as usize].batch;
            (group, zero.is_none(), zero, primitive, first, count, index)
        });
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
