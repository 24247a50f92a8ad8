//! Chooses the point that baked positions are relative to, so that floats keep small parts in
//! shape.
//!
//! That is the model's own origin, unless rounding would distort a part by more than [`TOLERANCE`]
//! and the centre of the scene would do much better. A part's *distortion* is the furthest that
//! rounding moves a vertex, as a share of the part's longest edge. Its whole extent would be too
//! lax a measure: a town in one mesh is wide, but its houses are small.

use glam::{DAffine3, DVec3};

use super::piece::Piece;
use crate::geometry::float_rounding::{FloatRounding, TOLERANCE};
use crate::model::Error;
use crate::model::instances::{Instance, Instances};

/// How many times smaller the distortion must become to be worth an extra node in the result.
const LEAST_GAIN: f64 = 16.0;

/// `transform`, giving coordinates that are relative to `origin`.
#[inline]
pub fn relative_to(origin: DVec3, transform: &DAffine3) -> DAffine3 {
    DAffine3 { translation: transform.translation - origin, ..*transform }
}

/// Whether an instance of `piece` is distorted by more than [`TOLERANCE`] for lying far from the origin.
#[inline]
pub fn is_distorted(piece: &Piece, transform: &DAffine3) -> bool {
    // Rounding moves a point by at most √3 · 2^-24 of its largest coordinate. So one edge of 2^-12 of
    // that, nearly always the first, clears all of the part that is up to twice as far out. A part that
    // reaches further than that is too wide to gain much from another origin.
    let is_long = |[from, to]: [DVec3; 2]| {
        let distance = transform.transform_point3(from).abs().max_element();
        4096.0 * length(transform, [from, to]) > distance
    };
    !piece.edges().any(is_long) && distortion(piece, transform).0 > TOLERANCE
}

/// The centre of the scene, if parts are distorted much less about it than about the origin.
pub fn better_origin(instances: &Instances<Piece>) -> Result<Option<DVec3>, Error> {
    let (worst, centre) = measure_scene(instances, DVec3::ZERO)?;
    Ok((LEAST_GAIN * measure_scene(instances, centre)?.0 <= worst).then_some(centre))
}

/// The worst distortion of any instance that is baked about `origin`, and the centre of them all.
fn measure_scene(instances: &Instances<Piece>, origin: DVec3) -> Result<(f64, DVec3), Error> {
    let (mut worst, mut low, mut high) = (0.0f64, DVec3::INFINITY, DVec3::NEG_INFINITY);
    instances.walk(instances.steps(), |instance, transform| {
        if let Instance::Pieces(pieces) = instance {
            for piece in &instances.pieces[pieces] {
                let (distortion, rounding) = distortion(piece, &relative_to(origin, transform));
                worst = worst.max(distortion);
                (low, high) = (low.min(rounding.low), high.max(rounding.high));
            }
        }
        Ok(())
    })?;
    Ok((worst, origin + low.midpoint(high)))
}

/// The distortion of one instance of `piece`, with its bounding box.
fn distortion(piece: &Piece, transform: &DAffine3) -> (f64, FloatRounding) {
    let rounding = FloatRounding::of(piece.positions().map(|at| transform.transform_point3(at)));
    let longest = piece.edges().map(|edge| length(transform, edge)).fold(0.0, f64::max);
    (if longest > 0.0 { rounding.shift / longest } else { rounding.distortion() }, rounding)
}

/// The extent of an edge once it is transformed, along the axis on which that is greatest.
#[inline]
fn length(transform: &DAffine3, [from, to]: [DVec3; 2]) -> f64 {
    transform.transform_vector3(to - from).abs().max_element()
}
