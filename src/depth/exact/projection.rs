//! Triangles projected onto the screen, and a quick f32 test that two do not overlap there.
//!
//! The test looks for a separating edge, for sixteen pairs at once. It has an error bound, so it may
//! fail to tell two triangles apart but never does so wrongly. A corner that falls on an end of the
//! edge counts as outside it, which is what clears the neighbours in a mesh. That holds only where
//! rounding to f32 moves a corner by less than the tolerance; elsewhere no two corners count as one.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, mask32x16};
use glam::DVec3;

use super::extent::Extent;
use super::numbers::{LANES, greatest};
use super::polygon::corners;
use super::screen::{Image, ImageBox, Screen};
use crate::base::simd::bits;
use crate::triangle_list::Triangle;

/// Where the corners' x start, and their y. The corners run counterclockwise.
const X: usize = 0;
const Y: usize = 3;
/// This triangle's share of the error of an orientation test. It is negative for a line or dot.
const MARGIN: usize = 6;
/// Zero, or NaN if corners that are equal on the screen may be further apart than the tolerance.
const BLUR: usize = 7;

/// A line that starts at a corner of a face may lie on it for a long way, and yet end clear of it. It
/// then leaves an edge by less than this angle on the screen,
const HUGGING_ANGLE: f32 = 1.0 / 64.0;
/// unless it is foreshortened more than this many times. The ends of such a line count as no corner.
const MOST_FORESHORTENING: f64 = 8.0;

/// A triangle on the screen.
#[derive(Clone, Copy, bytemuck::Zeroable, bytemuck::Pod)]
#[repr(C, align(32))]
pub struct ProjectedTriangle([f32; 8]);

/// The corners of some triangles, laid out so that the compiler can give each triangle a vector lane.
pub struct CornerLanes([[f32; LANES]; 9]);

impl CornerLanes {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, records: &[&Triangle; LANES]) -> Self {
        let mut columns = [[0.0; LANES]; 9];
        let mut rows = [&[0.0; 8]; LANES];
        for (lane, record) in records.iter().enumerate() {
            let [row @ .., last] = bytemuck::cast_ref::<_, [f32; 9]>(&record.corners);
            (rows[lane], columns[8][lane]) = (row, *last);
        }
        for (column, values) in columns.iter_mut().zip(to_columns(simd, &rows)) {
            *column = values.to_array();
        }
        Self(columns)
    }

    /// The corners of the triangle in `lane`.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> [DVec3; 3] {
        let at = |column: usize| f64::from(self.0[column][lane]);
        [
            DVec3::new(at(0), at(1), at(2)),
            DVec3::new(at(3), at(4), at(5)),
            DVec3::new(at(6), at(7), at(8)),
        ]
    }

    /// The largest coordinate of each triangle.
    #[inline(always)]
    fn magnitudes<S: Simd>(&self, simd: S) -> [f32; LANES] {
        let mut most = f32x16::splat(simd, 0.0);
        for column in self.0 {
            most = most.max(f32x16::load_array(simd, column).abs());
        }
        most.to_array()
    }
}

/// Extents, laid out likewise.
#[derive(Default)]
struct ExtentLanes {
    corners: [[u32; LANES]; 2],
    depths: [[f32; LANES]; 2],
}

impl ExtentLanes {
    #[inline(always)]
    fn set(&mut self, lane: usize, Extent { low, high, near, far }: Extent) {
        (self.corners[0][lane], self.corners[1][lane]) = (low, high);
        (self.depths[0][lane], self.depths[1][lane]) = (near, far);
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Extent {
        let Self { corners: [low, high], depths: [near, far] } = self;
        Extent { low: low[lane], high: high[lane], near: near[lane], far: far[lane] }
    }
}

/// The projections and extents of `records`, whose `signs` are 1 for faces and -1 for lines and dots.
#[inline(always)]
pub fn project<S: Simd>(
    simd: S,
    screen: &Screen,
    records: &[&Triangle; LANES],
    signs: &[f32; LANES],
) -> ([ProjectedTriangle; LANES], [Extent; LANES]) {
    let triangles = CornerLanes::of(simd, records);
    let magnitudes = triangles.magnitudes(simd);
    let (mut columns, mut boxes) = ([[0.0; LANES]; 8], ExtentLanes::default());
    for lane in 0..LANES {
        let [a, b, c] = triangles.get(lane);
        let [a, b, c] = [screen.image(a), screen.image(b), screen.image(c)];
        let bounds = ImageBox::from(a).union(b.into()).union(c.into());
        let is_clockwise = (b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x);
        let [a, b, c] = [from_pivot(screen, a), from_pivot(screen, b), from_pivot(screen, c)];
        for (axis, start) in [(0, X), (1, Y)] {
            let [a, b, c] = [a[axis] as f32, b[axis] as f32, c[axis] as f32];
            columns[start][lane] = a;
            columns[start + 1][lane] = if is_clockwise { c } else { b };
            columns[start + 2][lane] = if is_clockwise { b } else { c };
        }
        columns[MARGIN][lane] = margin(&bounds, screen.pivot) as f32 * signs[lane];
        // Values that round to one f32 differ by at most epsilon times their size.
        let tolerance = screen.tolerance.between(magnitudes[lane].into());
        let allowed = tolerance * (1.0 / f64::from(f32::EPSILON));
        let is_sharp = bounds.is_sound
            & (greatest(greatest(a[2], b[2]), c[2]) <= allowed * allowed)
            & !((signs[lane] < 0.0) & is_foreshortened(&bounds, screen));
        columns[BLUR][lane] = if is_sharp { 0.0 } else { f32::NAN };
        boxes.set(lane, screen.extent_of(&screen.trimmed(bounds, tolerance)));
    }
    if let Some(frame) = screen.frame {
        for lane in 0..LANES {
            let ([a, b, c], eye) = (triangles.get(lane), screen.eye);
            boxes.set(lane, frame.extent(&[a - eye, b - eye, c - eye], screen.contact_distance));
        }
    }
    let mut extents = [Extent::default(); LANES];
    for (lane, extent) in extents.iter_mut().enumerate() {
        *extent = boxes.get(lane);
    }
    let margins = f32x16::load_array(simd, columns[MARGIN]);
    let mut special = margins.is_infinite().to_bitmask();
    if screen.frame.is_some() {
        special |= margins.is_sign_negative().to_bitmask();
    }
    for lane in bits(special) {
        extents[lane] = screen.extent(&corners(records[lane]));
    }
    (to_rows(simd, &columns), extents)
}

/// The x and y of `image` from the screen's pivot, and the square of that offset at the point's own
/// distance. They are 0 if it is not sound.
#[inline(always)]
fn from_pivot(screen: &Screen, Image { x, y, distance, is_sound, .. }: Image) -> [f64; 3] {
    let x = if is_sound { x - screen.pivot[0] } else { 0.0 };
    let y = if is_sound { y - screen.pivot[1] } else { 0.0 };
    // The last term covers the rounding of the projection itself.
    [x, y, distance * distance * (x * x + y * y + 1e-15)]
}

/// Whether a line with these bounds points almost at the eye.
#[inline(always)]
fn is_foreshortened(&ImageBox { low, high, padding, .. }: &ImageBox, screen: &Screen) -> bool {
    // The padding is the contact distance at the screen's scale.
    let size = (high[0] - low[0]) + (high[1] - low[1]);
    (high[2] - low[2]) * padding > MOST_FORESHORTENING * size * screen.contact_distance
}

/// For two triangles whose boxes meet, the sum of their margins bounds the rounding error of any
/// orientation test between them, and the effect of moving a corner by the contact distance.
#[inline(always)]
fn margin(&ImageBox { low, high, padding, is_sound }: &ImageBox, [x, y]: [f64; 2]) -> f64 {
    let size = (high[0] - low[0]) + (high[1] - low[1]);
    let reach =
        greatest(greatest(high[0] - x, x - low[0]), greatest(high[1] - y, y - low[1])) + 1e-7;
    if is_sound {
        8.0 * f64::from(f32::EPSILON) * size * (2.0 * reach + size) + 1.5 * padding * size
    } else {
        f64::INFINITY
    }
}

/// How the pairs of [`compare`] lie on the screen. Each field has a bit for each pair.
pub struct Overlaps {
    /// Those that may overlap. Two lines never do.
    pub possible: u64,
    /// Those of them in which ours is a line or dot that joins corners of theirs.
    pub ours_on_corners: u64,
}

/// Compares each of `ours` with the same lane of `theirs`, both of which index `projections`.
///
/// Two are apart if an edge of one has each corner of the other outside it or at its ends, unless one
/// is a line or dot that joins corners of the other.
#[inline(always)]
pub fn compare<S: Simd>(
    simd: S,
    projections: &[ProjectedTriangle],
    ours: &[u32; LANES],
    theirs: &[u32; LANES],
) -> Overlaps {
    let (ours, theirs) = (gather(simd, projections, ours), gather(simd, projections, theirs));
    let (mut margin, blur) = (ours[MARGIN].abs() + theirs[MARGIN].abs(), ours[BLUR] + theirs[BLUR]);
    let (our_lines, their_lines) =
        (ours[MARGIN].is_sign_negative(), theirs[MARGIN].is_sign_negative());
    let with_a_line = our_lines | their_lines;
    if with_a_line.to_bitmask() != 0 {
        margin = with_a_line.select(margin + size(&ours) * size(&theirs) * HUGGING_ANGLE, margin);
    }
    // From our corner i to their corner j. Where those are one, x is NaN, which passes every test.
    let (mut dx, mut dy) = ([[margin; 3]; 3], [[margin; 3]; 3]);
    let mut same = [[mask32x16::splat(simd, false); 3]; 3];
    for i in 0..3 {
        for j in 0..3 {
            let (x, y) = (theirs[X + j] - ours[X + i], theirs[Y + j] - ours[Y + i]);
            same[i][j] = x.simd_eq(blur) & y.simd_eq(blur);
            (dx[i][j], dy[i][j]) = (same[i][j].select(f32x16::splat(simd, f32::NAN), x), y);
        }
    }
    let mut overlap = mask32x16::splat(simd, true);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let [mut inside_ours, mut inside_theirs] = [mask32x16::splat(simd, false); 2];
        for k in 0..3 {
            inside_ours |= (dx[to][k] * dy[from][k] - dy[to][k] * dx[from][k]).simd_le(margin);
            inside_theirs |= (dx[k][to] * dy[k][from] - dy[k][to] * dx[k][from]).simd_le(margin);
        }
        overlap &= inside_ours & inside_theirs;
    }
    let (mut ours_on_corners, mut theirs_on_corners) = (our_lines, their_lines);
    for (k, &[a, b, c]) in same.iter().enumerate() {
        ours_on_corners &= a | b | c;
        theirs_on_corners &= same[0][k] | same[1][k] | same[2][k];
    }
    let possible = (overlap | ours_on_corners | theirs_on_corners) & !(our_lines & their_lines);
    Overlaps {
        possible: possible.to_bitmask(),
        ours_on_corners: (ours_on_corners & possible).to_bitmask(),
    }
}

/// The width plus the height of each triangle.
#[inline(always)]
fn size<S: Simd>(&[x0, x1, x2, y0, y1, y2, ..]: &[f32x16<S>; 8]) -> f32x16<S> {
    (x0.max(x1).max(x2) - x0.min(x1).min(x2)) + (y0.max(y1).max(y2) - y0.min(y1).min(y2))
}

#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    projections: &[ProjectedTriangle],
    ids: &[u32; LANES],
) -> [f32x16<S>; 8] {
    let mut rows = [&[0.0; 8]; LANES];
    for (row, &id) in rows.iter_mut().zip(ids) {
        *row = &projections[id as usize].0;
    }
    to_columns(simd, &rows)
}

/// Transposes sixteen rows of eight.
#[inline(always)]
fn to_columns<S: Simd>(simd: S, rows: &[&[f32; 8]; LANES]) -> [f32x16<S>; 8] {
    let mut vectors = [f32x16::splat(simd, 0.0); 8];
    for (vector, [even, odd]) in vectors.iter_mut().zip(rows.as_chunks().0) {
        *vector = f32x8::load_array_ref(simd, even).combine(f32x8::load_array_ref(simd, odd));
    }
    for _ in 0..3 {
        let before = vectors;
        for k in 0..4 {
            (vectors[k], vectors[k + 4]) = before[2 * k].deinterleave(before[2 * k + 1]);
        }
    }
    vectors
}

/// The reverse of [`to_columns`].
#[inline(always)]
fn to_rows<S: Simd>(simd: S, columns: &[[f32; LANES]; 8]) -> [ProjectedTriangle; LANES] {
    let mut values = *columns;
    for _ in 0..3 {
        let before = values;
        for k in 0..4 {
            let (even, odd) = f32x16::load_array(simd, before[k])
                .interleave(f32x16::load_array(simd, before[k + 4]));
            (values[2 * k], values[2 * k + 1]) = (even.to_array(), odd.to_array());
        }
    }
    bytemuck::cast(values)
}
