//! Filling the draws, in stretches of the walk that threads can take.

use std::ops::Range;

use fearless_simd::Simd;
use glam::{DAffine3, DVec3};

use super::collect;
use super::draws::Draws;
use super::origin::{is_distorted, relative_to};
use super::piece::Piece;
use crate::base::memory::{self, Grow};
use crate::model::geometry_builder::{ArraysMut, Drafts};
use crate::model::instances::{Instance, Instances};
use crate::model::placement::Placement;
use crate::model::{Error, Model};

/// A stretch of the walk, and for each draw the room that it fills and the first vertex there.
pub struct Share<'a> {
    steps: Range<u64>,
    rooms: Vec<(ArraysMut<'a>, u32)>,
}

/// Cuts the walk into `count` equal stretches, and the arrays of `drafts` into what each fills.
pub fn divide<'a>(
    instances: &Instances<Piece>,
    draws: &Draws,
    drafts: &'a mut Drafts,
    count: usize,
) -> Result<Vec<Share<'a>>, Error> {
    let mut rest = Share {
        steps: instances.steps(),
        rooms: collect(drafts.arrays().map(|arrays| Ok((arrays, 0))))?,
    };
    let mut shares = memory::with_capacity(count)?;
    for left in (2..=count as u64).rev() {
        let Range { start, end } = rest.steps;
        rest.steps.start += (end - start) / left;
        let steps = start..rest.steps.start;
        let mut layouts = draws.empty_layouts()?;
        instances.walk(steps.clone(), |instance, _| {
            if let Instance::Pieces(pieces) = instance {
                instances.pieces[pieces]
                    .iter()
                    .for_each(|piece| piece.add_to(&mut layouts[piece.draw as usize], 1));
            }
            Ok(())
        })?;
        let rooms = rest.rooms.iter_mut().zip(layouts).map(|((room, base), layout)| {
            let front = room.split_off(layout.vertices as usize, layout.indices as usize);
            Ok((front, std::mem::replace(base, *base + layout.vertices)))
        });
        shares.push(Share { steps, rooms: collect(rooms)? });
    }
    shares.push(rest);
    Ok(shares)
}

/// What baking a share found, besides the vertices and indices that it wrote.
#[derive(Default)]
pub struct Baked {
    /// The edges to the flagged nodes that were met.
    pub stops: Vec<(Model, DAffine3)>,
    /// Whether rounding to floats distorts a part that is baked about the model's own origin.
    pub is_distorted: bool,
}

/// Fills the rooms of `share`, with positions that are relative to `origin`.
#[inline(always)]
pub fn bake(
    simd: impl Simd,
    instances: &Instances<Piece>,
    origin: DVec3,
    mut share: Share,
) -> Result<Baked, Error> {
    let mut baked = Baked::default();
    instances.walk(
        share.steps,
        #[inline(always)]
        |instance, transform| {
            let placement = Placement::new(&relative_to(origin, transform))?;
            match instance {
                Instance::Stop(model) => baked.stops.try_push((model.clone(), *transform))?,
                Instance::Pieces(pieces) => {
                    for place in pieces {
                        Piece::look_ahead(&instances.pieces, place);
                        let piece = &instances.pieces[place];
                        let (room, base) = &mut share.rooms[piece.draw as usize];
                        piece.bake(simd, &placement, room, base)?;
                        baked.is_distorted = baked.is_distorted || is_distorted(piece, transform);
                    }
                }
            }
            Ok(())
        },
    )?;
    Ok(baked)
}
