//! The triangles in order of their nearest corners, and the pieces that are cut from them.

use crate::base::simd::vector_level;
use fearless_simd::{Level, dispatch};
use glam::DVec3;

use super::outline::{Outline, PROJECTED_TOGETHER};
use super::polygon::{self, Cut, MOST_CORNERS, Plane};
use super::screen::{Extent, Screen};
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::sort::{self, Keyed, ascending};
use crate::base::threads::Threads;
use crate::triangle_list::Triangle;

/// A triangle, by its rank in depth, or a piece, numbered from after the last triangle.
pub type Id = u32;

/// Ids, and the positions in the walk's path, are below this.
pub const MOST_IDS: usize = 1 << 30;

/// Lists start with room for this many pieces, so that a small scene does not make them grow.
pub const SPARE: usize = 8;

/// What has become of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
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
    #[inline(always)]
    fn new(state: State) -> Self {
        Self(match state {
            State::Waiting => 0,
            State::Placed => 1,
            State::Open(position) => position << 2 | 2,
            State::Cut(first) => first << 2 | 3,
        })
    }

    #[inline(always)]
    fn get(self) -> State {
        match self.0 & 3 {
            0 => State::Waiting,
            1 => State::Placed,
            2 => State::Open(self.0 >> 2),
            _ => State::Cut(self.0 >> 2),
        }
    }
}

struct Piece {
    triangle: Id,
    parent: Id,
    first_corner: u32,
    corner_count: u32,
    plane: Plane,
}

/// The corners of a triangle or of a piece.
pub enum Corners<'a> {
    Triangle([DVec3; 3]),
    Piece(&'a [DVec3]),
}

impl std::ops::Deref for Corners<'_> {
    type Target = [DVec3];

    #[inline(always)]
    fn deref(&self) -> &[DVec3] {
        match self {
            Self::Triangle(corners) => corners,
            Self::Piece(corners) => corners,
        }
    }
}

pub struct Scene {
    pub screen: Screen,
    /// The records by rank. Those past `outlines` cannot be seen.
    pub ranking: Vec<Keyed>,
    pub outlines: Vec<Outline>,
    pub extents: Vec<Extent>,
    states: Vec<PackedState>,
    pieces: Vec<Piece>,
    piece_corners: Vec<DVec3>,
}

/// How many triangles a thread takes at a time.
const BATCH: usize = 1 << 13;

impl Scene {
    pub fn new(
        records: &[Triangle],
        screen: Screen,
        threads: Threads,
    ) -> Result<Self, OutOfMemory> {
        let (level, threads) = (vector_level(), threads.for_work(records.len(), 2 * BATCH));
        let (ranking, count) = rank(&screen, records, level, threads)?;
        let (mut outlines, mut extents) = (memory::zeroed(count)?, with_spare(count)?);
        let batches = outlines.chunks_mut(BATCH).zip(extents.chunks_mut(BATCH));
        threads.map(batches.zip(ranking.chunks(BATCH)), |((outlines, extents), ranking)| {
            dispatch!(level, _ => project(&screen, records, ranking, outlines, extents));
        });
        let (states, pieces, piece_corners) = (with_spare(count)?, Vec::new(), Vec::new());
        Ok(Self { screen, ranking, outlines, extents, states, pieces, piece_corners })
    }

    /// How many triangles can be seen.
    #[inline(always)]
    pub fn triangle_count(&self) -> usize {
        self.outlines.len()
    }

    #[inline(always)]
    fn piece(&self, id: Id) -> Option<&Piece> {
        self.pieces.get((id as usize).wrapping_sub(self.triangle_count()))
    }

    /// The triangle that `id` is, or was cut from.
    #[inline(always)]
    pub fn triangle(&self, id: Id) -> Id {
        self.piece(id).map_or(id, |piece| piece.triangle)
    }

    #[inline(always)]
    pub fn extent(&self, id: Id) -> &Extent {
        &self.extents[id as usize]
    }

    #[inline(always)]
    pub fn corners(&self, id: Id) -> Corners<'_> {
        match self.piece(id) {
            None => Corners::Triangle(self.outlines[id as usize].corners()),
            Some(piece) => Corners::Piece(
                &self.piece_corners[piece.first_corner as usize..][..piece.corner_count as usize],
            ),
        }
    }

    /// Its front is the side from which the corners run counterclockwise.
    #[inline(always)]
    pub fn plane(&self, id: Id) -> Plane {
        match self.piece(id) {
            Some(piece) => piece.plane,
            None => {
                let corners = self.outlines[id as usize].corners();
                Plane::of(&corners, polygon::normal(corners), self.screen.rounding)
            }
        }
    }

    #[inline(always)]
    pub fn state(&self, id: Id) -> State {
        self.states[id as usize].get()
    }

    #[inline(always)]
    pub fn is_placed(&self, id: Id) -> bool {
        self.states[id as usize] == PackedState::new(State::Placed)
    }

    #[inline(always)]
    pub fn set_state(&mut self, id: Id, state: State) {
        self.states[id as usize] = PackedState::new(state);
    }

    /// Marks `id` as placed. What it was cut from is placed too, or shrinks to what is left of it.
    #[inline(always)]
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

    /// Replaces `id` by the parts of `cut`.
    pub fn cut(&mut self, id: Id, cut: &Cut) -> Result<(), OutOfMemory> {
        let first = self.states.len() as Id;
        let (triangle, normal) = (self.triangle(id), self.plane(id).normal);
        let corners = self.corners(id);
        let parts = [&cut.part(&corners, 0), &cut.part(&corners, 1)];
        for part in parts {
            let first_corner = u32::try_from(self.piece_corners.len()).map_err(|_| OutOfMemory)?;
            let (corner_count, plane) =
                (part.len() as u32, Plane::of(part, normal, self.screen.rounding));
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
        // Only a part of a polygon with the most corners can have too many, and its halves cannot.
        for (id, part) in (first..).zip(parts).filter(|(_, part)| part.len() > MOST_CORNERS) {
            self.cut(id, &Cut::diagonal(part))?;
        }
        Ok(())
    }
}

/// `count` zeros, and room for `SPARE` more.
fn with_spare<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut items = memory::zeroed(count + SPARE)?;
    items.truncate(count);
    Ok(items)
}

/// The records in order of their nearest corners, and how many of them can be seen.
fn rank(
    screen: &Screen,
    records: &[Triangle],
    level: Level,
    threads: Threads,
) -> Result<(Vec<Keyed>, usize), OutOfMemory> {
    let mut ranking: Vec<Keyed> = memory::zeroed(records.len())?;
    let mut centroids: Vec<u32> = memory::zeroed(records.len())?;
    let batches = ranking.chunks_mut(BATCH).zip(centroids.chunks_mut(BATCH));
    threads.map(batches.zip(records.chunks(BATCH)).enumerate(), |(batch, (keys, records))| {
        dispatch!(level, _ => find_keys(screen, records, batch * BATCH, keys.0, keys.1));
    });
    let mut scratch = Vec::new();
    sort::sort(&mut ranking, &mut scratch)?;
    let count = ranking.partition_point(|item| item.key() < ascending(f32::NAN));

    // Neighbours often share their nearest corner. Either order is right, but the later one paints
    // over half of the line between them, and pictures are used to the nearer doing so.
    for ties in ranking[..count].chunk_by_mut(|a, b| a.key() == b.key()) {
        for item in ties.iter_mut() {
            *item = Keyed::new(centroids[item.index() as usize], item.index());
        }
        sort::sort(ties, &mut scratch)?;
    }
    Ok((ranking, count))
}

#[inline(always)]
fn find_keys(
    screen: &Screen,
    records: &[Triangle],
    first_index: usize,
    items: &mut [Keyed],
    centroids: &mut [u32],
) {
    for (index, ((item, key), record)) in items.iter_mut().zip(centroids).zip(records).enumerate() {
        let [nearest, centroid] = screen.depths(polygon::corners(record));
        *item = Keyed::new(ascending(nearest), (first_index + index) as u32);
        *key = ascending(centroid);
    }
    let Some(frame) = &screen.frame else { return };
    for (item, record) in items.iter_mut().zip(records) {
        let near = frame.near(&polygon::corners(record).map(|corner| corner - screen.eye));
        let is_seen = item.key() < ascending(f32::NAN);
        *item = if is_seen { Keyed::new(ascending(near as f32), item.index()) } else { *item };
    }
}

#[inline(always)]
fn project(
    screen: &Screen,
    records: &[Triangle],
    ranking: &[Keyed],
    outlines: &mut [Outline],
    extents: &mut [Extent],
) {
    let groups =
        outlines.chunks_mut(PROJECTED_TOGETHER).zip(extents.chunks_mut(PROJECTED_TOGETHER));
    for ((outlines, extents), ranking) in groups.zip(ranking.chunks(PROJECTED_TOGETHER)) {
        let triangles = ranking.iter().map(|item| &records[item.index() as usize]);
        Outline::project(screen, triangles, outlines, extents);
    }
}
