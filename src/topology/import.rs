//! Adds the polygons of a [`Primitive`] to a mesh. A face has one loop, so a polygon with holes is
//! added as its triangles.

use glam::DVec3;

use super::Error;
use super::add::FaceBatch;
use super::records::Point;
use crate::base::memory::Grow;
use crate::primitive::{Attribute, Primitive};
use crate::triangulate::{self, Corners, Options};

impl FaceBatch<'_> {
    /// Adds each polygon of `primitive` as a face or, if it has several loops, as its triangles.
    pub fn add_polygons<E>(&mut self, primitive: &Primitive) -> Result<(), E>
    where
        E: From<Error> + From<triangulate::Error>,
    {
        let (mut cut, mut sources) = (Primitive::default(), Vec::new());
        if primitive.polygons().iter().any(|polygon| polygon.loop_sizes.len() > 1) {
            cut = primitive.try_clone()?;
            cut.triangulate(&Options::DEFAULT, &mut Default::default(), &mut Default::default())?;
            sources.try_extend(cut.sources()?.iter().copied()).map_err(Error::from)?;
        }
        let mut triangles = cut.polygons().iter().zip(sources).peekable();
        let mut points = Vec::new();
        for polygon in primitive.polygons().iter() {
            let is_whole = polygon.loop_sizes.len() == 1;
            if is_whole {
                self.add_loop(primitive, polygon.corners, &mut points)?;
            }
            while let Some((triangle, _)) =
                triangles.next_if(|(_, source)| *source == polygon.number)
            {
                if !is_whole {
                    self.add_loop(&cut, triangle.corners, &mut points)?;
                }
            }
        }
        Ok(())
    }

    fn add_loop(
        &mut self,
        primitive: &Primitive,
        corners: Corners,
        points: &mut Vec<Point>,
    ) -> Result<(), Error> {
        let values = |attribute: Attribute, vertex: u32| {
            Some(&primitive.attribute(attribute)?[attribute.width() * vertex as usize..])
        };
        points.clear();
        points.try_extend(corners.iter().map(|vertex| Point {
            texture:
                values(Attribute::Uv, vertex).map_or([0.0; 2], |uv| [uv[0] as f32, uv[1] as f32]),
            ..Point::at(primitive.points().get(vertex).as_vec3().into())
        }))?;
        let normal = corners.iter().next().and_then(|first| values(Attribute::Normal, first));
        self.add_face(points, normal.map(|normal| DVec3::from_slice(normal).as_vec3().into()))
    }
}
