//! Welding, rings, splits and updates, against a simple model of the same mesh.

mod calls;
mod oracle;
mod pair;
mod shapes;

use pair::{Pair, add, all_rings};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use shapes::{FaceList, place};
use trireme::topology::{Error, Faces, MAX_NEIGHBORS, Mesh, Slot, Style, Vertex};

/// Checks `faces` however they are batched, then split, then rebuilt and added to.
fn check_thoroughly(faces: &FaceList, random: &mut Pcg64) {
    let expected = all_rings(&mut Pair::of(faces, || false).mesh);
    for odds in [0.0, 0.05, 1.0] {
        let mut pair = Pair::of(faces, || random.random_bool(odds));
        pair.check();
        assert_eq!(all_rings(&mut pair.mesh), expected, "slots depend on when they are read");
        if odds == 0.05 {
            pair.rebuild().unwrap();
            pair.check();
        }
        for _ in 0..2 {
            pair.split_all();
            pair.check();
        }
        pair.rebuild().unwrap();
        for face in faces.iter().take(50) {
            let reversed: Vec<_> = face.iter().rev().map(|&point| place(point)).collect();
            pair.add(&reversed, Style::default());
        }
        pair.check();
        pair.split_all();
        pair.check();
    }
}

#[test]
fn named_shapes_have_the_rings_of_their_half_edges() {
    let random = &mut Pcg64::seed_from_u64(1);
    for faces in [
        shapes::bow_tie(),
        shapes::book(3, |page| page != 1),
        shapes::book(200, |_| true),
        shapes::book(300, |_| random.random_bool(0.5)),
        shapes::moebius_strip(6),
        shapes::fan(300, 300),
        shapes::shuffled(shapes::fan(300, 301), random),
        shapes::shuffled(shapes::grid(25), random),
        vec![vec![0, 0, 1], vec![0, 1, 0], vec![2, 3, 3, 4, 2], vec![5, 6], vec![]],
        vec![vec![0, 1, 0, 1], vec![1, 2, 0, 1, 3, 0], vec![1, 0, 4], vec![1, 0, 5]],
    ] {
        check_thoroughly(&faces, random);
    }
}

#[test]
fn random_soup_has_the_rings_of_its_half_edges() {
    for seed in 0..400 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let (faces, points) = (random.random_range(1..90), random.random_range(3..40));
        let soup = shapes::soup(faces, points, random.random_range(3..10), random);
        check_thoroughly(&soup, random);
    }
}

#[test]
fn any_sequence_of_calls_keeps_the_mesh_right() {
    for seed in 0..300 {
        let (random, mut pair) = (&mut Pcg64::seed_from_u64(seed), Pair::default());
        let (step, offset) =
            ([1.0, 0.37, 1e-40, 1e30][seed as usize % 4], [0.0, 5e5][seed as usize % 3 / 2]);
        for _ in 0..150 {
            calls::sound(&mut pair, step, offset, random);
        }
        pair.check();
    }
}

#[test]
fn an_update_flags_exactly_what_moved_and_what_it_touches() {
    let random = &mut Pcg64::seed_from_u64(2);
    let Pair { mut mesh, oracle } = Pair::of(&shapes::soup(60, 150, 6, random), || false);
    let mut positions = oracle.positions;
    for odds in [0.03, 0.5, 0.0] {
        let moved: Vec<_> = positions.iter().map(|_| random.random_bool(odds)).collect();
        positions.iter_mut().zip(&moved).for_each(|(at, &moved)| at[2] += f32::from(moved) * 9.0);
        mesh.update(&positions).unwrap();

        let mut expected: Vec<_> =
            moved.iter().map(|&moved| i32::from(moved) * Vertex::CHANGED).collect();
        for (face, corners) in oracle.faces.iter().enumerate() {
            let changed = corners.iter().any(|&vertex| moved[vertex]);
            assert_eq!(mesh.faces().flags(face), Ok(i32::from(changed) * Faces::CHANGED));
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                expected[a] |= i32::from(changed) * Vertex::FACE_CHANGED;
                expected[a] |= i32::from(moved[b]) * Vertex::NEIGHBOR_CHANGED;
                expected[b] |= i32::from(moved[a]) * Vertex::NEIGHBOR_CHANGED;
            }
        }
        assert_eq!(mesh.vertices().iter().map(|vertex| vertex.flags).collect::<Vec<_>>(), expected);
        let highest = positions.iter().map(|position| position[2]).fold(f32::MIN, f32::max);
        assert_eq!(mesh.vertices().bounds().max[2], highest);
    }
}

#[test]
fn a_ring_fills_to_its_last_slot_and_no_further() -> Result<(), Error> {
    let random = &mut Pcg64::seed_from_u64(3);
    for read in [false, true] {
        let mut mesh = Mesh::default();
        for face in shapes::shuffled(shapes::fan(MAX_NEIGHBORS - 1, MAX_NEIGHBORS), random) {
            add(&mut mesh, &face)?;
            if read {
                mesh.rings()?;
            }
        }
        let hub = mesh.vertices().iter().position(|vertex| vertex.position == place(0)).unwrap();
        let bounds = *mesh.vertices().bounds();
        assert_eq!(add(&mut mesh, &[0, MAX_NEIGHBORS, 99_999]), Err(Error::TooManyNeighbors(hub)));
        assert_eq!(add(&mut mesh, &[0, 1, MAX_NEIGHBORS]), Err(Error::TooManyNeighbors(hub)));
        assert_eq!((mesh.vertices().len(), *mesh.vertices().bounds()), (MAX_NEIGHBORS + 1, bounds));
        assert_eq!(add(&mut mesh, &[0, MAX_NEIGHBORS, 1]), Ok(Some(MAX_NEIGHBORS - 1)));
        let ring = mesh.rings()?.ring(hub)?;
        assert_eq!(ring.len(), MAX_NEIGHBORS);
        assert!(ring.iter().all(|slot| slot.kind == Slot::SMOOTH));
    }
    Ok(())
}

#[test]
fn broken_data_fails_adds_splits_and_updates_and_changes_nothing() -> Result<(), Error> {
    for faces in [shapes::bow_tie(), shapes::book(100, |_| true)] {
        let breakages: [fn(&mut Slot); 5] = [
            |slot| slot.vertex = 1000,
            |slot| slot.face = -1,
            |slot| slot.next = 500,
            |slot| slot.next = 0,
            |slot| slot.previous = -3,
        ];
        for breakage in breakages {
            let mut pair = Pair::of(&faces, || true);
            let whole = pair.mesh.rings()?.ring(0)?[0];
            let mut broken = whole;
            breakage(&mut broken);
            pair.mesh.set_slot(0, 0, broken)?;
            let moved = vec![[1.0; 3]; pair.oracle.positions.len()];
            assert!(add(&mut pair.mesh, &[900, 0, 901]).is_err());
            assert!(pair.mesh.split(0..1).is_err());
            assert!(pair.mesh.update(&moved).is_err());
            pair.mesh.set_slot(0, 0, whole)?;
            pair.check();
        }
    }
    let mut pair = Pair::of(&shapes::bow_tie(), || false);
    pair.mesh.set_corner(1, 1, 2)?;
    assert_eq!(pair.mesh.split(0..5), Err(Error::MissingEdge { vertex: 0, face: 1 }));
    pair.mesh.set_corner(1, 1, 3)?;
    pair.check();
    Ok(())
}

#[test]
fn whatever_the_setters_store_a_call_succeeds_or_changes_nothing() {
    let mut outcomes = [0; 2];
    for seed in 0..300 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut mesh =
            Pair::of(&shapes::soup([8, 90][seed as usize % 2], 7, 5, random), || false).mesh;
        for _ in 0..40 {
            outcomes[usize::from(calls::after_tampering(&mut mesh, random))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn faces_keep_their_own_corners_and_textures_as_they_are_resized() -> Result<(), Error> {
    let (random, mut mesh) = (&mut Pcg64::seed_from_u64(4), Mesh::default());
    let mut expected: Vec<Vec<(i32, [f32; 2])>> = Vec::new();
    for step in 1..3000 {
        let (face, corner) = (random.random_range(0..90), random.random_range(0..8));
        if face >= expected.len() || step % 100 == 0 {
            mesh.set_face_count(face)?;
            expected.resize(face, Vec::new());
        } else if step % 3 == 0 {
            mesh.set_corner_count(face, corner)?;
            expected[face].resize(corner, Default::default());
        } else {
            let texture = [step as f32, 1.0];
            mesh.set_corner(face, corner, step)?;
            mesh.set_texture(face, corner, texture)?;
            let count = expected[face].len().max(corner + 1);
            expected[face].resize(count, Default::default());
            expected[face][corner] = (step, texture);
        }
        let faces = mesh.faces();
        let read = |(face, corners): (usize, &[i32])| -> Vec<_> {
            (0..corners.len()).map(|at| (corners[at], *faces.texture(face, at).unwrap())).collect()
        };
        assert_eq!(faces.iter().enumerate().map(read).collect::<Vec<_>>(), expected);
    }
    Ok(())
}

#[test]
fn the_oracle_rejects_wrong_meshes() {
    /// Changes the first slot of vertex 0.
    fn edit(mesh: &mut Mesh, change: impl Fn(&mut Slot)) -> Result<(), Error> {
        let mut slot = *mesh.rings()?.slot(0, 0)?;
        change(&mut slot);
        mesh.set_slot(0, 0, slot)
    }
    type Fault = fn(&mut Mesh) -> Result<(), Error>;
    let faults: [(&str, Fault); 13] = [
        ("another neighbour", |mesh| edit(mesh, |slot| slot.vertex += 1)),
        ("another face", |mesh| edit(mesh, |slot| slot.face += 1)),
        ("another kind", |mesh| edit(mesh, |slot| slot.kind = Slot::LEFT_ONLY)),
        ("a wrong next", |mesh| edit(mesh, |slot| slot.next = slot.previous)),
        ("a wrong previous", |mesh| edit(mesh, |slot| slot.previous = slot.next)),
        ("a ring that turns clockwise", |mesh| {
            let ring = mesh.rings()?.ring(0)?.to_vec();
            ring.into_iter().enumerate().try_for_each(|(place, slot)| {
                mesh.set_slot(0, place, Slot { next: slot.previous, previous: slot.next, ..slot })
            })
        }),
        ("a missing ring", |mesh| mesh.set_degree(3, 0)),
        ("a moved vertex", |mesh| mesh.set_position(2, [0.5; 3])),
        ("an extra vertex", |mesh| mesh.set_vertex_count(mesh.vertices().len() + 1)),
        ("a copy that was never made", |mesh| mesh.set_next_copy(1, 2)),
        ("a split that never was", |mesh| mesh.vertex_flags_mut(1).map(|it| *it = Vertex::SPLIT)),
        ("another corner", |mesh| mesh.set_corner(1, 1, 5)),
        ("a missing face", |mesh| mesh.set_face_count(5)),
    ];
    for (name, fault) in faults {
        let mut pair = Pair::of(&shapes::fan(6, 6), || false);
        pair.check();
        fault(&mut pair.mesh).unwrap();
        let check = std::panic::AssertUnwindSafe(|| pair.check());
        assert!(std::panic::catch_unwind(check).is_err(), "{name} was accepted");
    }
}
