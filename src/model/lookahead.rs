//! Asking for scattered memory before it is needed.
//!
//! The objects of a large hierarchy lie all over the heap, and each would cost a full wait for memory.
//! Nodes are numbered breadth first, and even a depth-first walk takes each level from left to right,
//! so whatever is done to one node will soon be done to those a little further on.

use super::shared::Shared;
use super::{Contents, Edge, Geometry};
use crate::memory::prefetch_bytes;

/// How far ahead in a list to ask for an object. One that leads to it is asked for as far again.
pub(super) const AHEAD: usize = 8;

/// So few objects are likely to be in the cache already.
pub(super) const FEW: usize = 1024;

/// Asks for `value`.
#[inline(always)]
pub(super) fn fetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value));
}

/// Asks for an object and its count.
#[inline(always)]
pub(super) fn fetch_object<T>(object: &Shared<T>) {
    prefetch_bytes(object.heap_ptr().cast(), size_of::<usize>() + size_of_val(&**object));
}

/// The geometries of the first parts of a node.
#[inline(always)]
pub(super) fn geometries(contents: &Contents) -> impl Iterator<Item = &Geometry> {
    contents.parts().iter().take(AHEAD).flat_map(|part| &part.geometry)
}

/// Asks for the first children that `edges` lead to.
#[inline(always)]
pub(super) fn fetch_children(edges: &[Edge]) {
    edges.iter().take(AHEAD).for_each(|edge| fetch_object(&edge.child.0));
}
