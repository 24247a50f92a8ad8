//! Fits coordinates to a scene whose bounding boxes overlap too much in screen x, y and depth.
//!
//! Parallel sheets are thin in the depth along their normal. Spikes, slivers and the blades of a fan
//! are thin in the angle round the point that they aim at. Pairs of sampled triangles suggest such
//! coordinates, and a greedy search keeps those that leave the fewest overlapping boxes in the sample.
//! The choice affects only speed, and which of the right orders is found.
//!
//! It makes the benchmark row "rough surface" 1.5 times as fast, "a forest of spikes" nearly 4
//! times, and "one fan", "50 close sheets" and "long slivers" over 10 times.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, mask32x16};
use glam::DVec3;
use rand_core::RngCore;
use rand_pcg::Pcg32;

use super::numbers::LANES;
use super::pencil::{Frame, Pencil};
use super::polygon::{self, corners};
use super::screen::Screen;
use crate::base::memory::{self, OutOfMemory};
use crate::base::simd::vector_level;
use crate::triangle_list::Triangle;

/// Fewer triangles than this are not worth the sample.
const FEW: usize = 1000;
/// The sample holds this many pairs for each triangle of the scene.
const PAIRS_PER_TRIANGLE: usize = 4;
/// How many others a triangle of a smooth surface overlaps, counting those that it only touches.
const ON_A_SURFACE: usize = 13;
/// The most pairs of triangles that suggest coordinates.
const MOST_ROUNDS: usize = 24;

/// The place of depth among a frame's three coordinates.
const DEPTH: usize = 2;

/// The best frame that a sample of `records` suggests, if it halves the overlaps of the `screen`'s own.
pub fn fit(screen: &Screen, records: &[Triangle]) -> Result<Option<Frame>, OutOfMemory> {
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
    let mut fitting = Fitting::new(&sample, ordinary)?;
    let at_first = fitting.overlaps;
    if at_first <= 2 * PAIRS_PER_TRIANGLE * ON_A_SURFACE {
        return Ok(None);
    }
    let middle = sample.as_flattened().iter().map(|corner| corner.normalize_or_zero()).sum();
    for (round, &[a, b]) in sample.as_chunks().0.iter().take(MOST_ROUNDS).enumerate() {
        // Each round raises the number of overlaps that is good enough to stop at. It rises
        // faster while the rounds have gained little.
        let overlaps_per_round = if 4 * fitting.overlaps < 3 * at_first { 2 } else { 2 * round };
        if fitting.overlaps <= PAIRS_PER_TRIANGLE * (ON_A_SURFACE + overlaps_per_round * round) {
            break;
        }
        if let Some(&axis) = DVec3::AXES.get(round) {
            fitting.consider(&[DEPTH], Some(Pencil::new(DVec3::ZERO, 1.0, axis)));
            fitting.consider(&[0, 1], Pencil::round_ray(axis, middle));
        }
        fitting.consider(&[DEPTH], Pencil::round_meeting(face(a), face(b)));
        let across = match a.into_iter().find(|corner| b.contains(corner)) {
            Some(hub) => Pencil::round_hub(hub, middle),
            None => Pencil::round_ray(longest_edge(a).cross(longest_edge(b)), middle),
        };
        fitting.consider(&[0, 1], across);
    }
    Ok((2 * fitting.overlaps < at_first).then_some(Frame(fitting.pencils)))
}

/// The corners, relative to the eye, of some triangles ahead of it. They are drawn at random, since
/// an even spread would never hold two neighbours.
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
struct Fitting<'a> {
    sample: &'a [[DVec3; 3]],
    pencils: [Pencil; 3],
    ranges: [Ranges; 3],
    candidate: Ranges,
    overlaps: usize,
}

impl<'a> Fitting<'a> {
    fn new(sample: &'a [[DVec3; 3]], pencils: [Pencil; 3]) -> Result<Self, OutOfMemory> {
        let room = || Ok::<_, OutOfMemory>([padded(sample.len())?, padded(sample.len())?]);
        let (ranges, candidate) = ([room()?, room()?, room()?], room()?);
        let mut fitting = Self { sample, pencils, ranges, candidate, overlaps: 0 };
        for (axis, pencil) in pencils.into_iter().enumerate() {
            fitting.pencils[axis] = fitting.measure(pencil);
            std::mem::swap(&mut fitting.ranges[axis], &mut fitting.candidate);
        }
        fitting.overlaps = count_overlaps(fitting.ranges.each_ref());
        Ok(fitting)
    }

    /// Centres `pencil`, and leaves its ranges in `candidate`.
    fn measure(&mut self, pencil: Pencil) -> Pencil {
        let centroid = |at: usize| self.sample[at].iter().sum::<DVec3>() / 3.0;
        let pencil = pencil.centred(&std::array::from_fn(centroid));
        let [lows, highs] = &mut self.candidate;
        dispatch!(vector_level(), _ => {
            for (triangle, (low, high)) in self.sample.iter().zip(lows.iter_mut().zip(highs)) {
                let range = pencil.range(triangle);
                (*low, *high) = (range[0] as f32, range[1] as f32);
            }
        });
        pencil
    }

    /// Makes `pencil` the one of `axes` where it removes most overlaps, if it removes any.
    fn consider(&mut self, axes: &[usize], pencil: Option<Pencil>) {
        let Some(pencil) = pencil.map(|pencil| self.measure(pencil)) else { return };
        let result = |&axis: &usize| {
            let mut ranges = self.ranges.each_ref();
            ranges[axis] = &self.candidate;
            (count_overlaps(ranges), axis)
        };
        let best = axes.iter().map(result).min();
        if let Some((overlaps, axis)) = best.filter(|best| best.0 < self.overlaps) {
            (self.overlaps, self.pencils[axis]) = (overlaps, pencil);
            std::mem::swap(&mut self.ranges[axis], &mut self.candidate);
        }
    }
}

/// Room for `count` bounds, padded to whole vectors with NaNs, which overlap nothing.
fn padded(count: usize) -> Result<Vec<f32>, OutOfMemory> {
    memory::filled(f32::NAN, count + LANES)
}

/// How many pairs of the sample overlap in all three coordinates.
fn count_overlaps(ranges: [&Ranges; 3]) -> usize {
    let count = ranges[0][0].len() - LANES;
    dispatch!(vector_level(), simd => {
        let mut overlaps = 0;
        for at in 0..count {
            let own = ranges.map(|[lows, highs]| (lows[at], highs[at]));
            for from in (at + 1..count).step_by(LANES) {
                // A loop, since a closure here is not inlined for AVX2.
                let mut meet = mask32x16::splat(simd, true);
                for axis in 0..3 {
                    let ([lows, highs], (low, high)) = (ranges[axis], own[axis]);
                    meet &= f32x16::from_slice(simd, &lows[from..from + LANES]).simd_le(high)
                        & f32x16::from_slice(simd, &highs[from..from + LANES]).simd_ge(low);
                }
                overlaps += meet.to_bitmask().count_ones() as usize;
            }
        }
        overlaps
    })
}
