//! An independent reading of a hierarchy: what it draws, and whether any step is left to do.
//!
//! It follows the definitions literally and recursively, with no arithmetic of the library's. Positions
//! are compared exactly, so transforms and units must be such that doubles hold their products.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use trireme::model::{
    DAffine3, Edge, Geometry, Material, MaterialSlot, Model, ModelFlags, Part, PartFlags,
    Primitive, Properties, Role, SimplifyFlags,
};

/// The rows of [A | t].
type Matrix = [[f64; 4]; 3];
const IDENTITY: Matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];

fn effective(parent: &Model, edge: &Edge) -> Matrix {
    let (columns, scale) = (edge.transform.to_cols_array_2d(), edge.child.unit() / parent.unit());
    [0, 1, 2].map(|row| [0, 1, 2, 3].map(|at| columns[at][row] * if at < 3 { scale } else { 1.0 }))
}

fn product(outer: &Matrix, inner: &Matrix) -> Matrix {
    outer.map(|row| {
        [0, 1, 2, 3].map(|at| {
            (0..3).map(|k| row[k] * inner[k][at]).sum::<f64>() + if at == 3 { row[3] } else { 0.0 }
        })
    })
}

fn cofactor(matrix: &Matrix, row: usize, column: usize) -> f64 {
    let at = |down: usize, right: usize| matrix[(row + down) % 3][(column + right) % 3];
    at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1)
}

fn is_mirror(matrix: &Matrix) -> bool {
    (0..3).map(|column| matrix[0][column] * cofactor(matrix, 0, column)).sum::<f64>() < 0.0
}

fn is_empty(part: &Part) -> bool {
    let Some(arrays) = part.geometry.as_ref().map(Geometry::arrays) else { return true };
    part.batch.count == 0
        || arrays.positions.is_empty()
        || part.batch.zero.is_some() && arrays.indices.is_empty()
}

/// The flags and material of a part, less what has no effect.
fn without_redundant_fields(part: &Part) -> (PartFlags, Properties) {
    let (mut flags, mut properties) = (part.flags, part.material.properties().clone());
    let primitive = part.batch.primitive;
    if !matches!(primitive, Primitive::Triangles | Primitive::TriangleStrip) {
        flags.remove(PartFlags::FRONT_FACES | PartFlags::BACK_FACES);
    }
    if !matches!(primitive, Primitive::Lines | Primitive::LineStrip) {
        properties.line_thickness = 1.0;
    }
    let alpha = properties[Role::BaseColor].value[3];
    if flags.contains(PartFlags::OPAQUE) {
        flags.remove(PartFlags::TRANSPARENT);
    } else if alpha.abs() <= 1e-6 {
        properties[Role::BaseColor] = MaterialSlot::default();
    }
    if alpha == 1.0
        && [Role::BaseColor, Role::Opacity].iter().all(|&role| properties[role].map.is_none())
        && part.geometry.iter().all(|geometry| geometry.arrays().colors.is_empty())
    {
        flags.remove(PartFlags::TRANSPARENT | PartFlags::OPAQUE);
    }
    for role in
        [Role::BaseColor, Role::Emissive, Role::Normal, Role::Reflectivity, Role::Translucency]
    {
        properties[role].channel = 0;
    }
    properties.slots.iter_mut().filter(|slot| slot.map.is_none()).for_each(|slot| slot.channel = 0);
    (flags, properties)
}

fn material_contents(properties: &Properties) -> Vec<u32> {
    let mut words = vec![properties.line_thickness.to_bits(), properties.refraction.to_bits()];
    for slot in &properties.slots {
        words.extend(slot.value.map(f32::to_bits));
        words.extend([slot.channel, slot.flags]);
        words.extend(slot.map.iter().flat_map(|map| map.bytes()).map(|&byte| u32::from(byte)));
        words.push(256 + u32::from(slot.map.is_some()));
    }
    words
}

fn geometry_contents(part: &Part) -> String {
    format!("{:?}", part.geometry.as_ref().map(Geometry::arrays))
}

#[derive(Clone, Debug)]
struct Corner {
    /// The bits of its position, texture coordinates and colour.
    exact: Vec<u32>,
    normal: Vec<f64>,
}

fn corner(geometry: &Geometry, vertex: usize, world: &Matrix) -> Corner {
    let arrays = geometry.arrays();
    let [x, y, z] = arrays.positions[vertex].map(f64::from);
    let position = world.map(|row| (row[0] * x + row[1] * y + row[2] * z + row[3] + 0.0) as f32);
    let others = arrays.texcoords.get(vertex).into_iter().flatten();
    let others = others.chain(arrays.colors.get(vertex).into_iter().flatten());
    let mut normal = Vec::new();
    if let Some(given) = arrays.normals.get(vertex) {
        normal.extend((0..3).map(|row| {
            (0..3).map(|at| cofactor(world, row, at) * f64::from(given[at])).sum::<f64>()
        }));
        let length = normal.iter().map(|value| value * value).sum::<f64>().sqrt();
        let divisor = if length == 0.0 { 1.0 } else { length };
        let sign = if is_mirror(world) { -1.0 } else { 1.0 };
        normal.iter_mut().for_each(|value| *value *= sign / divisor);
    }
    Corner { exact: position.iter().chain(others).map(|value| value.to_bits()).collect(), normal }
}

/// The vertices of each primitive of a part that is not empty.
fn primitives(part: &Part, geometry: &Geometry) -> Vec<Vec<usize>> {
    let batch = part.batch;
    let vertex =
        |at: u32| batch.zero.map_or(at, |zero| geometry.arrays().indices[at as usize] + zero);
    let run: Vec<usize> =
        (batch.first..batch.first + batch.count).map(|at| vertex(at) as usize).collect();
    match batch.primitive {
        Primitive::Points => run.chunks(1).map(Vec::from).collect(),
        Primitive::Lines => run.chunks(2).map(Vec::from).collect(),
        Primitive::Triangles => run.chunks(3).map(Vec::from).collect(),
        Primitive::LineStrip => run.windows(2).map(Vec::from).collect(),
        Primitive::TriangleStrip => (run.windows(3).enumerate())
            .map(|(at, w)| if at % 2 == 0 { w.to_vec() } else { vec![w[2], w[1], w[0]] })
            .collect(),
    }
}

/// The ways to list the same corners with the same facing.
fn rotations(corners: &[Corner]) -> impl Iterator<Item = Vec<&Corner>> {
    let turns = if corners.len() == 3 { 3 } else { 1 };
    (0..turns).map(|turn| corners.iter().cycle().skip(turn).take(corners.len()).collect())
}

fn is_same_primitive(ours: &[Corner], theirs: &[Corner]) -> bool {
    rotations(ours).any(|turned| {
        turned.iter().zip(theirs).all(|(our, their)| {
            our.exact == their.exact
                && our.normal.iter().zip(&their.normal).all(|(a, b)| (a - b).abs() < 1e-6)
        })
    })
}

/// How something is drawn: the flags of all nodes above it, and then all that makes a draw distinct.
type State = (u32, Vec<u32>);

/// All that is drawn under a model, or would be if a GROUP's variant were picked.
#[derive(Default)]
pub struct Drawing {
    /// Primitives by their state and the exact bits of their corners.
    primitives: BTreeMap<State, BTreeMap<Vec<u32>, Vec<Vec<Corner>>>>,
    /// Each instance of a named node that has a part which is not empty under it.
    pub names: Vec<(Vec<u8>, [[u64; 4]; 3])>,
    /// The positions of the triangles outside any GROUP, in the order of a depth-first walk.
    pub triangles: Vec<[[f32; 3]; 3]>,
    /// The draws that lie under no flagged descendant, in order of first appearance.
    pub draws: Vec<Vec<u32>>,
}

impl Drawing {
    pub fn of(model: &Model) -> Self {
        let mut drawing = Self::default();
        drawing.add(model, &IDENTITY, model.flags(), true);
        drawing.names.sort();
        drawing
    }

    /// Returns whether there is a part that is not empty.
    fn add(&mut self, model: &Model, world: &Matrix, above: ModelFlags, is_baked: bool) -> bool {
        let contents = model.read();
        let mut has_part = false;
        for part in contents.parts().iter().filter(|part| !is_empty(part)) {
            self.add_part(part, world, above, is_baked);
            has_part = true;
        }
        for edge in contents.children() {
            let (world, flags) = (product(world, &effective(model, edge)), edge.child.flags());
            has_part |= self.add(&edge.child, &world, above | flags, is_baked && flags.is_empty());
        }
        if has_part && !contents.name().is_empty() {
            let bits = world.map(|row| row.map(|value| (value + 0.0).to_bits()));
            self.names.push((contents.name().to_vec(), bits));
        }
        has_part
    }

    fn add_part(&mut self, part: &Part, world: &Matrix, above: ModelFlags, is_baked: bool) {
        let geometry = part.geometry.as_ref().expect("the part is not empty");
        let (flags, properties) = without_redundant_fields(part);
        for vertices in primitives(part, geometry) {
            let mut corners: Vec<_> =
                vertices.iter().map(|&at| corner(geometry, at, world)).collect();
            if corners.len() == 3 && is_mirror(world) {
                corners.reverse();
            }
            if corners.len() == 3 && !above.contains(ModelFlags::GROUP) {
                let position =
                    |at: usize| [0, 1, 2].map(|axis| f32::from_bits(corners[at].exact[axis]));
                self.triangles.push([0, 1, 2].map(position));
            }
            let sizes = [corners.len(), corners[0].exact.len(), corners[0].normal.len()];
            let mut draw = material_contents(&properties);
            draw.extend(
                [flags.bits(), part.layer as u32].into_iter().chain(sizes.map(|n| n as u32)),
            );
            if is_baked && !self.draws.contains(&draw) {
                self.draws.push(draw.clone());
            }
            let key = rotations(&corners)
                .map(|turned| turned.iter().flat_map(|corner| corner.exact.clone()).collect())
                .min();
            let alike = self.primitives.entry((above.bits(), draw)).or_default();
            alike.entry(key.expect("one rotation at least")).or_default().push(corners);
        }
    }

    /// Panics unless the two have the same primitives, each as many times.
    pub fn assert_same(&self, other: &Self) {
        assert!(self.primitives.keys().eq(other.primitives.keys()), "the states differ");
        for (ours, theirs) in self.primitives.values().zip(other.primitives.values()) {
            assert!(ours.keys().eq(theirs.keys()), "the primitives differ");
            for (ours, theirs) in ours.values().zip(theirs.values()) {
                assert_eq!(ours.len(), theirs.len(), "how often a primitive is drawn");
                let mut unmatched: Vec<_> = theirs.iter().collect();
                for our in ours {
                    let found = unmatched.iter().position(|their| is_same_primitive(our, their));
                    unmatched.swap_remove(found.expect("the same normals"));
                }
            }
        }
    }
}

/// All that can be read of a model. It holds the handles, so their addresses cannot be used again.
pub type Snapshot = (Vec<u8>, Vec<Part>, Vec<(Model, DAffine3)>);

pub fn snapshot(model: &Model) -> Snapshot {
    let contents = model.read();
    let edges = contents.children().iter().map(|edge| (edge.child.clone(), edge.transform));
    (contents.name().to_vec(), contents.parts().to_vec(), edges.collect())
}

pub fn children(model: &Model) -> Vec<Model> {
    model.read().children().iter().map(|edge| edge.child.clone()).collect()
}

/// `root` and each node under it, with the number of edges under `root` that lead to it.
fn edge_counts(root: &Model) -> HashMap<Model, usize> {
    let (mut counts, mut unvisited) = (HashMap::from([(root.clone(), 0)]), vec![root.clone()]);
    while let Some(model) = unvisited.pop() {
        for child in children(&model) {
            let count = counts.entry(child.clone()).or_insert(0);
            *count += 1;
            unvisited.extend((*count == 1).then_some(child));
        }
    }
    counts
}

/// Panics if a step of `flags` would still change a node that they reach.
pub fn assert_simplified(root: &Model, flags: SimplifyFlags) {
    let counts = edge_counts(root);
    let mut reached = match flags.contains(SimplifyFlags::PROCESS_CHILDREN) {
        false => Vec::new(),
        true if !flags.contains(SimplifyFlags::PROCESS_RECURSIVELY) => children(root),
        true => counts.keys().filter(|&model| model != root).cloned().collect(),
    };
    reached.extend(flags.contains(SimplifyFlags::PROCESS_THIS).then(|| root.clone()));
    for model in &reached {
        assert_parts_simplified(model.read().parts(), flags);
        assert_children_simplified(model, flags, |child| counts[child] > 1);
    }
    if flags.contains(SimplifyFlags::REPLACE_EQUIVALENT) {
        let parts: Vec<Part> = reached.iter().flat_map(|model| snapshot(model).1).collect();
        let slots = parts.iter().flat_map(|part| &part.material.properties().slots);
        let of_material = |material: &Material| material_contents(material.properties());
        assert_one_each(parts.iter().map(|part| (geometry_contents(part), &part.geometry)));
        assert_one_each(parts.iter().map(|part| (of_material(&part.material), &part.material)));
        assert_one_each(slots.flat_map(|slot| &slot.map).map(|map| (map.bytes(), map)));
    }
}

fn assert_one_each<K: Eq + std::hash::Hash, H: PartialEq>(objects: impl Iterator<Item = (K, H)>) {
    let mut handles = HashMap::new();
    for (contents, handle) in objects {
        assert!(
            handles.get(&contents).is_none_or(|known| *known == handle),
            "equivalents are left"
        );
        handles.insert(contents, handle);
    }
}

fn assert_parts_simplified(parts: &[Part], flags: SimplifyFlags) {
    let state = |part: &Part| {
        (
            geometry_contents(part),
            material_contents(part.material.properties()),
            part.flags,
            part.layer,
        )
    };
    let mut groups = HashSet::new();
    for (at, part) in parts.iter().enumerate() {
        assert!(!(flags.contains(SimplifyFlags::REMOVE_EMPTY_PARTS) && is_empty(part)));
        if flags.contains(SimplifyFlags::REMOVE_REDUNDANT) {
            assert!(
                without_redundant_fields(part) == (part.flags, part.material.properties().clone())
            );
        }
        let sorts = flags.contains(SimplifyFlags::SORT_PARTS);
        let Some(before) = parts[..at].last().filter(|before| state(before) == state(part)) else {
            assert!(groups.insert(state(part)) || !sorts, "a group of parts is split");
            continue;
        };
        let [a, b] = [before.batch, part.batch];
        let [a_rank, b_rank] =
            [a, b].map(|b| (b.zero.is_none(), b.zero, b.primitive, b.first, b.count));
        assert!(a_rank <= b_rank || !sorts, "batches are out of order");
        let is_adjacent = (a.primitive, a.zero) == (b.primitive, b.zero)
            && u64::from(a.first) + u64::from(a.count) == u64::from(b.first)
            && a.count.checked_add(b.count).is_some()
            && !matches!(a.primitive, Primitive::LineStrip | Primitive::TriangleStrip);
        assert!(!(flags.contains(SimplifyFlags::MERGE_PARTS) && is_adjacent), "parts could merge");
    }
}

fn assert_children_simplified(
    model: &Model,
    flags: SimplifyFlags,
    is_shared: impl Fn(&Model) -> bool,
) {
    let summary = |model: &Model| {
        let (name, parts, edges) = snapshot(model);
        (name, Reverse(parts.len()), Reverse(edges.len()))
    };
    if flags.contains(SimplifyFlags::SORT_CHILDREN) {
        assert!(children(model).iter().map(summary).is_sorted(), "children are out of order");
    }
    let joins = flags.contains(SimplifyFlags::REMOVE_REDUNDANT)
        && !model.flags().contains(ModelFlags::GROUP);
    for edge in model.read().children() {
        let (name, Reverse(parts), Reverse(edges)) = summary(&edge.child);
        let (is_empty, is_shared) = (parts + edges == 0, is_shared(&edge.child));
        let is_identity = effective(model, edge) == IDENTITY;
        assert!(!(flags.contains(SimplifyFlags::REMOVE_EMPTY_CHILDREN) && is_empty));
        let dissolves = name.is_empty()
            && edge.child.flags().is_empty()
            && !is_empty
            && (parts == 0 || is_identity)
            && (!is_shared || (parts, edges) == (0, 1));
        assert!(!(joins && dissolves), "a child could be dissolved");
        let adopts = summary(model) == (Vec::new(), Reverse(0), Reverse(1))
            && !is_shared
            && edge.child.flags() == model.flags()
            && is_identity;
        assert!(!(joins && adopts), "a child could be adopted");
    }
}

/// Simplifies the first of `nodes`, and checks all that is promised of each of them.
pub fn check_simplify(nodes: &[Model], flags: SimplifyFlags) {
    let before: Vec<_> = nodes.iter().map(|node| (Drawing::of(node), snapshot(node).2)).collect();
    nodes[0].simplify(flags).expect("it simplifies");
    for (node, (drawing, edges)) in nodes.iter().zip(before) {
        let after = Drawing::of(node);
        after.assert_same(&drawing);
        assert_eq!(after.names, drawing.names);
        if node.flags().contains(ModelFlags::GROUP) {
            let variants = snapshot(node).2;
            assert!(variants.iter().all(|edge| edges.contains(edge)), "a variant was joined");
        }
    }
    assert_simplified(&nodes[0], flags);
    let once: Vec<_> = nodes.iter().map(snapshot).collect();
    nodes[0].simplify(flags).expect("it simplifies again");
    assert_eq!(nodes.iter().map(snapshot).collect::<Vec<_>>(), once, "after a second call");
}

/// Checks all that is promised of `flat`, which flatten made of `model`.
pub fn check_flattened(model: &Model, flat: &Model) {
    let (before, after) = (Drawing::of(model), Drawing::of(flat));
    after.assert_same(&before);
    assert_eq!((flat.flags(), flat.unit()), (model.flags(), model.unit()));
    if model.flags().contains(ModelFlags::GROUP) {
        return assert_eq!(snapshot(flat), snapshot(model));
    }
    let (name, parts, edges) = snapshot(flat);
    assert_eq!(name, model.read().name());
    assert!(edges.iter().all(|(child, _)| !child.flags().is_empty()));
    assert_eq!((parts.len(), &after.draws), (before.draws.len(), &before.draws));
    assert_parts_simplified(&parts, SimplifyFlags::REMOVE_REDUNDANT);
    for part in &parts {
        let arrays = part.geometry.as_ref().expect("a geometry").arrays();
        assert!(matches!(
            part.batch.primitive,
            Primitive::Points | Primitive::Lines | Primitive::Triangles
        ));
        assert_eq!((part.batch.zero, part.batch.count as usize), (Some(0), arrays.indices.len()));
        assert_eq!(arrays.indices.iter().collect::<HashSet<_>>().len(), arrays.positions.len());
        for normal in arrays.normals {
            let square: f32 = normal.iter().map(|value| value * value).sum();
            assert!(square == 0.0 || (square - 1.0).abs() < 1e-6);
        }
    }
}

/// Checks the triangles that the library lists for `model`.
pub fn check_triangles(model: &Model) {
    let (triangles, expected) =
        (model.triangles().expect("few enough"), Drawing::of(model).triangles);
    let listed = triangles.to_vec().expect("finite corners");
    assert_eq!((triangles.count(), listed.len()), (expected.len(), expected.len()));
    for (listed, [a, b, c]) in listed.iter().zip(expected) {
        assert!(
            [[a, b, c], [b, c, a], [c, a, b]]
                .contains(&listed.map(|corner| corner.as_vec3().to_array()))
        );
    }
}
