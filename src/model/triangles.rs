//! The triangles that a hierarchy draws, one by one.

use glam::DVec3;

use super::instances::{Descent, Instance, Instances};
use super::placement::Placement;
use super::{Batch, Error, Geometry, Model, ModelFlags, Primitive};
use crate::base::memory;

/// The triangles that a model draws, counted but not yet transformed.
pub struct Triangles(Instances<(Geometry, Batch)>);

impl Model {
    /// The triangles of every instance under this model, which may have at most 2^31 - 1 corners.
    ///
    /// A model flagged [`ModelFlags::GROUP`] is not drawn, so it and all under it are left out.
    pub fn triangles(&self) -> Result<Triangles, Error> {
        let descent = |model: &Model| match model.flags().contains(ModelFlags::GROUP) {
            true => Descent::Ignore,
            false => Descent::Enter,
        };
        let instances = Instances::count(self, descent, |part| {
            let has_triangles = part.batch.primitive.list() == Primitive::Triangles;
            Ok(part.geometry.clone().filter(|_| has_triangles).zip(Some(part.batch)))
        })?;
        Ok(Triangles(instances))
    }
}

impl Triangles {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.corners() / 3
    }

    /// Their corners in the model's own space, counter-clockwise from the front.
    pub fn to_vec(&self) -> Result<Vec<[DVec3; 3]>, Error> {
        let mut triangles = memory::with_capacity(self.count())?;
        self.0.walk(self.0.steps(), |instance, transform| {
            let Instance::Pieces(pieces) = instance else { return Ok(()) };
            let is_mirrored = Placement::new(transform)?.is_mirrored;
            for (geometry, batch) in &self.0.pieces[pieces] {
                let arrays = geometry.arrays();
                let corner = |offset| transform.transform_point3(batch.position(&arrays, offset));
                triangles.extend((0..batch.corners() as usize / 3).map(|number| {
                    let [a, b, c] = batch.primitive.triangle(number, is_mirrored);
                    [corner(a), corner(b), corner(c)]
                }));
            }
            Ok(())
        })?;
        let is_finite = triangles.as_flattened().iter().all(|corner| corner.is_finite());
        if is_finite { Ok(triangles) } else { Err(Error::TransformOverflow) }
    }
}
