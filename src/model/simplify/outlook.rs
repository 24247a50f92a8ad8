//! What will become of each node, known before any is changed.

use std::num::NonZeroU32;

use super::SimplifyFlags;
use crate::model::survey::{ROOT, Survey, number, places};
use crate::model::{Error, Model};

/// What a node will have once the steps have run on it, as far as its parents care.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Outlook {
    /// Nothing, and step 6 will drop it.
    Dropped,
    /// No parts, and just the one edge that is at this place in its list.
    OneChild(u32),
    /// No parts, and any other number of edges.
    NoParts,
    /// Parts.
    #[default]
    Parts,
}

/// Who looks at a node. It matters when only the root's children are processed: a node that is
/// deeper now is processed if joining makes it one of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Viewer {
    Root,
    Descendant,
}

/// What is known of a node. Its counts are brought up to date when it is processed.
#[derive(Default)]
pub struct Facts {
    pub unit: f64,
    /// The child whose name it has taken.
    pub name_giver: Option<NonZeroU32>,
    pub part_count: u32,
    pub child_count: u32,
    /// By [`Viewer`].
    pub outlooks: [Outlook; 2],
    /// Whether it has no name and no flags.
    pub is_plain: bool,
    pub is_processed: bool,
    has_drawn_part: bool,
    is_child_of_root: bool,
}

/// The nodes under `root` with the outlook of each, and the models that they are.
pub fn survey(root: &Model, flags: SimplifyFlags) -> Result<(Survey<Facts>, Vec<Model>), Error> {
    let (mut nodes, models) = Survey::of(
        root,
        |_| (),
        |model, contents| {
            let facts = Facts {
                unit: model.unit(),
                part_count: number(contents.parts().len())?,
                child_count: number(contents.children().len())?,
                is_plain: contents.name().is_empty() && model.flags().is_empty(),
                has_drawn_part: contents.draws,
                ..Facts::default()
            };
            Ok((facts, true))
        },
    )?;
    for edge in places(&nodes[ROOT].edges) {
        let child = nodes.targets[edge];
        nodes[child].facts.is_child_of_root = true;
    }
    let processes_children = flags.contains(SimplifyFlags::PROCESS_CHILDREN);
    for at in (0..nodes.top_down.len()).rev() {
        let node = nodes.top_down[at];
        let for_root = outlook(&nodes, node, flags, processes_children);
        let agree = flags.reaches_all_descendants() || nodes[node].facts.is_child_of_root;
        let for_descendant = if agree { for_root } else { outlook(&nodes, node, flags, false) };
        nodes[node].facts.outlooks = [for_root, for_descendant];
    }
    Ok((nodes, models))
}

/// The outlook of `node`, given those of its children.
#[inline]
fn outlook(nodes: &Survey<Facts>, node: u32, flags: SimplifyFlags, is_processed: bool) -> Outlook {
    let facts = &nodes[node].facts;
    let loses_empty_parts = is_processed && flags.contains(SimplifyFlags::REMOVE_EMPTY_PARTS);
    if facts.has_drawn_part || facts.part_count > 0 && !loses_empty_parts {
        return Outlook::Parts;
    }
    let is_dropped = |child: u32| {
        is_processed && nodes[child].facts.outlooks[Viewer::Descendant as usize] == Outlook::Dropped
    };
    let mut kept = (0..).zip(nodes.children(node)).filter(|&(_, &child)| !is_dropped(child));
    match (kept.next(), kept.next()) {
        (None, _) if flags.contains(SimplifyFlags::REMOVE_EMPTY_CHILDREN) => Outlook::Dropped,
        (Some((place, _)), None) => Outlook::OneChild(place),
        _ => Outlook::NoParts,
    }
}
