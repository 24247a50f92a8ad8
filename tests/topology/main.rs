//! Welding, rings, splits and updates, against a plain model of the same mesh.

mod calls;
mod oracle;
mod pair;
mod shapes;

use pair::{Pair, add, all_rings};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use shapes::{Faces, place};
use trireme::topology::{Error, Face, FaceQueue, MAX_NEIGHBORS, Mesh, Point, Slot, Style, Vertex};

/// Checks `faces` however they are batched, then split, then rebuilt and added to.
fn check_thoroughly(faces: &Faces, random: &mut Pcg64) {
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
        for (corners, face) in oracle.faces.iter().zip(mesh.faces().iter()) {
            let changed = corners.iter().any(|&vertex| moved[vertex]);
            assert_eq!(face.flags, i32::from(changed) * Face::CHANGED);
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
fn queued_faces_make_the_same_mesh() -> Result<(), Error> {
    let random = &mut Pcg64::seed_from_u64(4);
    let mut faces = shapes::shuffled(shapes::grid(200), random);
    faces.extend(shapes::soup(20_000, 50_000, 5, random));
    faces.extend(shapes::soup(2_000, 30, 5, random));
    let (mut direct, mut queued, mut queue) =
        (Mesh::default(), Mesh::default(), FaceQueue::default());
    for face in &faces {
        let points: Vec<_> = face.iter().map(|&number| Point::at(place(number))).collect();
        let style = Style { part: random.random_range(0..2), material: 0 };
        let mut index = match points[..] {
            [a, b, c] => queue.add(&mut queued, &[a, b, c], style),
            [a, b, c, d] => queue.add(&mut queued, &[a, b, c, d], style),
            _ => None,
        };
        if index.is_none() {
            queue.flush(&mut queued);
            index = queued.add_face(&points, style)?;
        }
        assert_eq!(index, direct.add_face(&points, style)?);
        if random.random_bool(0.0005) {
            queue.flush(&mut queued);
            queued.rings()?;
        }
    }
    queue.flush(&mut queued);
    assert!(all_rings(&mut queued) == all_rings(&mut direct));
    Ok(())
}
