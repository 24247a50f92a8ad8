//! The grid, and a second one for large triangles if they would make the first too coarse.

use fearless_simd::Simd;

use super::grid::{self, Grid};
use super::scene::{Id, Scene};
use super::screen::Extent;
use super::sweep;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::threads::Threads;

/// Large triangles are set apart if they would make cells this many times larger.
const TOO_COARSE: u32 = 16;
/// A large triangle touches more cells than this.
const MOST_CELLS: u64 = 64;

pub struct Tiers {
    grid: Grid,
    large: Option<Large>,
}

struct Large {
    grid: Grid,
    /// For each rank, the least depth of the small triangles from there on.
    small_near: Vec<f32>,
}

impl Tiers {
    /// The grids of `scene`, and which of its triangles may overlap one of later rank.
    pub fn new(scene: &Scene, threads: Threads) -> Result<(Self, Vec<bool>), OutOfMemory> {
        let extents = &scene.extents;
        let [ideal, shape] = grid::choose_shapes(extents);
        if ideal[0] * ideal[1] < TOO_COARSE * shape[0] * shape[1] {
            let grid = Grid::new(shape, extents, 0..)?;
            let doubtful = sweep::doubtful(scene, &grid, threads)?;
            return Ok((Self { grid, large: None }, doubtful));
        }
        let is_large = |extent: &Extent| grid::cell_count(ideal, extent) > MOST_CELLS;
        let grid = grid_of(extents, |extent| !is_large(extent))?;
        let mut doubtful = sweep::doubtful(scene, &grid, threads)?;
        let mut small_near: Vec<f32> = memory::zeroed(extents.len())?;
        let (mut small, mut large) = (f32::INFINITY, f32::INFINITY);
        for (rank, extent) in extents.iter().enumerate().rev() {
            *(if is_large(extent) { &mut large } else { &mut small }) = extent.near;
            doubtful[rank] |= is_large(extent) || large <= extent.far;
            small_near[rank] = small;
        }
        let large = Large { grid: grid_of(extents, is_large)?, small_near };
        Ok((Self { grid, large: Some(large) }, doubtful))
    }

    /// As [`Grid::search`].
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        extent: &Extent,
        [first, own]: [Id; 2],
        found: &mut [Id],
    ) -> (usize, usize) {
        let (mut count, mut steps) = (0, 0);
        let skipped =
            self.large.as_ref().is_some_and(|large| large.small_near[first as usize] > extent.far);
        let grids = [
            Some(&mut self.grid).filter(|_| !skipped),
            self.large.as_mut().map(|large| &mut large.grid),
        ];
        for grid in grids.into_iter().flatten() {
            let (more, taken) = grid.search(simd, extent, [first, own], &mut found[count..]);
            (count, steps) = (count + more, steps + taken);
        }
        (count, steps)
    }
}

/// The grid of the triangles that are `chosen`.
fn grid_of(extents: &[Extent], chosen: impl Fn(&Extent) -> bool) -> Result<Grid, OutOfMemory> {
    let members = || (0..).zip(extents).filter(|(_, extent)| chosen(extent));
    let mut extents = Vec::new();
    members().try_for_each(|(_, extent)| extents.try_push(*extent))?;
    Grid::new(grid::choose_shapes(&extents)[1], &extents, members().map(|(rank, _)| rank))
}
