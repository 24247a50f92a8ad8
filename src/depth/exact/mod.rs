//! The exact painter's order: sort by depth, repair the order where it is wrong, and cut only where
//! no order is right.
//!
//! Polygon A *occludes* B if part of A lies between the eye and B by more than a tolerance. The
//! result is a topological order of that relation, in which cuts have broken every cycle.
//!
//! 1. `ranking` sorts and projects the triangles, and `scene` holds them and their pieces.
//! 2. `sweep` clears those that need no more work.
//! 3. `traversal` orders the rest. `search` finds each one's possible occluders, `occluders` tests
//!    them exactly, and `remedy` and `cuts` break cycles.
//!
//! docs/depth-order.md has an overview.
//!
//! After Newell, Newell and Sancha, "A solution to the hidden surface problem" (1972).

mod cuts;
mod extent;
mod frame_fitting;
mod frustum;
mod grid;
mod lines;
mod numbers;
mod occluders;
mod pencil;
mod plane_tree;
mod polygon;
mod progress;
mod projection;
mod ranking;
mod remedy;
mod scene;
mod screen;
mod search;
mod sweep;
mod traversal;

pub use self::polygon::{corners, normal};
pub use self::screen::Observer;
pub use self::traversal::PaintOrder;

use self::progress::MOST_IDS;
use self::scene::Scene;
use self::screen::Screen;
use self::traversal::{OnOverflow, Traversal};
use super::error::Error;
use crate::base::threads::Threads;
use crate::triangle_list::Triangle;

/// With fewer records than this for each, two threads are slower than one.
const RECORDS_PER_THREAD: usize = 150_000;

/// What to order, and by which rules.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The triangles. Their styles are not read.
    pub records: &'a [Triangle],
    /// Where they are seen from.
    pub viewpoint: Observer,
    /// How far every point may be off along each axis. Its own f32 rounding is allowed anyway.
    pub tolerance: f64,
    /// How to order those that lie on one another.
    pub contacts: Contacts,
    /// How many more records the cuts may make.
    pub room: usize,
    /// The threads that may share the work.
    pub threads: Threads,
}

/// The rule for records that lie on one another, to within the tolerance.
#[derive(Clone, Copy)]
pub enum Contacts {
    /// They come in any order, and a record without area is not ordered at all.
    Unordered,
    /// The later record is painted later. Those from `first_line` on are lines (a, b, b) or dots
    /// (a, a, a), which are ordered against the others. The tolerance must exceed all rounding.
    LaterOnTop { first_line: usize },
}

impl Request<'_> {
    /// The right order, or `None` if its cuts need more room.
    pub fn order(&self) -> Result<Option<PaintOrder>, Error> {
        let (mut screen, faces) = self.screen()?;
        screen.frame = frame_fitting::fit(&screen, &self.records[..faces])?;
        let order = self.traverse(screen, faces, OnOverflow::Stop)?;
        Ok(order.refused_record().is_none().then_some(order))
    }

    /// An order with the cuts nearest the eye, as many as there is room for.
    pub fn order_as_far_as_possible(&self) -> Result<PaintOrder, Error> {
        // No fitted frame: only in true depth does the traversal meet the nearest cuts first.
        let (screen, faces) = self.screen()?;
        self.traverse(screen, faces, OnOverflow::GoOnUncut)
    }

    /// The projection, and how many of the records are faces.
    fn screen(&self) -> Result<(Screen, usize), Error> {
        if self.records.len() >= MOST_IDS {
            return Err(Error::TooMany);
        }
        let (contact_distance, faces) = match self.contacts {
            Contacts::Unordered => (0.0, self.records.len()),
            Contacts::LaterOnTop { first_line } => (2.0 * self.tolerance, first_line),
        };
        Ok((Screen::new(&self.viewpoint, self.records, self.tolerance, contact_distance), faces))
    }

    fn traverse(
        &self,
        screen: Screen,
        faces: usize,
        overflow: OnOverflow,
    ) -> Result<PaintOrder, Error> {
        let threads = self.threads.for_work(self.records.len(), RECORDS_PER_THREAD);
        let scene = Scene::new(self.records, faces, screen, threads)?;
        Ok(Traversal::through(scene, self.room, overflow, threads)?)
    }
}
