//! The short way to add a triangle or a quad that needs nothing but to be welded and kept.
//!
//! It cannot fail, and does no floating-point arithmetic. Texture coordinates are ignored.

use super::Mesh;
use super::add::Point;
use super::records::{Options, Position, Style};
use super::weld::Key;

/// Meshes with fewer vertices are welded in the cache anyway.
pub const LEAST_TO_WARM: usize = 1 << 15;

/// How many points are looked up ahead at once.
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
        let keys = plain_keys(points).filter(|keys| self.meets_sound_rings(keys))?;
        Some(self.weld_and_keep(keys, points, style))
    }

    /// Whether the rings that exist at these `keys` pass their checks.
    #[inline(always)]
    fn meets_sound_rings<const N: usize>(&mut self, keys: &[Key; N]) -> bool {
        !*self.rings.is_exposed.get_mut() || self.vet_rings(*keys)
    }

    #[inline(never)]
    fn vet_rings<const N: usize>(&mut self, keys: [Key; N]) -> bool {
        let found = keys.map(|key| self.vertices.welder.find_equal(key).map_or(-1, |at| at as i32));
        self.rings.vet(&found).is_ok()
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
    fn weld_and_keep<const N: usize>(
        &mut self,
        keys: [Key; N],
        points: &[Point],
        style: Style,
    ) -> usize {
        let corners = self.weld(keys, points);
        self.rings.expect(&corners);
        self.faces.append(&corners, style)
    }

    #[inline(always)]
    fn weld<const N: usize>(&mut self, keys: [Key; N], points: &[Point]) -> [i32; N] {
        let mut corners = [0; N];
        // Written out, so that each corner has branches of its own to be predicted.
        corners[0] = self.vertices.weld_plainly(keys[0], points[0]);
        corners[1] = self.vertices.weld_plainly(keys[1], points[1]);
        corners[2] = self.vertices.weld_plainly(keys[2], points[2]);
        if N == 4 {
            corners[N - 1] = self.vertices.weld_plainly(keys[N - 1], points[N - 1]);
        }
        corners
    }

    /// Whether the mesh is large enough to gain from [`Self::warm`].
    #[inline(always)]
    pub(super) fn is_large(&self) -> bool {
        self.vertices.len() >= LEAST_TO_WARM
    }

    /// Brings into the cache what welding the first `LOOK_AHEAD` of `keys` will read.
    ///
    /// Welding waits for memory one point at a time. Here no branch depends on what is read, so
    /// the waits overlap.
    #[inline(always)]
    fn warm(&self, keys: impl Iterator<Item = Key>) {
        let mut likely = [0; LOOK_AHEAD];
        let count = self.vertices.welder.guess(keys, &mut likely);
        std::hint::black_box(self.rings.touch(&likely[..count]));
    }

    /// Speeds up the welding of the first [`LOOK_AHEAD`] of `positions`, in a large mesh.
    #[inline(always)]
    pub(super) fn look_ahead(&self, positions: impl Iterator<Item = Position>) {
        if self.is_large() {
            self.warm(positions.map(Key::of));
        }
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
pub struct Queue {
    keys: Vec<Key>,
    points: Vec<Point>,
    /// The style of each face, and whether it is a quad.
    faces: Vec<(Style, bool)>,
}

impl Queue {
    /// Adds the face through `points` to `mesh`, now or by the next flush, and returns its index,
    /// if it is plain. Else only flushes.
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
        let fits = |keys: &_| mesh.takes_plain_faces::<N>(count) && mesh.meets_sound_rings(keys);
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
            mesh.warm(self.keys.iter().copied());
        }
        let mut first = 0;
        for &(style, is_quad) in &self.faces {
            match (&self.keys[first..], &self.points[first..]) {
                (&[a, b, c, d, ..], points) if is_quad => {
                    mesh.weld_and_keep([a, b, c, d], points, style)
                }
                (keys, points) => mesh.weld_and_keep([keys[0], keys[1], keys[2]], points, style),
            };
            first += 3 + usize::from(is_quad);
        }
        self.keys.clear();
        self.points.clear();
        self.faces.clear();
    }
}
