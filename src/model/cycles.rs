//! Keeping hierarchies free of cycles, mostly without searching them.
//!
//! Each node has a level, and every edge leads to a deeper one. So an edge that already does closes
//! no cycle, and many instances of one assembly cost one search of it, not one each.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicUsize};

use super::survey::Survey;
use super::{Error, Model};

/// Where a node stands among all others.
#[derive(Default)]
pub(super) struct Standing {
    parents: AtomicUsize,
    level: AtomicI64,
}

impl Standing {
    /// How many edges lead to it, from any hierarchy.
    #[inline]
    pub fn parents(&self) -> usize {
        self.parents.load(Relaxed)
    }

    #[inline]
    pub fn gain_parent(&self) {
        self.parents.fetch_add(1, Relaxed);
    }

    #[inline]
    pub fn lose_parent(&self) {
        self.parents.fetch_sub(1, Relaxed);
    }
}

/// Gives `child` a deeper level than `parent`, unless it is `parent` or one of its ancestors.
pub(super) fn place_below(parent: &Model, child: &Model) -> Result<(), Error> {
    let [upper, lower] = [parent, child].map(|model| model.standing().level.load(Relaxed));
    if upper < lower {
        return Ok(());
    }
    if parent == child {
        return Err(Error::Cycle);
    }
    if parent.standing().parents() == 0 {
        parent.standing().level.store(lower - 1, Relaxed);
    } else if child.read().children().is_empty() {
        child.standing().level.fetch_max(upper + 1, Relaxed);
    } else {
        let below = Survey::of_all(child)?;
        let models = &below.models;
        if models.contains(parent) {
            return Err(Error::Cycle);
        }
        // A gap as large as the search was long, so that ever deeper parents seldom repeat it.
        for (level, &node) in (upper + models.len() as i64..).zip(&below.top_down()?) {
            models[node as usize].standing().level.fetch_max(level, Relaxed);
        }
    }
    Ok(())
}
