//! Adds edges, and keeps hierarchies free of cycles, mostly without searching them.
//!
//! Every edge leads to a deeper [`level`](super::level). So there is no cycle, and a new edge that
//! already leads deeper needs no search: many instances of one assembly cost one search of it, not one
//! each.

use glam::DAffine3;

use super::node_graph::NodeGraph;
use super::{Edge, Error, Model};

impl Model {
    /// Appends an edge to `child`, unless that would close a cycle. See [`Edge::transform`].
    pub fn add_child(&self, child: &Self, transform: DAffine3) -> Result<(), Error> {
        if !transform.is_finite() {
            return Err(Error::NotFinite("the transform"));
        }
        link(self, child, transform)
    }
}

/// Appends an edge from `parent` to `child`, unless `child` is `parent` or one of its ancestors.
fn link(parent: &Model, child: &Model, transform: DAffine3) -> Result<(), Error> {
    if parent == child {
        return Err(Error::Cycle);
    }
    let (upper, lower) = (parent.level(), child.level());
    // It goes round again only if another thread has moved one of the two in the meantime.
    loop {
        if !upper.is_above(lower) && upper.parents() > 0 {
            move_below(parent, child)?;
        }
        let children = &mut parent.write().children;
        children.push(Edge { child: child.clone(), transform })?;
        if upper.is_above(lower) || upper.move_above(lower) {
            return Ok(());
        }
        children.remove_last();
    }
}

/// Moves `child` and all under it below `parent`. Fails if `parent` is among them.
fn move_below(parent: &Model, child: &Model) -> Result<(), Error> {
    let upper = parent.level().get();
    if child.read().children().is_empty() {
        move_down(child, upper + 1);
        return Ok(());
    }
    let below = NodeGraph::of_all(child)?;
    if below.models.contains(parent) {
        return Err(Error::Cycle);
    }
    // A gap as large as the search was long, so that ever deeper parents seldom repeat it.
    let top = upper + below.models.len() as i64;
    for (rank, &node) in below.top_down()?.iter().enumerate().rev() {
        move_down(&below.models[node as usize], top + rank as i64);
    }
    Ok(())
}

/// Moves `model` down to `level`, unless it is deeper already or one of its children is not.
fn move_down(model: &Model, level: i64) {
    let contents = model.read();
    if contents.children().iter().all(|edge| edge.child.level().get() > level) {
        model.level().move_down_to(level);
    }
}
