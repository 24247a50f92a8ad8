//! The state of one run of the monotone sweep, which all its steps share.

use std::collections::TryReserveError;

use glam::DVec2;

use super::region::{Bound, Region};
use super::turns::Turn;
use crate::base::memory::OutOfMemory;
use crate::triangulate::FillRule;
use crate::triangulate::outline::Outline;
use crate::triangulate::sweep::funnel::{Corner, Funnels};
use crate::triangulate::sweep::status::{OUTSIDE, SweepStatus};
use crate::triangulate::sweep::{Sink, SweepOptions};

/// Why a step was not taken.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// The corner at `place` in the outline touches another chain, in `region` or in the gap above
    /// it. That point must be passed first.
    Contact {
        place: u32,
        region: u32,
    },
    /// The outline needs the general sweep.
    GiveUp,
    OutOfMemory,
}

impl From<OutOfMemory> for Stop {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

impl From<TryReserveError> for Stop {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

#[inline]
pub fn require(condition: bool) -> Result<(), Stop> {
    if condition { Ok(()) } else { Err(Stop::GiveUp) }
}

/// One run of the sweep. Fields are as in [`MonotoneSweep`](super::MonotoneSweep).
pub struct Sweep<'a, S> {
    pub outline: &'a Outline,
    pub points: &'a [DVec2],
    pub turns: &'a [Turn],
    pub settings: SweepOptions,
    pub owners: &'a mut [u32],
    pub crossed: &'a mut [u64],
    pub regions: &'a mut SweepStatus<Region>,
    pub funnels: &'a mut Funnels,
    pub sink: &'a mut S,
    /// How many more regions may be visited at points of contact. Many overlapping edges would make
    /// that quadratic, so they are left to the general sweep.
    pub step_budget: usize,
    pub has_seams: bool,
    /// Whether some region has had the winding number -1, and whether some has had +1.
    pub windings_seen: [bool; 2],
}

impl<S: Sink> Sweep<'_, S> {
    /// Notes that `chains` have started or ended.
    #[inline]
    pub fn toggle(&mut self, chains: [u32; 2]) {
        for chain in chains {
            self.crossed[chain as usize / 64] ^= 1 << (chain % 64);
        }
    }

    #[inline]
    pub fn corner(&self, place: u32) -> Corner {
        Corner { point: self.points[place as usize], label: self.sink.label(place) }
    }

    /// Notes the winding number of a new region between these `bounds`. The sweep fills the even-odd
    /// region, so under other rules it gives up where the number passes 1 in size.
    #[inline]
    pub fn note_winding(&mut self, [low, high]: [Bound; 2]) -> Result<(), Stop> {
        if self.settings.fill.rule == FillRule::EvenOdd {
            return Ok(());
        }
        self.windings_seen[usize::from(low.step > 0)] = true;
        require(low.step != high.step)
    }

    /// A hint for searching: the region of a live chain that is near `chain` along the loops, and
    /// so probably in the plane too. It makes the benchmark's "star" 1.7 to 2.2 times as fast.
    #[inline]
    pub fn region_near(&self, chain: u32) -> u32 {
        let around = self.crossed[chain as usize / 64].rotate_right(chain % 64);
        let (ahead, behind) = (around.trailing_zeros(), around.leading_zeros() + 1);
        let nearest = chain & !63
            | chain.wrapping_add(if ahead <= behind { ahead } else { behind.wrapping_neg() }) & 63;
        if around == 0 { OUTSIDE } else { self.owners[nearest as usize] }
    }
}
