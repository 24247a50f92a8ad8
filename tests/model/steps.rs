//! Each flag of simplify by itself, and the faults that users of other tools meet.

use trireme::model::{
    Arrays, Batch, DAffine3, Error, Geometry, Material, MaterialSlot, Model, ModelFlags, Part,
    PartFlags, Primitive, Role, SimplifyFlags as Flags, Texture,
};

use crate::checker::{check_simplify, children, snapshot};
use crate::shapes::*;

/// Runs one step on the model itself.
fn step(model: &Model, step: Flags) {
    check_simplify(std::slice::from_ref(model), step | Flags::PROCESS_THIS);
}

fn parts_after(flags: Flags, given: &[Part]) -> Vec<Part> {
    let model = node("", given, &[]);
    step(&model, flags);
    parts(&model)
}

fn texture(path: &str) -> Option<Texture> {
    Texture::new(path.as_bytes()).ok()
}

#[test]
fn a_step_runs_only_when_its_flag_is_set() {
    let shape = square();
    let lines = Part {
        flags: PartFlags::BACK_FACES,
        ..Part::new(&shape, Batch::indices(Primitive::Lines, 0, 2))
    };
    let halves = [triangles(&shape, 0, 3), triangles(&shape, 3, 3)];
    let work = [
        (Flags::REMOVE_EMPTY_PARTS, node("", &[empty_part()], &[])),
        (Flags::REMOVE_REDUNDANT, node("", &[lines], &[(&leaf(""), SAME_PLACE)])),
        (Flags::MERGE_PARTS, node("", &halves, &[])),
        (Flags::SORT_PARTS, node("", &[triangles(&shape, 0, 6), triangles(&shape, 0, 3)], &[])),
        (Flags::REPLACE_EQUIVALENT, node("", &[tile(), tile()], &[])),
        (Flags::REMOVE_EMPTY_CHILDREN, node("r", &[], &[(&node("", &[], &[]), SAME_PLACE)])),
        (
            Flags::SORT_CHILDREN,
            node("", &[], &[(&leaf("b"), SAME_PLACE), (&leaf("a"), SAME_PLACE)]),
        ),
    ];
    for (flag, model) in work {
        let mut others = Flags::all() - flag;
        if flag == Flags::REMOVE_REDUNDANT || flag == Flags::SORT_CHILDREN {
            others -= Flags::REPLACE_EQUIVALENT;
        }
        let before = snapshot(&model);
        model.simplify(others).unwrap();
        assert_eq!(snapshot(&model), before, "all but {flag:?}");
        step(&model, flag);
        assert_ne!(snapshot(&model), before, "{flag:?}");
    }
}

#[test]
fn the_process_flags_reach_as_deep_as_they_say() {
    let reaches = [
        (0, [false, false, false]),
        (128, [true, false, false]),
        (256, [false, true, false]),
        (384, [true, true, false]),
        (512, [false, false, false]),
        (640, [true, false, false]),
        (768, [false, true, true]),
        (896, [true, true, true]),
    ];
    for (reach, expected) in reaches {
        let untidy = [tile(), empty_part()];
        let grandchild = node("c", &untidy, &[]);
        let child = node("b", &untidy, &[(&grandchild, SAME_PLACE)]);
        let levels = [node("a", &untidy, &[(&child, SAME_PLACE)]), child, grandchild];
        check_simplify(&levels, Flags::from_bits_truncate(reach | 127));
        assert_eq!(levels.map(|level| parts(&level).len() == 1), expected, "flags {reach}");
    }
}

#[test]
fn four_kinds_of_part_are_empty() {
    let nothing = Geometry::new(&Arrays::default()).unwrap();
    let unindexed =
        Geometry::new(&Arrays { positions: &[[0.0; 3]; 3], ..Arrays::default() }).unwrap();
    let drawn = Part::new(&unindexed, Batch::vertices(Primitive::Triangles, 0, 3));
    let given = [
        empty_part(),
        Part { geometry: None, ..tile() },
        drawn.clone(),
        Part::new(&nothing, drawn.batch),
        triangles(&unindexed, 0, 3),
    ];
    assert_eq!(parts_after(Flags::REMOVE_EMPTY_PARTS, &given), [drawn]);
}

#[test]
fn flags_without_effect_are_cleared() {
    let arrays = Arrays {
        positions: &[[0.0; 3]; 3],
        colors: &[[0.5; 4]; 3],
        indices: &[0, 1, 2],
        ..Arrays::default()
    };
    let glass = material(|it| it[Role::BaseColor].value[3] = 0.5);
    let cutout = material(|it| it[Role::Opacity].map = texture("leaf"));
    let cases = [
        (tile(), 0b1_1111, 0b1_0011),
        (Part::new(&square(), Batch::indices(Primitive::Points, 0, 1)), 3, 0),
        (Part { material: glass.clone(), ..tile() }, 12, 8),
        (Part { material: glass, ..tile() }, 4, 4),
        (Part { material: cutout, ..tile() }, 4, 4),
        (triangles(&Geometry::new(&arrays).unwrap(), 0, 3), 8, 8),
    ];
    for (part, before, after) in cases {
        let [before, after] = [before, after]
            .map(PartFlags::from_bits_retain)
            .map(|flags| [Part { flags, ..part.clone() }]);
        assert_eq!(parts_after(Flags::REMOVE_REDUNDANT, &before), after);
    }
}

#[test]
fn clearing_a_field_for_one_part_leaves_the_material_to_others() {
    let ghost = material(|it| {
        it.line_thickness = 3.0;
        it[Role::BaseColor] = MaterialSlot {
            value: [1.0, 0.0, 0.0, 1e-6],
            map: texture("oak"),
            channel: 0,
            flags: 7,
        };
    });
    let wire = Part::new(&square(), Batch::indices(Primitive::LineStrip, 0, 3));
    let wire = Part { material: ghost.clone(), flags: PartFlags::OPAQUE, ..wire };
    let face = Part { material: ghost.clone(), ..tile() };
    let after = parts_after(Flags::REMOVE_REDUNDANT, &[face.clone(), wire, face]);
    let cleared = after[0].material.properties();
    assert_eq!(
        (&cleared[Role::BaseColor], cleared.line_thickness),
        (&MaterialSlot::default(), 1.0)
    );
    assert_eq!((&after[1].material, &after[2].material), (&ghost, &after[0].material));
}

#[test]
fn only_a_scalar_with_a_map_keeps_its_channel() {
    let material = material(|it| {
        it.slots.iter_mut().for_each(|slot| (slot.map, slot.channel) = (texture("oak"), 2));
        it[Role::Roughness].map = None;
    });
    let after = parts_after(Flags::REMOVE_REDUNDANT, &[Part { material, ..tile() }]);
    let channels = after[0].material.properties().slots.each_ref().map(|slot| slot.channel);
    assert_eq!(channels, [0, 2, 0, 2, 2, 0, 2, 2, 0, 0, 2, 0, 2]);
}

#[test]
fn parts_sort_into_groups_by_first_appearance_and_then_by_batch() {
    let shape = square();
    let part = |layer, zero, primitive, first, count| Part {
        layer,
        ..Part::new(&shape, Batch { primitive, zero, first, count })
    };
    let sorted = [
        part(5, Some(0), Primitive::Points, 4, 1),
        part(5, Some(0), Primitive::Lines, 0, 2),
        part(5, Some(0), Primitive::Lines, 0, 4),
        part(5, Some(0), Primitive::Lines, 2, 2),
        part(5, Some(1), Primitive::Points, 0, 1),
        part(5, None, Primitive::Points, 0, 1),
        part(-1, Some(0), Primitive::Points, 0, 1),
    ];
    let shuffled = [5, 6, 3, 0, 4, 2, 1].map(|at| sorted[at].clone());
    assert_eq!(parts_after(Flags::SORT_PARTS, &shuffled), sorted);
}

#[test]
fn adjacent_lists_merge_across_equivalent_geometries_but_strips_do_not() {
    let (shape, twin) = (square(), square());
    let halves = [triangles(&shape, 0, 3), triangles(&twin, 3, 3)];
    assert_eq!(parts_after(Flags::MERGE_PARTS, &halves), [triangles(&shape, 0, 6)]);

    let strips =
        [0, 3].map(|first| Part::new(&shape, Batch::indices(Primitive::TriangleStrip, first, 3)));
    assert_eq!(parts_after(Flags::MERGE_PARTS, &strips), strips);

    let apart = [halves[1].clone(), Part { layer: 1, ..tile() }, halves[0].clone()];
    assert_eq!(parts_after(Flags::MERGE_PARTS, &apart), apart);
    assert_eq!(parts_after(Flags::MERGE_PARTS | Flags::SORT_PARTS, &apart).len(), 2);
}

#[test]
fn equal_meshes_are_shared_and_keep_their_own_materials() {
    let painted = |red: f32| {
        let material = material(|it| {
            it[Role::BaseColor] = MaterialSlot {
                value: [red, 0.0, 0.0, 1.0],
                map: texture("oak"),
                ..MaterialSlot::default()
            };
        });
        Part { material, ..tile() }
    };
    // Zero and minus zero are not equal bit for bit.
    let given = [painted(0.0), painted(-0.0), painted(0.0)];
    let leaves = given.clone().map(|part| node("leaf", &[part], &[]));
    let root = node("", &[], &leaves.each_ref().map(|leaf| (leaf, SAME_PLACE)));
    check_simplify(&[root], Flags::all());
    let [first, second, third] = leaves.map(|leaf| parts(&leaf).remove(0));
    assert_eq!([&first, &third], [&given[0]; 2]);
    assert_eq!(second.geometry, first.geometry);
    let base = |material: &Material| material.properties()[Role::BaseColor].clone();
    assert_eq!(base(&second.material).map, base(&first.material).map);
    assert!(base(&second.material).value[0].is_sign_negative());
}

#[test]
fn a_child_emptied_below_is_dropped_named_or_not() {
    let hollow = node("hollow", &[], &[(&node("inner", &[empty_part()], &[]), shift(1.0))]);
    let root = node("", &[], &[(&hollow, SAME_PLACE), (&leaf("kept"), SAME_PLACE)]);
    check_simplify(std::slice::from_ref(&root), Flags::all());
    assert_eq!(
        (root.read().name(), parts(&root).len(), children(&root)),
        (&b"kept"[..], 1, vec![])
    );
}

#[test]
fn children_sort_by_name_then_most_parts_then_most_children() {
    let sorted = [
        leaf(""),
        leaf("Z"),
        node("a", &[tile(), tile()], &[]),
        node("a", &[tile()], &[(&leaf("x"), SAME_PLACE)]),
        leaf("a"),
        leaf("a"),
        leaf("assembly/10"),
        leaf("assembly/9"),
        leaf("é"),
    ];
    let root =
        node("", &[], &[8, 4, 7, 3, 0, 5, 6, 2, 1].map(|at| (&sorted[at], shift(at as f64))));
    step(&root, Flags::SORT_CHILDREN);
    assert_eq!(children(&root), sorted);
}

#[test]
fn a_dissolved_child_gives_its_place_to_its_edges_and_still_draws() {
    let [a, b, c, d] = ["a", "b", "c", "d"].map(leaf);
    let (own, joined) = (tile(), tile());
    let middle = node("", std::slice::from_ref(&joined), &[(&b, shift(1.0)), (&c, shift(2.0))]);
    let root = node(
        "",
        std::slice::from_ref(&own),
        &[(&a, SAME_PLACE), (&middle, SAME_PLACE), (&d, SAME_PLACE)],
    );
    check_simplify(&[root.clone(), middle], Flags::REMOVE_REDUNDANT | Flags::PROCESS_THIS);
    assert_eq!((parts(&root), children(&root)), (vec![own, joined], vec![a, b, c, d]));
}

#[test]
fn shear_survives_the_joining_of_a_stretch_and_a_turn() {
    let turn =
        DAffine3::from_cols_array(&[1.0, 1.0, 0.0, -1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 3.0]);
    let end = leaf("end");
    let root = node("", &[], &[(&node("", &[], &[(&end, turn)]), scaling(3.0, 1.0, 1.0))]);
    step(&root, Flags::REMOVE_REDUNDANT);
    let sheared = [3.0, 1.0, 0.0, -3.0, 1.0, 0.0, 0.0, 0.0, 1.0, 3.0, 2.0, 3.0];
    assert_eq!(snapshot(&root).2, [(end, DAffine3::from_cols_array(&sheared))]);
}

#[test]
fn units_count_towards_the_transform() {
    let in_halves = |edges: &[(&Model, DAffine3)]| {
        let model = Model::new("", ModelFlags::empty(), 0.5).unwrap();
        model.add_part(tile()).unwrap();
        edges.iter().for_each(|&(child, transform)| model.add_child(child, transform).unwrap());
        model
    };
    let (end, smaller) = (leaf("end"), in_halves(&[]));
    let same_size = in_halves(&[(&end, shift(8.0))]);
    let root = node("", &[], &[(&smaller, SAME_PLACE), (&same_size, scaling(2.0, 2.0, 2.0))]);
    step(&root, Flags::REMOVE_REDUNDANT);
    assert_eq!(
        snapshot(&root).2,
        [(smaller, SAME_PLACE), (end, shift(8.0) * scaling(2.0, 2.0, 2.0))]
    );
}

#[test]
fn names_flags_variants_and_instances_are_not_joined_away() {
    let instance = leaf("");
    let hidden = flagged("", ModelFlags::NO_SPATIAL_QUERY, &[tile()], &[]);
    let edges =
        [&leaf("named"), &hidden, &instance, &instance].map(|child| (child.clone(), SAME_PLACE));
    let edges = edges.each_ref().map(|(child, transform)| (child, *transform));
    let group = flagged("", ModelFlags::GROUP, &[], &[(&leaf(""), SAME_PLACE)]);
    for model in [node("", &[], &edges), node("outer", &[], &edges[..1]), group] {
        let before = snapshot(&model);
        step(&model, Flags::REMOVE_REDUNDANT);
        assert_eq!(snapshot(&model), before);
    }
}

#[test]
fn a_parent_outside_the_call_does_not_make_a_child_shared() {
    let child = leaf("wheel");
    let nodes = [node("", &[], &[(&child, SAME_PLACE)]), node("", &[], &[(&child, shift(1.0))])];
    check_simplify(&nodes, Flags::all());
    assert_eq!((nodes[0].read().name(), children(&nodes[0])), (&b"wheel"[..], vec![]));
    assert_eq!(children(&nodes[1]), [child]);
}

#[test]
fn a_failure_in_a_later_round_undoes_the_earlier_ones() {
    // The root can go past `way` only once a first round has found that `husk` holds nothing.
    let huge = scaling(1e200, 1.0, 1.0);
    let husk = node("", &[], &[(&node("", &[], &[]), SAME_PLACE)]);
    let way = node("", &[], &[(&leaf("end"), huge), (&husk, SAME_PLACE)]);
    let nodes = [node("", &[empty_part()], &[(&way, huge), (&way, huge)]), way];
    let before = nodes.each_ref().map(snapshot);
    for flags in [Flags::all() - Flags::PROCESS_RECURSIVELY, Flags::all()] {
        assert_eq!(nodes[0].simplify(flags), Err(Error::TransformOverflow));
        assert_eq!(nodes.each_ref().map(snapshot), before);
    }
}
