//! Orders a list that is one height field on a rectangular grid, as `surfaces::height_field` makes it.
//!
//! Vertical planes separate all its triangles, so their order follows from where the eye stands over
//! the grid, whatever the heights are: columns and rows are painted from each end toward the eye.
//! This is 20 times as fast as the general method (benchmark: "TDOTRI +1, one TDSTRI surface").

use glam::{DVec2, Vec2};

use crate::geometry::predicates::orient;
use crate::triangle_list::Triangle;

/// Corner `at` of a triangle, seen from above.
fn ground(record: &Triangle, at: usize) -> Vec2 {
    record.corners[at].truncate()
}

/// The first and the last corner of a cell's rectangle, seen from above.
fn span(cell: &[Triangle; 2]) -> (Vec2, Vec2) {
    (ground(&cell[0], 1), ground(&cell[1], 1))
}

/// Whether each interval starts where the last one ends, and all run in the same direction.
fn are_consecutive(mut intervals: impl Iterator<Item = (f32, f32)>) -> bool {
    let Some((start, mut reached)) = intervals.next() else { return false };
    let sign = (reached - start).signum();
    let advances = |from: f32, to: f32| to * sign > from * sign && (to - from).is_finite();
    advances(start, reached)
        && intervals
            .all(|(from, to)| from == std::mem::replace(&mut reached, to) && advances(from, to))
}

/// The indices of consecutive intervals, from each end in turn up to the one that holds `eye`.
fn towards(
    eye: f32,
    intervals: impl ExactSizeIterator<Item = (f32, f32)>,
) -> impl Iterator<Item = usize> + Clone {
    let count = intervals.len();
    let before =
        intervals.filter(|&(from, to)| if from < to { to <= eye } else { to >= eye }).count();
    (0..before).chain((before..count).rev())
}

/// If `records` are one height field, fills `order` with the order to paint them in and returns true.
pub fn order(records: &[Triangle], eye: Vec2, order: &mut [u32]) -> bool {
    let (cells @ [first, ..], []) = records.as_chunks::<2>() else { return false };
    let rows = cells.iter().take_while(|cell| span(cell).0.x == span(first).0.x).count();
    if rows == 0 || cells.len() % rows != 0 {
        return false;
    }
    let column_spans = cells.iter().step_by(rows).map(span).map(|(from, to)| (from.x, to.x));
    let row_spans = cells[..rows].iter().map(span).map(|(from, to)| (from.y, to.y));
    let is_regular = |column: &[[Triangle; 2]]| {
        let (u0, u1) = (span(&column[0]).0.x, span(&column[0]).1.x);
        column.iter().zip(row_spans.clone()).all(|([low, high], (v0, v1))| {
            let expected =
                [(low, [[u0, v1], [u0, v0], [u1, v0]]), (high, [[u1, v0], [u1, v1], [u0, v1]])];
            expected.iter().fold(true, |all, (record, corners)| {
                (0..3).fold(all, |all, at| all & (ground(record, at) == Vec2::from(corners[at])))
            })
        })
    };
    if !(are_consecutive(row_spans.clone())
        && are_consecutive(column_spans.clone())
        && cells.chunks_exact(rows).all(is_regular))
    {
        return false;
    }

    let row_order = towards(eye.y, row_spans);
    let side = |cell: &Triangle, point: Vec2| {
        let [a, b, c]: [DVec2; 3] = [ground(cell, 0), ground(cell, 2), point].map(|p| p.as_dvec2());
        orient(a, b, c) > 0.0
    };
    let low_side = side(&first[0], span(first).0);
    let columns = order.as_chunks_mut::<2>().0.chunks_exact_mut(rows);
    for (column, places) in towards(eye.x, column_spans).zip(columns) {
        for (row, places) in row_order.clone().zip(places) {
            let cell = column * rows + row;
            let low_is_nearer = u32::from(side(&cells[cell][0], eye) == low_side);
            *places = [2 * cell as u32 + low_is_nearer, 2 * cell as u32 + 1 - low_is_nearer];
        }
    }
    true
}
