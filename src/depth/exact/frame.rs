//! Coordinates fitted to a scene in which the ordinary ones leave too many boxes overlapping.
//!
//! Parallel sheets are thin in the depth along their normal. Spikes, slivers and the blades of a fan
//! are thin in the angle round the point that they aim at.

use crate::base::simd::vector_level;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use glam::DVec3;
use rand_core::RngCore;
use rand_pcg::Pcg32;

use super::pencil::Pencil;
use super::polygon::{self, corners};
use super::screen::{Extent, Screen};
use crate::base::memory::{self, OutOfMemory};
use crate::triangle_list::Triangle;

/// Fewer triangles than this are not worth the sample.
const FEW: usize = 1000;
/// The sample holds this many pairs for each triangle of the scene.
const PAIRS_PER_TRIANGLE: usize = 4;
/// How many others a triangle of a smooth surface overlaps, counting those that it only touches.
const ON_A_SURFACE: usize = 13;
/// The most pairs of triangles that suggest coordinates.
const MOST_ROUNDS: usize = 24;

const DEPTH: usize = 2;

/// What stands for x, y and depth.
#[derive(Clone, Copy)]
pub struct Frame([Pencil; 3]);

impl Frame {
    /// The best frame that a sample of `records` suggests, if it is much better than the `screen`'s.
    pub fn fitted(screen: &Screen, records: &[Triangle]) -> Result<Option<Self>, OutOfMemory> {
        if records.len() < FEW {
            return Ok(None);
        }
        let sample = sample(screen, records)?;
        if sample.len() < 2 * MOST_ROUNDS {
            return Ok(None);
        }
        let ordinary = [
            Pencil::new(screen.right, 0.0, screen.sight),
            Pencil::new(screen.up, 0.0, screen.sight),
            Pencil::new(DVec3::ZERO, 1.0, screen.sight),
        ];
        let mut contest = Contest::new(&sample, ordinary)?;
        let at_first = contest.overlaps;
        if at_first <= 2 * PAIRS_PER_TRIANGLE * ON_A_SURFACE {
            return Ok(None);
        }
        let middle = sample.as_flattened().iter().map(|corner| corner.normalize_or_zero()).sum();
        for (round, &[a, b]) in sample.as_chunks().0.iter().take(MOST_ROUNDS).enumerate() {
            // The more there is left to gain, the longer it is worth looking.
            let patience = if 4 * contest.overlaps < 3 * at_first { 2 } else { 2 * round };
            if contest.overlaps <= PAIRS_PER_TRIANGLE * (ON_A_SURFACE + patience * round) {
                break;
            }
            if let Some(&axis) = DVec3::AXES.get(round) {
                contest.enter(&[DEPTH], Some(Pencil::new(DVec3::ZERO, 1.0, axis)));
                contest.enter(&[0, 1], Pencil::round_ray(axis, middle));
            }
            contest.enter(&[DEPTH], Pencil::round_meeting(face(a), face(b)));
            let across = match a.into_iter().find(|corner| b.contains(corner)) {
                Some(hub) => Pencil::round_hub(hub, middle),
                None => Pencil::round_ray(longest_edge(a).cross(longest_edge(b)), middle),
            };
            contest.enter(&[0, 1], across);
        }
        Ok((2 * contest.overlaps < at_first).then_some(Self(contest.pencils)))
    }

    /// The extent of a convex polygon whose `corners` are from the eye.
    #[inline(always)]
    pub fn extent(&self, corners: &[DVec3]) -> Extent {
        let [x, y, depth] = &self.0;
        let (x, y, depth) = (x.range(corners), y.range(corners), depth.range(corners));
        Extent::new([x[0], y[0], depth[0]], [x[1], y[1], depth[1]])
    }

    /// The `near` of that extent.
    #[inline(always)]
    pub fn near(&self, corners: &[DVec3]) -> f64 {
        self.0[DEPTH].range(corners)[0]
    }
}

/// The corners, from the eye, of triangles that can be seen. They are drawn at random, since an even
/// spread would miss neighbours.
fn sample(screen: &Screen, records: &[Triangle]) -> Result<Vec<[DVec3; 3]>, OutOfMemory> {
    let (count, mut random) = ((2 * PAIRS_PER_TRIANGLE * records.len()).isqrt(), Pcg32::new(0, 0));
    let mut sample = memory::with_capacity(count)?;
    let drawn = (0..count).map(|_| corners(&records[random.next_u32() as usize % records.len()]));
    let seen = drawn.filter(|&triangle| !screen.depths(triangle)[0].is_nan());
    sample.extend(seen.map(|triangle| triangle.map(|corner| corner - screen.eye)));
    Ok(sample)
}

/// A triangle's plane, as the `n` for which `n · q` is 1 in it.
fn face(triangle: [DVec3; 3]) -> DVec3 {
    let normal = polygon::normal(triangle);
    normal / normal.dot(triangle[0])
}

/// The normal of the plane through the eye and the edge that looks longest.
fn longest_edge(triangle: [DVec3; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(DVec3::normalize_or_zero);
    let longer = |a: DVec3, b: DVec3| if a.length_squared() > b.length_squared() { a } else { b };
    longer(longer(a.cross(b), b.cross(c)), c.cross(a))
}

/// The least and the greatest values of one coordinate, for each triangle of the sample.
type Ranges = [Vec<f32>; 2];

/// The best coordinates so far, judged by the pairs in the sample that overlap in all three.
struct Contest<'a> {
    sample: &'a [[DVec3; 3]],
    pencils: [Pencil; 3],
    ranges: [Ranges; 3],
    entrant: Ranges,
    overlaps: usize,
}

impl<'a> Contest<'a> {
    fn new(sample: &'a [[DVec3; 3]], pencils: [Pencil; 3]) -> Result<Self, OutOfMemory> {
        let room = || Ok::<_, OutOfMemory>([padded(sample.len())?, padded(sample.len())?]);
        let (ranges, entrant) = ([room()?, room()?, room()?], room()?);
        let mut contest = Self { sample, pencils, ranges, entrant, overlaps: 0 };
        for (slot, pencil) in pencils.into_iter().enumerate() {
            contest.pencils[slot] = contest.measure(pencil);
            std::mem::swap(&mut contest.ranges[slot], &mut contest.entrant);
        }
        contest.overlaps = count_overlaps(contest.ranges.each_ref());
        Ok(contest)
    }

    /// Centres `pencil`, and leaves its ranges in `entrant`.
    fn measure(&mut self, pencil: Pencil) -> Pencil {
        let centroid = |at: usize| self.sample[at].iter().sum::<DVec3>() / 3.0;
        let pencil = pencil.centred(&std::array::from_fn(centroid));
        let [lows, highs] = &mut self.entrant;
        dispatch!(vector_level(), _ => {
            for (triangle, (low, high)) in self.sample.iter().zip(lows.iter_mut().zip(highs)) {
                let range = pencil.range(triangle);
                (*low, *high) = (range[0] as f32, range[1] as f32);
            }
        });
        pencil
    }

    /// Puts `pencil` in the one of `slots` where it does most good, if it does any.
    fn enter(&mut self, slots: &[usize], pencil: Option<Pencil>) {
        let Some(pencil) = pencil.map(|pencil| self.measure(pencil)) else { return };
        let result = |&slot: &usize| {
            let mut ranges = self.ranges.each_ref();
            ranges[slot] = &self.entrant;
            (count_overlaps(ranges), slot)
        };
        let best = slots.iter().map(result).min();
        if let Some((overlaps, slot)) = best.filter(|best| best.0 < self.overlaps) {
            (self.overlaps, self.pencils[slot]) = (overlaps, pencil);
            std::mem::swap(&mut self.ranges[slot], &mut self.entrant);
        }
    }
}

/// How many ranges are compared at a time.
const LANES: usize = 16;

/// Room for `count` bounds, and then some that overlap nothing.
fn padded(count: usize) -> Result<Vec<f32>, OutOfMemory> {
    memory::filled(f32::NAN, count + LANES)
}

fn count_overlaps(ranges: [&Ranges; 3]) -> usize {
    let count = ranges[0][0].len() - LANES;
    dispatch!(vector_level(), simd => {
        let mut overlaps = 0;
        for at in 0..count {
            let own = ranges.map(|[lows, highs]| (lows[at], highs[at]));
            for from in (at + 1..count).step_by(LANES) {
                let meet = |axis: usize| {
                    let ([lows, highs], (low, high)) = (ranges[axis], own[axis]);
                    f32x16::from_slice(simd, &lows[from..from + LANES]).simd_le(high)
                        & f32x16::from_slice(simd, &highs[from..from + LANES]).simd_ge(low)
                };
                overlaps += (meet(0) & meet(1) & meet(2)).to_bitmask().count_ones() as usize;
            }
        }
        overlaps
    })
}
