//! One depth-first pass over a hierarchy, which runs the steps on each node that the flags reach.
//!
//! A shared node is processed once. The pass holds the write locks of the nodes on its path, and
//! recursion is bounded: the children of a node at [`MAX_RECURSION`] are left for a pass of their
//! own.

use super::SimplifyFlags;
use super::children::SortKeys;
use super::joins::Joins;
use super::journal::Journal;
use super::parts::PartSteps;
use super::removal_prediction::SeenFrom;
use super::sharing::Sharing;
use crate::base::memory::Grow;
use crate::model::node_graph::MAX_RECURSION;
use crate::model::prefetch::{fetch_first_children, fetch_later_children};
use crate::model::{Contents, Error, Model};

struct Round<'a> {
    flags: SimplifyFlags,
    journal: &'a mut Journal,
    joins: Joins<'a>,
    part_steps: PartSteps,
    keys: SortKeys,
    /// Deep nodes whose children are yet to be processed, and whether each may be shared.
    postponed: Vec<(Model, bool)>,
}

/// Edits the hierarchy under `root`.
pub fn run(
    root: &Model,
    flags: SimplifyFlags,
    sharing: &mut Sharing,
    journal: &mut Journal,
) -> Result<(), Error> {
    journal.start_from(root)?;
    let (joins, part_steps) = (Joins::new(root, flags, sharing)?, PartSteps::new(flags));
    let mut round = Round {
        flags,
        journal,
        joins,
        part_steps,
        keys: SortKeys::default(),
        postponed: Vec::new(),
    };
    let mut node = root.write();
    if flags.contains(SimplifyFlags::PROCESS_THIS) {
        round.tidy(root, &mut node, SeenFrom::Root)?;
    }
    round.descend(&mut node, 0, false)?;
    drop(node);
    while let Some((model, may_be_shared)) = round.postponed.pop() {
        round.journal.start_from(&model)?;
        round.descend(&mut model.write(), 1, may_be_shared)?;
    }
    Ok(())
}

impl Round<'_> {
    /// Runs steps 1 to 6 on `node`.
    fn tidy(
        &mut self,
        model: &Model,
        node: &mut Contents,
        seen_from: SeenFrom,
    ) -> Result<(), Error> {
        let edges = node.children();
        if !edges.is_empty() {
            fetch_first_children(edges);
            self.joins.run(model, node, seen_from, self.journal)?;
        }
        self.part_steps.run(node, self.journal)?;
        debug_assert!(node.children.iter().all(|edge| model.level().is_above(edge.child.level())));
        debug_assert_eq!(node.draws, node.parts.iter().any(|part| !part.is_empty()));
        Ok(())
    }

    /// Processes the children of a node at `depth`, and then runs step 7 on it.
    fn descend(
        &mut self,
        node: &mut Contents,
        depth: usize,
        may_be_shared: bool,
    ) -> Result<(), Error> {
        let (flags, count) = (self.flags, node.children.len());
        let processes_children = flags.reaches_all_descendants()
            || depth == 0 && flags.contains(SimplifyFlags::PROCESS_CHILDREN);
        let sorts = flags.contains(SimplifyFlags::SORT_CHILDREN)
            && (depth > 0 || flags.contains(SimplifyFlags::PROCESS_THIS))
            && count > 1;
        let keys = self.keys.start();
        for index in 0..count {
            fetch_later_children(&node.children, index);
            let child = &node.children[index].child;
            // When edges bypass a shared node, its only child becomes shared too.
            let may_be_shared = child.level().parents() > 1 || may_be_shared && count == 1;
            let is_due =
                processes_children && (!may_be_shared || self.joins.sharing.visit(child)?);
            if is_due && depth == MAX_RECURSION {
                self.postponed.try_push((child.clone(), may_be_shared))?;
            }
            let mut contents = child.write();
            if is_due {
                let first_step = self.journal.len();
                let mut outcome = self.tidy(child, &mut contents, SeenFrom::Descendant);
                if outcome.is_ok() && depth < MAX_RECURSION && !contents.children.is_empty() {
                    outcome = self.descend(&mut contents, depth + 1, may_be_shared);
                }
                self.journal.leave_child(index, first_step);
                outcome?;
            }
            if sorts {
                self.keys.push(&contents)?;
            }
        }
        if sorts {
            self.journal.arrange_edges(&mut node.children, self.keys.take_order(keys)?)?;
        }
        Ok(())
    }
}
