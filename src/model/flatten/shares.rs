//! Cuts the walk over the instances into shares for threads, and bakes each.
//!
//! Shares write to disjoint ranges of the output arrays, which are found by counting beforehand.

use std::ops::Range;

use fearless_simd::Simd;
use glam::DAffine3;

use super::draws::DrawList;
use super::piece::Piece;
use super::regions::is_distorted;
use crate::base::memory::{self, Grow};
use crate::model::geometry_builder::{ArraysMut, GeometryBuilder};
use crate::model::instances::{Instance, Instances};
use crate::model::lists::collect;
use crate::model::placement::Placement;
use crate::model::{Error, Model};

/// A range of the walk, and for each draw the arrays that it fills and the number of their first
/// vertex.
pub struct Share<'a> {
    steps: Range<u64>,
    outputs: Vec<(ArraysMut<'a>, u32)>,
}

/// Cuts the walk into `count` equal shares, and the arrays of `builder` into the ranges that each
/// fills.
pub fn divide<'a>(
    instances: &Instances<Piece>,
    draws: &DrawList,
    builder: &'a mut GeometryBuilder,
    count: usize,
) -> Result<Vec<Share<'a>>, Error> {
    let mut rest = Share {
        steps: instances.steps(),
        outputs: collect(builder.arrays().map(|arrays| Ok((arrays, 0))))?,
    };
    let mut shares = memory::with_capacity(count)?;
    for left in (2..=count as u64).rev() {
        let Range { start, end } = rest.steps;
        rest.steps.start += (end - start) / left;
        let steps = start..rest.steps.start;
        let mut draw_sizes = draws.empty_sizes()?;
        instances.walk(steps.clone(), |instance, _| {
            if let Instance::Pieces(pieces) = instance {
                instances.pieces[pieces]
                    .iter()
                    .for_each(|piece| piece.add_to(&mut draw_sizes[piece.draw as usize], 1));
            }
            Ok(())
        })?;
        let outputs = rest.outputs.iter_mut().zip(draw_sizes).map(|((output, base), sizes)| {
            let front = output.split_off(sizes.vertices as usize, sizes.indices as usize);
            Ok((front, std::mem::replace(base, *base + sizes.vertices)))
        });
        shares.push(Share { steps, outputs: collect(outputs)? });
    }
    shares.push(rest);
    Ok(shares)
}

/// What baking a share found, besides the vertices and indices that it wrote.
#[derive(Default)]
pub struct Baked {
    /// The edges to the flagged nodes that were met.
    pub stops: Vec<(Model, DAffine3)>,
    /// Whether rounding to floats distorts a part.
    pub is_distorted: bool,
}

/// Fills the outputs of `share`.
#[inline(always)]
pub fn bake(
    simd: impl Simd,
    instances: &Instances<Piece>,
    mut share: Share,
) -> Result<Baked, Error> {
    let mut baked = Baked::default();
    instances.walk(
        share.steps,
        #[inline(always)]
        |instance, transform| {
            let placement = Placement::new(transform)?;
            match instance {
                Instance::Stop(model) => baked.stops.try_push((model.clone(), *transform))?,
                Instance::Pieces(pieces) => {
                    for index in pieces {
                        Piece::prefetch_after(&instances.pieces, index);
                        let piece = &instances.pieces[index];
                        let (output, base) = &mut share.outputs[piece.draw as usize];
                        piece.bake(simd, &placement, output, base)?;
                        baked.is_distorted = baked.is_distorted || is_distorted(piece, transform);
                    }
                }
            }
            Ok(())
        },
    )?;
    let is_full = |output: &ArraysMut| output.positions.is_empty() && output.indices.is_empty();
    debug_assert!(
        share.outputs.iter().all(|(output, _)| is_full(output)),
        "a share was miscounted"
    );
    Ok(baked)
}
