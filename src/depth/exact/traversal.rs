//! Places the polygons from front to back by a depth-first search: a polygon's occluders go first.
//!
//! Invariant: a polygon is placed only once everything that occludes it has been. The path holds the
//! polygons that are waiting, each for the next, so meeting one of them again shows a cycle. That is
//! broken by a cut, and the search steps back to the polygon that was cut.
//!
//! Going from the front spends the room for cuts on what is seen, if there is not room for all.

use glam::DVec3;
use rand_core::RngCore;
use rand_pcg::Pcg32;

use super::cuts::{self, CrossingFace};
use super::grid::ScreenGrid;
use super::occluders::{Crossers, OcclusionTests};
use super::polygon::Split;
use super::progress::{Id, Progress};
use super::remedy::{self, Remedy};
use super::scene::{PieceTable, Scene};
use super::search::Search;
use super::sweep;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::threads::Threads;

/// Up to this many occluders are taken in the order that they were found in, which is mostly by depth.
const FEW_OCCLUDERS: usize = 8;

/// What a traversal does when there is no room for a cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnOverflow {
    /// It ends, with some polygons unplaced.
    Stop,
    /// It places the rest as well as it can without cuts.
    GoOnUncut,
}

/// The result of a traversal.
pub struct PaintOrder {
    pieces: PieceTable,
    /// Nearest first.
    placed: Vec<Id>,
    /// How many more triangles there was room for.
    pub room: usize,
    refused: Option<Id>,
}

impl PaintOrder {
    /// What to paint, farthest first: the index of a record and, if it was cut, the corners of one
    /// convex piece of it, with the record's normal. A piece of a line is (a, b, b).
    pub fn iter(&self) -> impl Iterator<Item = (usize, Option<(&[DVec3], DVec3)>)> {
        let placed = self.placed.iter().rev().map(|&id| self.pieces.get(id));
        self.pieces.unranked().map(|index| (index, None)).chain(placed)
    }

    /// The first record that there was no room to cut.
    pub fn refused_record(&self) -> Option<usize> {
        self.refused.map(|id| self.pieces.get(id).0)
    }
}

/// A polygon that waits for its occluders.
struct Step {
    id: Id,
    /// Where they start in `pending`.
    first_pending: usize,
}

/// The state of the search.
pub struct Traversal<'a> {
    scene: Scene<'a>,
    placed: Vec<Id>,
    /// How many more triangles the cuts may make.
    room: usize,
    /// The first polygon that there was no room to cut. No cut is made after that.
    refused: Option<Id>,
    /// How many more candidates to test once a cut has been refused, before depth alone decides.
    step_budget: usize,
    search: Search,
    occluders: OcclusionTests,
    /// Each step is occluded by the next, which is also the last of its pending polygons.
    path: Vec<Step>,
    /// The polygons still to deal with, the last first.
    pending: Vec<Id>,
    cycle: Vec<Id>,
    random: Pcg32,
}

impl<'a> Traversal<'a> {
    /// Places `scene`, with cuts that add at most `room` triangles.
    pub fn through(
        scene: Scene<'a>,
        room: usize,
        overflow: OnOverflow,
        threads: Threads,
    ) -> Result<PaintOrder, OutOfMemory> {
        let count = scene.triangle_count();
        let grid = ScreenGrid::new(&scene.extents, |index| index as Id)?;
        let needs_search = sweep::needs_search(&scene, &grid, threads)?;
        let mut traversal = Self {
            search: Search::new(&scene, grid)?,
            scene,
            placed: memory::with_capacity(count)?,
            room,
            refused: None,
            step_budget: 256 * (count + room.min(count)) + (1 << 20),
            occluders: OcclusionTests::new(),
            path: Vec::new(),
            pending: Vec::new(),
            cycle: Vec::new(),
            random: Pcg32::new(0, 0),
        };
        'ranks: for (first, needs_search) in (0..).zip(needs_search) {
            if !needs_search && traversal.scene.state(first) == Progress::Waiting {
                traversal.scene.set_state(first, Progress::Placed);
                traversal.placed.try_push(first)?;
                continue;
            }
            traversal.pending.try_push(first)?;
            while let Some(&id) = traversal.pending.last() {
                traversal.advance(id, first)?;
                if traversal.refused.is_some() && overflow == OnOverflow::Stop {
                    break 'ranks;
                }
            }
            debug_assert!(traversal.path.is_empty() && traversal.scene.is_placed(first));
        }
        let Self { scene, placed, room, refused, .. } = traversal;
        Ok(PaintOrder { pieces: scene.into_pieces(), placed, room, refused })
    }

    /// Deals with `id`, the last of the pending polygons. All triangles before `first` are placed.
    fn advance(&mut self, id: Id, first: Id) -> Result<(), OutOfMemory> {
        match self.scene.state(id) {
            Progress::Waiting => self.open(id, first),
            Progress::Placed => {
                self.pending.pop();
                Ok(())
            }
            Progress::Cut(part) => {
                self.pending.pop();
                // Only the pieces that occlude the waiting polygon are due now.
                if let Some(step) = self.path.last() {
                    return self.occluders.find(
                        &self.scene,
                        step.id,
                        &mut [id],
                        Crossers::Occlude,
                        &mut self.pending,
                    );
                }
                let is_nearer = self.scene.extent(part).near < self.scene.extent(part + 1).near;
                self.pending.try_push(part + Id::from(is_nearer))?;
                self.pending.try_push(part + Id::from(!is_nearer))
            }
            Progress::Open(position) if position as usize + 1 < self.path.len() => {
                self.break_cycle(position as usize)
            }
            Progress::Open(_) => {
                self.path.pop();
                self.place(id)
            }
        }
    }

    fn place(&mut self, id: Id) -> Result<(), OutOfMemory> {
        self.pending.pop();
        self.scene.place(id);
        self.placed.try_push(id)
    }

    /// Places `id`, or cuts it, or makes it wait for what hides it.
    fn open(&mut self, id: Id, first: Id) -> Result<(), OutOfMemory> {
        if self.step_budget == 0 {
            return self.place(id);
        }
        let first_pending = self.pending.len();
        let candidates = self.search.possible_occluders(&self.scene, id, first)?;
        if candidates.is_empty() {
            return self.place(id);
        }
        let has_room = self.refused.is_none();
        if !has_room {
            self.step_budget = self.step_budget.saturating_sub(candidates.len());
        }
        self.occluders.crossings.clear();
        let crossers = if has_room { Crossers::Listed } else { Crossers::Ignored };
        self.occluders.find(&self.scene, id, candidates, crossers, &mut self.pending)?;
        if let Some(cut) = cuts::for_crossings(&self.scene, &self.occluders.crossings) {
            self.cut(id, &cut)?;
            self.pending.truncate(first_pending);
            return Ok(());
        }
        for at in 0..self.occluders.crossings.len() {
            let CrossingFace { other, theirs, .. } = self.occluders.crossings[at];
            self.cut(other, &theirs)?;
            self.pending.try_push(other)?;
        }
        if self.pending.len() == first_pending {
            return self.place(id);
        }
        self.wait(Step { id, first_pending })
    }

    /// Adds a step to the path.
    fn wait(&mut self, step: Step) -> Result<(), OutOfMemory> {
        let occluders = &mut self.pending[step.first_pending..];
        // As in quicksort, a random order keeps time and memory low where each of many polygons
        // hides most of the others.
        if occluders.len() > FEW_OCCLUDERS {
            for at in 1..occluders.len() {
                occluders.swap(at, self.random.next_u32() as usize % (at + 1));
            }
        }
        // The shortest cycle that this step closes is dealt with first.
        if let Some((_, at)) = last_open(&self.scene, occluders) {
            occluders.swap(at, occluders.len() - 1);
        }
        self.scene.set_state(step.id, Progress::Open(self.path.len() as u32));
        self.path.try_push(step)
    }

    /// Makes the cut if there is room.
    fn cut(&mut self, id: Id, cut: &Split) -> Result<(), OutOfMemory> {
        if self.spend(id, cut.cost) { self.scene.cut(id, cut) } else { Ok(()) }
    }

    /// Takes room for `cost` more triangles, or else notes that cutting `id` was refused.
    fn spend(&mut self, id: Id, cost: usize) -> bool {
        if self.refused.is_some() || cost > self.room {
            self.refused.get_or_insert(id);
            return false;
        }
        self.room -= cost;
        true
    }

    /// Breaks the cycle in which the step at `start` occludes the last one.
    fn break_cycle(&mut self, start: usize) -> Result<(), OutOfMemory> {
        self.cycle.clear();
        let mut position = start;
        while self.refused.is_none() {
            let step = &self.path[position];
            self.cycle.try_push(step.id)?;
            let Some(next) = self.path.get(position + 1) else { break };
            // Leaving out the steps that can be skipped gives a cycle that one cut breaks.
            let shortcut =
                last_open(&self.scene, &self.pending[step.first_pending..next.first_pending]);
            position = shortcut.map_or(0, |(later, _)| later).max(position + 1);
        }
        let Some(remedy) = remedy::choose(&self.scene, &mut self.cycle, &mut self.occluders) else {
            // The list is full, or the cycle is within rounding: ignore the occluder that closes it.
            self.pending.pop();
            return Ok(());
        };
        let (Remedy::CutFace(member, _) | Remedy::CutLine(member, _) | Remedy::Waive(member)) =
            remedy;
        let id = self.cycle[member];
        while let Some(step) = self.path.pop() {
            self.scene.set_state(step.id, Progress::Waiting);
            self.pending.truncate(step.first_pending);
            if step.id == id {
                break;
            }
        }
        match remedy {
            Remedy::CutFace(_, split) => self.cut(id, &split),
            Remedy::CutLine(_, point) if self.spend(id, 1) => self.scene.cut_line(id, point),
            Remedy::CutLine(..) => Ok(()),
            Remedy::Waive(_) => {
                self.occluders.waive(id, self.cycle[(member + 1) % self.cycle.len()])
            }
        }
    }
}

/// The latest position in the path that one of `ids` has, and which of them that is.
fn last_open(scene: &Scene, ids: &[Id]) -> Option<(usize, usize)> {
    let position = |(at, &id)| match scene.state(id) {
        Progress::Open(position) => Some((position as usize, at)),
        _ => None,
    };
    ids.iter().enumerate().filter_map(position).max()
}
