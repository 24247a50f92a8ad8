//! Hierarchies so deep or so wide that recursion would overflow, and quadratic work never end.

use trireme::model::{
    Arrays, Geometry, Model, ModelFlags, Part, Role, SimplifyFlags as Flags, Texture,
};

use crate::checker::children;
use crate::shapes::*;

const DEPTH: usize = 100_000;

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

fn chain(link: impl Fn(&Model) -> Model) -> Model {
    (0..DEPTH).fold(leaf("end"), |below, _| link(&below))
}

fn triangle_count(model: &Model) -> usize {
    model.triangles().unwrap().count()
}

#[test]
fn a_deep_chain_is_gathered_once() {
    on_a_small_stack(|| {
        for reach in [Flags::all(), Flags::all() - Flags::PROCESS_RECURSIVELY] {
            let (drawn, empty) = ([tile()], [empty_part()]);
            let with_parts = chain(|below| node("", &drawn, &[(below, SAME_PLACE)]));
            with_parts.simplify(reach).unwrap();
            assert_eq!((parts(&with_parts).len(), children(&with_parts).len()), (DEPTH, 1));

            let with_shifts = chain(|below| node("", &empty, &[(below, shift(1.0))]));
            with_shifts.simplify(reach).unwrap();
            assert_eq!(with_shifts.read().children()[0].transform, shift(DEPTH as f64));

            let adopting = chain(|below| {
                let edges = [(below, SAME_PLACE), (&node("husk", &empty, &[]), shift(1.0))];
                flagged("", ModelFlags::NO_SPATIAL_QUERY, &[], &edges)
            });
            adopting.simplify(reach).unwrap();
            assert_eq!(children(&adopting)[0].read().name(), b"end");
        }
    });
}

#[test]
fn a_deep_chain_that_stays_is_walked_and_freed_without_recursion() {
    on_a_small_stack(|| {
        let (part, twig) = ([tile()], leaf("twig"));
        let top = chain(|below| {
            let side = node("side", &[], &[(&twig, SAME_PLACE)]);
            node("link", &part, &[(&side, SAME_PLACE), (below, shift(1.0))])
        });
        top.simplify(Flags::all()).unwrap();
        assert_eq!(baked(&top).arrays().indices.len(), 6 * (2 * DEPTH + 1));
        assert_eq!(top.triangles().unwrap().to_vec().unwrap().len(), 2 * (2 * DEPTH + 1));
        assert!(twig.add_child(&top, SAME_PLACE).is_err());
    });
}

#[test]
fn many_ways_into_one_long_chain_follow_it_once() {
    on_a_small_stack(|| {
        let root = node("", &[], &[]);
        let top = chain(|below| {
            root.add_child(below, SAME_PLACE).unwrap();
            node("", &[], &[(below, shift(1.0))])
        });
        drop(top);
        assert_eq!(baked(&root).arrays().positions.last(), Some(&[DEPTH as f32, 1.0, 0.0]));
        root.simplify(Flags::all()).unwrap();
        assert!(children(&root).iter().all(|child| child.read().name() == b"end"));
    });
}

#[test]
fn instancing_a_large_assembly_from_the_top_down_searches_it_seldom() {
    let (assembly, bolt) = (node("assembly", &[], &[]), leaf("bolt"));
    (0..DEPTH).for_each(|_| {
        assembly.add_child(&node("", &[], &[(&bolt, SAME_PLACE)]), SAME_PLACE).unwrap()
    });
    let root = node("", &[], &[]);
    let bottom = (0..DEPTH).fold(root.clone(), |above, _| {
        let next = node("", &[], &[]);
        above.add_child(&next, SAME_PLACE).unwrap();
        next.add_child(&assembly, SAME_PLACE).unwrap();
        next
    });
    assert!(bottom.add_child(&root, SAME_PLACE).is_err());
}

#[test]
fn many_materials_with_copies_of_a_large_texture_are_told_apart() {
    let image = vec![7; 16 << 20];
    let (copies, shape) = ([(); 2].map(|()| Texture::new(&image).ok()), square());
    let root = node("", &[], &[]);
    for number in 0..60_000 {
        let material = material(|it| {
            it[Role::Roughness].value[0] = (number / 2) as f32;
            it[Role::BaseColor].map = copies[number % 2].clone();
        });
        root.add_part(Part { material, ..triangles(&shape, 3 * (number as u32 % 2), 3) }).unwrap();
    }
    assert_eq!(parts(&flat(&root)).len(), 30_000);
    root.simplify(Flags::all()).unwrap();
    assert_eq!((parts(&root).len(), triangle_count(&root)), (30_000, 60_000));
}

#[test]
fn many_parts_on_one_large_array_cost_only_their_own_vertices() {
    let (count, vertices) = (10_000, 1_000_000);
    let positions: Vec<_> = (0..vertices).map(|x| [x as f32, 0.0, 0.0]).collect();
    let indices: Vec<_> = (0..count).flat_map(|at| [at, vertices / 2, vertices - 1 - at]).collect();
    let arrays = Arrays { positions: &positions, indices: &indices, ..Arrays::default() };
    let copies = [(); 2].map(|()| Geometry::new(&arrays).unwrap());
    let root = node("", &[], &[]);
    (0..count)
        .rev()
        .for_each(|at| root.add_part(triangles(&copies[at as usize % 2], 3 * at, 3)).unwrap());
    assert_eq!(baked(&root).arrays().positions.len(), 30_000);
    root.simplify(Flags::all()).unwrap();
    assert_eq!(parts(&root), [triangles(&copies[1], 0, 30_000)]);
}
