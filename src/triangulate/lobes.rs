//! Lets each lobe of a solid's flat, self-crossing face keep the direction of its own edges.
//!
//! A polygon's triangles all get one winding, so one lobe of a bow tie runs against its edges. In a
//! solid, those edges would then have the same direction in both of their faces. This turns such a
//! lobe over. The region that the fill rule chose is unchanged.

use hashbrown::{HashMap, HashSet};

use super::Triangulation;
use super::job::Neighbours;
use super::polygons::{Polygon, Polygons};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::mesh::adjacency::half_edges;

/// Turns over the reversed lobes of each face that is one loop, has a neighbour, and is among the
/// `cutters`: the polygons, in order, that have put vertices on their own edges.
pub fn turn_lobes_of_solid(
    polygons: Polygons,
    cutters: &[u32],
    neighbours: &Neighbours,
    output: &mut Triangulation,
) -> Result<(), OutOfMemory> {
    if cutters.is_empty() {
        return Ok(());
    }
    for polygon in polygons.iter() {
        if polygon.loop_sizes.len() == 1
            && cutters.binary_search(&polygon.number).is_ok()
            && neighbours.shares_an_edge(polygon.number)?
        {
            turn_reversed_lobes(polygon, output)?;
        }
    }
    Ok(())
}

/// Turns over the lobes of `polygon` in `output` that run against its edges, which must have the
/// vertices of its crossings on them. If some lobe has edges of both directions, as where the loop
/// winds twice, no choice would pair all edges, and nothing is changed.
#[cold]
fn turn_reversed_lobes(polygon: Polygon, output: &mut Triangulation) -> Result<(), OutOfMemory> {
    let own = output.range_of(polygon.number as usize);
    let lobes = turn_to_match(polygon.edges(), &mut output.triangles[own])?;
    // No one plane now has all its triangles counter-clockwise.
    if let (Lobes::Turned, Some(plane)) = (lobes, output.planes.get_mut(polygon.number as usize)) {
        *plane = None;
    }
    Ok(())
}

/// What `turn_to_match` has found and done.
#[derive(PartialEq)]
pub enum Lobes {
    /// All ran with their edges already.
    Matched,
    /// Some ran against their edges, and have been turned over.
    Turned,
    /// One has edges of both directions, so nothing has been changed.
    Mixed,
}

/// Turns over each lobe of a face's `triangles` that runs against the face's directed `sides`.
pub fn turn_to_match(
    sides: impl Iterator<Item = [u32; 2]>,
    triangles: &mut [[u32; 3]],
) -> Result<Lobes, OutOfMemory> {
    let (mut edges, mut owners) = (HashSet::new(), HashMap::new());
    for side in sides {
        edges.try_reserve(1)?;
        edges.insert(side);
    }
    owners.try_reserve(3 * triangles.len())?;
    owners
        .extend(half_edges(triangles.as_flattened()).map(|(ends, edge)| (ends, edge as usize / 3)));

    let mut is_seen = memory::zeroed::<bool>(triangles.len())?;
    let (mut lobe, mut reversed) = (memory::with_capacity(triangles.len())?, Vec::new());
    for seed in 0..triangles.len() {
        if std::mem::replace(&mut is_seen[seed], true) {
            continue;
        }
        lobe.clear();
        lobe.push(seed);
        let (mut runs_with, mut runs_against, mut done) = (false, false, 0);
        while let Some(&triangle) = lobe.get(done) {
            for ([a, b], _) in half_edges(&triangles[triangle]) {
                let (with, against) = (edges.contains(&[a, b]), edges.contains(&[b, a]));
                runs_with |= with && !against;
                runs_against |= against && !with;
                if let (false, Some(&beyond)) = (with || against, owners.get(&[b, a]))
                    && !std::mem::replace(&mut is_seen[beyond], true)
                {
                    lobe.push(beyond);
                }
            }
            done += 1;
        }
        match (runs_with, runs_against) {
            (true, true) => return Ok(Lobes::Mixed),
            (false, true) => reversed.try_extend(lobe.iter().copied())?,
            (_, false) => {}
        }
    }
    reversed.iter().for_each(|&triangle| triangles[triangle].swap(1, 2));
    Ok(if reversed.is_empty() { Lobes::Matched } else { Lobes::Turned })
}
