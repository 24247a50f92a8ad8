//! Copies polygons with more vertices on their edges: from pre-splitting, or from a neighbour's cuts.
//!
//! Invariant: all faces of an edge get the same vertices on it, so no T-junction is made.

use glam::DVec3;
use hashbrown::HashMap;

use super::output::Cut;
use super::polygons::{Polygon, Polygons};
use super::{Error, MAX_COUNT, Options, Parents, Points, Triangulation};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::sort::{sort_compactly, sort_compactly_by};
use crate::geometry::double_double::step_between;
use crate::geometry::fit::position_key;

/// The caller's polygons with vertices added.
pub struct Subdivided {
    positions: Vec<DVec3>,
    indices: Vec<u32>,
    loop_sizes: Vec<u32>,
}

impl Subdivided {
    /// All points, old and new.
    pub fn points(&self) -> Points<'_> {
        self.positions[..].into()
    }

    /// The polygons, whose loops are grouped as those of `original`.
    pub fn polygons<'a>(&'a self, original: &Polygons<'a>) -> Polygons<'a> {
        Polygons::trusted(
            Some(&self.indices),
            &self.loop_sizes,
            original.loop_counts(),
            self.indices.len(),
        )
    }

    /// Copies `polygons`, letting `insert` append the vertices that go on each edge in turn.
    fn new(
        polygons: &Polygons,
        mut insert: impl FnMut([u32; 2], &mut Vec<u32>) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (mut indices, mut loop_sizes) =
            (memory::with_capacity(polygons.corner_count())?, Vec::new());
        for corners in polygons.iter().flat_map(|polygon| polygon.loops()) {
            let start = indices.len();
            for edge in corners.edges() {
                indices.try_push(edge[0])?;
                insert(edge, &mut indices)?;
            }
            loop_sizes.try_push((indices.len() - start) as u32)?;
        }
        if indices.len() > MAX_COUNT {
            Err(Error::TooLarge)
        } else {
            Ok(Self { positions: Vec::new(), indices, loop_sizes })
        }
    }
}

/// Appends `vertices`, backwards unless `forwards`.
fn append(
    indices: &mut Vec<u32>,
    vertices: impl DoubleEndedIterator<Item = u32> + ExactSizeIterator,
    forwards: bool,
) -> Result<(), Error> {
    Ok(if forwards { indices.try_extend(vertices) } else { indices.try_extend(vertices.rev()) }?)
}

/// Appends how many pieces each edge of `polygon` needs. A bridge, walked once each way, needs one.
fn count_pieces(
    points: Points,
    polygon: Polygon,
    limit: f64,
    pieces: &mut Vec<u32>,
    long_edges: &mut Vec<([[u64; 3]; 2], bool, usize)>,
) -> Result<(), OutOfMemory> {
    long_edges.clear();
    for ends in polygon.edges() {
        let [a, b] = ends.map(|end| points.get(end));
        let count = ((a.distance(b) / limit).ceil() as u32).max(1);
        if count > 1 {
            let (a, b) = (position_key(a), position_key(b));
            long_edges.try_push(([a.min(b), a.max(b)], a < b, pieces.len()))?;
        }
        pieces.try_push(count)?;
    }
    sort_compactly(long_edges);
    for walks in long_edges.chunk_by(|one, other| one.0 == other.0) {
        if let [(_, false, one), (_, true, other)] = *walks {
            (pieces[one], pieces[other]) = (1, 1);
        }
    }
    Ok(())
}

/// Cuts each edge that is too long into the fewest equal pieces. `None` if no edge is.
pub fn pre_split(
    points: Points,
    polygons: &Polygons,
    options: &Options,
    output: &mut Triangulation,
) -> Result<Option<Subdivided>, Error> {
    let (mut pieces, mut long_edges) =
        (memory::with_capacity(polygons.corner_count())?, Vec::new());
    for polygon in polygons.iter() {
        count_pieces(points, polygon, options.too_long(), &mut pieces, &mut long_edges)?;
    }
    // Each point on a polygon's edge is one more triangle.
    let added = pieces.iter().fold(0, |sum: usize, &count| sum.saturating_add(count as usize - 1));
    options.admit(added)?;
    if added == 0 {
        return Ok(None);
    }
    output.points.try_reserve(added)?;

    let (mut pieces, mut firsts) = (pieces.into_iter(), HashMap::new());
    let mut subdivided = Subdivided::new(polygons, |[from, to], indices| {
        let count = pieces.next().unwrap_or(1);
        if count == 1 {
            return Ok(());
        }
        // Going by position gives the two sides of a seam the same points.
        let forwards = position_key(points.get(from)) < position_key(points.get(to));
        let ends = if forwards { [from, to] } else { [to, from] };
        let mut first = output.next_point();
        if polygons.may_share_vertices() {
            firsts.try_reserve(1).map_err(|_| OutOfMemory)?;
            first = *firsts.entry(ends).or_insert(first);
        }
        if first == output.next_point() {
            add_equal_steps(points, ends, count, output)?;
        }
        append(indices, first..first + count - 1, forwards)
    })?;
    subdivided.positions = output.all_points(points)?;
    Ok(Some(subdivided))
}

fn add_equal_steps(
    points: Points,
    ends: [u32; 2],
    pieces: u32,
    output: &mut Triangulation,
) -> Result<(), Error> {
    let ([a, b], pieces) = (ends.map(|end| points.get(end)), f64::from(pieces));
    if (b - a)
        .abs()
        .cmplt(a.abs().max(b.abs()) * (pieces * f64::EPSILON / 2.0) + f64::MIN_POSITIVE)
        .all()
    {
        return Err(Error::LengthTooSmall);
    }
    for step in (1..pieces as u32).map(f64::from) {
        let point = [0, 1, 2].map(|axis| step_between(a[axis], b[axis], step, pieces));
        output.add_point(point.into(), Parents::between(ends[0], ends[1], step / pieces))?;
    }
    Ok(())
}

/// Puts the vertices of the cuts in `output` on every face of their edges. `None` if no cut edge has
/// another face.
#[cold]
pub fn share_cuts(
    points: Points,
    polygons: &Polygons,
    output: &mut Triangulation,
) -> Result<Option<Subdivided>, Error> {
    sort_compactly(&mut output.cuts);
    let mut is_end = memory::zeroed::<bool>(output.next_point() as usize)?;
    output.cuts.iter().flat_map(|cut| cut.edge).for_each(|end| is_end[end as usize] = true);
    let find = |cuts: &[Cut], [a, b]: [u32; 2]| {
        let edge = [a.min(b), a.max(b)];
        if is_end[a as usize] && is_end[b as usize] {
            cuts.partition_point(|cut| cut.edge < edge)
                ..cuts.partition_point(|cut| cut.edge <= edge)
        } else {
            0..0
        }
    };
    let is_cut_by_another = |polygon: Polygon| {
        polygon.edges().any(|edge| {
            output.cuts[find(&output.cuts, edge)].iter().any(|cut| cut.polygon != polygon.number)
        })
    };
    if !polygons.iter().any(is_cut_by_another) {
        return Ok(None);
    }

    let positions = output.all_points(points)?;
    let position = |vertex: u32| positions[vertex as usize];
    output.cuts.dedup_by_key(|cut| (cut.edge, cut.vertex));
    for cuts in output.cuts.chunk_by_mut(|one, other| one.edge == other.edge) {
        let [a, b] = cuts[0].edge.map(position);
        let along = |cut: &Cut| (position(cut.vertex) - a).dot(b - a);
        sort_compactly_by(cuts, &|one, other| {
            along(one).total_cmp(&along(other)).then(one.cmp(other))
        });
    }
    let subdivided = Subdivided::new(polygons, |edge, indices| {
        append(
            indices,
            output.cuts[find(&output.cuts, edge)].iter().map(|cut| cut.vertex),
            edge[0] < edge[1],
        )
    })?;
    Ok(Some(Subdivided { positions, ..subdivided }))
}
