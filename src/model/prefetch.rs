//! Prefetches the nodes and geometries that a walk is about to read.
//!
//! The objects of a large hierarchy are scattered over the heap, so each would cost a full cache
//! miss. Prefetching changes no result. Benchmark row: "100000 nodes, boxes".

use super::{Edge, Geometry, Model};
use crate::base::memory::prefetch_bytes;

/// How many items ahead in a list to prefetch what an item points to. The item itself must have arrived
/// by then, so it is prefetched from further ahead.
pub(super) const AHEAD: usize = 4;

/// Prefetches `value`.
#[inline]
pub(super) fn fetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value));
}

/// Prefetches a node and its reference count.
#[inline]
fn fetch_node(model: &Model) {
    prefetch_bytes(model.0.heap_ptr().cast(), size_of::<usize>() + size_of_val(&*model.0));
}

/// Prefetches a geometry's reference count and header, but not its arrays.
#[inline]
pub(super) fn fetch_header(geometry: &Geometry) {
    prefetch_bytes(geometry.0.heap_ptr().cast(), 64);
}

/// Prefetches a node's first geometry and first edges, unless it is locked.
#[inline]
fn fetch_contents(model: &Model) {
    let Some(contents) = model.try_read() else { return };
    contents.parts().first().and_then(|part| part.geometry.as_ref()).map(fetch_header);
    contents.children().iter().take(AHEAD).for_each(fetch);
}

/// Prefetches the first children of a node that a walk has just entered.
#[inline]
pub(super) fn fetch_first_children(edges: &[Edge]) {
    edges.iter().take(4 * AHEAD).for_each(|edge| fetch_node(&edge.child));
    edges.iter().take(AHEAD).for_each(|edge| fetch_contents(&edge.child));
}

/// Prefetches the children a little after the one at `index`.
#[inline]
pub(super) fn fetch_later_children(edges: &[Edge], index: usize) {
    edges.get(index + AHEAD).inspect(|edge| fetch_contents(&edge.child));
    edges.get(index + 4 * AHEAD).inspect(|edge| fetch_node(&edge.child));
}
