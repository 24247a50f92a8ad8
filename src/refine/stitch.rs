//! Links a list of triangles into a mesh, by sorting their edges on their ends.

use glam::DVec3;

use super::high_valence_edges::{HighValenceEdges, has_high_valence};
use crate::base::memory::{self, OutOfMemory};
use crate::mesh::{FIXED, OPEN, next};

/// The `twins` array for the triangles with these `corners`, whose vertices are at `positions`.
///
/// Two opposed half-edges become free twins if `may_flip` says so. Any others with the same ends
/// form a fixed circle, or, if there are very many, stay open and are added to `unlinked`.
pub fn stitch(
    corners: &[u32],
    positions: &[DVec3],
    unlinked: &mut HighValenceEdges,
    may_flip: impl Fn(u32, u32) -> bool,
) -> Result<Vec<u32>, OutOfMemory> {
    let vertices = positions.len();
    let edges = || {
        corners
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
            .map(|(a, b)| (a.min(b) as usize, a.max(b)))
    };
    // Sorted by counting on the lower end, each as its higher end and its number.
    let mut places = memory::zeroed::<u32>(vertices)?;
    edges().for_each(|(low, _)| places[low] += 1);
    places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
    let mut sorted = memory::zeroed::<u64>(corners.len())?;
    edges().enumerate().for_each(|(edge, (low, high))| {
        sorted[places[low] as usize] = u64::from(high) << 32 | edge as u64;
        places[low] += 1;
    });

    let (mut twins, mut start) = (memory::filled(OPEN, corners.len())?, 0);
    for end in places {
        let fan = &mut sorted[std::mem::replace(&mut start, end as usize)..end as usize];
        fan.sort_unstable();
        for faces in fan.chunk_by(|a, b| a >> 32 == b >> 32).filter(|faces| faces.len() > 1) {
            let (first, last) = (faces[0] as u32, faces[faces.len() - 1] as u32);
            if has_high_valence(faces.iter().map(|&face| face as u32), corners, positions) {
                unlinked.add([first, next(first)].map(|edge| corners[edge as usize]))?;
                continue;
            }
            let is_opposed = corners[first as usize] == corners[next(last) as usize];
            let flag =
                if faces.len() == 2 && is_opposed && may_flip(first, last) { 0 } else { FIXED };
            faces.iter().fold(last, |earlier, &face| {
                twins[earlier as usize] = face as u32 | flag;
                face as u32
            });
        }
    }
    Ok(twins)
}
