//! Short ways to build the hierarchies of the tests.

use trireme::geometry::DVec3;
use trireme::model::{
    Arrays, Batch, DAffine3, Geometry, Material, Model, ModelFlags, Part, Primitive, Properties,
};
use trireme::threads::Threads;

pub const SAME_PLACE: DAffine3 = DAffine3::IDENTITY;

pub fn shift(x: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::X * x)
}

pub fn scaling(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_scale(DVec3::new(x, y, z))
}

/// Two triangles that face +z.
pub fn square() -> Geometry {
    let positions = &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    let (normals, indices) = (&[[0.0, 0.0, 1.0]; 4], &[0, 1, 2, 2, 1, 3]);
    Geometry::new(&Arrays { positions, normals, indices, ..Arrays::default() }).unwrap()
}

pub fn triangles(geometry: &Geometry, first: u32, count: u32) -> Part {
    Part::new(geometry, Batch::indices(Primitive::Triangles, first, count))
}

pub fn tile() -> Part {
    triangles(&square(), 0, 6)
}

pub fn empty_part() -> Part {
    triangles(&square(), 0, 0)
}

pub fn material(change: impl FnOnce(&mut Properties)) -> Material {
    let mut properties = Properties::default();
    change(&mut properties);
    Material::new(properties).unwrap()
}

pub fn flagged(
    name: &str,
    flags: ModelFlags,
    parts: &[Part],
    edges: &[(&Model, DAffine3)],
) -> Model {
    let model = Model::new(name, flags, 1.0).unwrap();
    parts.iter().for_each(|part| model.add_part(part.clone()).unwrap());
    edges.iter().for_each(|&(child, transform)| model.add_child(child, transform).unwrap());
    model
}

pub fn node(name: &str, parts: &[Part], edges: &[(&Model, DAffine3)]) -> Model {
    flagged(name, ModelFlags::empty(), parts, edges)
}

pub fn leaf(name: &str) -> Model {
    node(name, &[tile()], &[])
}

/// 2^`levels` instances of `bottom`.
pub fn doubled(bottom: &Model, levels: usize) -> Model {
    (0..levels).fold(bottom.clone(), |below, _| {
        node("", &[], &[(&below, SAME_PLACE), (&below, shift(1.0))])
    })
}

pub fn parts(model: &Model) -> Vec<Part> {
    model.read().parts().to_vec()
}

pub fn flat(model: &Model) -> Model {
    model.flatten(Threads::ONE).unwrap()
}

/// The geometry of the one part that flatten makes of `model`.
pub fn baked(model: &Model) -> Geometry {
    let [part] = &parts(&flat(model))[..] else { panic!("not one draw") };
    part.geometry.clone().unwrap()
}
