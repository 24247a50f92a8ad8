//! The fast path for triangles and quads that need no reversal or triangulation, and whose corners
//! cannot weld together (benchmark rows "pfMesh, large").
//!
//! Whether such a face can be added is known before its points are welded. So it gets its record at
//! once, and its points wait in a queue. They are then welded together, with no cache miss waiting for
//! another.
//!
//! Invariant: all memory that the waiting points need is reserved. Until `weld_queue`, the vertices,
//! the rings and the corners of the queued faces must not be used. Without a tolerance there is no
//! floating-point arithmetic here, so a C caller's mode need not be saved.

use super::Mesh;
use super::add_buffers::QUEUE_LEN;
use super::records::{Options, Point, Style, is_finite};
use super::weld::Key;

/// What the fast path did with a face.
pub(crate) enum FastAdd {
    /// It has this index.
    Added(usize),
    /// It is a triangle with a repeated point, so there is nothing to add. Exported models have many.
    Degenerate,
    /// Nothing: the face needs the general path.
    Declined,
}

impl Mesh {
    /// Queues the face through `points`, if the fast path takes it. Texture coordinates are left
    /// to the caller.
    #[inline(always)]
    pub(crate) fn try_fast_add<const N: usize>(
        &mut self,
        points: &[Point; N],
        style: Style,
    ) -> FastAdd {
        const { assert!(N == 3 || N == 4) };
        if self.queue.len > QUEUE_LEN - N {
            self.weld_queue();
        }
        let Self { vertices, faces, rings, options, queue, .. } = self;
        let reshaping =
            if N == 3 { Options::REVERSE } else { Options::REVERSE | Options::TRIANGULATE };
        let waiting = queue.len + N;
        if options.intersects(reshaping)
            || rings.needs_checks
            || !(vertices.can_weld(waiting) && rings.has_room(waiting))
        {
            return FastAdd::Declined;
        }
        let (first, mut keys) = (queue.len.min(QUEUE_LEN - N), [Key::default(); N]);
        for corner in 0..N {
            let Point { position, source, .. } = points[corner];
            if !is_finite(position) {
                return FastAdd::Declined;
            }
            keys[corner] = Key::of(position);
            queue.keys[first + corner] = keys[corner];
            (queue.positions[first + corner], queue.sources[first + corner]) = (position, source);
        }
        for corner in 0..N {
            if vertices.could_weld(keys[corner], keys[(corner + 1) % N]) {
                let repeats = N == 3 && keys[corner] == keys[(corner + 1) % N];
                return if repeats { FastAdd::Degenerate } else { FastAdd::Declined };
            }
        }
        if faces.prepare(N as u8, style).is_err() {
            return FastAdd::Declined;
        }
        (queue.len, queue.faces) = (waiting, queue.faces + 1);
        FastAdd::Added(faces.append(&[]))
    }

    /// Welds the points that wait, and gives their faces their corners.
    #[inline]
    pub(crate) fn weld_queue(&mut self) {
        if self.queue.len > 0 {
            self.weld_waiting_points();
        }
    }

    #[inline(never)]
    fn weld_waiting_points(&mut self) {
        let Self { vertices, faces, rings, queue, .. } = self;
        let mut corners = [0; QUEUE_LEN + 1];
        vertices.weld_all(queue, &mut corners);
        rings.unlinked.add(&corners[..queue.len]);
        faces.set_last_corners(queue.faces, &corners);
        (queue.len, queue.faces) = (0, 0);
    }
}
