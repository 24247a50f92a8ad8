//! Lets each lobe of a solid's flat, self-crossing face keep the direction of its own edges.
//!
//! A polygon's triangles all get one winding, so one lobe of a bow tie runs against its edges. In a
//! solid, those edges would then have the same direction in both of their faces. This turns such a
//! lobe over. The region that the fill rule chose is unchanged.

use hashbrown::{HashMap, HashSet};

use super::Triangulation;
use super::polygons::Polygon;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::mesh::adjacency::half_edges;

/// Turns over the lobes of `polygon` in `output` that run against its edges, which must have the
/// vertices of its crossings on them. If some lobe has edges of both directions, as where the loop
/// winds twice, no choice would pair all edges, and nothing is changed.
pub fn turn_reversed_lobes(
    polygon: Polygon,
    output: &mut Triangulation,
) -> Result<(), OutOfMemory> {
    let first = output.sources.partition_point(|&source| source < polygon.number);
    let end = output.sources.partition_point(|&source| source <= polygon.number);
    let triangles = &mut output.triangles[first..end];
    let (mut edges, mut owners) = (HashSet::new(), HashMap::new());
    edges.try_reserve(polygon.corners.count())?;
    edges.extend(polygon.edges());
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
            (true, true) => return Ok(()),
            (false, true) => reversed.try_extend(lobe.iter().copied())?,
            (_, false) => {}
        }
    }
    reversed.iter().for_each(|&triangle| triangles[triangle].swap(1, 2));
    // No one plane now has all its triangles counter-clockwise.
    if let Some(plane) =
        output.planes.get_mut(polygon.number as usize).filter(|_| !reversed.is_empty())
    {
        *plane = None;
    }
    Ok(())
}
