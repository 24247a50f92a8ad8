//! The polygons being ordered: the triangles by rank, and the pieces that are cut from them.
//!
//! A triangle's rank is its place in the sort by least depth. Its pieces form a binary tree, whose
//! leaves tile it. A line is held as the triangle (a, b, b), and a dot as (a, a, a).

use fearless_simd::{Level, Simd, dispatch};
use glam::{DVec3, Vec3};

use super::extent::Extent;
use super::numbers::{LANES, scattered};
use super::polygon::{self, MOST_CORNERS, Split, ThickPlane};
use super::projection::{self, CornerLanes, ProjectedTriangle};
use super::screen::Screen;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::simd::{bits, vector_level};
use crate::base::sort::{self, Keyed, ascending};
use crate::base::threads::Threads;
use crate::triangle_list::Triangle;

/// A triangle, by its rank in depth, or a piece, numbered from after the last triangle.
pub type Id = u32;

/// Ids, and the positions in the walk's path, are below this.
pub const MOST_IDS: usize = 1 << 30;

/// What has become of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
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
struct PackedProgress(u32);

impl PackedProgress {
    #[inline]
    fn new(state: Progress) -> Self {
        Self(match state {
            Progress::Waiting => 0,
            Progress::Placed => 1,
            Progress::Open(position) => position << 2 | 2,
            Progress::Cut(first) => first << 2 | 3,
        })
    }

    #[inline]
    fn get(self) -> Progress {
        match self.0 & 3 {
            0 => Progress::Waiting,
            1 => Progress::Placed,
            2 => Progress::Open(self.0 >> 2),
            _ => Progress::Cut(self.0 >> 2),
        }
    }
}

/// A convex part of a triangle, or a part of a line.
struct CutPiece {
    triangle: Id,
    /// The triangle or piece that was cut to make it.
    parent: Id,
    /// Where its corners start in `piece_corners`.
    first_corner: u32,
    corner_count: u32,
    plane: ThickPlane,
}

impl CutPiece {
    #[inline]
    fn corners<'a>(&self, all: &'a [DVec3]) -> &'a [DVec3] {
        &all[self.first_corner as usize..][..self.corner_count as usize]
    }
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

/// The records in their ranks, with what is known of each so far.
pub struct Scene<'a> {
    records: &'a [Triangle],
    level: Level,
    pub screen: Screen,
    /// The indices of the records, by rank. Those past `projections` are behind the eye or not finite.
    pub ranking: Vec<Keyed>,
    /// By rank.
    pub projections: Vec<ProjectedTriangle>,
    /// By id.
    pub extents: Vec<Extent>,
    /// The records from this index on are lines and dots.
    first_line: usize,
    states: Vec<PackedProgress>,
    pieces: Vec<CutPiece>,
    piece_corners: Vec<DVec3>,
}

/// What each id of a finished scene stands for.
pub struct PieceTable {
    ranking: Vec<Keyed>,
    triangle_count: usize,
    pieces: Vec<CutPiece>,
    corners: Vec<DVec3>,
}

impl PieceTable {
    /// The indices of the records that have no rank.
    pub fn unranked(&self) -> impl Iterator<Item = usize> {
        self.ranking[self.triangle_count..].iter().map(|item| item.index() as usize)
    }

    /// The index of the record of `id` and, if it is a piece, its corners and the record's normal.
    #[inline]
    pub fn get(&self, id: Id) -> (usize, Option<(&[DVec3], DVec3)>) {
        let piece = self.pieces.get((id as usize).wrapping_sub(self.triangle_count));
        let record = self.ranking[piece.map_or(id, |piece| piece.triangle) as usize].index();
        (record as usize, piece.map(|piece| (piece.corners(&self.corners), piece.plane.normal)))
    }
}

/// How many triangles a thread takes at a time.
const BATCH: usize = 1 << 13;

impl<'a> Scene<'a> {
    /// Ranks and projects `records`, of which those from `first_line` on are lines and dots.
    pub fn new(
        records: &'a [Triangle],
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
            dispatch!(level, simd => project(simd, screen, records, lines, ranking, projections, extents));
        });
        let (states, pieces, piece_corners) = (memory::zeroed(count)?, Vec::new(), Vec::new());
        Ok(Self {
            records,
            level,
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
    fn piece(&self, id: Id) -> Option<&CutPiece> {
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
        match self.piece(id) {
            None => CornerList::Triangle(self.triangle_corners(id)),
            Some(piece) => CornerList::Piece(piece.corners(&self.piece_corners)),
        }
    }

    /// The corners of the whole triangle with this `rank`.
    #[inline]
    pub fn triangle_corners(&self, rank: Id) -> [DVec3; 3] {
        polygon::corners(&self.records[self.ranking[rank as usize].index() as usize])
    }

    /// Starts to load the corners of the triangle with this `rank`.
    #[inline]
    pub fn prefetch_record(&self, rank: Id) {
        let record =
            self.records.as_ptr().wrapping_add(self.ranking[rank as usize].index() as usize);
        memory::prefetch_bytes(record.cast(), size_of::<[Vec3; 3]>());
    }

    /// A bit for each of the first `count` pairs of triangles, which is 0 only if their images show
    /// that `theirs` need not be painted after `ours`. The other lanes may hold any ranks.
    pub fn may_overlap(&self, ours: &[Id; LANES], theirs: &[Id; LANES], count: usize) -> u64 {
        let overlaps = dispatch!(self.level, simd => projection::compare(simd, &self.projections, ours, theirs));
        let wanted = (1 << count.min(LANES)) - 1;
        let mut possible = overlaps.possible & wanted;
        // A face cannot hide its own edge, but can hide a line that is exactly behind that.
        for lane in bits(overlaps.ours_on_corners & wanted) {
            let corners =
                |rank: Id| &self.records[self.ranking[rank as usize].index() as usize].corners;
            let ([start, end, _], [a, b, c]) = (corners(ours[lane]), corners(theirs[lane]));
            let is_at = |p: &Vec3, q: &Vec3| (p.x == q.x) & (p.y == q.y) & (p.z == q.z);
            let is_corner = |point| is_at(point, a) | is_at(point, b) | is_at(point, c);
            possible ^= u64::from(is_corner(start) & is_corner(end)) << lane;
        }
        possible
    }

    /// The plane of a polygon, whose front is the side from which the corners run counterclockwise.
    pub fn plane(&self, id: Id) -> ThickPlane {
        self.plane_inlined(id)
    }

    /// [`plane`](Self::plane) for the inner loop, where reading the result back from memory stalls.
    #[inline(always)]
    pub fn plane_inlined(&self, id: Id) -> ThickPlane {
        match self.piece(id) {
            Some(piece) => piece.plane,
            None => {
                let corners = self.triangle_corners(id);
                ThickPlane::of(&corners, polygon::normal(corners), self.screen.tolerance)
            }
        }
    }

    #[inline]
    pub fn state(&self, id: Id) -> Progress {
        self.states[id as usize].get()
    }

    #[inline]
    pub fn is_placed(&self, id: Id) -> bool {
        self.states[id as usize] == PackedProgress::new(Progress::Placed)
    }

    #[inline]
    pub fn set_state(&mut self, id: Id, state: Progress) {
        self.states[id as usize] = PackedProgress::new(state);
    }

    /// Marks `id` as placed. Each polygon that it was cut from is placed too if nothing is left of
    /// it, and otherwise has its extent shrunk to what is left.
    #[inline]
    pub fn place(&mut self, mut id: Id) {
        self.set_state(id, Progress::Placed);
        while let Some(&CutPiece { parent, .. }) = self.piece(id) {
            let triangles = self.triangle_count() as Id;
            let parts = [id, triangles + ((id - triangles) ^ 1)].into_iter();
            let left = parts.filter(|&part| !self.is_placed(part)).map(|part| *self.extent(part));
            match left.reduce(Extent::union) {
                Some(left) if left == *self.extent(parent) => return,
                Some(left) => self.extents[parent as usize] = left,
                None => self.set_state(parent, Progress::Placed),
            }
            id = parent;
        }
    }

    /// Frees all but the pieces and the ranks, which outlive the loan of the records.
    pub fn into_pieces(self) -> PieceTable {
        let triangle_count = self.triangle_count();
        PieceTable {
            ranking: self.ranking,
            triangle_count,
            pieces: self.pieces,
            corners: self.piece_corners,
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
        debug_assert_eq!(self.state(id), Progress::Waiting);
        if self.pieces.is_empty() {
            // Room that is never used costs nothing, but each doubling would copy into fresh pages.
            let likely = (2 * self.triangle_count()).min(1 << 16);
            self.pieces.try_reserve(likely)?;
            self.piece_corners.try_reserve(MOST_CORNERS * likely)?;
        }
        let first = self.states.len() as Id;
        let (triangle, normal) = (self.triangle(id), self.plane(id).normal);
        for part in parts {
            let first_corner = u32::try_from(self.piece_corners.len()).map_err(|_| OutOfMemory)?;
            let (corner_count, plane) =
                (part.len() as u32, ThickPlane::of(part, normal, self.screen.tolerance));
            self.pieces.try_push(CutPiece {
                triangle,
                parent: id,
                first_corner,
                corner_count,
                plane,
            })?;
            self.piece_corners.try_reserve(part.len())?;
            self.piece_corners.extend_from_slice(part);
            self.extents.try_push(self.screen.extent(part))?;
            self.states.try_push(PackedProgress::new(Progress::Waiting))?;
        }
        if self.states.len() > MOST_IDS {
            return Err(OutOfMemory);
        }
        self.set_state(id, Progress::Cut(first));
        Ok(first)
    }
}

/// Ranks lines and dots a little ahead of their true depth.
///
/// A line that is an edge of a face must be placed before it. If it has the earlier rank too, neither
/// needs a search (benchmark row "a surface and its wireframe"). A nearer `Extent::near` is always safe.
#[derive(Clone, Copy)]
struct Lines {
    first: u32,
    /// More than the range of depth of most faces.
    lead: f32,
}

impl Lines {
    fn new(screen: &Screen, records: &[Triangle], first: usize) -> Self {
        const SAMPLES: usize = 32;
        if first == 0 || first == records.len() {
            return Self { first: first as u32, lead: 0.0 };
        }
        let mut ranges: [f32; SAMPLES] = std::array::from_fn(|sample| {
            let extent = screen.extent(&polygon::corners(&records[scattered(sample, first)]));
            extent.far - extent.near
        });
        let lead = 1.1 * *ranges.select_nth_unstable_by(SAMPLES - 2, f32::total_cmp).1;
        Self { first: first as u32, lead: if lead.is_finite() { lead } else { 0.0 } }
    }

    /// How far ahead the record at `index` is ranked.
    #[inline]
    fn lead_of(self, index: u32) -> f32 {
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
        dispatch!(level, simd => find_keys(simd, *screen, records, batch * BATCH, lines, keys.0, keys.1));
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
fn find_keys<S: Simd>(
    simd: S,
    screen: Screen,
    records: &[Triangle],
    first_index: usize,
    lines: Lines,
    items: &mut [Keyed],
    centroids: &mut [u32],
) {
    let groups =
        records.chunks(LANES).zip(items.chunks_mut(LANES).zip(centroids.chunks_mut(LANES)));
    for (first, (records, (items, centroids))) in (first_index..).step_by(LANES).zip(groups) {
        let triangles = CornerLanes::of(simd, &padded(records, &mut None).each_ref());
        let (mut nearest, mut middles) = ([0.0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let depths = screen.depths(triangles.get(lane));
            (nearest[lane], middles[lane]) = (depths[0], ascending(depths[1]));
        }
        if let Some(frame) = screen.frame {
            for (lane, nearest) in nearest.iter_mut().enumerate() {
                let ([a, b, c], eye) = (triangles.get(lane), screen.eye);
                let near = frame.near(&[a - eye, b - eye, c - eye]) as f32;
                *nearest = if nearest.is_nan() { f32::NAN } else { near };
            }
        }
        let mut keys = [Keyed::default(); LANES];
        for (lane, key) in keys.iter_mut().enumerate() {
            let index = (first + lane) as u32;
            *key = Keyed::new(ascending(nearest[lane] - lines.lead_of(index)), index);
        }
        store(items, &keys);
        store(centroids, &middles);
    }
}

/// Fills in the `projections` and `extents` of `ranking`. With its own copy of the screen, the compiler
/// keeps that in registers.
#[inline(always)]
fn project<S: Simd>(
    simd: S,
    screen: Screen,
    records: &[Triangle],
    lines: Lines,
    ranking: &[Keyed],
    projections: &mut [ProjectedTriangle],
    extents: &mut [Extent],
) {
    let groups = projections.chunks_mut(LANES).zip(extents.chunks_mut(LANES));
    for ((projections, extents), ranking) in groups.zip(ranking.chunks(LANES)) {
        let items = *padded(&ranking[..extents.len()], &mut None);
        let (mut triangles, mut signs) = ([&records[0]; LANES], [1.0; LANES]);
        for (triangle, item) in triangles.iter_mut().zip(&items) {
            *triangle = &records[item.index() as usize];
        }
        for (sign, item) in signs.iter_mut().zip(&items) {
            *sign = if item.index() < lines.first { 1.0 } else { -1.0 };
        }
        let (projected, mut bounds) = projection::project(simd, &screen, &triangles, &signs);
        if (lines.first as usize) < records.len() {
            for (extent, item) in bounds.iter_mut().zip(items) {
                extent.near -= lines.lead_of(item.index());
            }
        }
        store(projections, &projected);
        store(extents, &bounds);
    }
}

/// Up to a lane's worth of `items`, padded with copies of the first in `spare` if they are fewer.
#[inline(always)]
fn padded<'a, T: Copy>(items: &'a [T], spare: &'a mut Option<[T; LANES]>) -> &'a [T; LANES] {
    match items.first_chunk() {
        Some(full) => full,
        None => {
            let spare = spare.insert([items[0]; LANES]);
            spare[..items.len()].copy_from_slice(items);
            spare
        }
    }
}

/// Copies as many of `lanes` as fit. The usual full group has a fixed size, and needs no call.
#[inline(always)]
fn store<T: Copy>(places: &mut [T], lanes: &[T; LANES]) {
    match places.first_chunk_mut() {
        Some(places) => *places = *lanes,
        None => places.copy_from_slice(&lanes[..places.len()]),
    }
}
