//! Welding, rings, splits and updates, against a plain model of the same mesh.

mod oracle;
mod shapes;

use oracle::Oracle;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use shapes::{Faces, place};
use trireme::topology::{
    Error, Face, MAX_NEIGHBORS, Mesh, Point, Position, Queue, Slot, Style, Vertex,
};

fn add(mesh: &mut Mesh, numbers: &[usize]) -> Result<Option<usize>, Error> {
    let points: Vec<_> = numbers.iter().map(|&number| Point::at(place(number))).collect();
    mesh.add_face(&points, Style::default())
}

fn all_rings(mesh: &mut Mesh) -> Vec<Vec<Slot>> {
    let (count, rings) = (mesh.vertices().len(), mesh.rings().unwrap());
    (0..count).map(|vertex| rings.ring(vertex).unwrap().to_vec()).collect()
}

/// A mesh and its model, which are told the same.
#[derive(Default)]
struct Pair {
    mesh: Mesh,
    oracle: Oracle,
}

impl Pair {
    /// The rings are read after each face for which `read` says so.
    fn of(faces: &Faces, mut read: impl FnMut() -> bool) -> Self {
        let mut pair = Self::default();
        for (number, face) in faces.iter().enumerate() {
            let style = Style { part: i32::from(number % 5 == 1), material: number / 7 % 2 };
            pair.add(&face.iter().map(|&point| place(point)).collect::<Vec<_>>(), style);
            if read() {
                pair.mesh.rings().unwrap();
            }
        }
        pair
    }

    fn add(&mut self, positions: &[Position], style: Style) {
        let points: Vec<_> = positions.iter().copied().map(Point::at).collect();
        assert_eq!(self.mesh.add_face(&points, style), Ok(self.oracle.add(positions, style)));
    }

    fn split(&mut self, range: std::ops::Range<usize>) {
        self.mesh.split(range.clone()).unwrap();
        self.oracle.split(range);
    }

    fn split_all(&mut self) {
        self.split(0..self.oracle.positions.len());
    }

    fn check(&mut self) {
        self.oracle.check(&mut self.mesh);
    }

    /// Replaces the mesh by a copy made through the setters alone.
    fn rebuild(&mut self) -> Result<(), Error> {
        let (rings, mut copy) = (all_rings(&mut self.mesh), Mesh::default());
        copy.set_epsilon(self.oracle.epsilon)?;
        copy.set_vertex_count(rings.len())?;
        copy.set_face_count(self.mesh.faces().len())?;
        for (index, (vertex, ring)) in self.mesh.vertices().iter().zip(&rings).enumerate() {
            copy.set_position(index, vertex.position)?;
            copy.set_next_copy(index, vertex.next_copy)?;
            *copy.vertex_flags_mut(index)? = vertex.flags;
            copy.set_degree(index, ring.len())?;
            ring.iter().enumerate().try_for_each(|(at, &slot)| copy.set_slot(index, at, slot))?;
        }
        for (index, face) in self.mesh.faces().iter().enumerate() {
            let corners = self.mesh.faces().corners(face);
            copy.set_corner_count(index, corners.len())?.copy_from_slice(corners);
            copy.set_style(index, face.style)?;
        }
        self.mesh = copy;
        Ok(())
    }
}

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
        let point = |random: &mut Pcg64| -> Position {
            [9, 3, 2].map(|steps| step * (random.random_range(-steps..steps) as f32 + offset))
        };
        for _ in 0..150 {
            let count = pair.oracle.positions.len();
            match random.random_range(0..30) {
                0 => pair.check(),
                1 => pair.rebuild().unwrap(),
                2 => pair.split(
                    random.random_range(0..=count / 2)..random.random_range(count / 2..=count),
                ),
                3 => {
                    pair.oracle.epsilon = step * [0.0, 0.1, 1.0, 1.5][random.random_range(0..4)];
                    pair.mesh.set_epsilon(pair.oracle.epsilon).unwrap();
                }
                4..8 if count > 0 => {
                    let (vertex, position) = (random.random_range(0..count), point(random));
                    pair.oracle.positions[vertex] = position;
                    pair.mesh.set_position(vertex, position).unwrap();
                }
                8 => {
                    pair.oracle
                        .positions
                        .iter_mut()
                        .for_each(|position| position[1] = -position[1]);
                    pair.mesh.update(&pair.oracle.positions).unwrap();
                }
                9 => {
                    let good = [(); 4].map(|()| Point::at(point(random)));
                    let bad = [good[0], Point::at(point(random)), Point::at([0.0, f32::NAN, 0.0])];
                    let outcome = pair.mesh.add_batch(Style::default(), None, |batch| {
                        batch.add_face(&good, None)?;
                        batch.add_face(&bad, None)
                    });
                    assert_eq!(outcome, Err(Error::NotFinite));
                }
                _ => {
                    let points: Vec<_> =
                        (0..random.random_range(3..6)).map(|_| point(random)).collect();
                    pair.add(&points, Style { part: random.random_range(0..2), material: 0 });
                }
            }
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
    let state = |mesh: &mut Mesh| {
        let rings = all_rings(mesh);
        let corners: Vec<_> = mesh.faces().iter().map(|face| mesh.faces().corners(face)).collect();
        format!("{:?} {corners:?} {rings:?}", mesh.vertices().iter().collect::<Vec<_>>())
    };
    let mut outcomes = [0; 2];
    for seed in 0..300 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let mut mesh =
            Pair::of(&shapes::soup([8, 90][seed as usize % 2], 7, 5, random), || false).mesh;
        for _ in 0..40 {
            let [a, b, c] = [(); 3].map(|()| random.random_range(0..9));
            let slot = mesh.rings().unwrap().lend(a, b).copied().unwrap_or_default();
            let _ = match random.random_range(0..60) {
                0 => mesh.set_slot(a, b, Slot { vertex: c as i32 - 1, ..slot }),
                1 => mesh.set_slot(a, b, Slot { face: c as i32, ..slot }),
                2 => mesh.set_slot(a, b, Slot { next: c as i16, ..slot }),
                3..9 => mesh.set_slot(a, b, Slot { kind: [4, -4, 0][c % 3], ..slot }),
                9 => mesh.set_degree(a, b % 2),
                10 => mesh.set_corner(a, b % 3, c as i32 - 1),
                11 => mesh.set_corner_count(a, b).map(drop),
                12 => mesh.set_vertex_count((mesh.vertices().len() + a).saturating_sub(2)),
                13 => mesh.set_face_count((mesh.faces().len() + a).saturating_sub(2)),
                _ => Ok(()),
            };
            let (before, count) = (state(&mut mesh), mesh.vertices().len());
            let outcome = match random.random_range(0..8) {
                0 => mesh.split(a.min(count)..(a + b).min(count)),
                1 => mesh.update(&(0..count).map(|at| place((at + c) % 9)).collect::<Vec<_>>()),
                _ => add(&mut mesh, &[a, b, c]).map(drop),
            };
            assert!(outcome.is_ok() || state(&mut mesh) == before);
            outcomes[usize::from(outcome.is_ok())] += 1;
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
    let (mut direct, mut queued, mut queue) = (Mesh::default(), Mesh::default(), Queue::default());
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
