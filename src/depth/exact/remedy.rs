//! Chooses how to break a cycle: by a cut, or by giving up the order of one pair in it.
//!
//! Each member of a cycle waits for the next, and that pair is a *link*. Not all links are promised:
//! a line counts as under a face whose edge it only grazes, and a face too thin to see still
//! occludes. Invariant: such a link is given up before a contact, and a sure depth never is.

use glam::DVec3;

use super::cuts;
use super::lines::{LineAndFace, Spans};
use super::occluders::OcclusionTests;
use super::polygon::Split;
use super::progress::Id;
use super::scene::Scene;

/// How to break a cycle. Each names a member by its position in the cycle.
pub enum Remedy {
    CutFace(usize, Split),
    CutLine(usize, DVec3),
    /// The member stops waiting for the next.
    Waive(usize),
}

/// What is lost with a link, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    /// Nothing: one of its faces covers no part of the screen.
    Unseen,
    /// A line is under a face only at its edge, so it may show through a seam.
    BarelyUnder,
    /// A line is over a face only at its edge.
    BarelyOver,
    /// A line lies on a face. Where no cut of it helps, the next face hides it anyway.
    LineContact,
    /// A later face lies on an earlier one.
    FaceContact,
    /// The next member is surely nearer.
    Depth,
}

/// How to break `cycle`, in which each member is occluded by the next. It may drop members.
pub fn choose(scene: &Scene, cycle: &mut Vec<Id>, tests: &mut OcclusionTests) -> Option<Remedy> {
    if let Some(cut) = cut_a_line(scene, cycle, Spans::Generous) {
        return Some(cut);
    }
    // Each line meets both its neighbours at one place. Mostly those then occlude each other too,
    // and the faces form a cycle by themselves.
    let needs_a_line = lines(scene, cycle)
        .any(|(_, [behind, _, ahead])| behind == ahead || !tests.occludes(scene, ahead, behind));
    if needs_a_line && let Some(remedy) = at_the_weakest_link(scene, cycle, tests) {
        return Some(remedy);
    }
    cycle.retain(|&id| !scene.is_line(id));
    let is_contact = |&at: &usize| !tests.occludes(scene, cycle[(at + 1) % cycle.len()], cycle[at]);
    let may_have_contact = scene.screen.has_contacts() && !needs_a_line;
    let contact = may_have_contact.then(|| (0..cycle.len()).rev().find(is_contact)).flatten();
    let cut = match contact {
        Some(_) => cuts::for_cycle_with_contact(scene, cycle, &mut tests.clipper),
        None => cuts::for_cycle(scene, cycle, &mut tests.clipper),
    };
    cut.map(|(at, split)| Remedy::CutFace(at, split)).or(contact.map(Remedy::Waive))
}

/// The lines and dots of `cycle`, last first: each one's position, and itself between its neighbours.
fn lines(scene: &Scene, cycle: &[Id]) -> impl Iterator<Item = (usize, [Id; 3])> {
    let count = cycle.len();
    let positions = (0..count).rev().filter(|&at| scene.is_line(cycle[at]));
    positions.map(move |at| (at, [at + count - 1, at, at + 1].map(|at| cycle[at % count])))
}

fn cut_a_line(scene: &Scene, cycle: &[Id], spans: Spans) -> Option<Remedy> {
    lines(scene, cycle)
        .find_map(|(at, three)| Some(Remedy::CutLine(at, cuts::for_line(scene, three, spans)?)))
}

/// Gives up the link that matters least, unless it is promised and a line can be cut in its place.
/// Returns `None` if all links are sure, so that only a cut of a face will do.
fn at_the_weakest_link(scene: &Scene, cycle: &[Id], tests: &mut OcclusionTests) -> Option<Remedy> {
    let rated = |at: usize| (link(scene, cycle[at], cycle[(at + 1) % cycle.len()], tests), at);
    let (weakest, at) = (0..cycle.len()).map(rated).min()?;
    if weakest < Link::LineContact {
        return Some(Remedy::Waive(at));
    }
    cut_a_line(scene, cycle, Spans::Promised)
        .or((weakest < Link::Depth).then_some(Remedy::Waive(at)))
}

/// Why `back` waits for `front`.
fn link(scene: &Scene, back: Id, front: Id, tests: &mut OcclusionTests) -> Link {
    let mut is_unseen = |id| !scene.is_line(id) && tests.covers_nothing(scene, id);
    let is_unseen = is_unseen(back) || is_unseen(front);
    if scene.is_line(front) {
        let pair = LineAndFace::new(scene, scene.ends(front), back);
        if !is_unseen && pair.surely_over().is_some() {
            Link::Depth
        } else if pair.on().is_some() {
            Link::LineContact
        } else if is_unseen {
            Link::Unseen
        } else {
            Link::BarelyOver
        }
    } else if is_unseen {
        Link::Unseen
    } else if scene.is_line(back) {
        let span = LineAndFace::new(scene, scene.ends(back), front).surely_under();
        if span.is_some() { Link::Depth } else { Link::BarelyUnder }
    } else if tests.occludes(scene, front, back) {
        Link::Depth
    } else {
        Link::FaceContact
    }
}
