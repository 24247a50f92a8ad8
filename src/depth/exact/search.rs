//! Finds the triangles that may hide a polygon, by whichever index is doing less work.

use crate::base::simd::vector_level;
use fearless_simd::{Level, Simd, dispatch};

use super::grid::{Grid, LANES};
use super::outline::Probe;
use super::partition::Partition;
use super::scene::{Id, Scene};
use crate::base::memory::{self, OutOfMemory};

/// What building a level of the partition costs for each triangle, in steps of a search.
const BUILDING_STEPS: i64 = 24;
/// What a candidate costs to look at, in the same steps.
const CANDIDATE_STEPS: usize = 2;
/// The index in use does this many times the work of a trial of the other before the next trial.
const STEPS_PER_TRIAL_STEP: i64 = 16;

pub struct Search {
    level: Level,
    grid: Grid,
    /// Built only if the grid does badly: for fans, stacks, slivers and crowded cells.
    partition: Option<Partition>,
    /// The fading sum of how many more steps the grid took than the partition, in trials of both.
    partition_lead: i64,
    steps_to_next_trial: i64,
    found: Vec<Id>,
}

impl Search {
    pub fn new(scene: &Scene, grid: Grid) -> Result<Self, OutOfMemory> {
        let count = scene.triangle_count();
        Ok(Self {
            level: vector_level(),
            grid,
            partition: None,
            partition_lead: 0,
            steps_to_next_trial: BUILDING_STEPS * count as i64 * i64::from(count.max(64).ilog2()),
            found: memory::zeroed(count + LANES)?,
        })
    }

    /// The triangles, not yet wholly placed, that may hide `id`. All before rank `first` are placed.
    #[inline]
    pub fn suspects(&mut self, scene: &Scene, id: Id, first: Id) -> Result<&mut [Id], OutOfMemory> {
        if self.steps_to_next_trial < 0 {
            self.try_both(scene, id, first)?;
        }
        let (count, steps) = self.run(scene, id, first, self.partition_lead > 0);
        self.steps_to_next_trial -= steps;
        Ok(&mut self.found[..count])
    }

    #[cold]
    fn try_both(&mut self, scene: &Scene, id: Id, first: Id) -> Result<(), OutOfMemory> {
        if self.partition.is_none() {
            self.partition = Some(Partition::new(scene)?);
        }
        let [grid, partition] = [false, true].map(|choice| self.run(scene, id, first, choice).1);
        self.partition_lead += grid - partition - self.partition_lead / 8;
        self.steps_to_next_trial = STEPS_PER_TRIAL_STEP * (grid + partition);
        Ok(())
    }

    /// Returns how many suspects it has listed, and the steps taken.
    #[inline]
    fn run(&mut self, scene: &Scene, id: Id, first: Id, by_partition: bool) -> (usize, i64) {
        let (own, found) = (scene.triangle(id), &mut self.found);
        let partition = self.partition.as_mut().filter(|_| by_partition);
        let listed = partition.map(|partition| partition.search(scene, id, found));
        dispatch!(self.level, simd => {
            let (count, steps) = match listed {
                Some(listed) => listed,
                None => self.grid.search(simd, scene.extent(id), [first, own], found),
            };
            let suspects = keep_overlapping(simd, scene, own, &mut found[..count]);
            (suspects, (steps + CANDIDATE_STEPS * (count + suspects)) as i64)
        })
    }
}

/// Moves to the start the `candidates` that are not placed and may overlap `triangle` on the screen.
#[inline(always)]
fn keep_overlapping<S: Simd>(simd: S, scene: &Scene, triangle: Id, candidates: &mut [Id]) -> usize {
    let probe = Probe::new(simd, &scene.outlines[triangle as usize]);
    let mut kept = 0;
    for at in 0..candidates.len() {
        let other = candidates[at];
        candidates[kept] = other;
        let is_clear =
            scene.is_placed(other) | probe.is_apart_from(&scene.outlines[other as usize]);
        kept += usize::from(!is_clear);
    }
    kept
}
