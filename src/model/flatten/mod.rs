//! Bakes every instance of a hierarchy into one part for each way of drawing. The input is only
//! read.
//!
//! 1. List the parts as `piece`s, sort them into `draws`, and count their instances.
//! 2. Allocate each draw's arrays at their exact size.
//! 3. Cut the walk over the instances into `shares` for threads, and transform the vertices.
//! 4. If floats have distorted a part, bake again about a better `origin`.
//!
//! Each instance has a fixed range of its draw's arrays, so the result is the same for any number
//! of threads.

mod draws;
mod origin;
mod piece;
mod shares;

use crate::base::simd::vector_level;
use fearless_simd::dispatch;
use glam::{DAffine3, DVec3};

use self::draws::Draws;
use self::origin::better_origin;
use self::piece::Compactor;
use self::shares::{bake, divide};
use super::geometry_builder::GeometryBuilder;
use super::instances::{Descent, Instances};
use super::node::Edges;
use super::{Error, Model, ModelFlags};
use crate::base::memory;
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
    /// If the scene is so far from the origin that floats would distort its parts, they are baked about
    /// its centre. They then go to the result's first child, whose edge keeps the offset in doubles.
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
        let mut draws = Draws::default();
        let mut instances = Instances::count(self, descent, |part| draws.piece_of(part))?;

        let (mut layouts, mut compactor) = (draws.empty_layouts()?, Compactor::default());
        instances.for_each_piece(|piece, count| {
            compactor.compact(piece)?;
            piece.add_to(&mut layouts[piece.draw as usize], count);
            Ok(())
        })?;
        let mut builder = GeometryBuilder::new(&layouts)?;

        // Each share has a table with an entry for every draw, which must cost less than its work.
        let threads =
            threads.for_work(instances.corners(), CORNERS_PER_THREAD + 50 * layouts.len());
        let level = vector_level();
        let mut bake_about = |origin: DVec3| {
            let shares = divide(&instances, &draws, &mut builder, threads.count())?;
            let bake = |share| dispatch!(level, simd => bake(simd, &instances, origin, share));
            collect(threads.map(shares, bake).into_iter())
        };
        let baked = bake_about(DVec3::ZERO)?;
        let is_distorted = baked.iter().any(|share| share.is_distorted);
        let centre = if is_distorted { better_origin(&instances)? } else { None };

        flat.write().children =
            Edges::with_capacity(instances.stops() + usize::from(centre.is_some()))?;
        let mut holder = flat.clone();
        if let Some(centre) = centre {
            bake_about(centre)?;
            holder = Self::new("", ModelFlags::empty(), self.unit())?;
            flat.add_child(&holder, DAffine3::from_translation(centre))?;
        }
        for (child, transform) in baked.iter().flat_map(|share| &share.stops) {
            flat.add_child(child, *transform)?;
        }

        let parts = draws.into_parts(builder.finish()?, &instances)?;
        let mut contents = holder.write();
        (contents.draws, contents.parts) = (!parts.is_empty(), parts);
        Ok(flat)
    }
}

fn collect<T>(items: impl ExactSizeIterator<Item = Result<T, Error>>) -> Result<Vec<T>, Error> {
    let mut list = memory::with_capacity(items.len())?;
    for item in items {
        list.push(item?);
    }
    Ok(list)
}
