//! Places the polygons from front to back, depth first: whatever hides a polygon goes before it.
//!
//! Going from the front spends the room for cuts on what is seen, if there is not room for all.

use rand_core::RngCore;
use rand_pcg::Pcg32;

use super::cuts::{self, Crossing};
use super::grid::{self, Grid};
use super::occluders::{Crossers, Hiders};
use super::polygon::Cut;
use super::scene::{Id, SPARE, Scene, State};
use super::search::Search;
use super::sweep;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::threads::Threads;

/// Up to this many hiders are taken in the order that they were found in, which is mostly by depth.
const FEW_HIDERS: usize = 8;

/// A polygon that waits for those that hide it.
struct Step {
    id: Id,
    /// Where they start in `pending`.
    first_pending: usize,
}

/// What a walk comes to.
pub struct Placing {
    pub scene: Scene,
    /// The polygons that have their places, nearest first.
    pub placed: Vec<Id>,
    /// How many more triangles the cuts may make.
    pub room: usize,
    /// The last polygon that there was no room to cut.
    pub refused: Option<Id>,
}

pub struct Walk {
    scene: Scene,
    placed: Vec<Id>,
    room: usize,
    refused: Option<Id>,
    /// How many more suspects to look at once a cut has been refused, before depth alone decides.
    effort_left: usize,
    search: Search,
    /// Each step is hidden by the next, which is also the last of its pending polygons.
    path: Vec<Step>,
    pending: Vec<Id>,
    hiders: Hiders,
    cycle: Vec<Id>,
    random: Pcg32,
}

impl Walk {
    /// Places all of `scene`, with cuts that add at most `room` triangles.
    pub fn through(scene: Scene, room: usize, threads: Threads) -> Result<Placing, OutOfMemory> {
        let count = scene.triangle_count();
        let grid = Grid::new(grid::choose_shape(&scene.extents), &scene.extents, 0..)?;
        let mut doubtful = sweep::doubtful(&scene, &grid, threads)?.into_iter();
        let mut walk = Self {
            search: Search::new(&scene, grid)?,
            scene,
            placed: memory::with_capacity(count + SPARE)?,
            room,
            refused: None,
            effort_left: 256 * (count + room.min(count)) + (1 << 20),
            path: Vec::new(),
            pending: memory::with_capacity(SPARE)?,
            hiders: Hiders::new(),
            cycle: Vec::new(),
            random: Pcg32::new(0, 0),
        };
        for first in 0..count as Id {
            if doubtful.next() == Some(false) && walk.scene.state(first) == State::Waiting {
                walk.scene.set_state(first, State::Placed);
                walk.placed.try_push(first)?;
                continue;
            }
            walk.pending.try_push(first)?;
            while let Some(&id) = walk.pending.last() {
                walk.advance(id, first)?;
            }
        }
        let Self { scene, placed, room, refused, .. } = walk;
        Ok(Placing { scene, placed, room, refused })
    }

    /// Deals with `id`, the last of the pending polygons. All triangles before `first` are placed.
    #[inline(always)]
    fn advance(&mut self, id: Id, first: Id) -> Result<(), OutOfMemory> {
        match self.scene.state(id) {
            State::Waiting => self.open(id, first),
            State::Placed => {
                self.pending.pop();
                Ok(())
            }
            State::Cut(part) => {
                self.pending.pop();
                if let Some(step) = self.path.last() {
                    return self.hiders.find(
                        &self.scene,
                        step.id,
                        &mut [id],
                        Crossers::Hide,
                        &mut self.pending,
                    );
                }
                let is_nearer = self.scene.extent(part).near < self.scene.extent(part + 1).near;
                self.pending.try_push(part + Id::from(is_nearer))?;
                self.pending.try_push(part + Id::from(!is_nearer))
            }
            State::Open(position) if position as usize + 1 < self.path.len() => {
                self.break_cycle(position as usize)
            }
            State::Open(_) => {
                self.path.pop();
                self.place(id)
            }
        }
    }

    #[inline(always)]
    fn place(&mut self, id: Id) -> Result<(), OutOfMemory> {
        self.pending.pop();
        self.scene.place(id);
        self.placed.try_push(id)
    }

    /// Places `id`, or cuts it, or makes it wait for what hides it.
    #[inline(always)]
    fn open(&mut self, id: Id, first: Id) -> Result<(), OutOfMemory> {
        if self.effort_left == 0 {
            return self.place(id);
        }
        let first_pending = self.pending.len();
        let suspects = self.search.suspects(&self.scene, id, first)?;
        if suspects.is_empty() {
            return self.place(id);
        }
        let has_room = self.refused.is_none();
        if !has_room {
            self.effort_left = self.effort_left.saturating_sub(suspects.len());
        }
        self.hiders.crossings.clear();
        let crossers = if has_room { Crossers::Cut } else { Crossers::Ignored };
        self.hiders.find(&self.scene, id, suspects, crossers, &mut self.pending)?;
        if let Some(cut) = cuts::for_crossings(&self.scene, &self.hiders.crossings) {
            self.cut(id, &cut)?;
            self.pending.truncate(first_pending);
            return Ok(());
        }
        for at in 0..self.hiders.crossings.len() {
            let Crossing { other, theirs, .. } = self.hiders.crossings[at];
            self.cut(other, &theirs)?;
            self.pending.try_push(other)?;
        }
        if self.pending.len() == first_pending {
            return self.place(id);
        }
        self.wait(Step { id, first_pending })
    }

    fn wait(&mut self, step: Step) -> Result<(), OutOfMemory> {
        let hiders = &mut self.pending[step.first_pending..];
        // As in quicksort, a random order keeps time and memory low where each of many polygons
        // hides most of the others.
        if hiders.len() > FEW_HIDERS {
            for at in 1..hiders.len() {
                hiders.swap(at, self.random.next_u32() as usize % (at + 1));
            }
        }
        // The shortest cycle that this step closes is dealt with first.
        if let Some((_, at)) = last_open(&self.scene, hiders) {
            hiders.swap(at, hiders.len() - 1);
        }
        self.scene.set_state(step.id, State::Open(self.path.len() as u32));
        self.path.try_push(step)
    }

    /// Makes the cut if there is room.
    fn cut(&mut self, id: Id, cut: &Cut) -> Result<(), OutOfMemory> {
        if self.refused.is_some() || cut.cost > self.room {
            self.refused.get_or_insert(id);
            return Ok(());
        }
        self.room -= cut.cost;
        self.scene.cut(id, cut)
    }

    /// The step at `start` hides the last one.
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
        // Without a cut, the list is full or the cycle is within rounding.
        let Some((member, cut)) =
            cuts::for_cycle(&self.scene, &self.cycle, &mut self.hiders.clipper)
        else {
            self.pending.pop();
            return Ok(());
        };
        let id = self.cycle[member];
        while let Some(step) = self.path.pop() {
            self.scene.set_state(step.id, State::Waiting);
            self.pending.truncate(step.first_pending);
            if step.id == id {
                break;
            }
        }
        self.cut(id, &cut)
    }
}

/// The latest position in the path that one of `ids` has, and which of them that is.
fn last_open(scene: &Scene, ids: &[Id]) -> Option<(usize, usize)> {
    let position = |(at, &id)| match scene.state(id) {
        State::Open(position) => Some((position as usize, at)),
        _ => None,
    };
    ids.iter().enumerate().filter_map(position).max()
}
