//! Finds a triangle near any point of the oval, from which a walk to the point is short.
//!
//! It is a uniform grid of about two vertices a cell, and each cell stores the triangle at its
//! centre. A crowded cell has a finer grid of its own. Without the grid, the benchmark row "locate,
//! map of 1e5 random points" takes over twice as long; without the finer ones, "in one town" 5
//! times.

use glam::{DVec2, UVec2};

use crate::base::memory::{self, Grow, OutOfMemory};
use crate::geometry::hilbert::bounds;

const VERTICES_PER_CELL: usize = 2;

/// A cell with more vertices than this gets a grid of its own.
const CLUSTER: u32 = 32;

/// Marks a cell that holds the index of a finer grid, not of a triangle.
const FINER: u32 = 1 << 31;

/// One grid, whose cells are a range of [`Hints::cells`].
#[derive(Clone, Debug)]
struct HintGrid {
    low: DVec2,
    cell_size: DVec2,
    shape: UVec2,
    first_cell: usize,
    /// The triangle for points that are in the parent's cell but outside this grid.
    around: u32,
}

impl HintGrid {
    /// About `cells` cells, as square as they can be, that cover a box.
    fn new((low, high): (DVec2, DVec2), cells: usize, first_cell: usize, around: u32) -> Self {
        let (size, cells) = ((high - low).max(DVec2::splat(1e-100)), cells as f64);
        let columns = (cells * size.x / size.y).sqrt().clamp(1.0, cells).ceil();
        let shape = DVec2::new(columns, (cells / columns).ceil());
        Self { low, cell_size: size / shape, shape: shape.as_uvec2(), first_cell, around }
    }

    fn cell_count(&self) -> usize {
        self.shape.element_product() as usize
    }

    /// The cell that holds `point`. A point up to one cell beyond the high sides gets the last
    /// cell.
    #[inline]
    fn cell(&self, point: DVec2) -> Option<usize> {
        let place = ((point - self.low) / self.cell_size).as_uvec2();
        let cell = place.min(self.shape - 1);
        (point.cmpge(self.low) & place.cmple(self.shape))
            .all()
            .then_some((cell.y * self.shape.x + cell.x) as usize)
    }
}

/// The grids, coarsest first, and the cells of them all.
#[derive(Clone, Debug, Default)]
pub(super) struct Hints {
    grids: Vec<HintGrid>,
    cells: Vec<u32>,
}

impl Hints {
    /// The hints for a mesh of `points`, in which `find` walks from a triangle to a point.
    pub fn new(
        points: &[DVec2],
        mut find: impl FnMut(u32, DVec2) -> u32,
    ) -> Result<Self, OutOfMemory> {
        let mut hints = Self::default();
        let oval = DVec2::new(3.2, 1.6);
        let mut clusters = hints.add_grid(points, (-oval, oval), 0, &mut find)?;
        while let Some((cell, members)) = clusters.pop() {
            let (low, high) = bounds(members.iter().copied());
            if (high - low).max_element() > 1e-60 {
                let finer = FINER | hints.grids.len() as u32;
                let around = std::mem::replace(&mut hints.cells[cell], finer);
                for cluster in hints.add_grid(&members, (low, high), around, &mut find)? {
                    clusters.try_push(cluster)?;
                }
            }
        }
        Ok(hints)
    }

    /// Adds a grid over `points`, and returns its crowded cells with the points in each.
    fn add_grid(
        &mut self,
        points: &[DVec2],
        bounds: (DVec2, DVec2),
        around: u32,
        mut find: impl FnMut(u32, DVec2) -> u32,
    ) -> Result<Vec<(usize, Vec<DVec2>)>, OutOfMemory> {
        let cells = points.len().div_ceil(VERTICES_PER_CELL);
        let grid = HintGrid::new(bounds, cells, self.cells.len(), around);
        self.cells.try_reserve(grid.cell_count())?;
        self.cells.resize(grid.first_cell + grid.cell_count(), 0);
        let cells = &mut self.cells[grid.first_cell..];

        // For now, each cell holds its count of points, and then its index in `clusters`.
        points.iter().filter_map(|&point| grid.cell(point)).for_each(|cell| cells[cell] += 1);
        let mut clusters = Vec::new();
        for (index, cell) in (grid.first_cell..).zip(&mut *cells) {
            let count = std::mem::replace(cell, u32::MAX);
            if count > CLUSTER {
                *cell = clusters.len() as u32;
                clusters.try_push((index, memory::with_capacity(count as usize)?))?;
            }
        }
        for &point in if clusters.is_empty() { &[] } else { points } {
            if let Some(cluster) =
                grid.cell(point).and_then(|at| clusters.get_mut(cells[at] as usize))
            {
                cluster.1.push(point);
            }
        }

        // Rows alternate in direction, so that each walk starts from the cell next to its goal.
        let mut triangle = around;
        for (row, cells) in (0..).zip(cells.chunks_mut(grid.shape.x as usize)) {
            for step in 0..grid.shape.x {
                let column = if row % 2 == 0 { step } else { grid.shape.x - 1 - step };
                let centre = grid.low + (UVec2::new(column, row).as_dvec2() + 0.5) * grid.cell_size;
                triangle = find(triangle, centre);
                cells[column as usize] = triangle;
            }
        }
        self.grids.try_push(grid)?;
        Ok(clusters)
    }

    /// A triangle near `point`.
    #[inline]
    pub fn near(&self, point: DVec2) -> u32 {
        let mut entry = FINER;
        while entry & FINER != 0 {
            let grid = &self.grids[(entry & !FINER) as usize];
            entry = grid.cell(point).map_or(grid.around, |cell| self.cells[grid.first_cell + cell]);
        }
        entry
    }
}
