//! The surface through heights on a grid.
//!
//! The work is only moving floats. Where vectors have sixteen lanes, four cells are shuffled into
//! place at a time, which is 1.7 times as fast while the list is in the cache (benchmark row "100^2").

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, f64x8};
use glam::{Vec4, vec4};

use super::Error;
use crate::base::simd::vector_level;
use crate::base::threads::Threads;
use crate::triangle_list::vectors::{self, FLOATS};
use crate::triangle_list::{Triangle, TriangleList};

/// About how many triangles a thread takes at a time.
const BATCH: usize = 1 << 16;

/// The cells that are made together. Their records fill whole vectors.
const GROUP: usize = 4;

/// Appends two triangles for each cell of the grid whose `axes` are `u` and `v`, with `u` the slower index.
///
/// The height at `(u[i], v[j])` is `heights[j * row_length + i]`. The triangles run counterclockwise
/// from above if both axes increase.
///
/// # Errors
/// If `heights` does not cover the grid.
pub fn height_field(
    list: &mut TriangleList,
    axes: [&[f32]; 2],
    heights: &[f32],
    row_length: usize,
    style: f32,
) -> Result<(), Error> {
    height_field_in_parallel(list, axes, heights, row_length, style, Threads::ONE)
}

/// As [`height_field`], on several `threads` if the grid is large.
///
/// # Errors
/// If `heights` does not cover the grid.
pub fn height_field_in_parallel(
    list: &mut TriangleList,
    [u, v]: [&[f32]; 2],
    heights: &[f32],
    row_length: usize,
    style: f32,
    threads: Threads,
) -> Result<(), Error> {
    if u.len() < 2 || v.len() < 2 {
        return Ok(());
    }
    let cells = v.len() - 1;
    if row_length < u.len()
        || heights.len() < row_length.saturating_mul(cells).saturating_add(u.len())
    {
        return Err(Error::ShortArray);
    }
    let (grid, level) = (HeightGrid { u, v, heights, row_length, style }, vector_level());
    let records = list.claim((2 * cells).saturating_mul(u.len() - 1));
    let fill = |first, records: &mut _| dispatch!(level, simd => grid.fill(simd, first, records));
    let threads = threads.for_work(records.len(), 2 * BATCH);
    if threads == Threads::ONE {
        fill(0, records);
    } else {
        let strips = BATCH.div_ceil(2 * cells);
        let batches = records.chunks_mut(strips * 2 * cells).enumerate();
        threads.map(batches, |(batch, records)| fill(batch * strips, records));
    }
    Ok(())
}

/// The arguments of `height_field`. A strip is the cells between two neighbouring values of U.
#[derive(Clone, Copy)]
struct HeightGrid<'a> {
    u: &'a [f32],
    v: &'a [f32],
    heights: &'a [f32],
    row_length: usize,
    style: f32,
}

/// For each of the 80 floats of a group's records, its place in two vectors. The first has the strip's
/// two heights at each of five values of V, then its two U and the style. The second has those V.
const PLACES: [[u8; 16]; 5] = {
    const CORNERS: [[[usize; 2]; 3]; 2] = [[[0, 1], [0, 0], [1, 0]], [[1, 0], [1, 1], [0, 1]]];
    let (mut places, mut at) = ([[0; 16]; 5], 0);
    while at < 2 * GROUP * FLOATS {
        let (cell, triangle, float) = (at / FLOATS / 2, at / FLOATS % 2, at % FLOATS);
        let [side, row] = CORNERS[triangle][float / 3 % 3];
        let corner = [10 + side, 16 + cell + row, 2 * (cell + row) + side];
        places[at / 16][at % 16] = if float == 9 { 12 } else { corner[float % 3] as u8 };
        at += 1;
    }
    places
};

impl HeightGrid<'_> {
    /// Fills `records` with the strips along V from number `first` on. The last may be cut short.
    #[inline(always)]
    fn fill<S: Simd>(self, simd: S, first: usize, records: &mut [Triangle]) {
        let Self { u, v, heights, row_length, style } = self;
        for (i, strip) in (first..).zip(records.chunks_mut(2 * (v.len() - 1))) {
            let (sides, heights) = ([u[i], u[i + 1]], &heights[i..]);
            let from = |j: usize| HeightGrid {
                u: &sides,
                v: &v[j..],
                heights: &heights[j * row_length..],
                row_length,
                style,
            };
            let grouped =
                if vectors::are_wide::<S>() { strip.len() / (2 * GROUP) * GROUP } else { 0 };
            let (groups, rest) = strip.split_at_mut(2 * grouped);
            for (at, group) in groups.as_chunks_mut().0.iter_mut().enumerate() {
                from(GROUP * at).group(simd, group);
            }
            from(grouped).one_by_one(rest);
        }
    }

    /// Fills `records` from the first strip, a cell at a time.
    #[inline(always)]
    fn one_by_one(self, records: &mut [Triangle]) {
        let (near, far) = (self.u[0], self.u[1]);
        let nodes = |j: usize| {
            let row = &self.heights[j * self.row_length..][..2];
            vec4(self.v[j], row[0], row[1], self.style)
        };
        let mut behind = nodes(0);
        let mut cell = |ahead: Vec4| -> [Triangle; 2] {
            let ([v0, a, b, _], [v1, c, d, style]) = (behind.to_array(), ahead.to_array());
            behind = ahead;
            // The two records' twenty floats, as five vectors.
            bytemuck::cast([
                vec4(near, v1, c, near),
                vec4(v0, a, far, v0),
                vec4(b, style, far, v0),
                vec4(b, far, v1, d),
                vec4(near, v1, c, style),
            ])
        };
        let (pairs, odd) = records.as_chunks_mut();
        for (j, pair) in pairs.iter_mut().enumerate() {
            *pair = cell(nodes(j + 1));
        }
        if let [last] = odd {
            *last = cell(nodes(pairs.len() + 1))[0];
        }
    }

    /// Makes the first cells of the first strip.
    #[inline(always)]
    fn group<S: Simd>(self, simd: S, records: &mut [Triangle; 2 * GROUP]) {
        let two = |floats: &[f32]| bytemuck::pod_read_unaligned(bytemuck::cast_slice(&floats[..2]));
        let nodes = |j: usize| two(&self.heights[j * self.row_length..]);
        let (sides, style) = (two(self.u), two(&[self.style; 2]));
        let pairs = [nodes(0), nodes(1), nodes(2), nodes(3), nodes(4), sides, style, style];
        let v = &self.v[..=GROUP];
        let numbers = [
            f64x8::load_array(simd, pairs).bitcast(),
            f32x16::from_fn(simd, |lane| v[lane.min(GROUP)]),
        ];
        let floats: &mut [f32] = bytemuck::cast_slice_mut(records);
        for (at, places) in PLACES.iter().enumerate() {
            vectors::gather(simd, numbers, places).store_slice(&mut floats[16 * at..][..16]);
        }
    }
}
