//! A slow, simple model of a mesh, made of half-edges, against which every ring is checked.

use std::collections::{BTreeMap, VecDeque};

use trireme::topology::{Mesh, Position, Slot, Style, Vertex};

/// A face and a place in it: the corner there, and the edge that leaves that corner.
type Edge = (usize, usize);

/// The slots of one loop as (vertex, face, kind), from its least rotation.
type Loop = Vec<(i32, i32, i16)>;

#[derive(Clone, Default)]
pub struct Oracle {
    pub epsilon: f32,
    pub positions: Vec<Position>,
    pub faces: Vec<Vec<usize>>,
    pub next_copies: BTreeMap<usize, usize>,
    styles: Vec<Style>,
    twins: BTreeMap<Edge, Edge>,
    unpaired: BTreeMap<(usize, usize), VecDeque<Edge>>,
}

impl Oracle {
    fn weld(&mut self, point: Position) -> usize {
        let near = |position: &Position| {
            let gap = |axis: usize| (f64::from(position[axis]) - f64::from(point[axis])).abs();
            (0..3).all(|axis| gap(axis) <= f64::from(self.epsilon))
        };
        self.positions.iter().position(near).unwrap_or_else(|| {
            self.positions.push(point);
            self.positions.len() - 1
        })
    }

    /// What adding this face should return.
    pub fn add(&mut self, points: &[Position], style: Style) -> Option<usize> {
        let before = self.positions.len();
        let mut corners: Vec<usize> = points.iter().map(|&point| self.weld(point)).collect();
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        if corners.len() < 3 {
            self.positions.truncate(before);
            return None;
        }
        let face = self.faces.len();
        self.faces.push(corners);
        self.styles.push(style);
        for place in 0..self.faces[face].len() {
            let (from, to) = self.ends((face, place));
            if let Some(twin) = self.unpaired.entry((to, from)).or_default().pop_front() {
                self.twins.extend([(twin, (face, place)), ((face, place), twin)]);
            } else {
                self.unpaired.entry((from, to)).or_default().push_back((face, place));
            }
        }
        Some(face)
    }

    fn shifted(&self, (face, place): Edge, by: isize) -> Edge {
        (face, (place as isize + by).rem_euclid(self.faces[face].len() as isize) as usize)
    }

    fn ends(&self, edge: Edge) -> (usize, usize) {
        let (face, next) = self.shifted(edge, 1);
        (self.faces[face][edge.1], self.faces[face][next])
    }

    fn edges(&self) -> impl Iterator<Item = Edge> {
        (0..self.faces.len()).flat_map(|face| (0..self.faces[face].len()).map(move |at| (face, at)))
    }

    /// The fans of corners at each vertex, counter-clockwise, in order of their earliest corner.
    fn fans(&self) -> Vec<Vec<Vec<Edge>>> {
        let mut fans = vec![Vec::new(); self.positions.len()];
        let mut seen = std::collections::BTreeSet::new();
        for earliest in self.edges() {
            if seen.contains(&earliest) {
                continue;
            }
            let mut first = earliest;
            while let Some(&twin) = self.twins.get(&first) {
                first = self.shifted(twin, 1);
                if first == earliest {
                    break;
                }
            }
            let turn = |&corner: &Edge| self.twins.get(&self.shifted(corner, -1)).copied();
            let fan = std::iter::successors(Some(first), turn).take_while(|&at| seen.insert(at));
            fans[self.ends(earliest).0].push(fan.collect());
        }
        fans
    }

    pub fn split(&mut self, range: std::ops::Range<usize>) {
        for (vertex, fans) in self.fans().iter().enumerate().filter(|(at, _)| range.contains(at)) {
            let mut last = vertex;
            for fan in fans.iter().skip(1) {
                let copy = self.positions.len();
                self.positions.push(self.positions[vertex]);
                fan.iter().for_each(|&(face, place)| self.faces[face][place] = copy);
                let after = self.next_copies.insert(last, copy).unwrap_or(vertex);
                self.next_copies.insert(copy, after);
                last = copy;
            }
        }
        self.unpaired.clear();
        for edge in self.edges().filter(|edge| !self.twins.contains_key(edge)).collect::<Vec<_>>() {
            self.unpaired.entry(self.ends(edge)).or_default().push_back(edge);
        }
    }

    fn expected_loop(&self, fan: &[Edge]) -> Loop {
        let slot = |&edge: &Edge| {
            let kind = match self.twins.get(&edge) {
                None => Slot::LEFT_ONLY,
                Some(twin) if self.styles[twin.0] == self.styles[edge.0] => Slot::SMOOTH,
                Some(_) => Slot::CREASE,
            };
            (self.ends(edge).1 as i32, edge.0 as i32, kind)
        };
        let mut slots: Loop = fan.iter().map(slot).collect();
        let last = self.shifted(fan[fan.len() - 1], -1);
        if !self.twins.contains_key(&last) {
            slots.push((self.ends(last).0 as i32, last.0 as i32, Slot::RIGHT_ONLY));
        }
        least_rotation(slots)
    }

    /// Panics unless `mesh`, with the default creases, has just these vertices, faces and rings.
    pub fn check(&self, mesh: &mut Mesh) {
        let positions: Vec<_> = mesh.vertices().iter().map(|vertex| vertex.position).collect();
        assert_eq!(positions, self.positions);
        for (index, vertex) in mesh.vertices().iter().enumerate() {
            let next_copy = self.next_copies.get(&index);
            assert_eq!(vertex.next_copy, next_copy.map_or(-1, |&next| next as i32));
            assert_eq!(vertex.flags & Vertex::SPLIT != 0, next_copy.is_some());
        }
        let faces = mesh.faces();
        let corners = |face: &[i32]| face.iter().map(|&at| at as usize).collect::<Vec<_>>();
        assert_eq!(faces.iter().map(corners).collect::<Vec<_>>(), self.faces);

        let rings = mesh.rings().unwrap();
        for (vertex, fans) in self.fans().iter().enumerate() {
            let mut expected: Vec<_> = fans.iter().map(|fan| self.expected_loop(fan)).collect();
            expected.sort();
            let ring = rings.ring(vertex).unwrap();
            assert_eq!(loops(ring), expected, "at vertex {vertex}");
            let mut lowest = BTreeMap::new();
            for slot in ring {
                let found = rings.find(vertex, slot.vertex).unwrap().unwrap();
                assert!(std::ptr::eq(found, *lowest.entry(slot.vertex).or_insert(slot)));
            }
            assert_eq!(rings.find(vertex, vertex as i32), Ok(None));
        }
    }
}

fn least_rotation(mut slots: Loop) -> Loop {
    let least = slots.iter().min().copied();
    let rotation = |start: usize| slots[start..].iter().chain(&slots[..start]);
    let starts = (0..slots.len()).filter(|&start| Some(slots[start]) == least);
    let start = starts.min_by(|&a, &b| rotation(a).cmp(rotation(b))).unwrap_or(0);
    slots.rotate_left(start);
    slots
}

/// The loops that `next` makes of `ring`, sorted. Panics unless `previous` undoes it.
fn loops(ring: &[Slot]) -> Vec<Loop> {
    let (mut loops, mut seen) = (Vec::new(), vec![false; ring.len()]);
    for mut place in 0..ring.len() {
        let mut slots = Vec::new();
        while !std::mem::replace(&mut seen[place], true) {
            let slot = ring[place];
            assert_eq!(ring[slot.next as usize].previous as usize, place);
            slots.push((slot.vertex, slot.face, slot.kind));
            place = slot.next as usize;
        }
        loops.extend((!slots.is_empty()).then(|| least_rotation(slots)));
    }
    loops.sort();
    loops
}
