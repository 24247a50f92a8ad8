//! The steps that work on the parts of one node.

use hashbrown::HashMap;

use super::SimplifyFlags;
use crate::memory::Grow;
use crate::model::equivalence::Equivalence;
use crate::model::node::Parts;
use crate::model::redundancy::{ClearedMaterials, effective_flags};
use crate::model::survey::number;
use crate::model::{Batch, Error, Part, PartFlags};

/// What parts must have in common to be merged. Geometry and material are classes of equivalence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    geometry: Option<u32>,
    material: u32,
    flags: PartFlags,
    layer: i32,
}

struct Gathered {
    part: Part,
    state: State,
    /// Its place, and that of the first part with the same state.
    place: u32,
    group: u32,
}

/// Steps 1 to 5, for the parts of one node after another.
pub struct PartSteps {
    flags: SimplifyFlags,
    cleared: ClearedMaterials,
    equivalence: Equivalence,
    gathered: Vec<Gathered>,
}

impl PartSteps {
    pub fn new(flags: SimplifyFlags) -> Self {
        let (cleared, equivalence, gathered) = Default::default();
        Self { flags, cleared, equivalence, gathered }
    }

    /// How many parts have been gathered since the last were taken.
    pub fn len(&self) -> usize {
        self.gathered.len()
    }

    /// Appends `parts` as steps 1, 2 and 5 leave them, which need only one part at a time.
    #[inline]
    pub fn gather(&mut self, parts: &[Part]) -> Result<(), Error> {
        use SimplifyFlags as Step;

        let steps = self.flags;
        for part in parts {
            if steps.contains(Step::REMOVE_EMPTY_PARTS) && part.is_empty() {
                continue;
            }
            let (mut geometry, mut material) = (part.geometry.as_ref(), &part.material);
            let mut state =
                State { geometry: None, material: 0, flags: part.flags, layer: part.layer };
            if steps.contains(Step::REMOVE_REDUNDANT) {
                (state.flags, material) = (effective_flags(part), self.cleared.of(part)?);
            }
            if steps.intersects(Step::SORT_PARTS | Step::MERGE_PARTS | Step::REPLACE_EQUIVALENT) {
                state.geometry = geometry
                    .map(|geometry| self.equivalence.geometry_class(geometry))
                    .transpose()?;
                state.material = self.equivalence.material_class(material)?;
            }
            if steps.contains(Step::REPLACE_EQUIVALENT) {
                geometry = state.geometry.map(|class| self.equivalence.geometry(class));
                material = self.equivalence.material(state.material);
            }
            let (geometry, material) = (geometry.cloned(), material.clone());
            let part = Part { geometry, material, flags: state.flags, ..*part };
            let place = number(self.gathered.len())?;
            self.gathered.try_push(Gathered { part, state, place, group: place })?;
        }
        Ok(())
    }

    /// Runs steps 3 and 4 on the gathered parts, and takes them.
    #[inline]
    pub fn take(&mut self) -> Result<Parts, Error> {
        if self.gathered.len() > 1 {
            if self.flags.contains(SimplifyFlags::SORT_PARTS) {
                self.sort()?;
            }
            if self.flags.contains(SimplifyFlags::MERGE_PARTS) {
                self.gathered.dedup_by(|next, last| {
                    last.state == next.state && extend(&mut last.part.batch, next.part.batch)
                });
            }
        }
        let mut parts = Parts::new();
        parts.try_reserve_exact(self.gathered.len())?;
        self.gathered.drain(..).for_each(|gathered| parts.push(gathered.part));
        Ok(parts)
    }

    fn sort(&mut self) -> Result<(), Error> {
        let mut groups = HashMap::new();
        for gathered in &mut self.gathered {
            groups.try_reserve(1)?;
            gathered.group = *groups.entry(gathered.state).or_insert(gathered.place);
        }
        self.gathered.sort_unstable_by_key(|Gathered { part, place, group, .. }| {
            let Batch { primitive, zero, first, count } = part.batch;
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
