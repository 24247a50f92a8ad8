//! Strips and fans, taken apart into faces.

use super::Error;
use super::add::FaceBatch;
use super::records::{Options, Point, Position};

/// How a run of points makes faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveKind {
    /// One face through all of them.
    Polygon,
    /// A triangle of each point and the two before it.
    Strip,
    /// A triangle of each point, the one before it and the first.
    Fan,
}

impl FaceBatch<'_> {
    /// Adds the faces of one `primitive`, all with the winding of its first.
    ///
    /// `normal` gives a face's normal from the number of its first triangle and of its first point.
    #[inline]
    pub fn add_primitive(
        &mut self,
        primitive: PrimitiveKind,
        points: &[Point],
        normal: impl Fn(usize, usize) -> Option<Position>,
    ) -> Result<(), Error> {
        let options = self.mesh.options();
        let in_quads =
            options.contains(Options::QUAD_STRIPS) && !options.contains(Options::TRIANGULATE);
        let mut gathered;
        let mut at = 0;
        while at + 2 < points.len() {
            let (picks, count) = match primitive {
                PrimitiveKind::Polygon => ([0; 4], points.len()),
                PrimitiveKind::Fan => ([0, at + 1, at + 2, 0], 3),
                PrimitiveKind::Strip if in_quads && at + 3 < points.len() => {
                    ([at, at + 1, at + 3, at + 2], 4)
                }
                PrimitiveKind::Strip => ([at + at % 2, at + 1 - at % 2, at + 2, 0], 3),
            };
            let face = if primitive == PrimitiveKind::Polygon {
                points
            } else {
                gathered = picks.map(|pick| points[pick]);
                &gathered[..count]
            };
            let is_tested = options.contains(Options::TEST_ORIENTATION);
            self.add_face(face, if is_tested { normal(at, picks[0]) } else { None })?;
            at += count - 2;
        }
        Ok(())
    }
}
