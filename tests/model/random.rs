//! Small random hierarchies, dense in what simplify looks for. Their arithmetic is exact in doubles.

use rand::Rng;
use rand::seq::IndexedRandom;
use trireme::model::{
    Arrays, Batch, DAffine3, Geometry, Material, Model, ModelFlags, Part, PartFlags, Primitive,
    Properties, Role, Texture,
};

fn pick<T: Clone>(rng: &mut impl Rng, choices: &[T]) -> T {
    choices.choose(rng).expect("there is a choice").clone()
}

/// The same contents twice, under two handles.
fn twin_geometries(rng: &mut impl Rng) -> [Geometry; 2] {
    let vertices = pick(rng, &[0, 4, 7, 7, 7]);
    let mut numbers = |width: usize, chance: f64| -> Vec<f32> {
        let count = if rng.random_bool(chance) { width * vertices } else { 0 };
        (0..count).map(|_| f32::from(rng.random_range(-3..=3i8))).collect()
    };
    let (positions, normals) = (numbers(3, 1.0), numbers(3, 0.6));
    let (texcoords, colors) = (numbers(2, 0.3), numbers(4, 0.3));
    let named = pick(rng, &[4, vertices.max(4) as u32]);
    let indices: Vec<u32> =
        (0..pick(rng, &[0, 12, 12, 12])).map(|_| rng.random_range(0..named)).collect();
    let arrays = Arrays {
        positions: positions.as_chunks().0,
        normals: normals.as_chunks().0,
        texcoords: texcoords.as_chunks().0,
        colors: colors.as_chunks().0,
        indices: &indices,
    };
    [(); 2].map(|()| Geometry::new(&arrays).expect("sound arrays"))
}

fn material(rng: &mut impl Rng, textures: &[Texture]) -> Material {
    let mut properties = Properties::default();
    for _ in 0..rng.random_range(0..3) {
        let role = pick(rng, &[Role::BaseColor, Role::Opacity, Role::Normal]);
        match rng.random_range(0..4) {
            0 => properties[Role::BaseColor].value[3] = pick(rng, &[0.0, -1e-7, 0.5]),
            1 => properties.line_thickness = 2.0,
            2 => properties[role].channel = 2,
            _ => properties[role].map = Some(pick(rng, textures)),
        }
    }
    Material::new(properties).expect("sound properties")
}

fn batch(rng: &mut impl Rng) -> Batch {
    use Primitive::{LineStrip, Lines, Points, TriangleStrip, Triangles};
    Batch {
        primitive: pick(
            rng,
            &[Points, Lines, LineStrip, Triangles, Triangles, Triangles, TriangleStrip],
        ),
        zero: pick(rng, &[None, Some(0), Some(0), Some(3)]),
        first: pick(rng, &[0, 0, 0, 1, 2, 3, 6]),
        count: pick(rng, &[0, 1, 2, 3, 3, 4, 6, 12]),
    }
}

fn transform(rng: &mut impl Rng) -> DAffine3 {
    let mut entries = DAffine3::IDENTITY.to_cols_array();
    match rng.random_range(0..8) {
        0..4 => {}
        // These two can cancel each other, or a change of unit.
        4 => entries[9] = pick(rng, &[-1.0, 1.0]),
        5 => (entries[0], entries[4], entries[8]) = pick(rng, &[(0.5, 0.5, 0.5), (2.0, 2.0, 2.0)]),
        6 => entries[pick(rng, &[0, 3, 7])] = -1.0,
        _ => entries = entries.map(|_| f64::from(rng.random_range(-2..=2i8))),
    }
    DAffine3::from_cols_array(&entries)
}

/// The nodes of a hierarchy whose root is the first. Some lie outside it, and have children within.
pub fn hierarchy(rng: &mut impl Rng) -> Vec<Model> {
    let geometries: Vec<_> =
        (0..2).flat_map(|_| twin_geometries(rng)).map(Some).chain([None]).collect();
    let textures = [b"oak", b"oak", b"ash"].map(|path| Texture::new(path).expect("a texture"));
    let mut materials: Vec<_> = (0..3).map(|_| material(rng, &textures)).collect();
    materials.extend([
        Material::default(),
        Material::new(materials[0].properties().clone()).expect("a copy"),
    ]);
    let [named, flagged, drawing, sharing] =
        [0.4, 0.4, 0.8, 0.6].map(|most| rng.random_range(0.0..most));

    let mut nodes: Vec<Model> = Vec::new();
    for _ in 0..rng.random_range(1..14) {
        let name = pick(rng, &["a", "b", "long name 1", "long name 0"]);
        let name = if rng.random_bool(named) { name } else { "" };
        let flags = if rng.random_bool(flagged) { pick(rng, &[1, 1, 2, 2, 2, 64]) } else { 0 };
        let unit = pick(rng, &[1.0, 1.0, 1.0, 1.0, 2.0]);
        let node = Model::new(name, ModelFlags::from_bits_retain(flags), unit).expect("a model");
        while rng.random_bool(drawing) {
            let mut part = Part {
                geometry: pick(rng, &geometries),
                material: pick(rng, &materials),
                batch: batch(rng),
                flags: PartFlags::from_bits_retain(pick(rng, &[0, 0, 0, 1, 3, 4, 8, 12, 32])),
                layer: pick(rng, &[0, 0, 0, 1]),
            };
            // Batches that do not fit are refused. Those that do may be followed by their neighbours.
            while node.add_part(part.clone()).is_ok() && rng.random_bool(0.3) {
                part.batch.first = pick(rng, &[part.batch.first + part.batch.count, 0]);
            }
        }
        let mut has_parent = nodes.is_empty() || rng.random_bool(0.05);
        while !has_parent || !nodes.is_empty() && rng.random_bool(sharing) {
            let near = pick(rng, &[1, 2, 14]);
            pick(rng, &nodes[nodes.len().saturating_sub(near)..])
                .add_child(&node, transform(rng))
                .expect("an edge to a later node");
            has_parent = true;
        }
        nodes.push(node);
    }
    nodes
}
