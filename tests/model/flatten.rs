//! What flatten does with particular hierarchies.

use trireme::geometry::DVec3;
use trireme::model::{
    Arrays, Batch, DAffine3, Error, Geometry, Model, ModelFlags, Part, Primitive, Role,
};
use trireme::threads::Threads;

use crate::checker::{check_flattened, snapshot};
use crate::shapes::*;

fn placed(transform: DAffine3) -> Model {
    node("", &[], &[(&leaf(""), transform)])
}

/// The z of the right-hand normal of each triangle.
fn facing(geometry: &Geometry) -> Vec<f32> {
    let Arrays { positions, indices, .. } = geometry.arrays();
    let turn = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    indices.as_chunks().0.iter().map(turn).collect()
}

#[test]
fn a_mirrored_part_is_not_inside_out() {
    let mirror = scaling(-1.0, 1.0, 1.0);
    let twice = node("", &[], &[(&placed(mirror), mirror)]);
    for (model, z) in [(placed(mirror), 1.0), (twice, 1.0), (placed(scaling(1.0, 1.0, -1.0)), -1.0)]
    {
        let geometry = baked(&model);
        assert_eq!(facing(&geometry), [z; 2]);
        assert_eq!(geometry.arrays().normals, [[0.0, 0.0, z]; 4]);
    }
}

#[test]
fn the_triangles_of_a_strip_all_face_one_way() {
    let strip = Part::new(&square(), Batch::vertices(Primitive::TriangleStrip, 0, 4));
    assert_eq!(facing(&baked(&node("", &[strip], &[]))), [1.0; 2]);
}

#[test]
fn normals_stay_perpendicular_at_any_scale() {
    // z grows by 3 for each 4 of x.
    let slope =
        DAffine3::from_cols_array(&[4.0, 0.0, 3.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    for size in [1e-300, 1e-120, 1.0, 1e30] {
        let geometry = baked(&placed(scaling(size, size, size) * slope));
        assert_eq!(geometry.arrays().normals, [[-0.6, 0.0, 0.8]; 4]);
    }
    assert_eq!(baked(&placed(scaling(2.0, 2.0, 0.0))).arrays().normals, [[0.0, 0.0, 1.0]; 4]);
    assert_eq!(baked(&placed(scaling(0.0, 1.0, 1.0))).arrays().normals, [[0.0; 3]; 4]);
}

#[test]
fn every_vertex_is_baked_whatever_their_count() {
    let turn = DAffine3::from_cols_array(&[0., 2., 0., 0., 0., 2., 2., 0., 0., 1., 2., 3.]);
    for count in (1..40).chain([3001]) {
        let positions: Vec<_> =
            (0..count).map(|n| [n as f32, -(n as f32), 0.5 + n as f32]).collect();
        let normals: Vec<_> =
            (0..count).map(|n| [0, 1, 2].map(|k| f32::from(n % 3 == k))).collect();
        let arrays = Arrays { positions: &positions, normals: &normals, ..Arrays::default() };
        let batch = Batch::vertices(Primitive::Points, 0, count);
        let points = node("", &[Part::new(&Geometry::new(&arrays).unwrap(), batch)], &[]);
        let geometry = baked(&node("", &[], &[(&points, turn)]));
        let moved = positions.iter().map(|[x, y, z]| [2.0 * z + 1.0, 2.0 * x + 2.0, 2.0 * y + 3.0]);
        assert!(moved.eq(geometry.arrays().positions.iter().copied()));
        assert!(normals.iter().map(|&[x, y, z]| [z, x, y]).eq(geometry.arrays().normals.to_vec()));
    }
}

#[test]
fn offsets_that_cancel_lose_nothing() {
    let root = node("", &[], &[(&placed(shift(1e12 + 0.25)), shift(-1e12))]);
    assert_eq!(baked(&root).arrays().positions[1], [1.25, 0.0, 0.0]);
}

/// Where a surveyor's coordinates put a building site, in metres.
const SITE: DVec3 = DVec3::new(431_987.21, 5_412_345.68, 112.5);

/// A square with sides of `size` at each of `places`.
fn squares(size: f64, places: &[DVec3]) -> Model {
    let (tile, scale) = (leaf(""), scaling(size, size, size));
    let edges = places.iter().map(|&place| (&tile, DAffine3::from_translation(place) * scale));
    node("site", &[], &edges.collect::<Vec<_>>())
}

#[test]
fn small_parts_far_from_the_origin_keep_their_shape() {
    for (size, spread) in [(0.3, 0.0), (0.3, 150.0), (0.002, 1.0), (40.0, 2000.0)] {
        let places = [0.0, 0.37, -1.0].map(|along| SITE + spread * along);
        let site = squares(size, &places);
        let hidden = flagged("", ModelFlags::NO_SPATIAL_QUERY, &[], &[]);
        site.add_child(&hidden, DAffine3::from_translation(SITE)).unwrap();
        // Flattening the result again must lose nothing either, though its one part is wide.
        for flat in [flat(&site), flat(&flat(&site))] {
            let (name, own, edges) = snapshot(&flat);
            let [(holder, offset), other] = &edges[..] else { panic!("not two children") };
            assert_eq!((&name[..], own.len()), (&b"site"[..], 0));
            assert_eq!(other, &(hidden.clone(), DAffine3::from_translation(SITE)));
            let geometry = parts(holder).remove(0).geometry.unwrap();
            assert_eq!(geometry.arrays().positions.len(), 12);
            for (at, position) in geometry.arrays().positions.iter().enumerate() {
                let corner = DVec3::new((at % 2) as f64, (at / 2 % 2) as f64, 0.0);
                let drawn = offset.transform_point3(position.map(f64::from).into());
                assert!(drawn.distance(places[at / 4] + size * corner) < 1e-4 * size, "{drawn}");
            }
        }
    }
}

/// Where `flat` and its children draw each vertex.
fn drawn_vertices(flat: &Model) -> Vec<DVec3> {
    let nodes = [(flat.clone(), SAME_PLACE)].into_iter().chain(snapshot(flat).2);
    let mut drawn = Vec::new();
    for (model, offset) in nodes {
        for part in parts(&model) {
            let geometry = part.geometry.unwrap();
            let positions = geometry.arrays().positions.iter();
            drawn.extend(positions.map(|at| offset.transform_point3(at.map(f64::from).into())));
        }
    }
    drawn
}

#[test]
fn small_parts_far_from_each_other_keep_their_shape() {
    let along = |step: f64, count| (0..count).map(|at| SITE * step * f64::from(at)).collect();
    let spreading = (0..60).map(|at| DVec3::new(1.1, -0.7, 0.3) * 1.5f64.powi(at)).collect();
    let layouts: [(Vec<DVec3>, _); 4] = [
        (vec![SITE, -SITE, SITE + 7.7], 2..=2),
        (along(1.0, 2), 1..=1),
        (along(1e-4, 300), 27..=64),
        (spreading, 20..=50),
    ];
    for (places, regions) in layouts {
        let flat = flat(&squares(0.3, &places));
        assert!(regions.contains(&snapshot(&flat).2.len()), "{}", snapshot(&flat).2.len());
        let drawn = drawn_vertices(&flat);
        assert_eq!(drawn.len(), 4 * places.len());
        for corner in [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::X + DVec3::Y] {
            for wanted in places.iter().map(|place| place + 0.3 * corner) {
                assert!(drawn.iter().any(|at| at.distance(wanted) <= 0.3e-3), "{wanted}");
            }
        }
    }
}

#[test]
fn each_region_has_only_its_own_draws() {
    let root = node("", &[], &[]);
    for layer in 0..400 {
        let tiles = [Part { layer, ..tile() }, tile(), Part { layer, ..tile() }];
        let place = DAffine3::from_translation(SITE * f64::from(layer + 1));
        root.add_child(&node("", &tiles, &[]), place * scaling(0.3, 0.3, 0.3)).unwrap();
    }
    let (_, own, edges) = snapshot(&flat(&root));
    assert_eq!((own.len(), edges.len()), (0, 400));
    for (layer, (region, _)) in (0..).zip(edges) {
        let draws: Vec<_> = parts(&region).iter().map(|it| (it.layer, it.batch.count)).collect();
        assert_eq!(draws, if layer == 0 { vec![(0, 18)] } else { vec![(layer, 12), (0, 6)] });
    }
}

#[test]
fn an_offset_that_would_not_help_adds_no_node() {
    let point = node("", &[Part::new(&square(), Batch::vertices(Primitive::Points, 1, 1))], &[]);
    let unharmed = [
        squares(0.3, &[SITE / 10_000.0]),
        squares(5000.0, &[SITE]),
        // Floats hold these corners exactly.
        squares(1.0, &[SITE.round()]),
        node("", &[], &[(&point, DAffine3::from_translation(SITE))]),
    ];
    for model in &unharmed {
        let (_, parts, edges) = snapshot(&flat(model));
        assert_eq!((parts.len(), edges.len()), (1, 0));
    }
}

#[test]
fn only_the_vertices_in_use_are_copied() {
    let positions: Vec<_> = (0..100).map(|x| [x as f32, 0.0, 0.0]).collect();
    let indices = [90, 7, 50, 12, 11, 10];
    let shape =
        Geometry::new(&Arrays { positions: &positions, indices: &indices, ..Arrays::default() })
            .unwrap();
    let geometry = baked(&node("", &[triangles(&shape, 0, 3), triangles(&shape, 3, 3)], &[]));
    let Arrays { positions, indices: copied, .. } = geometry.arrays();
    assert_eq!(positions.len(), 6);
    assert!(copied.iter().map(|&at| positions[at as usize][0] as u32).eq(indices));
}

#[test]
fn a_flagged_descendant_is_shared_under_its_composed_transform() {
    let variants = flagged("lod", ModelFlags::GROUP, &[], &[(&leaf("near"), SAME_PLACE)]);
    let holder = node("holder", &[], &[(&variants, shift(1.0))]);
    let root = node("root", &[], &[(&holder, shift(10.0)), (&holder, shift(20.0))]);
    let edges = vec![(variants.clone(), shift(11.0)), (variants, shift(21.0))];
    assert_eq!(snapshot(&flat(&root)), (b"root".to_vec(), vec![], edges));
    assert_eq!(root.triangles().unwrap().count(), 0);
}

#[test]
fn an_explosion_of_instances_is_refused() {
    let refusal = |model: &Model| model.flatten(Threads::ONE).err();
    for levels in [29, 40, 200] {
        let model = doubled(&leaf(""), levels);
        assert_eq!(refusal(&model), Some(Error::TooMany("corners")));
        assert_eq!(model.triangles().err(), Some(Error::TooMany("corners")));
    }
    assert_eq!(doubled(&leaf(""), 28).triangles().unwrap().count(), 1 << 29);
    let hidden = flagged("", ModelFlags::NO_SPATIAL_QUERY, &[], &[]);
    assert_eq!(refusal(&doubled(&hidden, 31)), Some(Error::TooMany("edges")));
}

#[test]
fn countless_instances_of_nothing_cost_nothing() {
    let hollow = doubled(&node("", &[empty_part()], &[]), 200);
    assert_eq!(baked(&node("", &[tile()], &[(&hollow, SAME_PLACE)])).arrays().indices.len(), 6);
}

#[test]
fn results_that_overflow_are_refused() {
    let (far, huge) = (placed(shift(1e39)), scaling(1e200, 1.0, 1.0));
    assert_eq!(far.flatten(Threads::ONE), Err(Error::CoordinateOverflow));
    let longest = placed(scaling(f64::from(f32::MAX) + 1e31, 1.0, 1.0));
    assert_eq!(baked(&longest).arrays().positions[1][0], f32::MAX);
    assert!(placed(shift(-f64::from(f32::MAX) - 1.1e31)).flatten(Threads::ONE).is_err());
    let beyond = node("", &[], &[(&placed(huge), huge)]);
    assert_eq!(beyond.flatten(Threads::ONE), Err(Error::TransformOverflow));
    assert_eq!(beyond.triangles().unwrap().to_vec(), Err(Error::TransformOverflow));
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let red = Part { material: material(|it| it[Role::BaseColor].value[1] = 0.0), ..tile() };
    let hidden = flagged("", ModelFlags::NO_SPATIAL_QUERY, &[tile()], &[]);
    let turn = DAffine3::from_rotation_y(0.3) * scaling(-1.0, 2.0, 1.0);
    let unit = node("", &[red], &[(&leaf(""), turn), (&hidden, turn), (&leaf(""), shift(0.1))]);
    check_flattened(&unit, &unit.flatten(Threads::at_most(4)).unwrap());
    let model =
        node("", &[tile()], &[(&doubled(&unit, 15), turn), (&doubled(&unit, 14), shift(0.7))]);
    let contents = |threads| {
        let (_, parts, edges) = snapshot(&model.flatten(Threads::at_most(threads)).unwrap());
        let arrays = parts.iter().flat_map(|part| &part.geometry).map(Geometry::arrays);
        let arrays: Vec<_> = arrays
            .map(|it| (it.positions.to_vec(), it.normals.to_vec(), it.indices.to_vec()))
            .collect();
        (arrays, edges)
    };
    let alone = contents(1);
    assert!([2, 3, 4].into_iter().all(|threads| contents(threads) == alone));
}
