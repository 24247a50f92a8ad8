//! The polygons being ordered: the triangles by rank, and the pieces that are cut from them.
//!
//! A triangle's rank is its place in the sort by least depth. Its pieces form a binary tree, whose
//! leaves tile it. A line is held as the triangle (a, b, b), and a dot as (a, a, a).

use fearless_simd::{Level, dispatch};
use glam::{DVec3, Vec3};

use super::extent::Extent;
use super::numbers::LANES;
use super::polygon::{self, MOST_CORNERS, Split, ThickPlane};
use super::progress::{Id, MOST_IDS, PackedProgress, Progress};
use super::projection::{self, ProjectedTriangle};
use super::ranking::Ranked;
use super::screen::Screen;
use crate::base::memory::{self, Grow, OutOfMemory};
use crate::base::simd::{bits, vector_level};
use crate::base::sort::Keyed;
use crate::base::threads::Threads;
use crate::triangle_list::Triangle;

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
    /// The view.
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

impl<'a> Scene<'a> {
    /// Ranks and projects `records`, of which those from `first_line` on are lines and dots.
    pub fn new(
        records: &'a [Triangle],
        first_line: usize,
        screen: Screen,
        threads: Threads,
    ) -> Result<Self, OutOfMemory> {
        let Ranked { ranking, projections, extents } =
            Ranked::new(records, first_line, screen, threads)?;
        let (states, pieces, piece_corners) =
            (memory::zeroed(projections.len())?, Vec::new(), Vec::new());
        Ok(Self {
            records,
            level: vector_level(),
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
