//! Finds the triangles that may hide a polygon: those that cheap tests cannot rule out.
//!
//! A triangle is *placed* once it is in the painting order, and is then no longer reported. Its *rank*
//! is its position in the initial sort by depth. The scene is only read.
//!
//! The screen grid is used until it has done as much work as building the plane tree would take.
//! From then on both are tried now and then, and the one that takes fewer steps is used. Steps are
//! counted, not timed, so the choice is repeatable.

use fearless_simd::{Level, dispatch};

use super::grid::ScreenGrid;
use super::numbers::LANES;
use super::plane_tree::PlaneTree;
use super::progress::Id;
use super::scene::Scene;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::simd::vector_level;

/// What building a level of the tree costs for each triangle, in steps of a search.
const BUILDING_STEPS: i64 = 24;
/// What a candidate costs to look at, in the same steps.
const CANDIDATE_STEPS: usize = 2;
/// The index in use does this many times the work of a trial of the other before the next trial.
const STEPS_PER_TRIAL_STEP: i64 = 16;

/// The two spatial indices of a scene's triangles, and the counts that choose between them.
pub struct Search {
    level: Level,
    grid: ScreenGrid,
    /// The faces alone, if lines far outnumber them. Lines search this, since they need no order
    /// among themselves (benchmark row "long lines through a few faces").
    face_grid: Option<ScreenGrid>,
    /// Built only if the grid does badly.
    tree: Option<PlaneTree>,
    /// How many more steps the grid took than the tree in recent trials: a decaying sum.
    tree_lead: i64,
    steps_to_next_trial: i64,
    found: Vec<Id>,
}

impl Search {
    pub fn new(scene: &Scene, grid: ScreenGrid) -> Result<Self, OutOfMemory> {
        let count = scene.triangle_count();
        Ok(Self {
            level: vector_level(),
            grid,
            face_grid: face_grid(scene)?,
            tree: None,
            tree_lead: 0,
            steps_to_next_trial: BUILDING_STEPS * count as i64 * i64::from(count.max(64).ilog2()),
            found: memory::zeroed(count + LANES)?,
        })
    }

    /// The triangles, not yet wholly placed, that may hide `id`. All before rank `first` are placed.
    #[inline]
    pub fn possible_occluders(
        &mut self,
        scene: &Scene,
        id: Id,
        first: Id,
    ) -> Result<&mut [Id], OutOfMemory> {
        if self.steps_to_next_trial < 0 {
            self.try_both(scene, id, first)?;
        }
        let (count, steps) = self.run(scene, id, first, self.tree_lead > 0);
        self.steps_to_next_trial -= steps;
        Ok(&mut self.found[..count])
    }

    #[cold]
    fn try_both(&mut self, scene: &Scene, id: Id, first: Id) -> Result<(), OutOfMemory> {
        if self.tree.is_none() {
            self.tree = Some(PlaneTree::new(scene)?);
        }
        let [grid, tree] = [false, true].map(|choice| self.run(scene, id, first, choice).1);
        self.tree_lead += grid - tree - self.tree_lead / 8;
        self.steps_to_next_trial = STEPS_PER_TRIAL_STEP * (grid + tree);
        Ok(())
    }

    /// Returns how many possible occluders it has put in `found`, and the steps taken.
    #[inline]
    fn run(&mut self, scene: &Scene, id: Id, first: Id, by_tree: bool) -> (usize, i64) {
        let (own, found) = (scene.triangle(id), &mut self.found);
        let tree = self.tree.as_mut().filter(|_| by_tree);
        let listed = tree.map(|tree| tree.search(scene, id, found));
        let grid = self.face_grid.as_mut().filter(|_| scene.is_line(id)).unwrap_or(&mut self.grid);
        let (count, steps) = listed.unwrap_or_else(|| {
            dispatch!(self.level, simd => grid.search(simd, scene.extent(id), [first, own], found))
        });
        let kept = keep_overlapping(scene, own, found, count);
        (kept, (steps + CANDIDATE_STEPS * (count + kept)) as i64)
    }
}

fn face_grid(scene: &Scene) -> Result<Option<ScreenGrid>, OutOfMemory> {
    if 3 * scene.line_count() <= 2 * scene.ranking.len() {
        return Ok(None);
    }
    let (mut faces, mut extents) = (Vec::new(), Vec::new());
    for rank in (0..scene.triangle_count() as Id).filter(|&rank| !scene.is_line(rank)) {
        faces.try_push(rank)?;
        extents.try_push(*scene.extent(rank))?;
    }
    ScreenGrid::new(&extents, |index| faces[index]).map(Some)
}

/// Moves to the start those of the first `count` of `found` that are not placed and may overlap
/// `triangle` on the screen. Returns how many they are.
#[inline]
fn keep_overlapping(scene: &Scene, triangle: Id, found: &mut [Id], count: usize) -> usize {
    let mut unplaced = 0;
    for at in 0..count {
        let other = found[at];
        found[unplaced] = other;
        unplaced += usize::from(!scene.is_placed(other));
    }
    let mut kept = 0;
    for start in (0..unplaced).step_by(LANES) {
        let others = *found[start..].first_chunk().expect("the list has lanes to spare");
        let overlaps = scene.may_overlap(&[triangle; LANES], &others, unplaced - start);
        for (lane, other) in others.into_iter().enumerate() {
            found[kept] = other;
            kept += (overlaps >> lane & 1) as usize;
        }
    }
    kept
}
