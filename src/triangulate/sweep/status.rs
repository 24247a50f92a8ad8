//! What the sweep line crosses, from the bottom up: a linked list with a search tree over it.
//!
//! The tree is a treap (Seidel and Aragon, "Randomized Search Trees", 1996). It needs no keys, since
//! each item is put in next to a known one. It is not planted until walks along the list get long.

use std::hint::select_unpredictable;
use std::ops::{Index, IndexMut};

use crate::memory::{Grow, OutOfMemory};

/// The place that is both below the first item and above the last. It holds a default value.
pub const OUTSIDE: u32 = 0;

/// The steps along the list that a search earns, and how many may be saved up.
const STEPS: i32 = 4;
const MOST_PATIENCE: i32 = 128;

#[derive(Clone, Copy, Debug, Default)]
struct Node<T> {
    children: [u32; 2],
    value: T,
    parent: u32,
    priority: u32,
    below: u32,
    above: u32,
}

/// A sequence whose items keep their places. The tree's root is the upper child of [`OUTSIDE`].
#[derive(Debug, Default)]
pub struct Status<T> {
    nodes: Vec<Node<T>>,
    /// Free nodes, listed through `above`.
    free: u32,
    random: u32,
    has_tree: bool,
    /// How many more steps searches may take along the list before the tree is worth its upkeep.
    patience: i32,
}

impl<T: Copy + Default> Status<T> {
    /// Empties the sequence.
    #[inline]
    pub fn clear(&mut self) -> Result<(), OutOfMemory> {
        self.nodes.clear();
        (self.free, self.random, self.has_tree, self.patience) = (OUTSIDE, 1, false, MOST_PATIENCE);
        self.nodes.try_push(Node { priority: u32::MAX, ..Node::default() })
    }

    /// Makes room for `more` items.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        Ok(self.nodes.try_reserve(more)?)
    }

    #[inline(always)]
    fn node(&mut self, place: u32) -> &mut Node<T> {
        &mut self.nodes[place as usize]
    }

    #[inline(always)]
    pub fn below(&self, place: u32) -> u32 {
        self.nodes[place as usize].below
    }

    #[inline(always)]
    pub fn above(&self, place: u32) -> u32 {
        self.nodes[place as usize].above
    }

    #[inline(always)]
    pub fn prefetch(&self, place: u32) {
        super::prefetch(&self.nodes, place);
    }

    #[inline(always)]
    pub fn prefetch_neighbours(&self, place: u32) {
        let Node { below, above, parent, .. } = self.nodes[place as usize];
        for neighbour in [below, above, parent] {
            self.prefetch(neighbour);
        }
    }

    /// The last item for which `is_below` holds, or [`OUTSIDE`]. It is probably near `hint`, unless
    /// that is [`OUTSIDE`].
    #[inline(always)]
    pub fn search(&mut self, hint: u32, mut is_below: impl FnMut(&mut T) -> bool) -> u32 {
        let mut place = if hint == OUTSIDE && !self.has_tree { self.above(OUTSIDE) } else { hint };
        if place != OUTSIDE {
            self.patience =
                if self.has_tree { STEPS } else { MOST_PATIENCE.min(self.patience + STEPS) };
            let upwards = is_below(&mut self[place]);
            while self.patience > 1 {
                let beyond = select_unpredictable(upwards, self.above(place), self.below(place));
                if beyond == OUTSIDE || is_below(&mut self[beyond]) != upwards {
                    return select_unpredictable(upwards, place, beyond);
                }
                (place, self.patience) = (beyond, self.patience - 1);
            }
            if !self.has_tree {
                self.plant_tree();
            }
        }
        let (mut found, mut place) = (OUTSIDE, self.node(OUTSIDE).children[1]);
        while place != OUTSIDE {
            let node = self.node(place);
            let below = is_below(&mut node.value);
            found = select_unpredictable(below, place, found);
            place = select_unpredictable(below, node.children[1], node.children[0]);
        }
        found
    }

    /// Puts `value` in just above `below`, and returns its place.
    #[inline(always)]
    pub fn insert(&mut self, below: u32, value: T) -> u32 {
        let above = self.above(below);
        let node =
            Node { children: [OUTSIDE; 2], value, parent: OUTSIDE, priority: 0, below, above };
        let mut place = self.free;
        if place == OUTSIDE {
            place = self.nodes.len() as u32;
            self.nodes.push(node);
        } else {
            self.free = self.above(place);
            *self.node(place) = node;
        }
        self.node(below).above = place;
        self.node(above).below = place;
        if self.has_tree {
            self.graft(place);
        }
        place
    }

    /// Takes the item at `place` out.
    #[inline(always)]
    pub fn remove(&mut self, place: u32) {
        if self.has_tree {
            self.prune(place);
        }
        let (below, above) = (self.below(place), self.above(place));
        self.node(below).above = above;
        self.node(above).below = below;
        self.node(place).above = std::mem::replace(&mut self.free, place);
    }

    #[cold]
    fn plant_tree(&mut self) {
        self.has_tree = true;
        let mut place = self.above(OUTSIDE);
        while place != OUTSIDE {
            self.graft(place);
            place = self.above(place);
        }
    }

    /// Adds `place` to the tree, which has the item below it.
    fn graft(&mut self, place: u32) {
        let (below, above) = (self.below(place), self.above(place));
        // Of two neighbours, one has no child on the side that faces the other.
        let side = usize::from(self.node(below).children[1] == OUTSIDE);
        let parent = [above, below][side];
        self.random = self.random.wrapping_mul(0x2c92_77b5).wrapping_add(0xac56_4b05);
        (self.node(place).parent, self.node(place).priority) = (parent, self.random);
        self.node(parent).children[side] = place;
        while self.nodes[self.nodes[place as usize].parent as usize].priority < self.random {
            self.lift(place);
        }
    }

    fn prune(&mut self, place: u32) {
        while let [low @ (1..), high @ (1..)] = self.node(place).children {
            let first = if self.node(low).priority > self.node(high).priority { low } else { high };
            self.lift(first);
        }
        let Node { children: [low, high], parent, .. } = *self.node(place);
        self.replace_child(parent, place, low | high);
    }

    /// Rotates `place` above its parent.
    #[inline(always)]
    fn lift(&mut self, place: u32) {
        let parent = self.node(place).parent;
        let Node { parent: grandparent, children, .. } = *self.node(parent);
        let side = usize::from(children[1] == place);
        let inner = std::mem::replace(&mut self.node(place).children[1 - side], parent);
        self.node(parent).children[side] = inner;
        self.node(inner).parent = parent;
        self.node(parent).parent = place;
        self.replace_child(grandparent, parent, place);
    }

    #[inline(always)]
    fn replace_child(&mut self, parent: u32, old: u32, new: u32) {
        let children = &mut self.node(parent).children;
        children[usize::from(children[1] == old)] = new;
        self.node(new).parent = parent;
    }
}

impl<T> Index<u32> for Status<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, place: u32) -> &T {
        &self.nodes[place as usize].value
    }
}

impl<T> IndexMut<u32> for Status<T> {
    #[inline(always)]
    fn index_mut(&mut self, place: u32) -> &mut T {
        &mut self.nodes[place as usize].value
    }
}
