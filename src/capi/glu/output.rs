//! Ends a polygon: tessellates it, has its crossings combined, and sends it through the callbacks.

use std::ops::Range;
use std::ptr::null_mut;

use super::polygon::{PendingPolygon, TessProperties};
use super::state::{GLUtesselator, State};
use super::tokens::*;
use crate::capi::support::boundary::Outcome;
use crate::capi::support::float_mode::with_default_float_mode;

impl GLUtesselator {
    pub fn end_polygon(&self) {
        self.require(State::InPolygon);
        // Idle from here on, so that a callback that never returns leaves it ready for the next.
        self.state.set(State::Idle);
        let properties = self.properties.get();
        match self.prepare(&properties) {
            Ok(false) => {}
            Ok(true) if properties.boundary_only => self.send_outlines(),
            Ok(true) => self.send(
                GL_TRIANGLES,
                0..self.read(|polygon| Some(polygon.output_count())).unwrap_or(0),
            ),
            Err(code) => self.raise(code),
        }
        self.callbacks.polygon_data.set(null_mut());
    }

    /// Runs floating-point `work` on the polygon. GLU has one code for all that can go wrong in it.
    fn compute<T>(
        &self,
        work: impl FnOnce(&mut PendingPolygon) -> Outcome<T>,
    ) -> Result<T, GLenum> {
        self.with_polygon(|polygon| with_default_float_mode(|| work(polygon)))
            .ok_or(GLU_OUT_OF_MEMORY)
    }

    /// Reads from the polygon, by a function that cannot panic.
    #[inline]
    fn read<T>(&self, part: impl FnOnce(&PendingPolygon) -> Option<T>) -> Option<T> {
        part(&*self.polygon.try_borrow().ok()?)
    }

    /// Does all that comes before the first `BEGIN`. Returns false if nothing is to be sent.
    fn prepare(&self, properties: &TessProperties) -> Result<bool, GLenum> {
        if self.read(|polygon| Some(polygon.is_discarded)) != Some(false) {
            return Ok(false);
        }
        let flags = self.callbacks.has_edge_flag();
        for _ in 0..self.compute(|polygon| Ok(polygon.tessellate(properties, flags)?))? {
            let crossing = self.compute(|polygon| Ok(polygon.next_crossing()))?;
            let made = self.callbacks.combine(crossing.place, crossing.parents, crossing.weights);
            let Some(data) = Some(made).filter(|made| !made.is_null()).or(crossing.stand_in) else {
                let is_fan =
                    !flags && self.compute(|polygon| Ok(polygon.fall_back_to_fan(properties)?))?;
                return if is_fan { Ok(true) } else { Err(GLU_TESS_NEED_COMBINE_CALLBACK) };
            };
            self.with_polygon(|polygon| Ok(polygon.add_crossing(data)?))
                .ok_or(GLU_OUT_OF_MEMORY)?;
        }
        Ok(true)
    }

    fn send_outlines(&self) {
        let (mut outline, mut start) = (0, 0);
        while let Some(end) = self.read(|polygon| polygon.outline_end(outline)) {
            self.send(GL_LINE_LOOP, start..end);
            (outline, start) = (outline + 1, end);
        }
    }

    /// Sends the vertices at `ranks` of the output as one primitive, unless there are none.
    #[inline]
    fn send(&self, primitive: GLenum, ranks: Range<usize>) {
        if ranks.is_empty() {
            return;
        }
        self.callbacks.begin(primitive);
        let mut flag_in_force = None;
        for rank in ranks {
            let next =
                self.read(|polygon| Some((polygon.output_vertex(rank)?, polygon.edge_flag(rank))));
            let Some((data, flag)) = next else { break };
            if let Some(flag) = flag
                && flag_in_force.replace(flag) != Some(flag)
            {
                self.callbacks.edge_flag(flag);
            }
            self.callbacks.vertex(data);
        }
        self.callbacks.end();
    }
}
