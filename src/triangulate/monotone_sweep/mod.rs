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
mod state;
mod turns;
mod walk;

use fearless_simd::dispatch;

use self::junction::Junction;
use self::region::Region;
use self::state::{Stop, Sweep, require};
use self::turns::{Turn, find_turns};
use super::outline::Outline;
use super::sweep::funnel::{Corner, Funnels, OrientationFilter};
use super::sweep::sink::Sink;
use super::sweep::status::{OUTSIDE, SweepStatus};
use super::sweep::{SortedEvents, SweepOptions, prefetch};
use crate::base::heap_size::impl_heap_size;
use crate::base::memory::{Grow, OutOfMemory};
use crate::base::simd::vector_level;
use crate::base::sort::Keyed;

/// With more turns than this, taking them in the sweep's order misses the cache, and prefetching
/// pays: 1.8 times on the benchmark's "star, 1M".
const CACHED_TURNS: usize = 1 << 17;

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
        self.funnels.filter = OrientationFilter::new(outline.bounds, settings.sliver_tolerance);
        self.funnels.clear();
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
        sweep.funnels.check_memory()?;
        self.has_seams = sweep.has_seams;
        match outcome.and_then(|()| sweep.apply_fill_rule()) {
            Err(Stop::OutOfMemory) => Err(OutOfMemory),
            outcome => Ok(outcome.is_ok()),
        }
    }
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
}
