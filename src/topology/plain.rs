//! The fast path for *plain* faces: triangles and quads of distinct, finite points that need no
//! transform, tolerance, reversal or triangulation, and for which memory is already reserved.
//!
//! Adding one cannot fail and does no floating-point arithmetic. So in a large mesh, where welding
//! waits on cache misses, such faces can be queued and their table entries fetched together
//! (benchmark row "shuffled grid, C"). Texture coordinates are left to the caller.

use super::Mesh;
use super::add::Point;
use super::records::{Options, Style};
use super::weld::Key;

/// The tables of a mesh with fewer vertices fit in the cache, so preloading gains nothing.
const MIN_VERTICES_TO_PRELOAD: usize = 1 << 15;

/// How many points have their table entries preloaded together.
pub const LOOK_AHEAD: usize = 192;

impl Mesh {
    /// Adds the face through `points` and returns its index, if it is plain. Else does nothing.
    #[inline(always)]
    pub fn add_plain_face<const N: usize>(
        &mut self,
        points: &[Point; N],
        style: Style,
    ) -> Option<usize> {
        if !self.takes_plain_faces::<N>(1) {
            return None;
        }
        let keys = plain_keys(points).filter(|keys| self.rings_are_valid_at(keys))?;
        Some(self.weld_and_append(keys, points, style))
    }

    /// Whether the rings that exist at these `keys` pass their checks.
    #[inline(always)]
    fn rings_are_valid_at<const N: usize>(&mut self, keys: &[Key; N]) -> bool {
        !*self.rings.needs_checks.get_mut() || self.check_rings_at(*keys)
    }

    #[inline(never)]
    fn check_rings_at<const N: usize>(&mut self, keys: [Key; N]) -> bool {
        let found = keys.map(|key| self.vertices.welder.find_equal(key).map_or(-1, |at| at as i32));
        self.rings.check_before_add(&found).is_ok()
    }

    /// Whether `count` plain faces can be added, the last of them with `N` corners.
    #[inline(always)]
    fn takes_plain_faces<const N: usize>(&self, count: usize) -> bool {
        const { assert!(N == 3 || N == 4) };
        let reshaping =
            if N == 3 { Options::REVERSE } else { Options::REVERSE | Options::TRIANGULATE };
        let corners = 4 * (count - 1) + N;
        !self.options.intersects(reshaping)
            && self.vertices.can_weld(corners)
            && self.vertices.welder.is_exact()
            && self.faces.has_room(count, corners)
            && self.rings.has_room(corners)
    }

    #[inline(always)]
    fn weld_and_append<const N: usize>(
        &mut self,
        keys: [Key; N],
        points: &[Point],
        style: Style,
    ) -> usize {
        let corners = self.weld(keys, points);
        self.rings.enqueue(&corners);
        self.faces.append(&corners, style)
    }

    #[inline(always)]
    fn weld<const N: usize>(&mut self, keys: [Key; N], points: &[Point]) -> [i32; N] {
        let mut corners = [0; N];
        // Written out, so that each corner has branches of its own to be predicted.
        corners[0] = self.vertices.weld_exactly(keys[0], points[0]);
        corners[1] = self.vertices.weld_exactly(keys[1], points[1]);
        corners[2] = self.vertices.weld_exactly(keys[2], points[2]);
        if N == 4 {
            corners[N - 1] = self.vertices.weld_exactly(keys[N - 1], points[N - 1]);
        }
        corners
    }

    /// Whether the mesh is large enough to gain from [`Self::preload`].
    #[inline(always)]
    fn is_large(&self) -> bool {
        self.vertices.len() >= MIN_VERTICES_TO_PRELOAD
    }

    /// Brings into the cache what welding the first `LOOK_AHEAD` of `keys` will read.
    ///
    /// In welding itself each cache miss waits for the one before. Here no branch depends on what
    /// is read, so the processor overlaps the misses.
    #[inline(always)]
    fn preload(&self, keys: impl Iterator<Item = Key>) {
        let mut likely = [0; LOOK_AHEAD];
        let count = self.vertices.welder.preload(keys, &mut likely);
        std::hint::black_box(self.rings.preload_counts(&likely[..count]));
    }
}

/// The keys of `points`, if they are finite and no two in a row are equal.
#[inline(always)]
fn plain_keys<const N: usize>(points: &[Point; N]) -> Option<[Key; N]> {
    let mut keys = [Key::default(); N];
    for (key, point) in keys.iter_mut().zip(points) {
        *key = Key::of(point.position);
    }
    for corner in 0..N {
        if !keys[corner].is_finite() || keys[corner] == keys[(corner + 1) % N] {
            return None;
        }
    }
    Some(keys)
}

/// Plain faces that wait to be added to a large mesh together, which is faster than one by one.
///
/// Nothing else may be done with the mesh until they are flushed.
#[derive(Default)]
pub struct FaceQueue {
    keys: Vec<Key>,
    points: Vec<Point>,
    /// The style of each face, and whether it is a quad.
    faces: Vec<(Style, bool)>,
}

impl FaceQueue {
    /// Adds the face through `points` to `mesh`, now or by the next flush, and returns its index,
    /// if it is plain. Otherwise only flushes the queue.
    #[inline(always)]
    pub fn add<const N: usize>(
        &mut self,
        mesh: &mut Mesh,
        points: &[Point; N],
        style: Style,
    ) -> Option<usize> {
        if !mesh.is_large() {
            return mesh.add_plain_face(points, style);
        }
        if self.keys.len() + N > self.keys.capacity().min(LOOK_AHEAD) {
            self.make_room(mesh)?;
        }
        let count = self.faces.len() + 1;
        let fits = |keys: &_| mesh.takes_plain_faces::<N>(count) && mesh.rings_are_valid_at(keys);
        let Some(keys) = plain_keys(points).filter(fits) else {
            self.flush(mesh);
            return None;
        };
        for corner in 0..N {
            self.keys.push(keys[corner]);
            self.points.push(points[corner]);
        }
        self.faces.push((style, N == 4));
        Some(mesh.faces.len() + count - 1)
    }

    #[inline(never)]
    fn make_room(&mut self, mesh: &mut Mesh) -> Option<()> {
        self.flush(mesh);
        self.faces.try_reserve(LOOK_AHEAD / 3).ok()?;
        self.points.try_reserve(LOOK_AHEAD).ok()?;
        self.keys.try_reserve(LOOK_AHEAD).ok()
    }

    /// Whether no face waits.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.faces.is_empty()
    }

    /// Adds the waiting faces to `mesh`.
    #[inline(never)]
    pub fn flush(&mut self, mesh: &mut Mesh) {
        if self.faces.len() > 1 {
            mesh.preload(self.keys.iter().copied());
        }
        let mut first = 0;
        for &(style, is_quad) in &self.faces {
            match (&self.keys[first..], &self.points[first..]) {
                (&[a, b, c, d, ..], points) if is_quad => {
                    mesh.weld_and_append([a, b, c, d], points, style)
                }
                (keys, points) => mesh.weld_and_append([keys[0], keys[1], keys[2]], points, style),
            };
            first += 3 + usize::from(is_quad);
        }
        self.keys.clear();
        self.points.clear();
        self.faces.clear();
    }
}
