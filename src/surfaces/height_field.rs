//! The surface through heights on a grid.

use glam::vec3;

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
    for i in 0..u.len() - 1 {
        let (near, far) = (u[i], u[i + 1]);
        let rung = |j: usize| {
            let pair = &heights[j * row_length + i..][..2];
            (vec3(near, v[j], pair[0]), vec3(far, v[j], pair[1]))
        };
        let cell =
            |(a, b), (c, d)| [[c, a, b], [b, d, c]].map(|corners| Triangle { corners, style });
        let (pairs, odd) = list.claim(2 * cells).as_chunks_mut();
        let mut behind = rung(0);
        for (j, pair) in pairs.iter_mut().enumerate() {
            let ahead = rung(j + 1);
            *pair = cell(behind, ahead);
            behind = ahead;
        }
        if let [last] = odd {
            *last = cell(behind, rung(pairs.len() + 1))[0];
        }
        if list.is_full() {
            break;
        }
    }
    Ok(())
}
