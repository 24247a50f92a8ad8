//! Markers evenly spaced along a path.
//!
//! Only the markers that can reach into the clipping box are tried, so the time depends on those and
//! not on the path's length.

use fearless_simd::dispatch;
use glam::{DVec3, dvec3};

use super::{Error, Marker};
use crate::base::simd::vector_level;
use crate::triangle_list::TriangleList;

/// The most markers near the box that may be clipped away altogether. Those that add triangles need
/// no limit, since they fill the list.
pub const MOST_CLIPPED_AWAY: u32 = 1_000_000;

/// Appends copies of `marker` along the path through the points whose coordinates are `u`, `v` and
/// `w`: as many as leave at least `gap` between them, from the start to just short of the end.
///
/// A path of fewer than two points gets none, and one of no length gets one.
///
/// # Errors
/// If the slices differ in length, a number is not finite, or over a million markers near the box
/// are clipped away altogether.
pub fn trail(
    list: &mut TriangleList,
    marker: &Marker,
    [u, v, w]: [&[f32]; 3],
    gap: f32,
) -> Result<(), Error> {
    if v.len() != u.len() || w.len() != u.len() {
        return Err(Error::ShortArray);
    }
    if u.len() < 2 {
        return Ok(());
    }
    marker.check()?;
    if !gap.is_finite() {
        return Err(Error::NotFinite("the gap"));
    }
    let point = |n: usize| dvec3(u[n].into(), v[n].into(), w[n].into());
    let legs = (1..u.len()).map(|n| Leg::new(point(n - 1), point(n)));
    let length: f64 = legs.clone().map(|leg| leg.length).sum();
    if !length.is_finite() {
        return Err(Error::NotFinite("a point of the path"));
    }
    let pitch = 2.0 * marker.radius + gap;
    if pitch <= 0.0 {
        return Ok(());
    }
    // In f32, so that a length of 10 holds a pitch of 0.1 a whole number of times, as callers expect.
    let count = f64::from((1.0 + length as f32 / pitch).trunc().min(f32::MAX));
    // The markers stop short of the end even if the radius is 0, or rounding could lose the last one.
    let span = length - (0.01 * f64::from(marker.radius.abs())).max(1e-12 * length);
    if count < 2.0 || span <= 0.0 {
        marker.place(list, point(0).as_vec3());
        return Ok(());
    }
    let before = list.used;
    let step = span / (count - 1.0);
    dispatch!(vector_level(), _ => follow(list, marker, legs, count, step))
        .inspect_err(|_| list.used = before)
}

/// Places marker k at `k * step` along `legs`. The `count` is a float, as it may not fit an integer.
#[inline(always)]
fn follow(
    list: &mut TriangleList,
    marker: &Marker,
    legs: impl Iterator<Item = Leg>,
    count: f64,
    step: f64,
) -> Result<(), Error> {
    let (mut end, mut next, mut clipped_away) = (0.0, 0.0, 0);
    for leg in legs {
        let start = end;
        end += leg.length;
        if leg.length == 0.0 || next * step > end {
            continue;
        }
        let (enter, leave) = leg.part_near(marker);
        let after = |distance: f64| ((distance / step).floor() + 1.0).min(count);
        let first = next.max(after(start + enter) - 1.0);
        let near_box = if enter <= leave { after(start + leave) - first } else { 0.0 };
        let way = leg.along * leg.length.recip();
        for n in 0..near_box as u64 {
            let used = list.used;
            let distance = (first + n as f64) * step - start;
            marker.place(list, (leg.from + distance * way).as_vec3());
            if list.is_full() {
                return Ok(());
            }
            clipped_away += u32::from(list.used == used);
            if clipped_away > MOST_CLIPPED_AWAY {
                return Err(Error::TooManyMarkers);
            }
        }
        next = after(end);
    }
    Ok(())
}

/// A straight part of the path.
struct Leg {
    from: DVec3,
    along: DVec3,
    length: f64,
}

impl Leg {
    #[inline]
    fn new(from: DVec3, to: DVec3) -> Self {
        Self { from, along: to - from, length: from.distance(to) }
    }

    /// The distances along this leg between which `marker` can reach into its box.
    #[inline]
    fn part_near(&self, marker: &Marker) -> (f64, f64) {
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        if let Some(bounds) = marker.clip {
            let reach = f64::from(marker.radius.abs());
            let low = bounds.min.as_dvec3() - reach - self.from;
            let high = bounds.max.as_dvec3() + reach - self.from;
            for axis in 0..3 {
                let along = self.along[axis];
                let (near, far) = if along.is_sign_negative() { (high, low) } else { (low, high) };
                // A leg parallel to a wall divides by zero, and is all in or all out.
                enter = enter.max(near[axis] / along);
                leave = leave.min(far[axis] / along);
            }
        }
        (enter * self.length, leave * self.length)
    }
}
