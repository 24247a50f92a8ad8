//! Named meshes, as faces over numbered points.

use rand::Rng;
use rand::seq::SliceRandom;
use trireme::topology::Position;

pub type FaceList = Vec<Vec<usize>>;

/// A place of its own for each number.
pub fn place(number: usize) -> Position {
    [(number % 100) as f32, (number / 100) as f32, (number * number % 7) as f32]
}

pub fn bow_tie() -> FaceList {
    vec![vec![0, 1, 2], vec![0, 3, 4]]
}

/// Triangles on one edge, whose directions along it `forward` gives.
pub fn book(pages: usize, mut forward: impl FnMut(usize) -> bool) -> FaceList {
    (0..pages).map(|n| if forward(n) { vec![0, 1, n + 2] } else { vec![1, 0, n + 2] }).collect()
}

pub fn moebius_strip(quads: usize) -> FaceList {
    let far = |n: usize| if n + 1 == quads { [1, 0] } else { [2 * n + 2, 2 * n + 3] };
    (0..quads).map(|n| vec![2 * n, far(n)[0], far(n)[1], 2 * n + 1]).collect()
}

/// Triangles around point 0, with `rim` points around it.
pub fn fan(triangles: usize, rim: usize) -> FaceList {
    (0..triangles).map(|n| vec![0, 1 + n, 1 + (n + 1) % rim]).collect()
}

pub fn grid(side: usize) -> FaceList {
    let cells = (0..side * side).map(|cell| cell + cell / side);
    cells
        .flat_map(|a| [vec![a, a + 1, a + side + 2], vec![a, a + side + 2, a + side + 1]])
        .collect()
}

pub fn shuffled(mut faces: FaceList, random: &mut impl Rng) -> FaceList {
    faces.shuffle(random);
    faces
}

/// Polygons through points drawn at random, so with every kind of repeat.
pub fn soup(faces: usize, points: usize, most_corners: usize, random: &mut impl Rng) -> FaceList {
    let mut polygon = || {
        let corners = random.random_range(2..=most_corners);
        (0..corners).map(|_| random.random_range(0..points)).collect()
    };
    (0..faces).map(|_| polygon()).collect()
}
