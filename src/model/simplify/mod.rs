//! Tidies a hierarchy in place, by the seven steps of Tinman 3D's `IModel.Simplify`.
//!
//! Taken literally, the steps repeat until nothing changes and move a chain's parts up one level at
//! a time, which is quadratic. Here a `round` goes down the hierarchy once. Each node that survives
//! gathers all that is joined to it, using a `removal_prediction` of what the steps will do to its
//! children. Every edit goes through a `journal`, which undoes them all if the call fails.
//!
//! Invariant: each node draws what it drew, even one that is joined to its parent.

mod children;
mod joins;
mod journal;
mod parts;
mod removal_prediction;
mod round;
mod sharing;

use self::journal::Journal;
use self::sharing::Sharing;
use super::{Error, Model};

bitflags::bitflags! {
    /// The steps of [`Model::simplify`] and the nodes that they run on, with Tinman 3D's values.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct SimplifyFlags: u32 {
        /// Step 2: joins nodes, and clears flags and material fields that have no effect.
        const REMOVE_REDUNDANT = 1;
        /// Step 1: drops parts that have nothing to draw.
        const REMOVE_EMPTY_PARTS = 2;
        /// Step 6: drops children that have no parts and no children.
        const REMOVE_EMPTY_CHILDREN = 4;
        /// Step 5: replaces geometries, textures and materials by the first equivalent one met.
        const REPLACE_EQUIVALENT = 8;
        /// Step 3: puts parts that could be merged next to each other.
        const SORT_PARTS = 16;
        /// Step 7: sorts children by name, then by most parts, then by most children.
        const SORT_CHILDREN = 32;
        /// Step 4: joins consecutive parts that differ only in having adjacent batches.
        const MERGE_PARTS = 64;
        /// Runs the steps on the model itself.
        const PROCESS_THIS = 128;
        /// Runs them on its children.
        const PROCESS_CHILDREN = 256;
        /// With `PROCESS_CHILDREN`, runs them on all its descendants.
        const PROCESS_RECURSIVELY = 512;
    }
}

impl SimplifyFlags {
    fn reaches_all_descendants(self) -> bool {
        self.contains(Self::PROCESS_CHILDREN | Self::PROCESS_RECURSIVELY)
    }

    /// Whether one round is sure to reach a fixed point. It is not if tidying a child can bring
    /// deeper nodes within reach, or if a child with only empty parts vanishes when it is dissolved
    /// but stays otherwise.
    fn need_one_round(self) -> bool {
        let removals = self & (Self::REMOVE_EMPTY_PARTS | Self::REMOVE_EMPTY_CHILDREN);
        !self.contains(Self::PROCESS_CHILDREN)
            || self.reaches_all_descendants() && removals != Self::REMOVE_EMPTY_PARTS
    }
}

impl Model {
    /// Tidies the hierarchy in place. No node changes what it draws, and a second call does nothing.
    pub fn simplify(&self, flags: SimplifyFlags) -> Result<(), Error> {
        if !flags.intersects(SimplifyFlags::PROCESS_THIS | SimplifyFlags::PROCESS_CHILDREN) {
            return Ok(());
        }
        let mut journal = Journal::default();
        run_rounds(self, flags, &mut journal).inspect_err(|_| journal.undo())
    }
}

fn run_rounds(root: &Model, flags: SimplifyFlags, journal: &mut Journal) -> Result<(), Error> {
    let mut sharing = Sharing::default();
    loop {
        let steps = journal.len();
        round::run(root, flags, &mut sharing, journal)?;
        if !sharing.next_round(root, journal.len() > steps && !flags.need_one_round())? {
            return Ok(());
        }
    }
}
