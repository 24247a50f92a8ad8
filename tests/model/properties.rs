//! What is promised of every hierarchy, tried on seeded random ones.

use std::cmp::Reverse;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use proptest::collection::vec;
use proptest::prelude::{Just, ProptestConfig, Strategy, any, prop, prop_oneof, proptest};
use proptest::test_runner::RngSeed;
use rand::{Rng, RngCore, SeedableRng};
use rand_pcg::Pcg64;
use trireme::model::{Error, Model, SimplifyFlags};

use crate::checker::{
    Drawing, assert_simplified, check_flattened, check_simplify, check_triangles, children,
    snapshot,
};
use crate::random::hierarchy;
use crate::shapes::{SAME_PLACE, flat, leaf, node, scaling, shift, tile};

/// Runs `check` for each seed, and says which one fails.
fn for_seeds(count: u64, check: impl Fn(u64, &mut Pcg64) + std::panic::RefUnwindSafe) {
    for seed in 0..count {
        let outcome = std::panic::catch_unwind(|| check(seed, &mut Pcg64::seed_from_u64(seed)));
        assert!(outcome.is_ok(), "seed {seed}");
    }
}

/// A random generator that replays a list of choices, so that shrinking the list shrinks the hierarchy.
struct Replay(std::vec::IntoIter<u32>);

impl RngCore for Replay {
    /// Inverted, so that 0 and the end of the list say no to every optional part and edge.
    fn next_u32(&mut self) -> u32 {
        !self.0.next().unwrap_or(0)
    }

    fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) * 0x1_0000_0001
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        bytes.fill_with(|| self.next_u32() as u8);
    }
}

fn choices() -> impl Strategy<Value = Vec<u32>> {
    vec(any::<u32>(), 0..2000)
}

fn replayed(choices: Vec<u32>) -> Vec<Model> {
    hierarchy(&mut Replay(choices.into_iter()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_flags_change_what_any_node_draws(choices in choices(), flags in 0..1024u32) {
        check_simplify(&replayed(choices), SimplifyFlags::from_bits_truncate(flags));
    }

    #[test]
    fn joining_reaches_a_fixed_point_at_every_depth(
        choices in choices(),
        reach in prop::sample::select(vec![128, 256, 384, 384, 768, 896, 896]),
        steps in prop_oneof![Just(127), 0..128u32],
    ) {
        check_simplify(&replayed(choices), SimplifyFlags::from_bits_truncate(reach | steps | 1));
    }

    #[test]
    fn flatten_and_the_list_of_triangles_draw_the_same_and_change_nothing(choices in choices()) {
        let nodes = replayed(choices);
        let before: Vec<_> = nodes.iter().map(snapshot).collect();
        check_flattened(&nodes[0], &flat(&nodes[0]));
        check_triangles(&nodes[0]);
        assert_eq!(nodes.iter().map(snapshot).collect::<Vec<_>>(), before);
    }

    #[test]
    fn an_edge_is_refused_just_when_it_closes_a_cycle(edges in vec((0..14usize, 0..14usize), 0..60)) {
        let nodes: Vec<Model> = (0..14).map(|_| node("", &[], &[])).collect();
        // For each node, a bit for itself and each node below it.
        let mut reaches: Vec<u32> = (0..nodes.len()).map(|at| 1 << at).collect();
        for (parent, child) in edges {
            let (before, below) = (snapshot(&nodes[parent]), reaches[child]);
            let outcome = nodes[parent].add_child(&nodes[child], SAME_PLACE);
            if below >> parent & 1 == 1 {
                assert_eq!((outcome, snapshot(&nodes[parent])), (Err(Error::Cycle), before));
            } else {
                assert_eq!(outcome, Ok(()));
                let above = reaches.iter_mut().filter(|set| **set >> parent & 1 == 1);
                above.for_each(|set| *set |= below);
            }
        }
    }
}

#[test]
fn thousands_of_nodes_at_once_keep_the_same_promises() {
    for_seeds(2, |_, rng| {
        let root = node("", &[], &[]);
        (0..500).for_each(|_| root.add_child(&hierarchy(rng)[0], SAME_PLACE).unwrap());
        check_flattened(&root, &flat(&root));
        check_simplify(&[root], SimplifyFlags::all());
    });
}

#[test]
fn depth_changes_no_promise() {
    for_seeds(200, |seed, rng| {
        let nodes = hierarchy(rng);
        let link = |below: Model, _| node("link", &[], &[(&below, shift(1.0))]);
        let root = (0..28 + seed % 8).fold(nodes[0].clone(), link);
        check_flattened(&root, &flat(&root));
        check_simplify(&[vec![root], nodes].concat(), SimplifyFlags::all());
    });
}

#[test]
fn nodes_with_no_other_handle_keep_the_same_promises() {
    for_seeds(1024, |seed, rng| {
        let root = hierarchy(rng).swap_remove(0);
        let flags = SimplifyFlags::from_bits_truncate(seed as u32);
        let before = Drawing::of(&root);
        root.simplify(flags).unwrap();
        Drawing::of(&root).assert_same(&before);
        assert_simplified(&root, flags);
    });
}

#[test]
fn a_failure_at_the_very_end_undoes_every_edit() {
    for_seeds(500, |seed, rng| {
        let (mut nodes, huge) = (hierarchy(rng), scaling(1e200, 1.0, 1.0));
        let doomed = node("doomed", &[], &[(&node("", &[], &[(&leaf("end"), huge)]), huge)]);
        let bury = |top: &Model| {
            let link = |below: Model, _| node("link", &[], &[(&below, SAME_PLACE)]);
            (0..seed % 40).fold(node("top", &[], &[(top, SAME_PLACE)]), link)
        };
        let (first, second) = (bury(&nodes[0]), bury(&doomed));
        let edges = [(&first, SAME_PLACE), (&second, SAME_PLACE), (&first, SAME_PLACE)];
        let root = node("", &[], &edges[seed as usize % 2..][..2]);
        nodes.push(root.clone());
        let before: Vec<_> = nodes.iter().map(snapshot).collect();
        assert_eq!(root.simplify(SimplifyFlags::all()), Err(Error::TransformOverflow));
        assert_eq!(nodes.iter().map(snapshot).collect::<Vec<_>>(), before);
        check_simplify(&nodes[..1], SimplifyFlags::all());
    });
}

#[test]
fn many_children_sort_stably_by_any_bytes() {
    for_seeds(40, |seed, rng| {
        let root = node("root", &[], &[]);
        for _ in 0..10 * seed {
            let letters = (0..rng.random_range(0..8)).map(|_| ["\0", "a"][rng.random_range(0..2)]);
            let child = leaf(&letters.collect::<String>());
            (0..rng.random_range(0..2)).for_each(|_| child.add_part(tile()).unwrap());
            root.add_child(&child, SAME_PLACE).unwrap();
        }
        let mut expected = children(&root);
        expected.sort_by_key(|it| (snapshot(it).0, Reverse(snapshot(it).1.len())));
        root.simplify(SimplifyFlags::SORT_CHILDREN | SimplifyFlags::PROCESS_THIS).unwrap();
        assert_eq!(children(&root), expected);
    });
}

#[test]
fn threads_that_race_to_close_a_ring_lose_an_edge() {
    const RINGS: usize = 20_000;
    for (size, has_parents) in [(2, false), (2, true), (3, false), (3, true)] {
        let holder = node("", &[], &[]);
        let ring = |_| (0..size).map(|_| node("", &[], &[])).collect::<Vec<_>>();
        let rings: Vec<_> = (0..RINGS).map(ring).collect();
        if has_parents {
            rings.iter().flatten().for_each(|it| holder.add_child(it, SAME_PLACE).unwrap());
        }
        // The threads all work on the latest ring, so that their calls overlap.
        let latest = AtomicUsize::new(0);
        let add_edges = |from: usize| {
            while let Some(ring) = rings.get(latest.fetch_add(1, Relaxed) / size) {
                let outcome = ring[from].add_child(&ring[(from + 1) % size], SAME_PLACE);
                assert!(matches!(outcome, Ok(()) | Err(Error::Cycle)));
            }
        };
        std::thread::scope(|scope| {
            (0..size).for_each(|from| drop(scope.spawn(move || add_edges(from))));
        });
        let is_open = |ring: &Vec<Model>| ring.iter().any(|it| children(it).is_empty());
        assert!(rings.iter().all(is_open), "a cycle of {size}");
    }
}

#[test]
fn an_edge_that_waits_for_a_reader_is_checked_afterwards() {
    let (a, b) = (node("a", &[], &[]), node("b", &[], &[]));
    let readers = (a.read(), b.read());
    let outcomes = std::thread::scope(|scope| {
        let adders = [(&a, &b), (&b, &a)]
            .map(|(parent, child)| scope.spawn(move || parent.add_child(child, SAME_PLACE)));
        // Lets both calls reach their locks. They must not make a cycle whether they do or not.
        std::thread::sleep(std::time::Duration::from_millis(100));
        drop(readers);
        adders.map(|adder| adder.join().unwrap())
    });
    assert!(outcomes.contains(&Ok(())) && outcomes.contains(&Err(Error::Cycle)), "{outcomes:?}");
}

#[test]
fn nodes_reached_from_near_and_from_deep_keep_the_same_promises() {
    for_seeds(100, |seed, rng| {
        let nodes = hierarchy(rng);
        let mut root = nodes[0].clone();
        for _ in 0..26 + seed % 9 {
            let mut edges = vec![(&root, shift(1.0))];
            if rng.random_bool(0.08) {
                let other = &nodes[rng.random_range(0..nodes.len())];
                edges.insert(rng.random_range(0..2), (other, SAME_PLACE));
            }
            root = node("link", &[], &edges);
        }
        check_flattened(&root, &flat(&root));
        check_triangles(&root);
        let steps = if seed % 2 == 0 { 127 } else { rng.random_range(0..128) };
        let mut held = [vec![root], nodes].concat();
        held.truncate(rng.random_range(1..8));
        check_simplify(&held, SimplifyFlags::from_bits_truncate(896 | steps));
    });
}
