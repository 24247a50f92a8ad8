//! Baking every instance of a hierarchy into one part for each way of drawing.

mod piece;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use glam::DAffine3;
use hashbrown::HashMap;

use self::piece::{Compactor, Piece};
use super::drafts::{ArraysMut, Drafts};
use super::equivalence::MaterialClasses;
use super::geometry::{Attributes, Layout};
use super::instances::{Instance, Instances, Passage};
use super::lookahead::Lookahead;
use super::node::{Edges, Parts};
use super::placement::Placement;
use super::redundancy::{ClearedMaterials, effective_flags};
use super::survey::number;
use super::{Batch, Error, Model, ModelFlags, Part, PartFlags, Primitive};
use crate::memory::{self, Grow};
use crate::threads::Threads;

/// With fewer corners than this to bake, a thread costs more to start than it saves.
const CORNERS_PER_THREAD: usize = 200_000;

/// What the parts that become one draw have in common. The material is a class of equivalence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Draw {
    material: u32,
    flags: PartFlags,
    layer: i32,
    list: Primitive,
    attributes: Attributes,
}

/// The draws of the result.
#[derive(Default)]
struct Draws {
    cleared: ClearedMaterials,
    materials: MaterialClasses,
    numbers: HashMap<Draw, u32>,
    list: Vec<Draw>,
}

impl Draws {
    #[inline]
    fn piece_of(&mut self, part: &Part) -> Result<Option<Piece>, Error> {
        let Some(geometry) = &part.geometry else { return Ok(None) };
        let draw = Draw {
            material: self.materials.class(self.cleared.of(part)?)?,
            flags: effective_flags(part),
            layer: part.layer,
            list: part.batch.primitive.list(),
            attributes: geometry.layout().attributes,
        };
        let new = number(self.list.len())?;
        self.numbers.try_reserve(1)?;
        let found = *self.numbers.entry(draw).or_insert(new);
        if found == new {
            self.list.try_push(draw)?;
        }
        Ok(Some(Piece::new(geometry, part.batch, found)))
    }

    /// A layout for each draw, with nothing in it yet.
    fn empty_layouts(&self) -> Result<Vec<Layout>, Error> {
        let layout = |draw: &Draw| Layout { attributes: draw.attributes, vertices: 0, indices: 0 };
        collect(self.list.iter().map(|draw| Ok(layout(draw))))
    }
}

/// A stretch of the walk, and for each draw the room that it fills and the first vertex there.
struct Share<'a> {
    steps: Range<u64>,
    rooms: Vec<(ArraysMut<'a>, u32)>,
}

impl Model {
    /// A new model with the same name, flags and unit, which draws the same in as few parts as can be.
    ///
    /// It has one indexed list for each distinct material, flags, layer, kind of primitive and set of
    /// attributes. A descendant with flags is not baked: it becomes a child of the result. A `GROUP`
    /// gives a shallow copy. The result may have at most 2^31 - 1 corners, and as many edges.
    pub fn flatten(&self, threads: Threads) -> Result<Self, Error> {
        let flat = Self::new(self.read().name(), self.flags(), self.unit())?;
        if self.flags().contains(ModelFlags::GROUP) {
            let contents = self.read();
            contents.parts().iter().try_for_each(|part| flat.add_part(part.clone()))?;
            contents
                .children()
                .iter()
                .try_for_each(|edge| flat.add_child(&edge.child, edge.transform))?;
            return Ok(flat);
        }
        let passage = |model: &Model| match model.flags().is_empty() || model == self {
            true => Passage::Enter,
            false => Passage::Stop,
        };
        let mut draws = Draws::default();
        let mut instances = Instances::count(self, passage, |part| draws.piece_of(part))?;

        let (mut layouts, mut compactor) = (draws.empty_layouts()?, Compactor::default());
        instances.for_each_piece(|piece, count| {
            compactor.compact(piece)?;
            piece.add_to(&mut layouts[piece.draw as usize], count);
            Ok(())
        })?;
        let mut drafts = Drafts::new(&layouts)?;
        flat.write().children = Edges::with_capacity(instances.stops())?;

        // Each share has a table of all draws, which must not outweigh its work.
        let threads =
            threads.for_work(instances.corners(), CORNERS_PER_THREAD + 50 * layouts.len());
        let shares = divide(&instances, &draws, &mut drafts, threads.count())?;
        let level = Level::new();
        for stops in
            threads.map(shares, |share| dispatch!(level, simd => bake(simd, &instances, share)))
        {
            stops?.iter().try_for_each(|(child, transform)| flat.add_child(child, *transform))?;
        }

        let mut geometries = collect(drafts.finish()?.map(|geometry| geometry.map(Some)))?;
        let mut parts = Parts::new();
        parts.try_reserve_exact(layouts.len())?;
        instances.first_instances(|piece| {
            let at = piece.draw as usize;
            let (draw, layout) = (&draws.list[at], layouts[at]);
            if let geometry @ Some(_) = geometries[at].take() {
                parts.push(Part {
                    geometry,
                    material: draws.materials.first(draw.material).clone(),
                    batch: Batch::indices(draw.list, 0, layout.indices),
                    flags: draw.flags,
                    layer: draw.layer,
                });
            }
            parts.len() < layouts.len()
        })?;
        flat.write().exchange_parts(&mut parts);
        Ok(flat)
    }
}

/// Cuts the walk into `count` equal stretches, and the arrays of `drafts` into what each fills.
fn divide<'a>(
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
        instances.walk(steps.clone(), |instance| {
            if let Instance::Pieces(pieces, _) = instance {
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

/// Fills the rooms of `share`, and returns the edges that the result gains from it.
#[inline(always)]
fn bake(
    simd: impl Simd,
    instances: &Instances<Piece>,
    mut share: Share,
) -> Result<Vec<(Model, DAffine3)>, Error> {
    let (mut stops, mut lookahead) = (Vec::new(), Lookahead::new(instances.pieces.len())?);
    instances.walk(
        share.steps,
        #[inline(always)]
        |instance| {
            match instance {
                Instance::Stop(model, transform) => stops.try_push((model.clone(), transform))?,
                Instance::Pieces(pieces, transform) => {
                    let placement = Placement::new(transform);
                    for place in pieces {
                        if let Some(batch) = lookahead.batch_of(place) {
                            Piece::touch_all(&instances.pieces[batch]);
                        }
                        let piece = &instances.pieces[place];
                        let (room, base) = &mut share.rooms[piece.draw as usize];
                        piece.bake(simd, &placement, room, base)?;
                    }
                }
            }
            Ok(())
        },
    )?;
    Ok(stops)
}

fn collect<T>(items: impl ExactSizeIterator<Item = Result<T, Error>>) -> Result<Vec<T>, Error> {
    let mut list = memory::with_capacity(items.len())?;
    for item in items {
        list.push(item?);
    }
    Ok(list)
}
