//! The state that all threads share: the controls, and the `LtData` that the library has made.
//!
//! The registry may be locked while a primitive is, never the other way round. It is not held while
//! triangulating.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::criteria::SharedCriteria;
use crate::base::memory::{self, OutOfMemory};
use crate::triangulate::{Method, Options};

/// In LightWorks a length or a count does not imply a method.
const DEFAULT_OPTIONS: Options = Options { method: Method::Simple, ..Options::DEFAULT };

pub struct Registry {
    /// The controls that are options of the triangulator.
    pub options: Options,
    /// The global refinement, with its handle.
    pub refinement: Option<(usize, SharedCriteria)>,
    /// The addresses that `LiDataCreate` has given out.
    pub created_data: BTreeSet<usize>,
}

impl Registry {
    pub const INITIAL: Self =
        Self { options: DEFAULT_OPTIONS, refinement: None, created_data: BTreeSet::new() };
}

pub static REGISTRY: Mutex<Registry> = Mutex::new(Registry::INITIAL);

/// Fails unless there is memory for a map's node or an `Arc`, which cannot report the lack of it.
pub fn ensure_small_allocation() -> Result<(), OutOfMemory> {
    if memory::has_room(4096) { Ok(()) } else { Err(OutOfMemory) }
}

/// Counts the changes to controls and criteria, so that threads can tell without a lock whether
/// their copies still hold.
static CHANGES: AtomicU64 = AtomicU64::new(0);

/// To be called after any control or criterion has changed.
pub fn note_change() {
    CHANGES.fetch_add(1, Ordering::Release);
}

/// A thread's copy of the options that the controls and the global refinement give.
///
/// It spares each triangulation two locks that all threads would contend for (benchmark rows "many
/// callers").
#[derive(Default)]
pub struct CachedOptions {
    /// The value of `CHANGES` when the copy was made.
    changes: u64,
    options: Options,
}

impl CachedOptions {
    /// The options, copied afresh if anything has changed.
    #[inline]
    pub fn current(&mut self) -> &Options {
        let changes = CHANGES.load(Ordering::Acquire);
        if changes != self.changes {
            self.refresh(changes);
        }
        &self.options
    }

    #[cold]
    fn refresh(&mut self, changes: u64) {
        let registry = REGISTRY.lock();
        *self = Self { changes, options: registry.options };
        if let Some((_, criteria)) = &registry.refinement {
            criteria.lock().apply(&mut self.options);
        }
    }
}
