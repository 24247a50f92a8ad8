//! Triangulates loops that do not cross, by a plane sweep over monotone chains.
//!
//! Events are only the *turns*, where a loop changes from running right to running left or back, so the
//! sort is small. Between two turns a loop is a monotone *chain*. The sweep line is divided into *regions*,
//! which are inside the polygon and lie between two chains, and the *gaps* between them.
//!
//! The work is lazy: a region is filled, and a gap is checked, only when a turn is about to change it.
//! Invariants: the chains on the sweep line are in order from the bottom up, and no region is filled
//! farther than the gaps beside it are checked. If neighbouring chains never cross then none do. If two
//! are found to, the sweep gives up, and the caller falls back to `general_sweep`.
//!
//! After Hertel and Mehlhorn, "Fast triangulation of simple polygons" (1983). Benchmark rows: "plate",
//! "spiral" and most public files, which are 2 to 4 times as fast as by the general sweep.

mod events;
mod junction;
mod region;
mod turns;
mod walk;

use crate::base::heap_size::impl_heap_size;
use std::collections::TryReserveError;

use fearless_simd::dispatch;
use glam::DVec2;

use self::junction::Junction;
use self::region::{Bound, Region};
use self::turns::{Turn, find_turns};
use super::FillRule;
use super::outline::Outline;
use super::sweep::funnel::{Corner, Funnels, OrientationFilter};
use super::sweep::sink::Sink;
use super::sweep::status::{OUTSIDE, SweepStatus};
use super::sweep::{SortedEvents, SweepOptions, prefetch};
use crate::base::memory::{Grow, OutOfMemory};
use crate::base::simd::vector_level;
use crate::base::sort::Keyed;

/// With more turns than this, taking them in the sweep's order misses the cache, and prefetching
/// pays: 1.8 times on the benchmark's "star, 1M".
const CACHED_TURNS: usize = 1 << 17;

/// Why a step was not taken.
#[derive(Clone, Copy, Debug)]
enum Stop {
    /// The corner at `place` in the outline touches another chain, in `region` or in the gap above
    /// it. That point must be passed first.
    Contact { place: u32, region: u32 },
    /// The outline needs the general sweep, or memory has run out.
    GiveUp,
}

impl From<OutOfMemory> for Stop {
    fn from(_: OutOfMemory) -> Self {
        Self::GiveUp
    }
}

impl From<TryReserveError> for Stop {
    fn from(_: TryReserveError) -> Self {
        Self::GiveUp
    }
}

#[inline]
fn require(condition: bool) -> Result<(), Stop> {
    if condition { Ok(()) } else { Err(Stop::GiveUp) }
}

/// The scratch memory of the sweep.
#[derive(Debug, Default)]
pub struct MonotoneSweep {
    /// Whether the last sweep joined triangles across overlapping edges that cancel.
    pub has_seams: bool,
    turns: Vec<Turn>,
    schedule: SortedEvents,
    /// For each chain, the place in `regions` of the region that it bounds.
    owners: Vec<u32>,
    /// A bit for each chain that the sweep line crosses.
    crossed: Vec<u64>,
    regions: SweepStatus<Region>,
    funnels: Funnels,
    junction: Junction,
}

impl_heap_size!(
    MonotoneSweep: turns, schedule, owners, crossed, regions, funnels, junction;
    has_seams
);

impl MonotoneSweep {
    /// Finds the turns of `outline`, and appends points to it so that every chain is contiguous.
    pub fn prepare(&mut self, outline: &mut Outline) -> Result<(), OutOfMemory> {
        dispatch!(vector_level(), simd => find_turns(simd, outline, &mut self.turns))
    }

    /// Triangulates the prepared `outline`. Returns false if it needs the general sweep; `sink`
    /// must then be cleared.
    #[inline(never)]
    pub fn sweep(
        &mut self,
        outline: &Outline,
        settings: SweepOptions,
        sink: &mut impl Sink,
    ) -> Result<bool, OutOfMemory> {
        let place = |turn: u32| self.turns[turn as usize].point;
        self.schedule.sort(self.turns.len(), outline.bounds, place)?;
        let (points, turns) = (&outline.points[..], self.turns.len());
        let corners = outline.ends.last().map_or(0, |&end| end as usize);
        self.owners.try_refill(OUTSIDE, turns)?;
        self.crossed.try_refill(0, turns.div_ceil(64))?;
        self.regions.clear()?;
        self.regions.reserve(turns / 2)?;
        self.funnels.filter = OrientationFilter::new(outline.bounds, settings.sliver_tolerance);
        self.funnels.clear();
        self.funnels.reserve(corners + turns)?;
        sink.reserve(corners + turns, turns / 2)?;
        let Self { turns, schedule, owners, crossed, regions, funnels, junction, .. } = self;
        let mut sweep = Sweep {
            outline,
            points,
            turns,
            settings,
            owners,
            crossed,
            regions,
            funnels,
            sink,
            step_budget: 4 * corners,
            has_seams: false,
            windings_seen: [false; 2],
        };
        let outcome = sweep.run(&schedule.events, junction);
        self.has_seams = sweep.has_seams;
        Ok(outcome.and_then(|()| sweep.apply_fill_rule()).is_ok())
    }
}

/// One run of the sweep. Fields are as in [`MonotoneSweep`].
struct Sweep<'a, S> {
    outline: &'a Outline,
    points: &'a [DVec2],
    turns: &'a [Turn],
    settings: SweepOptions,
    owners: &'a mut [u32],
    crossed: &'a mut [u64],
    regions: &'a mut SweepStatus<Region>,
    funnels: &'a mut Funnels,
    sink: &'a mut S,
    /// How many more regions may be visited at points of contact. Many overlapping edges would make
    /// that quadratic, so they are left to the general sweep.
    step_budget: usize,
    has_seams: bool,
    /// Whether some region has had the winding number -1, and whether some has had +1.
    windings_seen: [bool; 2],
}

impl<S: Sink> Sweep<'_, S> {
    /// Passes all `events`. Each is tried as an upright step, then as a turn that nothing touches,
    /// and last as a junction.
    fn run(&mut self, mut events: &[Keyed], junction: &mut Junction) -> Result<(), Stop> {
        let turns = self.turns;
        let point_of = |event: &Keyed| turns[event.index() as usize].point;
        while let [event, later @ ..] = events {
            if turns.len() > CACHED_TURNS {
                self.prefetch(events);
            }
            let (leaving, turn) = (event.index(), turns[event.index() as usize]);
            let point = turn.point;
            let corner = Corner { point, label: self.sink.label(turn.places[0]) };
            let is_alone = |later: &[Keyed], point| {
                later
                    .first()
                    .is_none_or(|next| next.key() != event.key() || point_of(next) != point)
            };
            if let [next, rest @ ..] = later
                && next.key() == event.key()
                && is_alone(rest, point_of(next))
                && self.step([leaving, next.index()], corner)?
            {
                events = rest;
            } else if is_alone(later, point)
                && turn.arriving != leaving
                && if turn.is_start {
                    self.start(turn, leaving, corner)?
                } else {
                    self.end(turn, leaving, corner)?
                }
            {
                self.toggle([turn.arriving, leaving]);
                events = later;
            } else {
                let here;
                (here, events) = events
                    .split_at(1 + later.iter().take_while(|next| point_of(next) == point).count());
                self.pass_touched_point(here, junction)?;
                here.iter().for_each(|event| {
                    self.toggle([turns[event.index() as usize].arriving, event.index()])
                });
            }
        }
        Ok(())
    }

    /// Notes that `chains` have started or ended.
    #[inline]
    fn toggle(&mut self, chains: [u32; 2]) {
        for chain in chains {
            self.crossed[chain as usize / 64] ^= 1 << (chain % 64);
        }
    }

    #[inline]
    fn corner(&self, place: u32) -> Corner {
        Corner { point: self.points[place as usize], label: self.sink.label(place) }
    }

    /// Notes the winding number of a new region between these `bounds`. The sweep fills the even-odd
    /// region, so under other rules it gives up where the number passes 1 in size.
    #[inline]
    fn note_winding(&mut self, [low, high]: [Bound; 2]) -> Result<(), Stop> {
        if self.settings.fill.rule == FillRule::EvenOdd {
            return Ok(());
        }
        self.windings_seen[usize::from(low.step > 0)] = true;
        require(low.step != high.step)
    }

    /// Keeps the triangles if the rule fills every region, and drops them if it fills none.
    fn apply_fill_rule(&mut self) -> Result<(), Stop> {
        let (rule, [negative, positive]) =
            (self.settings.fill.in_plane_of(self.outline), self.windings_seen);
        let some_region_is = |filled: bool| {
            negative && rule.fills(-1) == filled || positive && rule.fills(1) == filled
        };
        if some_region_is(false) {
            self.sink.clear();
            return require(!some_region_is(true));
        }
        Ok(())
    }

    /// Prefetches for the `coming` events in stages, since each load gives the address for the
    /// next.
    #[inline(always)]
    fn prefetch(&self, coming: &[Keyed]) {
        let Some(coming) = coming.first_chunk::<16>() else { return };
        prefetch(self.turns, coming[15].index());
        prefetch(self.owners, coming[15].index());
        let place = self.turns[coming[9].index() as usize].places[0];
        for near in [place.wrapping_sub(1), place + 1] {
            prefetch(self.points, near);
        }
        self.sink.prefetch(place);
        let chain = coming[7].index();
        self.regions.prefetch(self.region_near(chain));
        self.regions.prefetch_neighbours(self.region_near(coming[3].index()));
    }

    /// A hint for searching: the region of a live chain that is near `chain` along the loops, and
    /// so probably in the plane too. It makes the benchmark's "star" 1.7 to 2.2 times as fast.
    #[inline]
    fn region_near(&self, chain: u32) -> u32 {
        let around = self.crossed[chain as usize / 64].rotate_right(chain % 64);
        let (ahead, behind) = (around.trailing_zeros(), around.leading_zeros() + 1);
        let nearest = chain & !63
            | chain.wrapping_add(if ahead <= behind { ahead } else { behind.wrapping_neg() }) & 63;
        if around == 0 { OUTSIDE } else { self.owners[nearest as usize] }
    }
}
