//! Bakes every instance of a hierarchy into one part for each way of drawing. The input is only
//! read.
//!
//! 1. List the parts as `piece`s, sort them into `draws`, and count their instances.
//! 2. Allocate each draw's arrays at their exact size.
//! 3. Cut the walk over the instances into `shares` for threads, and transform the vertices.
//! 4. If floats have distorted a part, divide the scene into `regions`, and bake each by itself.
//!
//! Each instance has a fixed range of its draw's arrays, so the result is the same for any number
//! of threads.

mod draws;
mod piece;
mod regions;
mod shares;

use fearless_simd::dispatch;
use glam::DAffine3;

use self::draws::{DrawList, DrawSorter};
use self::piece::{Compactor, Piece};
use self::regions::regions;
use self::shares::{Baked, bake, divide};
use super::equivalence::MaterialClasses;
use super::geometry_builder::GeometryBuilder;
use super::instances::{Descent, Instances};
use super::lists::collect;
use super::node::{Edges, Parts};
use super::{Error, Model, ModelFlags};
use crate::base::simd::vector_level;
use crate::base::threads::Threads;

/// With fewer corners than this to bake, a thread costs more to start than it saves.
const CORNERS_PER_THREAD: usize = 200_000;

impl Model {
    /// A new model with the same name, flags and unit, which draws the same in as few parts as can be.
    ///
    /// It has one indexed list for each distinct material, flags, layer, kind of primitive and set of
    /// attributes. A descendant with flags is not baked: it becomes a child of the result. A `GROUP`
    /// gives a shallow copy. The result may have at most 2^31 - 1 corners, and as many edges.
    ///
    /// Parts that lie so far from the origin that floats would distort them are baked about a point near
    /// them. They go to the result's first children, one for each such point, whose edges keep the
    /// offsets in doubles.
    pub fn flatten(&self, threads: Threads) -> Result<Self, Error> {
        let flat = Self::new(self.read().name(), self.flags(), self.unit())?;
        if self.flags().contains(ModelFlags::GROUP) {
            let contents = self.read();
            contents.parts().iter().try_for_each(|part| flat.add_part(part.clone()))?;
            for edge in contents.children() {
                flat.add_child(&edge.child, edge.transform)?;
            }
            return Ok(flat);
        }
        let descent = |model: &Model| match model.flags().is_empty() || model == self {
            true => Descent::Enter,
            false => Descent::Stop,
        };
        let mut sorter = DrawSorter::default();
        let mut instances = Instances::count(self, descent, |part| sorter.piece_of(part))?;
        let DrawSorter { materials, draws, .. } = &sorter;
        let (parts, baked) = bake_parts(&mut instances, draws, materials, threads)?;
        let is_distorted = baked.iter().any(|share| share.is_distorted);
        let regions = if is_distorted { regions(&instances)? } else { Vec::new() };

        flat.write().children = Edges::with_capacity(regions.len() + instances.stops())?;
        flat.set_baked_parts(if regions.is_empty() { parts } else { Parts::default() });
        for region in regions {
            let mut holder = flat.clone();
            if let Some(origin) = region.origin {
                holder = Self::new("", ModelFlags::empty(), self.unit())?;
                flat.add_child(&holder, DAffine3::from_translation(origin))?;
            }
            let (mut instances, draws) = region.contents(draws)?;
            holder.set_baked_parts(bake_parts(&mut instances, &draws, materials, threads)?.0);
        }
        for (child, transform) in baked.iter().flat_map(|share| &share.stops) {
            flat.add_child(child, *transform)?;
        }
        Ok(flat)
    }

    fn set_baked_parts(&self, parts: Parts) {
        let mut contents = self.write();
        (contents.draws, contents.parts) = (!parts.is_empty(), parts);
    }
}

/// Steps 2 and 3. Returns a part for each of `draws`, and what each share of the work found.
fn bake_parts(
    instances: &mut Instances<Piece>,
    draws: &DrawList,
    materials: &MaterialClasses,
    threads: Threads,
) -> Result<(Parts, Vec<Baked>), Error> {
    let (mut sizes, mut compactor) = (draws.empty_sizes()?, Compactor::default());
    instances.for_each_piece(|piece, count| {
        compactor.compact(piece)?;
        piece.add_to(&mut sizes[piece.draw as usize], count);
        Ok(())
    })?;
    let mut builder = GeometryBuilder::new(&sizes)?;

    // Each share has a table with an entry for every draw, which must cost less than its work.
    let threads = threads.for_work(instances.corners(), CORNERS_PER_THREAD + 50 * sizes.len());
    let (shares, level) =
        (divide(instances, draws, &mut builder, threads.count())?, vector_level());
    let bake = |share| dispatch!(level, simd => bake(simd, instances, share));
    let baked = collect(threads.map(shares, bake).into_iter())?;
    Ok((draws.parts(materials, builder.finish()?, instances)?, baked))
}
