//! Changes to models that can be made, and undone, without failing.

use std::mem::swap;

use crate::model::Model;
use crate::model::node::{Edges, Name, Parts};

/// What models are to have in place of what they have.
#[derive(Default)]
pub struct Journal {
    pub names: Vec<(Model, Name)>,
    pub parts: Vec<(Model, Parts)>,
    pub children: Vec<(Model, Edges)>,
}

impl Journal {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.parts.is_empty() && self.children.is_empty()
    }

    /// Makes the changes and keeps what they replace, so that a second call undoes them.
    pub fn exchange(&mut self) {
        self.names.iter_mut().for_each(|(model, name)| swap(&mut model.write().name, name));
        self.parts.iter_mut().for_each(|(model, parts)| swap(&mut model.write().parts, parts));
        self.children
            .iter_mut()
            .for_each(|(model, edges)| swap(&mut model.write().children, edges));
    }
}
