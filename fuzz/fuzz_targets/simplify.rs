//! Any hierarchy draws the same after simplify with any flags, and after flatten.

#![no_main]

#[path = "../../tests/model/checker.rs"]
mod checker;
#[path = "../../tests/model/random.rs"]
mod random;

use libfuzzer_sys::{Corpus, fuzz_target};
use rand::Rng;
use trireme::model::{Model, SimplifyFlags};
use trireme::threads::Threads;
use trireme_fuzz::Tape;

/// The checker visits each instance, and sharing can make millions of them.
const MOST_INSTANCES: usize = 1000;

fn has_few_instances(nodes: &[Model]) -> bool {
    let mut waiting = nodes.to_vec();
    (0..MOST_INSTANCES)
        .any(|_| waiting.pop().map(|node| waiting.extend(checker::children(&node))).is_none())
}

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let tape = &mut Tape::new(bytes);
    let rounds = [(); 2].map(|()| tape.random_range(0..128) | tape.random_range(0..8) << 7);
    let nodes = random::hierarchy(tape);
    if !has_few_instances(&nodes) {
        return Corpus::Reject;
    }
    checker::check_flattened(&nodes[0], &nodes[0].flatten(Threads::ONE).unwrap());
    checker::check_triangles(&nodes[0]);
    for flags in rounds {
        checker::check_simplify(&nodes, SimplifyFlags::from_bits_truncate(flags));
    }
    Corpus::Keep
});
