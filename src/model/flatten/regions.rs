//! Divides a scene into *regions*, each baked about an origin of its own, so that floats keep small
//! parts in shape.
//!
//! A part's *distortion* is the furthest that rounding moves a vertex, as a share of the part's longest
//! edge. Its whole extent would be too lax a measure: a town in one mesh is wide, but its houses are
//! small. An instance's *reach* is how far from it an origin may be for that to stay within
//! [`TOLERANCE`]. Regions are split, as in a k-d tree, until each has an origin in reach of all of it.
//!
//! An edge is measured along the axis on which it is longest, and a triangle's third edge is not counted.
//! Both err towards more regions.

use glam::{DAffine3, DVec3};

use super::draws::DrawList;
use super::piece::Piece;
use crate::base::memory::{self, Grow};
use crate::geometry::float_rounding::{FloatRounding, TOLERANCE};
use crate::model::Error;
use crate::model::instances::{Instance, Instances};

/// The most that rounding to floats moves a point, as a share of its largest coordinate: √3 · 2^-24.
const WORST_SHIFT: f64 = 1.733 / (1 << 24) as f64;

/// Whether an instance of `piece` is distorted by more than [`TOLERANCE`] for lying far from the origin.
#[inline]
pub fn is_distorted(piece: &Piece, transform: &DAffine3) -> bool {
    // One edge of 2^-12 of the largest coordinate, nearly always the first, clears all of the part that
    // is up to twice as far out. A part that reaches further is too wide to gain much from another origin.
    let is_long = |[from, to]: [DVec3; 2]| {
        let distance = transform.transform_point3(from).abs().max_element();
        4096.0 * length(transform, [from, to]) > distance
    };
    !piece.edges().any(is_long)
        && measure(piece, transform)
            .is_some_and(|(size, rounding)| rounding.shift > TOLERANCE * size)
}

/// The longest edge of an instance, and how floats round it. `None` for one point, which has no shape.
fn measure(piece: &Piece, transform: &DAffine3) -> Option<(f64, FloatRounding)> {
    let rounding = FloatRounding::of(piece.positions().map(|at| transform.transform_point3(at)));
    let longest = piece.edges().map(|edge| length(transform, edge)).fold(0.0, f64::max);
    let size = if longest > 0.0 { longest } else { rounding.extent() };
    (size > 0.0).then_some((size, rounding))
}

/// The extent of an edge once it is transformed, along the axis on which that is greatest.
#[inline]
fn length(transform: &DAffine3, [from, to]: [DVec3; 2]) -> f64 {
    transform.transform_vector3(to - from).abs().max_element()
}

/// One instance of a piece.
struct PlacedPiece<'a> {
    piece: &'a Piece,
    transform: DAffine3,
    centre: DVec3,
    reach: f64,
}

impl<'a> PlacedPiece<'a> {
    fn new(piece: &'a Piece, transform: DAffine3) -> Self {
        let (centre, reach) = match measure(piece, &transform) {
            Some((size, rounding)) => {
                // No origin keeps a very wide part within the tolerance, so any near it will do.
                let (extent, safe) = (rounding.extent(), size * (TOLERANCE / WORST_SHIFT));
                (rounding.low.midpoint(rounding.high), extent.max(safe - extent / 2.0))
            }
            None => {
                let point = piece.positions().next().unwrap_or_default();
                (transform.transform_point3(point), f64::INFINITY)
            }
        };
        Self { piece, transform, centre, reach }
    }

    fn reaches(&self, origin: DVec3) -> bool {
        (self.centre - origin).abs().max_element() <= self.reach
    }
}

/// Some instances, in the order of the walk, and the point that they are baked about.
pub struct LocalRegion<'a> {
    /// `None` for the model's own origin.
    pub origin: Option<DVec3>,
    members: Vec<PlacedPiece<'a>>,
}

impl LocalRegion<'_> {
    /// Its instances, relative to its origin, and those of the model's `draws` that they go into.
    pub fn contents(&self, draws: &DrawList) -> Result<(Instances<Piece>, DrawList), Error> {
        let (mut instances, mut own_draws) = (Instances::empty(), DrawList::default());
        for &PlacedPiece { piece, mut transform, .. } in &self.members {
            let mut piece = piece.clone();
            piece.draw = own_draws.number_of(draws.get(piece.draw))?;
            transform.translation -= self.origin.unwrap_or_default();
            instances.push(piece.corners(), piece, transform)?;
        }
        Ok((instances, own_draws))
    }
}

/// The regions of a scene, whose positions floats can hold. Empty if its own origin suits all of it.
///
/// One region is best, as it needs the fewest draws. Failing that, what can keep the model's origin does.
#[cold]
pub fn regions(instances: &Instances<Piece>) -> Result<Vec<LocalRegion<'_>>, Error> {
    let mut all = Vec::new();
    instances.walk(instances.steps(), |instance, transform| {
        let Instance::Pieces(pieces) = instance else { return Ok(()) };
        let pieces = instances.pieces[pieces].iter();
        Ok(all.try_extend(pieces.map(|piece| PlacedPiece::new(piece, *transform)))?)
    })?;
    let (mut regions, mut waiting) = (Vec::new(), Vec::new());
    if all.iter().all(|member| member.reaches(DVec3::ZERO)) {
        return Ok(regions);
    }
    if common_origin(&all).is_err() {
        let members = take(&mut all, &|member| member.reaches(DVec3::ZERO))?;
        regions.try_push(LocalRegion { origin: None, members })?;
    }
    waiting.try_push(all)?;
    while let Some(mut members) = waiting.pop() {
        match common_origin(&members) {
            Ok(origin) => regions.try_push(LocalRegion { origin: Some(origin), members })?,
            Err([low, high]) => {
                let axis = (high - low).max_position();
                // Off the middle, where a regular layout has a cluster that is better kept whole. And
                // below the top, so that neither side is empty however it is rounded.
                let cut = (low[axis] + 0.47 * (high - low)[axis]).min(high[axis].next_down());
                let lower = take(&mut members, &|member| member.centre[axis] <= cut)?;
                waiting.try_push(members)?;
                waiting.try_push(lower)?;
            }
        }
    }
    Ok(regions)
}

/// The middle of the box round the centres of `members`, if all reach it. If not, that box.
fn common_origin(members: &[PlacedPiece]) -> Result<DVec3, [DVec3; 2]> {
    let FloatRounding { low, high, .. } = FloatRounding::of(members.iter().map(|it| it.centre));
    let middle = low.midpoint(high);
    let suits_all = low == high || members.iter().all(|member| member.reaches(middle));
    if suits_all { Ok(middle) } else { Err([low, high]) }
}

/// Moves the members that are `chosen` to a list of their own. Neither list has room to spare.
fn take<'a>(
    members: &mut Vec<PlacedPiece<'a>>,
    chosen: &dyn Fn(&PlacedPiece) -> bool,
) -> Result<Vec<PlacedPiece<'a>>, Error> {
    let count = members.iter().filter(|member| chosen(member)).count();
    let mut lists = [memory::with_capacity(members.len() - count)?, memory::with_capacity(count)?];
    members.drain(..).for_each(|member| lists[usize::from(chosen(&member))].push(member));
    let taken;
    [*members, taken] = lists;
    Ok(taken)
}
