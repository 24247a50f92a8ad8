//! The sweep status: what the sweep line crosses, from the bottom up, as a linked list with a search tree.
//!
//! The tree is a treap (Seidel and Aragon, "Randomized search trees", 1996). It needs no keys, since each
//! item is inserted next to a known one. An item joins the tree only when a search has had to walk past
//! it, so most short-lived items never do. An item's *place* is its index, which is fixed while it lives.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};

use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};

/// The place that is both below the first item and above the last. It holds a default value.
pub const OUTSIDE: u32 = 0;

/// How many items a search walks from its hint before it uses the tree.
const STEPS: usize = 8;
/// Of the items that a search walks past, one in so many is put in the tree.
const SPACING: usize = 5;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct StatusNode<T> {
    children: [u32; 2],
    value: T,
    parent: u32,
    /// Zero if it is not in the tree.
    priority: u32,
    below: u32,
    above: u32,
}

/// The list and its tree. The root is the upper child of [`OUTSIDE`].
#[derive(Debug, Default)]
pub struct SweepStatus<T> {
    nodes: Vec<StatusNode<T>>,
    /// The first free node. The rest are linked through `above`.
    free: u32,
    /// The state of the generator of priorities.
    random: u32,
}

impl_heap_size!(SweepStatus<T>: nodes; free, random);

impl<T: Copy + Default> SweepStatus<T> {
    /// Empties the sequence.
    #[inline]
    pub fn clear(&mut self) -> Result<(), OutOfMemory> {
        self.nodes.clear();
        (self.free, self.random) = (OUTSIDE, 1);
        self.nodes.try_push(StatusNode { priority: u32::MAX, ..StatusNode::default() })
    }

    #[inline]
    fn node(&mut self, place: u32) -> &mut StatusNode<T> {
        &mut self.nodes[place as usize]
    }

    #[inline]
    pub fn below(&self, place: u32) -> u32 {
        self.nodes[place as usize].below
    }

    #[inline]
    pub fn above(&self, place: u32) -> u32 {
        self.nodes[place as usize].above
    }

    #[inline]
    pub fn prefetch(&self, place: u32) {
        super::prefetch(&self.nodes, place);
    }

    #[inline]
    pub fn prefetch_neighbours(&self, place: u32) {
        let StatusNode { below, above, parent, .. } = self.nodes[place as usize];
        for neighbour in [below, above, parent] {
            self.prefetch(neighbour);
        }
    }

    /// The highest item for which `is_below` holds, or [`OUTSIDE`] if there is none. The search
    /// starts at `hint`, unless that is [`OUTSIDE`].
    #[inline(always)]
    pub fn search(&mut self, hint: u32, mut is_below: impl FnMut(&mut T) -> bool) -> u32 {
        if hint != OUTSIDE {
            let (mut place, upwards) = (hint, is_below(&mut self[hint]));
            for _ in 0..STEPS {
                let beyond = select_unpredictable(upwards, self.above(place), self.below(place));
                if beyond == OUTSIDE || is_below(&mut self[beyond]) != upwards {
                    return select_unpredictable(upwards, place, beyond);
                }
                place = beyond;
            }
        }
        let (mut floor, mut roof, mut place) = (OUTSIDE, OUTSIDE, self.node(OUTSIDE).children[1]);
        while place != OUTSIDE {
            let node = self.node(place);
            let below = is_below(&mut node.value);
            (floor, roof) = select_unpredictable(below, (place, roof), (floor, place));
            place = select_unpredictable(below, node.children[1], node.children[0]);
        }
        let mut found = floor;
        loop {
            for _ in 0..SPACING {
                let beyond = self.above(found);
                if beyond == roof || !is_below(&mut self[beyond]) {
                    return found;
                }
                found = beyond;
            }
            self.tree_insert(found, std::mem::replace(&mut floor, found), roof);
        }
    }

    /// Inserts `value` just above `below`, and returns its place.
    #[inline(always)]
    pub fn insert(&mut self, below: u32, value: T) -> Result<u32, OutOfMemory> {
        let above = self.above(below);
        if self.free == OUTSIDE {
            self.add_free_node()?;
        }
        let place = self.free;
        self.free = self.above(place);
        let node = self.node(place);
        (node.children, node.parent, node.priority) = ([OUTSIDE; 2], OUTSIDE, 0);
        (node.value, node.below, node.above) = (value, below, above);
        self.node(below).above = place;
        self.node(above).below = place;
        Ok(place)
    }

    #[cold]
    fn add_free_node(&mut self) -> Result<(), OutOfMemory> {
        self.nodes.try_push(StatusNode::default())?;
        self.free = self.nodes.len() as u32 - 1;
        Ok(())
    }

    /// Takes the item at `place` out.
    #[inline]
    pub fn remove(&mut self, place: u32) {
        if self.node(place).priority != 0 {
            self.tree_remove(place);
        }
        let (below, above) = (self.below(place), self.above(place));
        self.node(below).above = above;
        self.node(above).below = below;
        self.node(place).above = std::mem::replace(&mut self.free, place);
    }

    /// Adds `place` to the tree, in which `below` and `above` are its neighbours.
    fn tree_insert(&mut self, place: u32, below: u32, above: u32) {
        // Of two neighbours, one has no child on the side that faces the other.
        let side = usize::from(self.node(below).children[1] == OUTSIDE);
        let parent = [above, below][side];
        self.random = self.random.wrapping_mul(0x2c92_77b5).wrapping_add(0xac56_4b05);
        (self.node(place).parent, self.node(place).priority) = (parent, self.random | 1);
        self.node(parent).children[side] = place;
        while self.nodes[self.nodes[place as usize].parent as usize].priority < self.random {
            self.rotate_up(place);
        }
    }

    /// Rotates `place` down until it has at most one child, and takes it out of the tree.
    fn tree_remove(&mut self, place: u32) {
        while let [low @ (1..), high @ (1..)] = self.node(place).children {
            let first = if self.node(low).priority > self.node(high).priority { low } else { high };
            self.rotate_up(first);
        }
        let StatusNode { children: [low, high], parent, .. } = *self.node(place);
        self.replace_child(parent, place, low | high);
    }

    /// Rotates `place` above its parent.
    #[inline]
    fn rotate_up(&mut self, place: u32) {
        let parent = self.node(place).parent;
        let StatusNode { parent: grandparent, children, .. } = *self.node(parent);
        let side = usize::from(children[1] == place);
        let inner = std::mem::replace(&mut self.node(place).children[1 - side], parent);
        self.node(parent).children[side] = inner;
        self.node(inner).parent = parent;
        self.node(parent).parent = place;
        self.replace_child(grandparent, parent, place);
    }

    #[inline]
    fn replace_child(&mut self, parent: u32, old: u32, new: u32) {
        let children = &mut self.node(parent).children;
        children[usize::from(children[1] == old)] = new;
        self.node(new).parent = parent;
    }
}

impl<T> Index<u32> for SweepStatus<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: u32) -> &T {
        &self.nodes[place as usize].value
    }
}

impl<T> IndexMut<u32> for SweepStatus<T> {
    #[inline]
    fn index_mut(&mut self, place: u32) -> &mut T {
        &mut self.nodes[place as usize].value
    }
}
