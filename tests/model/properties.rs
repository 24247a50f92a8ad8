//! What is promised of every hierarchy, tried on seeded random ones.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use trireme::model::{Error, Model, SimplifyFlags};

use crate::checker::{check_flattened, check_simplify, check_triangles, snapshot};
use crate::random::hierarchy;
use crate::shapes::{SAME_PLACE, flat, node};

/// Runs `check` for each seed, and says which one fails.
fn for_seeds(count: u64, check: impl Fn(u64, &mut Pcg64) + std::panic::RefUnwindSafe) {
    for seed in 0..count {
        let outcome = std::panic::catch_unwind(|| check(seed, &mut Pcg64::seed_from_u64(seed)));
        assert!(outcome.is_ok(), "seed {seed}");
    }
}

#[test]
fn no_flags_change_what_any_node_draws() {
    for_seeds(2 * 1024, |seed, rng| {
        check_simplify(&hierarchy(rng), SimplifyFlags::from_bits_truncate(seed as u32));
    });
}

#[test]
fn joining_reaches_a_fixed_point_at_every_depth() {
    for_seeds(2000, |seed, rng| {
        let reach = [128, 256, 384, 384, 768, 896, 896][seed as usize % 7];
        let steps = if seed % 2 == 0 { 127 } else { rng.random_range(0..128) | 1 };
        check_simplify(&hierarchy(rng), SimplifyFlags::from_bits_truncate(reach | steps));
    });
}

#[test]
fn flatten_and_the_list_of_triangles_draw_the_same_and_change_nothing() {
    for_seeds(1500, |_, rng| {
        let nodes = hierarchy(rng);
        let before: Vec<_> = nodes.iter().map(snapshot).collect();
        check_flattened(&nodes[0], &flat(&nodes[0]));
        check_triangles(&nodes[0]);
        assert_eq!(nodes.iter().map(snapshot).collect::<Vec<_>>(), before);
    });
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
fn an_edge_is_refused_just_when_it_closes_a_cycle() {
    const COUNT: usize = 14;
    for_seeds(500, |_, rng| {
        let nodes: Vec<Model> = (0..COUNT).map(|_| node("", &[], &[])).collect();
        // For each node, a bit for itself and each node below it.
        let mut reaches: [u32; COUNT] = std::array::from_fn(|at| 1 << at);
        for _ in 0..50 {
            let (parent, child) = (rng.random_range(0..COUNT), rng.random_range(0..COUNT));
            let (before, below) = (snapshot(&nodes[parent]), reaches[child]);
            let outcome = nodes[parent].add_child(&nodes[child], SAME_PLACE);
            if below >> parent & 1 == 1 {
                assert_eq!((outcome, snapshot(&nodes[parent])), (Err(Error::Cycle), before));
            } else {
                assert_eq!(outcome, Ok(()));
                reaches
                    .iter_mut()
                    .filter(|set| **set >> parent & 1 == 1)
                    .for_each(|set| *set |= below);
            }
        }
    });
}
