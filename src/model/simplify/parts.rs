//! The steps that work on the parts of one node.

use super::SimplifyFlags;
use super::journal::Journal;
use crate::model::equivalence::{GeometryClasses, MaterialClasses};
use crate::model::lookahead::fetch_later_part;
use crate::model::redundancy::{ClearedMaterials, effective_flags};
use crate::model::survey::number;
use crate::model::{Batch, Contents, Error, Part};

/// What parts must have in common to be merged. Geometry and material are classes of equivalence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    geometry: Option<u32>,
    material: u32,
    flags: u32,
    layer: i32,
}

/// A part that stays.
struct Entry {
    state: State,
    /// Its place, and that of the first part with the same state.
    place: u32,
    group: u32,
}

/// Steps 1 to 5, for the parts of one node after another.
pub struct PartSteps {
    flags: SimplifyFlags,
    cleared: ClearedMaterials,
    geometries: GeometryClasses,
    materials: MaterialClasses,
    entries: Vec<Entry>,
    order: Vec<u32>,
}

impl PartSteps {
    pub fn new(flags: SimplifyFlags) -> Self {
        let (cleared, geometries, materials, entries, order) = Default::default();
        Self { flags, cleared, geometries, materials, entries, order }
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
        self.entries.clear();
        self.entries.try_reserve(parts.len())?;
        for place in 0..number(parts.len())? {
            fetch_later_part(parts, place as usize);
            let part = &mut parts[place as usize];
            if !(removes && part.is_empty()) {
                let state = self.revise(place, part, (sorts || merges) && count > 1, journal)?;
                self.entries.push(Entry { state, place, group: place });
            }
        }
        if sorts {
            self.sort(parts);
        }
        self.order.clear();
        self.order.try_reserve(self.entries.len())?;
        for alike in self.entries.chunk_by(|a, b| merges && a.state == b.state) {
            let mut rest = alike.iter().map(|entry| entry.place).peekable();
            while let Some(place) = rest.next() {
                let mut batch = parts[place as usize].batch;
                while rest.next_if(|&next| extend(&mut batch, parts[next as usize].batch)).is_some()
                {
                }
                if batch != parts[place as usize].batch {
                    journal.set_count(place, &mut parts[place as usize], batch.count)?;
                }
                self.order.push(place);
            }
        }
        journal.arrange_parts(node, &mut self.order)
    }

    /// Runs steps 2 and 5 on a part. Its state is complete only if that `is_wanted`.
    #[inline(always)]
    fn revise(
        &mut self,
        place: u32,
        part: &mut Part,
        is_wanted: bool,
        journal: &mut Journal,
    ) -> Result<State, Error> {
        let replaces = self.flags.contains(SimplifyFlags::REPLACE_EQUIVALENT);
        let (mut flags, mut material) = (part.flags, &part.material);
        if self.flags.contains(SimplifyFlags::REMOVE_REDUNDANT) {
            (flags, material) = (effective_flags(part), self.cleared.of(part)?);
        }
        let mut state =
            State { geometry: None, material: 0, flags: flags.bits(), layer: part.layer };
        if replaces || is_wanted {
            state.geometry =
                part.geometry.as_ref().map(|own| self.geometries.class(own)).transpose()?;
            state.material = self.materials.class(material)?;
        }
        if replaces {
            material = self.materials.first(state.material);
        }
        if *material != part.material {
            let material = material.clone();
            journal.set_material(place, part, material)?;
        }
        if flags != part.flags {
            journal.set_flags(place, part, flags)?;
        }
        if replaces
            && let (Some(own), Some(class)) = (&mut part.geometry, state.geometry)
            && own != self.geometries.first(class)
        {
            journal.set_geometry(place, own, self.geometries.first(class).clone())?;
        }
        Ok(state)
    }

    fn sort(&mut self, parts: &[Part]) {
        self.entries.sort_unstable_by_key(|entry| (entry.state, entry.place));
        for alike in self.entries.chunk_by_mut(|a, b| a.state == b.state) {
            let first = alike[0].place;
            alike.iter_mut().for_each(|entry| entry.group = first);
        }
        self.entries.sort_unstable_by_key(|&Entry { place, group, .. }| {
            let Batch { primitive, zero, first, count } = parts[place as usize].batch;
            (group, zero.is_none(), zero, primitive, first, count, place)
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
