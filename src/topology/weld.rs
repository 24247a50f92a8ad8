//! Finds the lowest-numbered vertex at or near a position.
//!
//! A chained hash table, keyed by the position itself or, with a tolerance, by the cell of a uniform
//! grid in which it lies (Teschner et al., "Optimized spatial hashing for collision detection of
//! deformable objects", 2003). A cell is wider than twice the tolerance, so a search visits at most 8.
//!
//! Invariant: each chain is in ascending order of vertex, so its first match is its lowest.
//!
//! `#[inline(always)]` here and in `plain` keeps the add of one triangle free of calls.

use hashbrown::HashMap;

use super::plain::LOOK_AHEAD;
use super::records::Position;
use crate::base::memory::{self, OutOfMemory};

/// The end of a chain. It is above every index.
const END: u32 = u32::MAX;
/// A search of a chain that takes more steps than this uses, and updates, its bookmark.
const LONG_SEARCH: usize = 16;
/// Shifts the grid, so that round coordinates are not on cell boundaries, where searches cost more.
const CELL_OFFSET: f64 = 0.07;

/// The grid cells per unit of length for this tolerance, or 0 for exact welding.
///
/// A cell's side is the power of 2 that is over 8 and at most 16 times `epsilon`, so that similar
/// tolerances share a table. Larger cells mean fewer to search, but more vertices in each.
fn density_for(epsilon: f32) -> f64 {
    if epsilon == 0.0 {
        return 0.0;
    }
    let exponent = libm::ilogb(epsilon.into());
    libm::scalbn(1.0, -(exponent + 4))
}

/// The bits of a position, with -0 made +0. Comparing keys needs no floating-point arithmetic.
#[derive(Clone, Copy, Default, Eq)]
pub struct Key([u32; 3]);

impl Key {
    #[inline(always)]
    pub fn of([x, y, z]: Position) -> Self {
        let bits = |value: f32| if value.to_bits() == 1 << 31 { 0 } else { value.to_bits() };
        Self([bits(x), bits(y), bits(z)])
    }

    #[inline]
    pub fn is_finite(self) -> bool {
        let [x, y, z] = self.0;
        (x << 1).max(y << 1).max(z << 1) < f32::INFINITY.to_bits() << 1
    }

    #[inline]
    fn coordinate(self, axis: usize) -> f64 {
        f32::from_bits(self.0[axis]).into()
    }
}

impl PartialEq for Key {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        (a ^ x) | (b ^ y) | (c ^ z) == 0
    }
}

#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    /// The next vertex in the chain, or `END`.
    later: u32,
}

/// Holds vertices `0..len()`, at the positions last given to it.
#[derive(Default)]
pub struct Welder {
    /// The first vertex of each chain. Their number is a power of two.
    heads: Vec<u32>,
    entries: Vec<Entry>,
    /// A vertex far down each long chain, from which inserts resume. Without it, adding many
    /// coincident vertices (as splitting or setting the count does) would be quadratic.
    bookmarks: HashMap<usize, u32>,
    epsilon: f32,
    /// Cells per unit of length, or 0 to weld equal values only.
    density: f64,
}

impl Welder {
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn epsilon(&self) -> f32 {
        self.epsilon
    }

    /// Whether this table's cells are the right size for `epsilon`.
    pub fn suits(&self, epsilon: f32) -> bool {
        self.density == density_for(epsilon)
    }

    /// Sets the tolerance. The table must suit it, or be empty.
    pub fn set_epsilon(&mut self, epsilon: f32) {
        debug_assert!(self.suits(epsilon) || self.len() == 0);
        (self.epsilon, self.density) = (epsilon, density_for(epsilon));
    }

    /// Forgets all vertices.
    pub fn clear(&mut self) {
        *self = Self { epsilon: self.epsilon, density: self.density, ..Self::default() };
    }

    /// Makes room for `total` vertices.
    pub fn reserve(&mut self, total: usize) -> Result<(), OutOfMemory> {
        self.entries.try_reserve(total.saturating_sub(self.entries.len()))?;
        if self.heads.len() < 2 * total {
            // While the table fits in the cache, a sparser one saves mispredicted branches.
            let spread = if total < 1 << 14 { 8 } else { 2 };
            self.heads = memory::filled(END, (spread * total).next_power_of_two())?;
            self.chain_all();
        }
        Ok(())
    }

    /// Replaces all vertices by those at `positions`, for which there is room.
    pub fn refill(&mut self, positions: impl Iterator<Item = Position>) {
        self.entries.clear();
        self.entries.extend(positions.map(|position| Entry { key: Key::of(position), later: END }));
        self.heads.fill(END);
        self.chain_all();
    }

    fn chain_all(&mut self) {
        self.bookmarks.clear();
        for index in (0..self.len()).rev() {
            let chain = self.home(self.entries[index].key);
            self.entries[index].later = std::mem::replace(&mut self.heads[chain], index as u32);
        }
    }

    #[inline(always)]
    fn chain(&self, [x, y, z]: [u64; 3]) -> usize {
        let sum = x
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .wrapping_add(y.wrapping_mul(0xc13f_a9a9_02a6_328f))
            .wrapping_add(z.wrapping_mul(0x91e1_0da5_c79e_7b1d));
        let mixed = (sum ^ sum >> 32).wrapping_mul(0xd1b5_4a32_d192_ed03);
        (mixed >> 32) as usize & self.heads.len().wrapping_sub(1)
    }

    /// An identifier for the slab of cells, along one axis, that holds `coordinate`.
    #[inline]
    fn layer(&self, coordinate: f64) -> u64 {
        // Adding this rounds to a whole number, which then sits in the low bits of the sum.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let bits = (coordinate * self.density + CELL_OFFSET + ROUNDER).to_bits();
        // For huge coordinates the low bits are all zero, so fold in the high ones.
        bits ^ bits >> 32
    }

    #[inline]
    pub fn is_exact(&self) -> bool {
        self.density.to_bits() == 0
    }

    #[inline(always)]
    fn exact_chain(&self, Key([x, y, z]): Key) -> usize {
        self.chain([x.into(), y.into(), z.into()])
    }

    /// The chain in which a vertex with this key belongs.
    #[inline(always)]
    fn home(&self, key: Key) -> usize {
        if self.is_exact() {
            return self.exact_chain(key);
        }
        let layer = |axis| self.layer(key.coordinate(axis));
        self.chain([layer(0), layer(1), layer(2)])
    }

    /// The first vertex of `chain` that is below `limit` and `matches`.
    #[inline(always)]
    fn search(&self, chain: usize, limit: u32, matches: impl Fn(Key) -> bool) -> Option<u32> {
        let mut index = self.heads[chain];
        while index < limit {
            let entry = &self.entries[index as usize];
            if matches(entry.key) {
                return Some(index);
            }
            index = entry.later;
        }
        None
    }

    /// The lowest vertex that is within the tolerance of `key` on every axis.
    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<u32> {
        if self.is_exact() { self.find_equal(key) } else { self.find_near(key) }
    }

    /// [`Self::find`], where there is no tolerance.
    #[inline(always)]
    pub fn find_equal(&self, key: Key) -> Option<u32> {
        self.search(self.exact_chain(key), END, |other| other == key)
    }

    #[inline(always)]
    fn find_near(&self, key: Key) -> Option<u32> {
        let reach = f64::from(self.epsilon);
        let span = |axis| [key.coordinate(axis) - reach, key.coordinate(axis) + reach];
        let spans = [span(0), span(1), span(2)];
        let within = |other: Key| {
            (0..3).all(|axis| (spans[axis][0]..=spans[axis][1]).contains(&other.coordinate(axis)))
        };
        let layers = spans.map(|span| span.map(|end| self.layer(end)));
        // A bit for each axis on which the span crosses a cell boundary. Each subset is one cell.
        let crossed: usize =
            (0..3).map(|axis| usize::from(layers[axis][0] != layers[axis][1]) << axis).sum();
        if crossed == 0 {
            return self.search(self.chain(layers.map(|[layer, _]| layer)), END, within);
        }
        let (mut lowest, mut sides) = (END, crossed);
        loop {
            let cell = std::array::from_fn(|axis| layers[axis][sides >> axis & 1]);
            lowest = self.search(self.chain(cell), lowest, within).unwrap_or(lowest);
            if sides == 0 {
                return (lowest != END).then_some(lowest);
            }
            sides = (sides - 1) & crossed;
        }
    }

    /// Brings the start of the chain of each of `keys` into the cache. Writes the first vertex of
    /// each chain (or `END`) to `likely`, and returns how many it wrote.
    #[inline(always)]
    pub fn preload(&self, keys: impl Iterator<Item = Key>, likely: &mut [u32]) -> usize {
        let Some(last) = self.len().checked_sub(1) else { return 0 };
        let mut count = 0;
        for (guess, key) in likely.iter_mut().zip(keys) {
            *guess = self.home(key) as u32;
            count += 1;
        }
        let likely = &mut likely[..count];
        likely.iter_mut().for_each(|guess| *guess = self.heads[*guess as usize]);
        let later = |index: u32| self.entries[last.min(index as usize)].later;
        let mut seconds = [0; LOOK_AHEAD];
        seconds.iter_mut().zip(&*likely).for_each(|(second, &first)| *second = later(first));
        std::hint::black_box(seconds[..count].iter().fold(0, |sum, &second| sum ^ later(second)));
        count
    }

    /// The link that leads to where vertex `index` belongs in its chain, and the steps to there.
    #[inline(always)]
    fn link_to(&mut self, index: u32, key: Key) -> (&mut u32, usize) {
        let chain = self.home(key);
        if self.heads[chain] >= index {
            return (&mut self.heads[chain], 0);
        }
        let (mut before, mut steps) = (self.heads[chain] as usize, 1);
        while self.entries[before].later < index {
            if steps == LONG_SEARCH {
                return self.link_in_long_chain(index, chain, before as u32);
            }
            (before, steps) = (self.entries[before].later as usize, steps + 1);
        }
        (&mut self.entries[before].later, steps)
    }

    /// Goes on with [`Self::link_to`] from the vertex `before`, or from the bookmark of `chain`.
    #[cold]
    fn link_in_long_chain(&mut self, index: u32, chain: usize, before: u32) -> (&mut u32, usize) {
        let bookmark = self.bookmarks.get(&chain).copied().filter(|&marked| marked < index);
        let (mut before, mut steps) = (bookmark.unwrap_or(before), LONG_SEARCH);
        while let later = self.entries[before as usize].later
            && later < index
        {
            (before, steps) = (later, steps + 1);
        }
        if self.bookmarks.try_reserve(1).is_ok() {
            self.bookmarks.insert(chain, before);
        }
        (&mut self.entries[before as usize].later, steps)
    }

    /// Appends a vertex, for which there is room. Returns the steps that this took.
    #[inline(always)]
    pub fn push(&mut self, position: Position) -> usize {
        let (index, key) = (self.len() as u32, Key::of(position));
        let (link, steps) = self.link_to(index, key);
        *link = index;
        self.entries.push(Entry { key, later: END });
        steps
    }

    fn unlink(&mut self, index: usize) -> usize {
        let Entry { key, later } = self.entries[index];
        let (link, steps) = self.link_to(index as u32, key);
        *link = later;
        let chain = self.home(key);
        if self.bookmarks.get(&chain) == Some(&(index as u32)) {
            self.bookmarks.remove(&chain);
        }
        steps
    }

    /// Forgets the vertices from `len` on.
    pub fn truncate(&mut self, len: usize) {
        // In ascending order, so that coincident vertices are each found early in their chain.
        for index in len..self.len() {
            self.unlink(index);
        }
        self.entries.truncate(len);
    }

    /// Moves vertex `index` to `position`. Returns the steps that this took.
    pub fn move_to(&mut self, index: usize, position: Position) -> usize {
        let (steps_out, key) = (self.unlink(index), Key::of(position));
        let (link, steps_in) = self.link_to(index as u32, key);
        let later = std::mem::replace(link, index as u32);
        self.entries[index] = Entry { key, later };
        steps_out + steps_in
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn crowds_that_grow_move_and_shrink_keep_their_chains_in_order() -> Result<(), OutOfMemory> {
        let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
        let (mut welder, mut positions) = (Welder::default(), Vec::new());
        for _ in 0..3000 {
            let position = [dice.random_range(0..3) as f32, 0.0, 0.0];
            match (dice.random_range(0..10), positions.len().checked_sub(dice.random_range(1..5))) {
                (0, Some(late)) => {
                    welder.truncate(late);
                    positions.truncate(late);
                }
                (1..4, Some(late)) => {
                    let index = if dice.random() { late } else { dice.random_range(0..=late) };
                    welder.move_to(index, position);
                    positions[index] = position;
                }
                _ => {
                    welder.reserve(positions.len() + 1)?;
                    welder.push(position);
                    positions.push(position);
                }
            }
            let link = |index: u32| (index != END).then_some(index as usize);
            let first = link(welder.heads[welder.home(Key::of(position))]);
            let chain = std::iter::successors(first, |&index| link(welder.entries[index].later));
            let is_there = |&index: &usize| positions[index] == position;
            assert!(chain.filter(is_there).eq((0..positions.len()).filter(is_there)));
        }
        // A crowd that only grows takes no longer to join than a short chain.
        welder.reserve(positions.len() + 1000)?;
        let steps = (0..1000).map(|_| welder.push([0.0; 3]));
        assert!(steps.skip(1).max() <= Some(LONG_SEARCH + 1));
        Ok(())
    }
}
