//! Sorts points along a Hilbert curve, so that points near in the order are near in the plane.
//!
//! Points are snapped to a square grid and radix-sorted by their cell's place on the curve. Those that
//! crowd into one cell are sorted again on a grid of their own, so clusters are ordered as well.

use glam::DVec2;

use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::sort::{Keyed, sort};

/// Points that share a cell of the curve are ordered again, on a finer one, if they are this many.
const CLUSTER: usize = 16;

/// Four levels of the curve at once. The curve's pose is two bits: whether its axes are swapped, and
/// whether they are mirrored. From the pose and four bits each of two coordinates,
/// `pose << 8 | u << 4 | v`, the table gives the next pose and eight bits of the key, `pose << 8 | key`.
const STEPS: [u16; 1024] = {
    let mut steps = [0; 1024];
    let mut entry = 0;
    while entry < steps.len() {
        let (mut swapped, mut mirrored, mut key) = (entry >> 8 & 1, entry >> 9, 0);
        let mut bit = 4;
        while bit > 0 {
            bit -= 1;
            let (u, v) = (entry >> (4 + bit) & 1 ^ mirrored, entry >> bit & 1 ^ mirrored);
            let (u, v) = if swapped == 1 { (v, u) } else { (u, v) };
            key = key << 2 | (3 * u) ^ v;
            if v == 0 {
                mirrored ^= u;
                swapped ^= 1;
            }
        }
        steps[entry] = (mirrored << 9 | swapped << 8 | key) as u16;
        entry += 1;
    }
    steps
};

/// The place on the curve of a cell of a square grid with `4 * NIBBLES` bits to a side.
#[inline]
fn key<const NIBBLES: u32>(u: u32, v: u32) -> u32 {
    let (mut pose, mut key) = (0, 0);
    for shift in (0..NIBBLES).rev().map(|nibble| 4 * nibble) {
        let step = u32::from(STEPS[(pose | (u >> shift & 15) << 4 | v >> shift & 15) as usize]);
        (pose, key) = (step & 0x300, key << 8 | step & 0xff);
    }
    key
}

/// The lowest and highest corner of the box around `points`.
// Where this is inlined, the running bounds end up on the stack.
#[inline(never)]
pub fn bounds(points: impl Iterator<Item = DVec2>) -> (DVec2, DVec2) {
    points.fold((DVec2::MAX, DVec2::MIN), |(low, high), point| (low.min(point), high.max(point)))
}

/// Sorts the points of `indices` along a curve through their own box. `None` if they coincide.
fn sorted(
    points: &[DVec2],
    indices: impl ExactSizeIterator<Item = u32> + Clone,
) -> Result<Option<Vec<Keyed>>, OutOfMemory> {
    /// Adding 2⁵² leaves the nearest integer in the low bits of a double, which is quicker than a cast.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    let (low, high) = bounds(indices.clone().map(|index| points[index as usize]));
    // A few cells for each point are enough, and shorter keys sort sooner.
    let nibbles = match indices.len() {
        0..8_000 => 2,
        8_000..2_000_000 => 3,
        _ => 4,
    };
    let scale = f64::from((1 << (4 * nibbles)) - 1) / (high - low).max_element();
    if !scale.is_finite() {
        return Ok(None);
    }
    let mut items = memory::with_capacity(indices.len())?;
    items.extend(indices.map(|index| {
        let cell = (points[index as usize] - low) * scale + ROUNDER;
        // With y first, the curve stays in a box twice as wide as high until it has filled it.
        let (u, v) = (cell.y.to_bits() as u32, cell.x.to_bits() as u32);
        let key = match nibbles {
            2 => key::<2>(u, v),
            3 => key::<3>(u, v),
            _ => key::<4>(u, v),
        };
        Keyed::new(key, index)
    }));
    let mut scratch = memory::with_capacity(items.len())?;
    scratch.resize(items.len(), Keyed::default());
    sort(&mut items, &mut scratch)?;
    Ok(Some(items))
}

/// The indices of `points`, which are finite, along a curve that is finer where they crowd.
pub fn order(points: &[DVec2]) -> Result<Vec<u32>, OutOfMemory> {
    let mut order = memory::with_capacity(points.len())?;
    order.extend(0..points.len() as u32);
    let mut clusters = Vec::new();
    let mut next = (points.len() > 1).then_some(0..points.len());
    while let Some(range) = next {
        let (start, indices) = (range.start, &mut order[range]);
        let items = sorted(points, indices.iter().copied())?.unwrap_or_default();
        indices.iter_mut().zip(&items).for_each(|(index, item)| *index = item.index());
        let mut rank = 0;
        while let Some(found) =
            items[rank..].windows(CLUSTER).position(|run| run[0].key() == run[CLUSTER - 1].key())
        {
            let first = rank + found;
            let run = items[first..].iter().take_while(|item| item.key() == items[first].key());
            rank = first + run.count();
            clusters.try_push(start + first..start + rank)?;
        }
        next = clusters.pop();
    }
    Ok(order)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(origin: DVec2, spacing: f64) -> impl Iterator<Item = DVec2> {
        (0..32 * 32).map(move |n| origin + spacing * DVec2::new((n % 32).into(), (n / 32).into()))
    }

    #[test]
    fn the_curve_steps_between_neighbours_even_in_a_crowd() -> Result<(), OutOfMemory> {
        let points: Vec<_> = grid(DVec2::ZERO, 1.0).chain([DVec2::splat(1e9)]).collect();
        let mut order = order(&points)?;
        let steps = order[..1024].windows(2).map(|pair| {
            let [a, b] = [pair[0], pair[1]].map(|index| points[index as usize]);
            a.distance(b)
        });
        assert_eq!(steps.sum::<f64>(), 1023.0);
        order.sort_unstable();
        assert!(order.into_iter().eq(0..1025));
        Ok(())
    }
}
