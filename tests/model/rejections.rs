//! The checker rejects wrong output, one kind of fault at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};

use trireme::model::{
    Arrays, Batch, Geometry, Model, ModelFlags, Part, PartFlags, Primitive, Role,
    SimplifyFlags as Flags,
};

use crate::checker::{Drawing, assert_simplified, check_flattened};
use crate::shapes::*;

fn is_rejected(check: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(check)).is_err()
}

/// A tile whose arrays have had a `change`.
fn altered(change: fn(&mut Arrays)) -> Part {
    let square = square();
    let mut arrays = square.arrays();
    change(&mut arrays);
    triangles(&Geometry::new(&arrays).unwrap(), 0, 6)
}

#[test]
fn a_drawing_that_differs_is_rejected() {
    let differs =
        |model: &Model| is_rejected(|| Drawing::of(model).assert_same(&Drawing::of(&leaf(""))));
    let of_parts = |parts: &[Part]| node("", parts, &[]);
    let red = material(|it| it[Role::BaseColor].value[1] = 0.0);
    let hidden = flagged("", ModelFlags::NO_SPATIAL_QUERY, &[tile()], &[]);
    let wrong = [
        ("a lost triangle", of_parts(&[triangles(&square(), 0, 3)])),
        ("a part drawn twice", of_parts(&[tile(), tile()])),
        ("a reversed triangle", of_parts(&[altered(|it| it.indices = &[0, 2, 1, 2, 1, 3])])),
        ("wrong normals", of_parts(&[altered(|it| it.normals = &[[0.0, 0.01, 1.0]; 4])])),
        ("lost normals", of_parts(&[altered(|it| it.normals = &[])])),
        ("another material", of_parts(&[Part { material: red, ..tile() }])),
        ("another layer", of_parts(&[Part { layer: 1, ..tile() }])),
        ("other part flags", of_parts(&[Part { flags: PartFlags::BACK_FACES, ..tile() }])),
        ("a moved part", node("", &[], &[(&leaf(""), shift(1e-6))])),
        ("other model flags", node("", &[], &[(&hidden, SAME_PLACE)])),
    ];
    assert!(!differs(&of_parts(&[altered(|it| it.indices = &[1, 3, 2, 1, 2, 0])])));
    for (fault, model) in wrong {
        assert!(differs(&model), "{fault}");
    }
}

#[test]
fn a_step_that_is_left_undone_is_rejected() {
    let shape = square();
    let halves = [triangles(&shape, 0, 3), triangles(&shape, 3, 3)];
    let holding = |children: &[Model]| {
        node("", &[], &children.iter().map(|child| (child, SAME_PLACE)).collect::<Vec<_>>())
    };
    let undone = [
        (Flags::REMOVE_EMPTY_PARTS, node("", &[empty_part()], &[])),
        (Flags::REMOVE_REDUNDANT, node("", &[Part { flags: PartFlags::OPAQUE, ..tile() }], &[])),
        (Flags::REMOVE_REDUNDANT, holding(&[leaf(""), leaf("named")])),
        (Flags::REMOVE_REDUNDANT, holding(&[leaf("named")])),
        (Flags::SORT_PARTS, node("", &[halves[1].clone(), halves[0].clone()], &[])),
        (Flags::SORT_PARTS, node("", &[tile(), Part { layer: 1, ..tile() }, tile()], &[])),
        (Flags::MERGE_PARTS, node("", &halves, &[])),
        (Flags::REPLACE_EQUIVALENT, node("", &[tile(), tile()], &[])),
        (Flags::REMOVE_EMPTY_CHILDREN, holding(&[node("", &[], &[])])),
        (Flags::SORT_CHILDREN, holding(&[leaf("b"), leaf("a")])),
    ];
    for (step, model) in undone {
        let flags = step | Flags::PROCESS_THIS;
        assert!(is_rejected(|| assert_simplified(&model, flags)), "{step:?}");
        model.simplify(flags).unwrap();
        assert_simplified(&model, flags);
    }
}

#[test]
fn a_model_that_draws_the_same_but_is_not_flat_is_rejected() {
    let strip = Part::new(&square(), Batch::indices(Primitive::TriangleStrip, 0, 3));
    let half = triangles(&square(), 0, 3);
    let wrong = [
        ("a child that was not baked", node("", &[], &[(&leaf(""), SAME_PLACE)])),
        ("two draws that could be one", node("", &[tile(), tile()], &[])),
        ("a strip", node("", &[strip], &[])),
        ("unused vertices", node("", &[half], &[])),
        ("long normals", node("", &[altered(|it| it.normals = &[[0.0, 0.0, 2.0]; 4])], &[])),
    ];
    for (fault, model) in wrong {
        check_flattened(&model, &flat(&model));
        assert!(is_rejected(|| check_flattened(&model, &model)), "{fault}");
    }
    assert!(is_rejected(|| check_flattened(&leaf("name"), &leaf(""))), "a lost name");
}
