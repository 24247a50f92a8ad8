//! The polygons being ordered: the triangles by rank, and the pieces that are cut from them.
//!
//! A triangle's rank is its place in the sort by least depth. Its pieces form a binary tree, whose
//! leaves tile it. A line is held as the triangle (a, b, b), and a dot as (a, a, a).

use fearless_simd::{Level, dispatch};
use glam::DVec3;

use super::extent::Extent;
use super::numbers::scattered;
use super::polygon::{self, MOST_CORNERS, Split, ThickPlane};
use super::projection::{PROJECTED_TOGETHER, ProjectedTriangle};
use super::screen::Screen;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::simd::vector_level;
use crate::base::sort::{self, Keyed, ascending};
use crate::base::threads::Threads;
use crate::triangle_list::Triangle;

/// A triangle, by its rank in depth, or a piece, numbered from after the last triangle.
pub type Id = u32;

/// Ids, and the positions in the walk's path, are below this.
pub const MOST_IDS: usize = 1 << 30;

/// What has become of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It has no place in the order yet.
    Waiting,
    /// All of it has its place in the order.
    Placed,
    /// It is at this position in the walk's path, until what hides it has been placed.
    Open(u32),
    /// It has been cut into this piece and the next.
    Cut(Id),
}

/// A state in four bytes; zero is `Waiting`.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Zeroable)]
struct PackedState(u32);

impl PackedState {
    #[inline]
    fn new(state: State) -> Self {
        Self(match state {
            State::Waiting => 0,
            State::Placed => 1,
            State::Open(position) => position << 2 | 2,
            State::Cut(first) => first << 2 | 3,
        })
    }

    #[inline]
    fn get(self) -> State {
        match self.0 & 3 {
            0 => State::Waiting,
            1 => State::Placed,
            2 => State::Open(self.0 >> 2),
            _ => State::Cut(self.0 >> 2),
        }
    }
}

/// A convex part of a triangle, or a part of a line.
struct Piece {
    triangle: Id,
    /// The triangle or piece that was cut to make it.
    parent: Id,
    /// Where its corners start in `piece_corners`.
    first_corner: u32,
    corner_count: u32,
    plane: ThickPlane,
}

/// The corners of a triangle or of a piece.
pub enum CornerList<'a> {
    Triangle([DVec3; 3]),
    Piece(&'a [DVec3]),
}

impl std::ops::Deref for CornerList<'_> {
    type Target = [DVec3];

    #[inline]
    fn deref(&self) -> &[DVec3] {
        match self {
            Self::Triangle(corners) => corners,
            Self::Piece(corners) => corners,
        }
    }
}

pub struct Scene {
    pub screen: Screen,
    /// The indices of the records, by rank. Those past `projections` are behind the eye or not finite.
    pub ranking: Vec<Keyed>,
    /// By rank.
    pub projections: Vec<ProjectedTriangle>,
    /// By id.
    pub extents: Vec<Extent>,
    /// The records from this index on are lines and dots.
    first_line: usize,
    states: Vec<PackedState>,
    pieces: Vec<Piece>,
    piece_corners: Vec<DVec3>,
}

/// How many triangles a thread takes at a time.
const BATCH: usize = 1 << 13;

impl Scene {
    /// Ranks and projects `records`, of which those from `first_line` on are lines and dots.
    pub fn new(
        records: &[Triangle],
        first_line: usize,
        screen: Screen,
        threads: Threads,
    ) -> Result<Self, OutOfMemory> {
        let (level, threads) = (vector_level(), threads.for_work(records.len(), 2 * BATCH));
        let lines = Lines::new(&screen, records, first_line);
        let (ranking, count) = rank(&screen, records, lines, level, threads)?;
        let (mut projections, mut extents) = (memory::zeroed(count)?, memory::zeroed(count)?);
        let batches = projections.chunks_mut(BATCH).zip(extents.chunks_mut(BATCH));
        threads.map(batches.zip(ranking.chunks(BATCH)), |((projections, extents), ranking)| {
            dispatch!(level, _ => project(&screen, records, ranking, projections, extents));
            if first_line < records.len() {
                for (extent, item) in extents.iter_mut().zip(ranking) {
                    extent.near -= lines.lead_of(item.index() as usize);
                }
            }
        });
        let (states, pieces, piece_corners) = (memory::zeroed(count)?, Vec::new(), Vec::new());
        Ok(Self {
            screen,
            ranking,
            projections,
            extents,
            first_line,
            states,
            pieces,
            piece_corners,
        })
    }

    /// The index of the record that `id` is, or was cut from.
    #[inline]
    pub fn record(&self, id: Id) -> usize {
        self.ranking[self.triangle(id) as usize].index() as usize
    }

    /// How many records are lines or dots.
    #[inline]
    pub fn line_count(&self) -> usize {
        self.ranking.len() - self.first_line
    }

    /// Whether `id` is a line, a piece of one, or a dot.
    #[inline]
    pub fn is_line(&self, id: Id) -> bool {
        self.line_count() > 0 && self.record(id) >= self.first_line
    }

    /// The two ends of a line or dot.
    #[inline]
    pub fn ends(&self, id: Id) -> [DVec3; 2] {
        let corners = self.corners(id);
        [corners[0], corners[1]]
    }

    /// How many records have a rank.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        self.projections.len()
    }

    #[inline]
    fn piece(&self, id: Id) -> Option<&Piece> {
        self.pieces.get((id as usize).wrapping_sub(self.triangle_count()))
    }

    /// The triangle that `id` is, or was cut from.
    #[inline]
    pub fn triangle(&self, id: Id) -> Id {
        self.piece(id).map_or(id, |piece| piece.triangle)
    }

    #[inline]
    pub fn extent(&self, id: Id) -> &Extent {
        &self.extents[id as usize]
    }

    #[inline]
    pub fn corners(&self, id: Id) -> CornerList<'_> {
        match self.piece_corners(id) {
            None => CornerList::Triangle(self.projections[id as usize].corners()),
            Some(corners) => CornerList::Piece(corners),
        }
    }

    /// The corners of `id`, if it is a piece.
    #[inline]
    pub fn piece_corners(&self, id: Id) -> Option<&[DVec3]> {
        let piece = self.piece(id)?;
        Some(&self.piece_corners[piece.first_corner as usize..][..piece.corner_count as usize])
    }

    /// The plane of a polygon, whose front is the side from which the corners run counterclockwise.
    #[inline]
    pub fn plane(&self, id: Id) -> ThickPlane {
        match self.piece(id) {
            Some(piece) => piece.plane,
            None => {
                let corners = self.projections[id as usize].corners();
                ThickPlane::of(&corners, polygon::normal(corners), self.screen.tolerance)
            }
        }
    }

    #[inline]
    pub fn state(&self, id: Id) -> State {
        self.states[id as usize].get()
    }

    #[inline]
    pub fn is_placed(&self, id: Id) -> bool {
        self.states[id as usize] == PackedState::new(State::Placed)
    }

    #[inline]
    pub fn set_state(&mut self, id: Id, state: State) {
        self.states[id as usize] = PackedState::new(state);
    }

    /// Marks `id` as placed. Each polygon that it was cut from is placed too if nothing is left of
    /// it, and otherwise has its extent shrunk to what is left.
    #[inline]
    pub fn place(&mut self, mut id: Id) {
        self.set_state(id, State::Placed);
        while let Some(&Piece { parent, .. }) = self.piece(id) {
            let triangles = self.triangle_count() as Id;
            let parts = [id, triangles + ((id - triangles) ^ 1)].into_iter();
            let left = parts.filter(|&part| !self.is_placed(part)).map(|part| *self.extent(part));
            match left.reduce(Extent::union) {
                Some(left) if left == *self.extent(parent) => return,
                Some(left) => self.extents[parent as usize] = left,
                None => self.set_state(parent, State::Placed),
            }
            id = parent;
        }
    }

    /// Replaces the polygon `id` by the two parts of `split`.
    pub fn cut(&mut self, id: Id, split: &Split) -> Result<(), OutOfMemory> {
        let corners = self.corners(id);
        let parts = [split.part(&corners, 0), split.part(&corners, 1)];
        let first = self.replace(id, [&parts[0], &parts[1]])?;
        // A part can have one corner too many, and then its halves do not.
        for (id, part) in (first..).zip(&parts).filter(|(_, part)| part.len() > MOST_CORNERS) {
            self.cut(id, &Split::diagonal(part))?;
        }
        Ok(())
    }

    /// Replaces the line `id` by its parts before and after `point`.
    pub fn cut_line(&mut self, id: Id, point: DVec3) -> Result<(), OutOfMemory> {
        let [from, to] = self.ends(id);
        self.replace(id, [&[from, point, point], &[point, to, to]]).map(drop)
    }

    /// Returns the id of the first part.
    fn replace(&mut self, id: Id, parts: [&[DVec3]; 2]) -> Result<Id, OutOfMemory> {
        debug_assert_eq!(self.state(id), State::Waiting);
        let first = self.states.len() as Id;
        let (triangle, normal) = (self.triangle(id), self.plane(id).normal);
        for part in parts {
            let first_corner = u32::try_from(self.piece_corners.len()).map_err(|_| OutOfMemory)?;
            let (corner_count, plane) =
                (part.len() as u32, ThickPlane::of(part, normal, self.screen.tolerance));
            self.pieces.try_push(Piece {
                triangle,
                parent: id,
                first_corner,
                corner_count,
                plane,
            })?;
            self.piece_corners.try_reserve(2 * part.len())?;
            self.piece_corners.extend_from_slice(part);
            self.extents.try_push(self.screen.extent(part))?;
            self.states.try_push(PackedState::new(State::Waiting))?;
        }
        if self.states.len() > MOST_IDS {
            return Err(OutOfMemory);
        }
        self.set_state(id, State::Cut(first));
        Ok(first)
    }
}

/// Ranks lines and dots a little ahead of their true depth.
///
/// A line that is an edge of a face must be placed before it. If it has the earlier rank too, neither
/// needs a search (benchmark row "a surface and its wireframe"). A nearer `Extent::near` is always safe.
#[derive(Clone, Copy)]
struct Lines {
    first: usize,
    /// More than the range of depth of most faces.
    lead: f32,
}

impl Lines {
    fn new(screen: &Screen, records: &[Triangle], first: usize) -> Self {
        const SAMPLES: usize = 32;
        if first == 0 || first == records.len() {
            return Self { first, lead: 0.0 };
        }
        let mut ranges: [f32; SAMPLES] = std::array::from_fn(|sample| {
            let extent = screen.extent(&polygon::corners(&records[scattered(sample, first)]));
            extent.far - extent.near
        });
        let lead = 1.1 * *ranges.select_nth_unstable_by(SAMPLES - 2, f32::total_cmp).1;
        Self { first, lead: if lead.is_finite() { lead } else { 0.0 } }
    }

    /// How far ahead the record at `index` is ranked.
    #[inline]
    fn lead_of(self, index: usize) -> f32 {
        if index >= self.first { self.lead } else { 0.0 }
    }
}

/// The records in order of their least depth, and how many of them are finite and ahead of the eye.
fn rank(
    screen: &Screen,
    records: &[Triangle],
    lines: Lines,
    level: Level,
    threads: Threads,
) -> Result<(Vec<Keyed>, usize), OutOfMemory> {
    let mut ranking: Vec<Keyed> = memory::zeroed(records.len())?;
    let mut centroids: Vec<u32> = memory::zeroed(records.len())?;
    let batches = ranking.chunks_mut(BATCH).zip(centroids.chunks_mut(BATCH));
    threads.map(batches.zip(records.chunks(BATCH)).enumerate(), |(batch, (keys, records))| {
        dispatch!(level, _ => find_keys(screen, records, batch * BATCH, lines, keys.0, keys.1));
    });
    let mut scratch = Vec::new();
    sort::sort(&mut ranking, &mut scratch)?;
    let count = ranking.partition_point(|item| item.key() < ascending(f32::NAN));

    // Neighbours often share their nearest corner. Either order is right, but the later one's outline
    // covers the edge between them, and that looks best if it is the nearer: so ties go by centroid.
    for ties in ranking[..count].chunk_by_mut(|a, b| a.key() == b.key()) {
        for item in ties.iter_mut() {
            *item = Keyed::new(centroids[item.index() as usize], item.index());
        }
        sort::sort(ties, &mut scratch)?;
    }
    Ok((ranking, count))
}

/// Fills in each record's least depth, in `items`, and the depth of its centroid.
#[inline(always)]
fn find_keys(
    screen: &Screen,
    records: &[Triangle],
    first_index: usize,
    lines: Lines,
    items: &mut [Keyed],
    centroids: &mut [u32],
) {
    for (index, ((item, key), record)) in items.iter_mut().zip(centroids).zip(records).enumerate() {
        let [nearest, centroid] = screen.depths(polygon::corners(record));
        let index = first_index + index;
        *item = Keyed::new(ascending(nearest - lines.lead_of(index)), index as u32);
        *key = ascending(centroid);
    }
    let Some(frame) = &screen.frame else { return };
    for (item, record) in items.iter_mut().zip(records) {
        let near = frame.near(&polygon::corners(record).map(|corner| corner - screen.eye));
        let is_seen = item.key() < ascending(f32::NAN);
        let near = near as f32 - lines.lead_of(item.index() as usize);
        *item = if is_seen { Keyed::new(ascending(near), item.index()) } else { *item };
    }
}

#[inline(always)]
fn project(
    screen: &Screen,
    records: &[Triangle],
    ranking: &[Keyed],
    projections: &mut [ProjectedTriangle],
    extents: &mut [Extent],
) {
    let groups =
        projections.chunks_mut(PROJECTED_TOGETHER).zip(extents.chunks_mut(PROJECTED_TOGETHER));
    for ((projections, extents), ranking) in groups.zip(ranking.chunks(PROJECTED_TOGETHER)) {
        let triangles = ranking.iter().map(|item| &records[item.index() as usize]);
        ProjectedTriangle::project(screen, triangles, projections, extents);
    }
}
