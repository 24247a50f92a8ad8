//! Closed meshes of awkward faces. Each is made from a source of numbers from 0 to 1.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};

use super::check::{edges_pair, sides};
use super::shapes::{Loop, Mesh, prism};

pub type Random<'a> = &'a mut dyn FnMut() -> f64;

fn between(random: Random, low: usize, high: usize) -> usize {
    (low + (random() * (high - low + 1) as f64) as usize).min(high)
}

fn jolt(random: Random, size: f64) -> DVec3 {
    size * (2.0 * DVec3::new(random(), random(), random()) - 1.0)
}

fn shaken(mut mesh: Mesh, random: Random, size: f64) -> Mesh {
    mesh.points.iter_mut().for_each(|point| *point += jolt(random, size));
    mesh
}

/// `rings` rings of `around` points, joined by quads and capped by one face at each end.
fn tube(rings: u32, around: u32, mut place: impl FnMut(f64, f64) -> DVec3) -> Mesh {
    let at = |ring: u32, k: u32| ring * around + k % around;
    let points = (0..rings * around)
        .map(|k| place(f64::from(k / around), TAU * f64::from(k % around) / f64::from(around)));
    let quad = |k: u32| vec![vec![k, at(k / around, k + 1), at(k / around + 1, k + 1), k + around]];
    let mut polygons: Vec<_> = (0..(rings - 1) * around).map(quad).collect();
    polygons.push(vec![(0..around).rev().collect()]);
    polygons.push(vec![(0..around).map(|k| at(rings - 1, k)).collect()]);
    Mesh { points: points.collect(), polygons }
}

/// With no `noise`, each quad's diagonals can tie.
pub fn twisted_tube(random: Random, noise: f64) -> Mesh {
    let (twist, bend) = (2.5 * random(), 0.5 * random());
    let (rings, around) = (between(random, 2, 5) as u32, between(random, 3, 9) as u32);
    let mesh = tube(rings, around, |ring, angle| {
        DQuat::from_rotation_x(bend * ring)
            * DVec2::from_angle(angle + twist * ring).extend(0.8 * ring)
    });
    shaken(mesh, random, noise)
}

/// The larger noises fold many quads, and caps of more corners than a small ring has.
pub fn noisy_sphere(random: Random) -> Mesh {
    let (rings, around) = (between(random, 3, 5), [5, 8, 12, 30][between(random, 0, 3)]);
    let mesh = tube(rings as u32, around, |ring, angle| {
        let latitude = 2.0 * ring / (rings - 1) as f64 - 1.0;
        (DVec2::from_angle(angle) * latitude.cos()).extend(latitude.sin())
    });
    let noise = 0.001 + 0.4 * random().powi(2);
    shaken(mesh, random, noise)
}

/// A sphere with some faces merged across an edge, and vertices of valence two put on other edges.
pub fn dissolved(random: Random) -> Mesh {
    let mut mesh = noisy_sphere(random);
    for _ in 0..between(random, 1, 12) {
        let face = between(random, 0, mesh.polygons.len() - 1);
        let own = &mut mesh.polygons[face][0];
        let places = between(random, 0, own.len() - 1);
        own.rotate_left(places);
        let (mut own, [a, b]) = (own.clone(), [own[own.len() - 1], own[0]]);
        let other = mesh
            .polygons
            .iter()
            .position(|loops| sides(&loops[0]).any(|side| side == [b, a]))
            .unwrap();
        let theirs = &mut mesh.polygons[other][0];
        let start = theirs.iter().position(|&vertex| vertex == a).unwrap();
        theirs.rotate_left(start);
        if random() < 0.5 {
            theirs.push(mesh.points.len() as u32);
            mesh.polygons[face][0].push(mesh.points.len() as u32);
            mesh.points.push(
                (mesh.points[a as usize] + mesh.points[b as usize]) / 2.0 + jolt(random, 0.1),
            );
        } else if theirs.iter().filter(|vertex| own.contains(vertex)).count() == 2 {
            own.extend(&theirs[1..theirs.len() - 1]);
            mesh.polygons[face][0] = own;
            mesh.polygons.remove(other);
        }
    }
    assert_eq!(edges_pair(mesh.polygons.iter().flat_map(|loops| sides(&loops[0]))), Ok(()));
    mesh
}

/// A house with a sloping roof, a courtyard or none, and extra vertices along its eaves, rounded to the
/// millimetre at map coordinates.
pub fn house(random: Random) -> Mesh {
    let (width, depth) = (6.0 + 20.0 * random(), 6.0 + 9.0 * random());
    let scaled = |corners: &[[f64; 2]]| {
        corners.iter().map(|&[x, y]| DVec2::new(x * width, y * depth)).collect::<Loop>()
    };
    let mut loops = vec![scaled(&[[0., 0.], [1., 0.], [1., 0.7], [0.8, 0.7], [0.8, 1.], [0., 1.]])];
    if random() < 0.5 {
        loops.push(scaled(&[[0.2, 0.2], [0.2, 0.5], [0.6, 0.5], [0.6, 0.2]]));
    }
    let pitch = 0.5 * DVec2::new(random(), random());
    let mut mesh =
        prism(&loops).moved(|point| point.with_z(point.z * (3.0 + pitch.dot(point.truncate()))));
    for wall in 2..mesh.polygons.len() {
        let [_, _, b, a] = mesh.polygons[wall][0][..] else { unreachable!() };
        if random() < 0.5 {
            let vertex = mesh.points.len() as u32;
            mesh.points
                .push(mesh.points[a as usize].lerp(mesh.points[b as usize], 0.2 + 0.6 * random()));
            mesh.polygons[wall][0].insert(3, vertex);
            for eaves in &mut mesh.polygons[1] {
                if let Some(place) = eaves.iter().position(|&corner| corner == a) {
                    eaves.insert(place + 1, vertex);
                }
            }
        }
    }
    let heading = DQuat::from_rotation_z(TAU * random());
    mesh.moved(|point| {
        ((heading * point + DVec3::new(512_345.67, 6_789_012.34, 120.0)) * 1e3).round() / 1e3
    })
}

/// A long slab whose top and bottom are each one face, with vertices along both sides.
pub fn sagging_strip(random: Random) -> Mesh {
    let (count, sag) = (between(random, 3, 40), 0.02 * random());
    let mut side = |y: f64| {
        (0..=count).map(|k| DVec2::new(10.0 * k as f64 + 6.0 * random(), y)).collect::<Loop>()
    };
    let outline = side(0.0).into_iter().chain(side(3.0).into_iter().rev()).collect();
    let length = 10.0 * count as f64;
    prism(&[outline]).moved(|point| point - DVec3::Z * sag * point.x * (1.0 - point.x / length))
}

/// A bent plate with holes, shaken until its faces may fold.
pub fn warped_plate(random: Random) -> Mesh {
    let ring = |x: f64, radius: f64, count: i32| -> Loop {
        (0..count.abs())
            .map(|k| {
                DVec2::X * x + radius * DVec2::from_angle(TAU * f64::from(k) / f64::from(count))
            })
            .collect()
    };
    let count = between(random, 5, 30) as i32;
    let noise = 0.01 + 0.5 * random();
    shaken(prism(&[ring(0.0, 3.0, count), ring(-1.1, 0.9, -4), ring(1.1, 0.9, -7)]), random, noise)
}

/// A prism over points of a small lattice, so its outline may repeat a point, touch itself and cross
/// itself. Its floor and roof are flat, or `warp` out of flat.
pub fn tangled_prism(random: Random, warp: f64) -> Mesh {
    let count = between(random, 3, 9);
    let outline =
        (0..count).map(|_| DVec2::new(between(random, 0, 3) as f64, between(random, 0, 3) as f64));
    prism(&[outline.collect()])
        .moved(|point| point + DVec3::Z * warp * (3.0 * point.x + point.y).sin())
}
