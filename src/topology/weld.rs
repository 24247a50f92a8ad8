//! Finds the lowest-numbered vertex at or near a position.
//!
//! Space is divided into *cells*: the single positions or, with a tolerance, the cubes of a uniform grid
//! (Teschner et al., "Optimized spatial hashing for collision detection of deformable objects", 2003).
//! A hash table gives the first vertex in each cell, from which a linked list, its *chain*, leads to the
//! others. A cube is wider than twice the tolerance, so a search visits at most 8.
//!
//! Invariant: each chain is in ascending order of vertex, so its first match is its lowest.
//!
//! `#[inline(always)]` keeps the search for one corner free of calls.

use std::hash::BuildHasher;

use hashbrown::HashMap;

use super::cell_table::CellTable;
use super::column::Column;
use super::records::Position;
use crate::base::memory::OutOfMemory;

/// The end of a chain. It is above every index.
const END: u32 = u32::MAX;
/// A search of a chain that takes more steps than this uses, and updates, its bookmark.
const LONG_SEARCH: usize = 16;
/// How many vertices ahead a rebuild prefetches.
const AHEAD: usize = 16;
/// Shifts the grid, so that round coordinates are not on cell boundaries, where searches cost more.
const CELL_OFFSET: f64 = 0.07;

/// Names a position by its bits, with -0 made +0, or a cell by its place along each axis. Comparing
/// keys needs no floating-point arithmetic.
#[derive(Clone, Copy, Default, Eq)]
pub struct Key([u32; 3]);

impl Key {
    #[inline(always)]
    pub fn of([x, y, z]: Position) -> Self {
        let bits = |value: f32| if value.to_bits() == 1 << 31 { 0 } else { value.to_bits() };
        Self([bits(x), bits(y), bits(z)])
    }

    #[inline(always)]
    fn coordinate(self, axis: usize) -> f64 {
        f32::from_bits(self.0[axis]).into()
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let [x, y, z] = self.0.map(u64::from);
        foldhash::fast::FixedState::default().hash_one((x << 32 | y, z))
    }
}

impl PartialEq for Key {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        (a ^ x) | (b ^ y) | (c ^ z) == 0
    }
}

/// The size of the cells, as their number in a unit of length. It is 0 if each is one position.
#[derive(Clone, Copy, Default, PartialEq)]
struct CellDensity(f64);

impl CellDensity {
    /// A cell's side is the power of 2 that is over 8 and at most 16 times `epsilon`, so that similar
    /// tolerances share a table. Larger cells mean fewer to search, but more vertices in each.
    fn for_tolerance(epsilon: f32) -> Self {
        if epsilon == 0.0 {
            return Self(0.0);
        }
        Self(libm::scalbn(1.0, -(libm::ilogb(epsilon.into()) + 4)))
    }

    #[inline(always)]
    fn is_exact(self) -> bool {
        self.0.to_bits() == 0
    }

    /// An identifier for the slab of cells, along one axis, that holds `coordinate`.
    #[inline(always)]
    fn layer(self, coordinate: f64) -> u32 {
        // Adding this rounds to a whole number, which then sits in the low bits of the sum.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let bits = (coordinate * self.0 + CELL_OFFSET + ROUNDER).to_bits();
        // For huge coordinates the low bits are all zero, so fold in the high ones.
        (bits ^ bits >> 32) as u32
    }

    /// The cell of the position with this `key`.
    #[inline(always)]
    fn cell(self, key: Key) -> Key {
        if self.is_exact() {
            return key;
        }
        let layer = |axis| self.layer(key.coordinate(axis));
        Key([layer(0), layer(1), layer(2)])
    }
}

/// An index of vertices `0..len()`. Its methods take the `keys` of their positions.
pub struct Welder {
    /// The first vertex of each chain.
    firsts: CellTable,
    /// The next vertex in the chain of each, or `END`.
    later: Column<u32>,
    len: usize,
    /// For the cell of each long chain, a vertex far down it, from which inserts resume. Without it,
    /// adding many coincident vertices (as splitting or setting the count does) would be quadratic.
    bookmarks: HashMap<[u32; 3], u32>,
    epsilon: f32,
    density: CellDensity,
}

impl Default for Welder {
    fn default() -> Self {
        let (firsts, len, bookmarks, epsilon, density) = Default::default();
        Self { firsts, later: Column::of(END), len, bookmarks, epsilon, density }
    }
}

impl Welder {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn epsilon(&self) -> f32 {
        self.epsilon
    }

    #[inline]
    pub fn is_exact(&self) -> bool {
        self.density.is_exact()
    }

    /// Whether this table's cells are the right size for `epsilon`.
    pub fn suits(&self, epsilon: f32) -> bool {
        self.density == CellDensity::for_tolerance(epsilon)
    }

    /// Sets the tolerance. The table must suit it, or be empty.
    pub fn set_epsilon(&mut self, epsilon: f32) {
        debug_assert!(self.suits(epsilon) || self.len == 0);
        (self.epsilon, self.density) = (epsilon, CellDensity::for_tolerance(epsilon));
    }

    /// Forgets all vertices.
    pub fn clear(&mut self) {
        *self = Self { epsilon: self.epsilon, density: self.density, ..Self::default() };
    }

    /// Adds the vertices of `keys` that it lacks, and makes room to push `more`. If that fails, it still
    /// holds some of the first vertices.
    pub fn catch_up(&mut self, keys: &[Key], more: usize) -> Result<(), OutOfMemory> {
        let total = keys.len() + more;
        if !self.is_exact() {
            self.later.first_mut(total)?;
        }
        if !self.firsts.has_room(total - self.len, total) {
            (self.firsts, self.len) = (CellTable::for_vertices(total)?, 0);
            self.later.listed_mut().fill(END);
            self.bookmarks.clear();
        }
        let mut hashes = [0; AHEAD];
        for ahead in self.len..keys.len() + AHEAD {
            if ahead == self.len + AHEAD {
                self.link(keys, self.len, hashes[ahead % AHEAD])?;
                self.len += 1;
            }
            hashes[ahead % AHEAD] = keys.get(ahead).map_or(0, |&key| self.prefetch(key));
        }
        Ok(())
    }

    /// Starts to fetch the table's entry for the cell of `key`, and returns that cell's hash.
    #[inline(always)]
    pub fn prefetch(&self, key: Key) -> u64 {
        let hash = self.density.cell(key).hash();
        self.firsts.prefetch(hash);
        hash
    }

    /// Probably the first vertex of the cell with this `hash`, if there is one. It may be any number.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> usize {
        self.firsts.guess(hash)
    }

    /// Adds the last of `keys`, for which `find` found nothing. There must be room.
    #[inline(always)]
    pub fn push_unmatched(&mut self, keys: &[Key], hash: u64) {
        if self.is_exact() {
            self.firsts.insert(hash, self.len as u32);
        } else {
            self.link(keys, self.len, hash).expect("there is room");
        }
        self.len += 1;
    }

    /// Whether one vertex could be within the tolerance of both `a` and `b`, allowing for rounding.
    #[inline(always)]
    pub fn could_share_a_vertex(&self, a: Key, b: Key) -> bool {
        let gap = |axis| (a.coordinate(axis) - b.coordinate(axis)).abs();
        let reach = 4.0 * f64::from(self.epsilon);
        (gap(0) <= reach) & (gap(1) <= reach) & (gap(2) <= reach)
    }

    /// The lowest vertex that is within the tolerance of `key` on every axis. `hash` is that of its cell.
    #[inline(always)]
    pub fn find(&self, keys: &[Key], key: Key, hash: u64) -> Option<u32> {
        if !self.is_exact() {
            return self.find_near(keys, key);
        }
        self.firsts.find(hash, |first| keys[first as usize] == key).map(|(_, first)| first)
    }

    #[inline(never)]
    fn find_near(&self, keys: &[Key], key: Key) -> Option<u32> {
        let reach = f64::from(self.epsilon);
        let span = |axis| [key.coordinate(axis) - reach, key.coordinate(axis) + reach];
        let spans = [span(0), span(1), span(2)];
        let is_within = |other: Key| {
            (0..3).all(|axis| (spans[axis][0]..=spans[axis][1]).contains(&other.coordinate(axis)))
        };
        let ends = |[low, high]: [f64; 2]| [self.density.layer(low), self.density.layer(high)];
        let layers = [ends(spans[0]), ends(spans[1]), ends(spans[2])];
        // A bit for each axis on which the span crosses a cell boundary. Each subset is one cell.
        let crossed: usize =
            (0..3).map(|axis| usize::from(layers[axis][0] != layers[axis][1]) << axis).sum();
        let (mut lowest, mut sides) = (END, crossed);
        loop {
            let cell = Key(std::array::from_fn(|axis| layers[axis][sides >> axis & 1]));
            // The table may also offer the chains of other cells, which does no harm.
            self.firsts.find(cell.hash(), |mut vertex| {
                while vertex < lowest && !is_within(keys[vertex as usize]) {
                    vertex = self.later.get(vertex as usize);
                }
                lowest = lowest.min(vertex);
                false
            });
            if sides == 0 {
                return (lowest != END).then_some(lowest);
            }
            sides = (sides - 1) & crossed;
        }
    }

    /// The place in `firsts`, and the first vertex, of the cell that `vertex` is in.
    #[inline(always)]
    fn chain_of(&self, keys: &[Key], vertex: usize, hash: u64) -> Option<(usize, u32)> {
        let cell_of = |vertex: usize| self.density.cell(keys[vertex]);
        self.firsts.find(hash, |first| cell_of(first as usize) == cell_of(vertex))
    }

    /// Puts `vertex` in the chain of its cell, which has this `hash`, and returns the steps that this
    /// took. `firsts` must have room.
    #[inline(always)]
    fn link(&mut self, keys: &[Key], vertex: usize, hash: u64) -> Result<usize, OutOfMemory> {
        match self.chain_of(keys, vertex, hash) {
            Some(chain) => self.join_chain(self.density.cell(keys[vertex]), chain, vertex as u32),
            None => {
                self.firsts.insert(hash, vertex as u32);
                Ok(0)
            }
        }
    }

    fn join_chain(
        &mut self,
        cell: Key,
        (place, first): (usize, u32),
        vertex: u32,
    ) -> Result<usize, OutOfMemory> {
        let later = self.later.first_mut(self.len.max(vertex as usize + 1))?;
        if first > vertex {
            later[vertex as usize] = first;
            self.firsts.replace(place, Some(vertex));
            return Ok(0);
        }
        let (before, steps) = predecessor(later, &mut self.bookmarks, cell, first, vertex);
        later[vertex as usize] = std::mem::replace(&mut later[before], vertex);
        Ok(steps)
    }

    /// Puts back `vertex` after `unlink`, and returns the steps that this took. If that fails, or the
    /// table is full of removed entries, it returns `None` and the welder must be cleared.
    pub fn relink(&mut self, keys: &[Key], vertex: usize) -> Option<usize> {
        let hash = self.density.cell(keys[vertex]).hash();
        self.firsts.has_room(1, self.len).then(|| self.link(keys, vertex, hash).ok())?
    }

    /// Takes `vertex` out of its chain, and returns the steps that this took.
    pub fn unlink(&mut self, keys: &[Key], vertex: usize) -> usize {
        let cell = self.density.cell(keys[vertex]);
        let (place, first) =
            self.chain_of(keys, vertex, cell.hash()).expect("every vertex is in a chain");
        // The links of a chain of several vertices are all listed.
        let later = self.later.listed_mut();
        let next = later.get_mut(vertex).map_or(END, |next| std::mem::replace(next, END));
        let mut steps = 0;
        if first == vertex as u32 {
            self.firsts.replace(place, (next != END).then_some(next));
        } else {
            let before;
            (before, steps) = predecessor(later, &mut self.bookmarks, cell, first, vertex as u32);
            later[before] = next;
        }
        if self.bookmarks.get(&cell.0) == Some(&(vertex as u32)) {
            self.bookmarks.remove(&cell.0);
        }
        steps
    }

    /// Forgets the vertices from `len` on.
    pub fn truncate(&mut self, keys: &[Key], len: usize) {
        // In ascending order, so that coincident vertices are each found early in their chain.
        for vertex in len..self.len {
            self.unlink(keys, vertex);
        }
        self.len = self.len.min(len);
    }
}

/// The last vertex below `vertex` in the chain of `cell`, which starts lower, and the steps to it.
fn predecessor(
    later: &[u32],
    bookmarks: &mut HashMap<[u32; 3], u32>,
    cell: Key,
    first: u32,
    vertex: u32,
) -> (usize, usize) {
    let (mut before, mut steps) = (first, 1);
    while later[before as usize] < vertex {
        before = later[before as usize];
        steps += 1;
        if steps == LONG_SEARCH {
            let bookmark = bookmarks.get(&cell.0).filter(|&&marked| marked < vertex);
            before = bookmark.map_or(before, |&marked| marked.max(before));
        }
    }
    if steps >= LONG_SEARCH && bookmarks.try_reserve(1).is_ok() {
        bookmarks.insert(cell.0, before);
    }
    (before as usize, steps)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn crowds_that_grow_move_and_shrink_keep_their_chains_in_order() -> Result<(), OutOfMemory> {
        let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
        let (mut welder, mut keys) = (Welder::default(), Vec::new());
        for _ in 0..3000 {
            let key = Key::of([dice.random_range(0..3) as f32, 0.0, 0.0]);
            match (dice.random_range(0..10), keys.len().checked_sub(dice.random_range(1..5))) {
                (0, Some(late)) => {
                    welder.truncate(&keys, late);
                    keys.truncate(late);
                }
                (1..4, Some(late)) => {
                    let vertex = if dice.random() { late } else { dice.random_range(0..=late) };
                    welder.unlink(&keys, vertex);
                    keys[vertex] = key;
                    if welder.relink(&keys, vertex).is_none() {
                        welder.clear();
                    }
                }
                _ => {
                    keys.push(key);
                }
            }
            welder.catch_up(&keys, 1000)?;
            let link = |vertex: u32| (vertex != END).then_some(vertex as usize);
            let first = welder.find(&keys, key, key.hash()).and_then(link);
            let chain = std::iter::successors(first, |&vertex| link(welder.later.get(vertex)));
            assert!(chain.eq((0..keys.len()).filter(|&vertex| keys[vertex] == key)));
        }
        // A crowd that only grows takes no longer to join than a short chain.
        for round in 0..1000 {
            keys.push(Key::default());
            let steps = welder.link(&keys, keys.len() - 1, Key::default().hash())?;
            assert!(round == 0 || steps <= LONG_SEARCH + 1);
        }
        Ok(())
    }
}
