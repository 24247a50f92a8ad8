//! Small polygons, by ear clipping on bit masks.
//!
//! Each corner has a lane, so one vector operation tells which side of a line every corner is on.
//! The arithmetic is `f32` with a bound on its error, and doubt always counts against.
//!
//! Three things are proved: no two edges meet, every hole is clockwise, and every triangle is
//! counter-clockwise. So the triangles cover each point as often as the loops wind round it, which is
//! at most once. The choice of bridges and ears needs no proof, as a bad one cannot be completed.

mod bridges;
mod edges;
mod flat;
mod keyholes;
mod ring;

use crate::base::simd::vector_level;
use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use glam::DVec3;

use self::edges::{Edges, Repeated};
use self::flat::Flat;
use self::ring::Ring;
use crate::triangulate::FillRule;

const LANES: usize = 16;

/// The most corners that a polygon may have, with two more for each hole.
pub const MOST_CORNERS: usize = 64;

/// One coordinate of each corner.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Lanes([f32; MOST_CORNERS]);

/// The lane of `corner`, in a form that needs no bounds check.
#[inline(always)]
fn lane(corner: impl Into<usize>) -> usize {
    corner.into() % MOST_CORNERS
}

/// A bit for each of some `corners`, of which there is at least one.
#[inline(always)]
fn bits(corners: Range<usize>) -> u64 {
    u64::MAX >> (64 - corners.len()) << corners.start
}

/// A small polygon, relative to its first corner.
#[derive(Clone, Copy, Debug)]
struct Corners {
    axes: [Lanes; 3],
    labels: [u32; MOST_CORNERS],
    count: usize,
    /// A bit for the last corner of each loop.
    lasts: u64,
}

impl Corners {
    #[inline(always)]
    fn loops(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (mut start, mut lasts) = (0, self.lasts);
        std::iter::from_fn(move || {
            let end = std::num::NonZero::new(lasts)?.trailing_zeros() as usize + 1;
            lasts &= lasts - 1;
            Some(std::mem::replace(&mut start, end)..end)
        })
    }

    #[inline(always)]
    fn holes(&self) -> usize {
        self.lasts.count_ones() as usize - 1
    }
}

/// What became of a polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// Its triangles were appended.
    Clipped,
    /// Two of its edges may meet.
    Touches,
    Failed,
}

/// The ear clipper, with the polygon that it is to work on.
#[derive(Clone, Copy, Debug)]
pub struct EarClipper {
    corners: Corners,
    origin: DVec3,
    repeated: Repeated,
}

impl Default for EarClipper {
    fn default() -> Self {
        let corners = Corners { axes: [Lanes([0.0; _]); 3], labels: [0; _], count: 0, lasts: 0 };
        Self { corners, origin: DVec3::ZERO, repeated: Repeated::default() }
    }
}

impl EarClipper {
    /// Starts a polygon whose first corner is at `origin`.
    #[inline(always)]
    pub fn start(&mut self, origin: DVec3) {
        (self.origin, self.corners.count, self.corners.lasts) = (origin, 0, 0);
    }

    /// Adds the loop through at least three `corners`, which are called `first` and then `label`.
    #[inline(always)]
    pub fn add_loop(
        &mut self,
        corners: Range<u32>,
        point: impl Fn(u32) -> DVec3,
        label: impl Fn(u32) -> u32,
        first: u32,
    ) {
        let Corners { axes: [Lanes(xs), Lanes(ys), Lanes(zs)], labels, count, lasts } =
            &mut self.corners;
        let (start, origin) = (*count, self.origin);
        *count += corners.len();
        for (at, corner) in (start..).map(lane).zip(corners) {
            (xs[at], ys[at], zs[at]) = (point(corner) - origin).as_vec3().into();
            labels[at] = label(corner);
        }
        labels[lane(start)] = first;
        *lasts |= 1 << (*count - 1);
    }

    /// Appends the polygon's triangles, for which there is room. They wind as its outer loop does.
    #[inline]
    pub fn clip(&mut self, rule: FillRule, triangles: &mut Vec<[u32; 3]>) -> Outcome {
        dispatch!(vector_level(), simd => match self.corners.count.div_ceil(LANES) {
            1 => self.clip_in_blocks::<_, 1>(simd, rule, triangles),
            2 => self.clip_in_blocks::<_, 2>(simd, rule, triangles),
            _ => self.clip_in_blocks::<_, 4>(simd, rule, triangles),
        })
    }

    #[inline(always)]
    fn clip_in_blocks<S: Simd, const BLOCKS: usize>(
        &mut self,
        simd: S,
        rule: FillRule,
        triangles: &mut Vec<[u32; 3]>,
    ) -> Outcome {
        let (corners, holes) = (&self.corners, self.corners.holes());
        let flat = Flat::<S, BLOCKS>::new(simd, corners);
        let edges = Edges::new(&flat, &mut self.repeated);
        if !edges.are_apart(&self.repeated) {
            return Outcome::Touches;
        }
        let (mut ring, start) = (Ring::IN_ORDER, triangles.len());
        ring.close(corners);
        if holes > 0 && !bridges::join_holes(&mut ring, &edges, rule) {
            return Outcome::Failed;
        }
        triangles.resize(start + corners.count + 2 * holes - 2, [0; 3]);
        let is_done = if holes == 0 {
            ring.clip::<S, BLOCKS, false>(&flat, &mut triangles[start..])
        } else {
            ring.clip::<S, BLOCKS, true>(&flat, &mut triangles[start..])
        };
        if is_done {
            return Outcome::Clipped;
        }
        triangles.truncate(start);
        Outcome::Failed
    }
}
