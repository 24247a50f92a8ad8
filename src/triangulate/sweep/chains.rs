//! The quick sweep, which stops only where a loop turns back.
//!
//! Between turns a loop is a monotone chain. A region between two chains is filled, and the gap
//! between two regions is checked, only when a turn is about to change it. If neighbouring chains
//! never meet then none do; if they do, the sweep gives up.

use fearless_simd::{Level, dispatch};
use glam::DVec2;

use super::funnel::{Corner, Funnel, Funnels, HIGH, LOW};
use super::sink::Sink;
use super::status::{OUTSIDE, Status};
use super::turns::{Turn, find_turns};
use super::{Brief, Schedule, before, prefetch};
use crate::geometry::predicates::orient;
use crate::geometry::sort::Keyed;
use crate::memory::{Grow, OutOfMemory};
use crate::triangulate::FillRule;
use crate::triangulate::outline::Outline;

/// With more turns than this, taking them in the sweep's order misses the cache.
const CACHED_TURNS: usize = 1 << 17;

/// A place on a chain: the left end of one of its edges.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    at: u32,
    /// 1 if the loop runs to the right here, else -1.
    step: i32,
}

impl Cursor {
    #[inline(always)]
    fn ahead(self) -> u32 {
        self.at.wrapping_add_signed(self.step)
    }

    #[inline(always)]
    fn edge(self, points: &[DVec2]) -> [DVec2; 2] {
        [points[self.at as usize], points[self.ahead() as usize]]
    }

    /// Moves on to the edge that spans `point`, and returns it.
    #[inline(always)]
    fn seek(&mut self, points: &[DVec2], point: DVec2) -> [DVec2; 2] {
        while before(points[self.ahead() as usize], point) {
            self.at = self.ahead();
        }
        self.edge(points)
    }
}

/// A chain as the bound of a region.
#[derive(Clone, Copy, Debug, Default)]
struct Bound {
    chain: u32,
    step: i32,
    /// How far the region has been filled along it.
    filled: u32,
    /// How far the gap on its other side has been checked.
    checked: u32,
}

impl Bound {
    #[inline(always)]
    fn cursor(self, at: u32) -> Cursor {
        Cursor { at, step: self.step }
    }

    /// The farthest place that anything has reached.
    #[inline(always)]
    fn farthest(self) -> Cursor {
        let filled_is_farther = (self.filled > self.checked) == (self.step > 0);
        self.cursor(if filled_is_farther { self.filled } else { self.checked })
    }
}

/// A stretch of the sweep line that is inside the polygon.
#[derive(Clone, Copy, Debug, Default)]
struct Region {
    /// The edge of the lower bound that the last search met, and its place.
    probe: [DVec2; 2],
    probed: u32,
    bounds: [Bound; 2],
    funnel: Funnel,
}

impl Region {
    #[inline(always)]
    fn new(points: &[DVec2], bounds: [Bound; 2], funnel: Funnel) -> Self {
        let probed = bounds[LOW].filled;
        Self { probe: bounds[LOW].cursor(probed).edge(points), probed, bounds, funnel }
    }

    /// Whether the lower bound passes below `point`, or through it.
    #[inline(always)]
    fn starts_below(&mut self, points: &[DVec2], point: DVec2) -> bool {
        if self.probe[1].x <= point.x {
            let mut cursor = self.bounds[LOW].cursor(self.probed);
            (self.probe, self.probed) = (cursor.seek(points, point), cursor.at);
        }
        orient(self.probe[0], self.probe[1], point) >= 0.0
    }
}

/// The quick sweep, with its scratch memory.
#[derive(Debug, Default)]
pub struct Chains {
    turns: Vec<Turn>,
    schedule: Schedule,
    /// The region that each chain bounds.
    owners: Vec<u32>,
    /// A bit for each chain that the sweep line crosses.
    crossed: Vec<u64>,
    regions: Status<Region>,
    funnels: Funnels,
}

impl Chains {
    /// Readies `outline` for the sweep. False if a loop has fewer than three corners.
    pub fn prepare(&mut self, outline: &mut Outline) -> Result<bool, OutOfMemory> {
        find_turns(outline, &mut self.turns)
    }

    /// Triangulates the prepared `outline`. False if its loops meet, or if the rules differ on it.
    #[inline(never)]
    pub fn sweep(
        &mut self,
        outline: &Outline,
        brief: Brief,
        sink: &mut impl Sink,
    ) -> Result<bool, OutOfMemory> {
        let rule = brief.options.fill_rule;
        self.funnels.hair = brief.hair;
        let (points, turns) = (&outline.points[..], self.turns.len());
        let corners = outline.ends.last().map_or(0, |&end| end as usize);
        self.schedule
            .arrange(turns, |turn| points[self.turns[turn as usize].places[0] as usize])?;
        self.owners.try_refill(OUTSIDE, turns)?;
        self.crossed.try_refill(0, turns.div_ceil(64))?;
        self.regions.clear()?;
        self.regions.reserve(turns / 2)?;
        self.funnels.reset(corners + turns)?;
        sink.reserve(corners + turns, turns / 2)?;
        let Self { turns, schedule, owners, crossed, regions, funnels } = self;
        let mut sweep = Sweep { points, rule, owners, crossed, regions, funnels, sink };
        let is_large = turns.len() > CACHED_TURNS;
        Ok(
            dispatch!(Level::new(), _simd => { for (rank, event) in schedule.events.iter().enumerate() {
            if is_large {
                sweep.prefetch(turns, &schedule.events[rank..]);
            }
            let (leaving, turn) = (event.index(), turns[event.index() as usize]);
            let went_on =
                if turn.is_start { sweep.start(turn, leaving) } else { sweep.end(turn, leaving) };
            for chain in [turn.arriving, leaving] {
                sweep.crossed[chain as usize / 64] ^= 1 << (chain % 64);
            }
            if !went_on { return false; } } true }),
        )
    }
}

/// The sweep under way. Its steps return false to give up.
struct Sweep<'a, S> {
    points: &'a [DVec2],
    rule: FillRule,
    owners: &'a mut [u32],
    crossed: &'a mut [u64],
    regions: &'a mut Status<Region>,
    funnels: &'a mut Funnels,
    sink: &'a mut S,
}

impl<S: Sink> Sweep<'_, S> {
    #[inline(always)]
    fn corner(&self, place: u32) -> Corner {
        Corner { point: self.points[place as usize], label: self.sink.label(place) }
    }

    /// Asks for what the `coming` events will need, each thing some events before what it leads to.
    #[inline(always)]
    fn prefetch(&self, turns: &[Turn], coming: &[Keyed]) {
        let Some(coming) = coming.first_chunk::<16>() else { return };
        prefetch(turns, coming[15].index());
        prefetch(self.owners, coming[15].index());
        let place = turns[coming[9].index() as usize].places[0];
        for near in [place.wrapping_sub(1), place + 1] {
            prefetch(self.points, near);
        }
        self.sink.prefetch(place);
        let chain = coming[7].index();
        self.regions.prefetch(self.region_near(chain));
        self.regions.prefetch_neighbours(self.region_near(coming[3].index()));
    }

    /// The region of a chain that is near `chain` along the loops, and so probably in the plane too.
    #[inline(always)]
    fn region_near(&self, chain: u32) -> u32 {
        let around = self.crossed[chain as usize / 64].rotate_right(chain % 64);
        let (ahead, behind) = (around.trailing_zeros(), around.leading_zeros() + 1);
        let nearest = chain & !63
            | chain.wrapping_add(if ahead <= behind { ahead } else { behind.wrapping_neg() }) & 63;
        if around == 0 { OUTSIDE } else { self.owners[nearest as usize] }
    }

    /// Begins two chains: a new region, or a notch in an old one.
    #[inline(always)]
    fn start(&mut self, turn: Turn, leaving: u32) -> bool {
        let (points, corner) = (self.points, self.corner(turn.places[0]));
        let bound = |chain, step, at| Bound { chain, step, filled: at, checked: at };
        let (back, forth) =
            (bound(turn.arriving, -1, turn.places[0]), bound(leaving, 1, turn.places[1]));
        let ahead = |bound: Bound| points[bound.cursor(bound.filled).ahead() as usize];
        let spread = orient(ahead(forth), ahead(back), corner.point);
        let [lower, upper] = if spread > 0.0 { [forth, back] } else { [back, forth] };

        let hint = self.region_near(leaving);
        let below = self.regions.search(hint, |region| region.starts_below(points, corner.point));
        let mut side = 1.0;
        if below != OUTSIDE {
            let [left, right] =
                self.regions[below].bounds[HIGH].farthest().seek(points, corner.point);
            side = orient(left, right, corner.point);
        }
        if spread == 0.0 || side == 0.0 {
            return false;
        }
        let region = if side > 0.0 {
            if !self.check_gap(below, corner.point) {
                return false;
            }
            Region::new(points, [lower, upper], self.funnels.open(corner))
        } else {
            let Some(funnel) = self.fill(below, corner.point) else { return false };
            let old = &mut self.regions[below];
            let winds_twice = self.rule == FillRule::NonZero && old.bounds[LOW].step != upper.step;
            let [left, right] = old.bounds[LOW].cursor(old.bounds[LOW].filled).edge(points);
            if winds_twice || orient(left, right, corner.point) <= 0.0 {
                return false;
            }
            let [under, over] = self.funnels.split(funnel, corner, self.sink);
            old.funnel = under;
            Region::new(points, [upper, std::mem::replace(&mut old.bounds[HIGH], lower)], over)
        };
        let place = self.regions.insert(below, region);
        // In a notch the lower chain stays with the old region; in a new region it is set again.
        self.owners[lower.chain as usize] = below;
        for bound in region.bounds {
            self.owners[bound.chain as usize] = place;
        }
        true
    }

    /// Ends two chains: those of one region, or those between two.
    #[inline(always)]
    fn end(&mut self, turn: Turn, leaving: u32) -> bool {
        let corner = self.corner(turn.places[0]);
        let (one, other) = (self.owners[turn.arriving as usize], self.owners[leaving as usize]);
        if one == other {
            let Some(funnel) = self.fill(one, corner.point) else { return false };
            let (below, above) = (self.regions.below(one), self.regions.above(one));
            let clear = self.funnels.close(funnel, corner, self.sink)
                && self.check_gap(below, corner.point)
                && self.check_gap(one, corner.point)
                && self.is_clear(below, HIGH, corner.point)
                && self.is_clear(above, LOW, corner.point);
            self.regions.remove(one);
            return clear;
        }
        let (lower, upper) =
            if self.regions.above(one) == other { (one, other) } else { (other, one) };
        let ends_here = |chain| (chain == turn.arriving) | (chain == leaving);
        if self.regions.above(lower) != upper
            || !ends_here(self.regions[lower].bounds[HIGH].chain)
            || !ends_here(self.regions[upper].bounds[LOW].chain)
            || !self.check_gap(lower, corner.point)
        {
            return false;
        }
        let (Some(mut under), Some(mut over)) =
            (self.fill(lower, corner.point), self.fill(upper, corner.point))
        else {
            return false;
        };
        if !(self.funnels.add::<HIGH>(&mut under, corner, self.sink)
            && self.funnels.add::<LOW>(&mut over, corner, self.sink))
        {
            return false;
        }
        let top = self.regions[upper].bounds[HIGH];
        let merged = &mut self.regions[lower];
        (merged.funnel, merged.bounds[HIGH]) = (self.funnels.merge(under, over), top);
        self.owners[top.chain as usize] = lower;
        self.regions.remove(upper);
        true
    }

    /// Whether `point` is strictly outside the bound at `end` of a region whose gap has reached it.
    #[inline(always)]
    fn is_clear(&self, region: u32, end: usize, point: DVec2) -> bool {
        if region == OUTSIDE {
            return true;
        }
        let bound = self.regions[region].bounds[end];
        let [left, right] = bound.cursor(bound.checked).edge(self.points);
        let side = orient(left, right, point);
        if end == HIGH { side > 0.0 } else { side < 0.0 }
    }

    /// Fills `region` with the corners that come before `limit`, and returns its funnel.
    #[inline(always)]
    fn fill(&mut self, region: u32, limit: DVec2) -> Option<Funnel> {
        let Region { bounds, mut funnel, .. } = self.regions[region];
        let [mut low, mut high] = bounds.map(|bound| bound.cursor(bound.filled));
        let (mut under, mut over) =
            (self.points[low.ahead() as usize], self.points[high.ahead() as usize]);
        loop {
            let added = if before(under, over) {
                if !before(under, limit) {
                    break;
                }
                low.at = low.ahead();
                let corner = Corner { point: under, label: self.sink.label(low.at) };
                under = self.points[low.ahead() as usize];
                self.funnels.add::<LOW>(&mut funnel, corner, self.sink)
            } else {
                if !before(over, limit) {
                    break;
                }
                high.at = high.ahead();
                let corner = Corner { point: over, label: self.sink.label(high.at) };
                over = self.points[high.ahead() as usize];
                self.funnels.add::<HIGH>(&mut funnel, corner, self.sink)
            };
            if !added {
                return None;
            }
        }
        let bounds = &mut self.regions[region].bounds;
        (bounds[LOW].filled, bounds[HIGH].filled) = (low.at, high.at);
        Some(funnel)
    }

    /// Checks the corners before `limit` on both sides of the gap above `lower`.
    #[inline(always)]
    fn check_gap(&mut self, lower: u32, limit: DVec2) -> bool {
        let (points, upper) = (self.points, self.regions.above(lower));
        if lower == OUTSIDE || upper == OUTSIDE {
            // There is nothing to meet, but the bound that is there must keep up.
            if lower != upper {
                let bound = &mut self.regions[lower | upper].bounds
                    [if lower == OUTSIDE { LOW } else { HIGH }];
                let mut cursor = bound.farthest();
                cursor.seek(points, limit);
                bound.checked = cursor.at;
            }
            return true;
        }
        let (floor, roof) = (self.regions[lower].bounds[HIGH], self.regions[upper].bounds[LOW]);
        let (mut floor, mut roof) = (floor.cursor(floor.checked), roof.cursor(roof.checked));
        let (mut under, mut over) = (floor.edge(points), roof.edge(points));
        loop {
            if before(under[1], over[1]) {
                if !before(under[1], limit) {
                    break;
                }
                if orient(over[0], over[1], under[1]) >= 0.0 {
                    return false;
                }
                floor.at = floor.ahead();
                under = [under[1], points[floor.ahead() as usize]];
            } else {
                if !before(over[1], limit) {
                    break;
                }
                if orient(under[0], under[1], over[1]) <= 0.0 {
                    return false;
                }
                roof.at = roof.ahead();
                over = [over[1], points[roof.ahead() as usize]];
            }
        }
        self.regions[lower].bounds[HIGH].checked = floor.at;
        self.regions[upper].bounds[LOW].checked = roof.at;
        true
    }
}
