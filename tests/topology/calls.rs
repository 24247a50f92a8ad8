//! Calls drawn at random, each with what is promised of it.

use rand::Rng;
use trireme::topology::{Error, Mesh, Point, Position, Slot, Style};

use super::pair::{Pair, add, all_rings};
use super::shapes::place;

/// Makes one call that the model can follow, on points `step` apart and `offset` steps from 0.
pub fn sound<R: Rng>(pair: &mut Pair, step: f32, offset: f32, random: &mut R) {
    let point = |random: &mut R| -> Position {
        [9, 3, 2].map(|steps| step * (random.random_range(-steps..steps) as f32 + offset))
    };
    let count = pair.oracle.positions.len();
    match random.random_range(0..30) {
        0 => pair.check(),
        1 => pair.rebuild().unwrap(),
        2 => pair.split(random.random_range(0..=count / 2)..random.random_range(count / 2..=count)),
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
            pair.oracle.positions.iter_mut().for_each(|position| position[1] = -position[1]);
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
        10 => {
            let faces: Vec<Vec<_>> = (0..random.random_range(0..50))
                .map(|_| {
                    (0..[3, 3, 3, 4, 5][random.random_range(0..5)]).map(|_| point(random)).collect()
                })
                .collect();
            pair.add_batch(&faces, Style { part: random.random_range(0..2), material: 0 });
        }
        _ => {
            let points: Vec<_> = (0..random.random_range(3..6)).map(|_| point(random)).collect();
            pair.add(&points, Style { part: random.random_range(0..2), material: 0 });
        }
    }
}

/// Lets a setter store anything, then makes a call that must change nothing if it fails. Says
/// whether that succeeded.
pub fn after_tampering(mesh: &mut Mesh, random: &mut impl Rng) -> bool {
    let state = |mesh: &mut Mesh| {
        let rings = all_rings(mesh);
        let corners: Vec<_> = mesh.faces().iter().collect();
        format!("{:?} {corners:?} {rings:?}", mesh.vertices().iter().collect::<Vec<_>>())
    };
    let [a, b, c] = [(); 3].map(|()| random.random_range(0..9));
    let slot = mesh.rings().unwrap().slot(a, b).copied().unwrap_or_default();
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
    let (before, count) = (state(mesh), mesh.vertices().len());
    let outcome = match random.random_range(0..8) {
        0 => mesh.split(a.min(count)..(a + b).min(count)),
        1 => mesh.update(&(0..count).map(|at| place((at + c) % 9)).collect::<Vec<_>>()),
        _ => add(mesh, &[a, b, c]).map(drop),
    };
    assert!(outcome.is_ok() || state(mesh) == before);
    outcome.is_ok()
}
