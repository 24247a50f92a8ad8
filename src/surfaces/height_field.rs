//! The surface through heights on a grid.

use fearless_simd::{Level, dispatch};
use glam::{Vec4, vec4};

use super::{Error, Triangle, TriangleList};

/// Appends two triangles for each cell of the grid `u` by `v`, with `u` the slower index.
///
/// The height at `(u[i], v[j])` is `heights[j * row_length + i]`. The triangles run counterclockwise
/// from above if both axes increase.
///
/// # Errors
/// If `heights` does not cover the grid.
pub fn height_field(
    list: &mut TriangleList,
    [u, v]: [&[f32]; 2],
    heights: &[f32],
    row_length: usize,
    style: f32,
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
    dispatch!(Level::new(), _ => append_strips(list, [u, v], heights, row_length, style));
    Ok(())
}

#[inline(always)]
fn append_strips(
    list: &mut TriangleList,
    [u, v]: [&[f32]; 2],
    heights: &[f32],
    row_length: usize,
    style: f32,
) {
    let cells = v.len() - 1;
    for i in 0..u.len() - 1 {
        let (near, far) = (u[i], u[i + 1]);
        let rung = |(&v, row): (&f32, &[f32])| vec4(v, row[0], row[1], style);
        let mut rungs = v.iter().zip(heights[i..].chunks(row_length)).map(rung);
        let mut behind = rungs.next().unwrap_or_default();
        let mut cell = |ahead: Vec4| -> [Triangle; 2] {
            let ([v0, a, b, _], [v1, c, d, style]) = (behind.to_array(), ahead.to_array());
            behind = ahead;
            // The twenty numbers in fours, so that they are stored four at a time.
            bytemuck::cast([
                vec4(near, v1, c, near),
                vec4(v0, a, far, v0),
                vec4(b, style, far, v0),
                vec4(b, far, v1, d),
                vec4(near, v1, c, style),
            ])
        };
        let (pairs, odd) = list.claim(2 * cells).as_chunks_mut();
        for (pair, ahead) in pairs.iter_mut().zip(&mut rungs) {
            *pair = cell(ahead);
        }
        if let ([last], Some(ahead)) = (odd, rungs.next()) {
            *last = cell(ahead)[0];
        }
        if list.is_full() {
            break;
        }
    }
}
