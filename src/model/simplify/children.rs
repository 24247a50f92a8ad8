//! Step 7: the order of a node's children.

use std::ops::Range;

use crate::base::memory::{Grow, OutOfMemory};
use crate::base::sort::{Keyed, sort};
use crate::model::Contents;
use crate::model::survey::{number, places};

/// Up to this many children are compared with each other. More are dealt by one word after another.
const FEW: usize = 12;

/// What children are sorted by, for each node on the way down to the present one.
///
/// A rank is a list of words, none of which starts another: three bytes of the name in each, with how
/// many were left, and then the counts.
#[derive(Default)]
pub struct Ranks {
    words: Vec<u32>,
    /// The words of each child.
    ranks: Vec<Range<u32>>,
    order: Vec<u32>,
    keyed: Vec<Keyed>,
    scratch: Vec<Keyed>,
}

impl Ranks {
    /// Where the ranks of the next node's children start.
    #[inline]
    pub fn start(&self) -> usize {
        self.ranks.len()
    }

    #[inline]
    pub fn push(&mut self, child: &Contents) -> Result<(), OutOfMemory> {
        let (mut name, start) = (child.name(), number(self.words.len())?);
        self.words.try_reserve(name.len() / 3 + 3)?;
        while let Some(&[a, b, c, _]) = name.first_chunk() {
            self.words.push(u32::from_be_bytes([a, b, c, 4]));
            name = &name[3..];
        }
        let byte = |at: usize| name.get(at).copied().unwrap_or(0);
        let last = u32::from_be_bytes([byte(0), byte(1), byte(2), name.len() as u8]);
        self.words.extend([last, !number(child.parts.len())?, !number(child.children.len())?]);
        self.ranks.try_push(start..number(self.words.len())?)
    }

    /// The places of the children from `start` on, in sorted order. Their ranks are forgotten.
    #[inline]
    pub fn take_order(&mut self, start: usize) -> Result<&mut [u32], OutOfMemory> {
        let count = self.ranks.len() - start;
        self.order.clear();
        self.order.try_extend(0..number(count)?)?;
        // Runs of the order, and how many words all of a run have in common.
        let (mut next, mut runs) = (Some((0..count, 0)), Vec::new());
        while let Some((run, common)) = next {
            let rest =
                |place: u32| &self.words[places(&self.ranks[start + place as usize])][common..];
            let order = &mut self.order[run.clone()];
            if order.len() <= FEW {
                order.sort_unstable_by_key(|&place| (rest(place), place));
            } else if !rest(order[0]).is_empty() {
                self.keyed.clear();
                self.keyed
                    .try_extend(order.iter().map(|&place| Keyed::new(rest(place)[0], place)))?;
                sort(&mut self.keyed, &mut self.scratch)?;
                order.iter_mut().zip(&self.keyed).for_each(|(place, keyed)| *place = keyed.index());
                let mut first = run.start;
                for alike in self.keyed.chunk_by(|a, b| a.key() == b.key()) {
                    if alike.len() > 1 {
                        runs.try_push((first..first + alike.len(), common + 1))?;
                    }
                    first += alike.len();
                }
            }
            next = runs.pop();
        }
        self.words.truncate(self.ranks[start].start as usize);
        self.ranks.truncate(start);
        Ok(&mut self.order)
    }
}
