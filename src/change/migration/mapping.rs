//! Which element of the new version each element of the old one becomes.

use crate::api::Diagnostic;
use crate::change::{Refusal, some_of};
use crate::model::{FlowIx, NodeIx, Process, Version};
use crate::state::{Awaited, Wait};
use std::collections::BTreeMap;
use std::rc::Rc;

/// New ids by old ones. `None` says that an element has no counterpart.
pub type Names = BTreeMap<String, Option<String>>;

pub struct Mapping {
    pub from: Rc<Version>,
    pub to: Rc<Version>,
    nodes: Vec<Option<NodeIx>>,
    flows: Vec<Option<FlowIx>>,
    /// For each new node, how many old ones become it.
    sources: Vec<u32>,
    /// Those of the given names that are about this old version.
    names: Names,
}

impl Mapping {
    pub fn new(from: &Rc<Version>, to: &Rc<Version>, given: &Names) -> Result<Self, Refusal> {
        let mut refusal = Refusal::default();
        if from.document.options.simulate != to.document.options.simulate {
            let message = "one of the versions is deployed as a simulation, and the other is not";
            refusal.add(to.place.diagnostic("INVALID_MAPPING", message));
        }
        let mut names = Names::new();
        for (old_id, new_id) in given.iter().filter(|(id, _)| has_element(from, id)) {
            let (sort, ids) = if from.node_ids.contains_key(old_id.as_str()) {
                ("flow node", &to.node_ids)
            } else {
                ("sequence flow", &to.flow_ids)
            };
            if let Some(new_id) = new_id.as_deref().filter(|id| !ids.contains_key(*id)) {
                let message = format!("`map` sends it to '{new_id}', but {} has no such {sort}", describe(to));
                refusal.add(invalid_name(old_id, message));
            }
            names.insert(old_id.clone(), new_id.clone());
        }
        refusal.into_result()?;

        let (mut nodes, mut flows) = (Vec::new(), Vec::new());
        for node in &from.nodes {
            nodes.push(new_id(&names, &node.place.id).and_then(|id| to.node_ids.get(id).copied()));
        }
        for flow in &from.flows {
            flows.push(new_id(&names, &flow.place.id).and_then(|id| to.flow_ids.get(id).copied()));
        }
        let mut sources = vec![0; to.nodes.len()];
        for &node in nodes.iter().flatten() {
            sources[node] += 1;
        }
        Ok(Self {
            sources,
            from: from.clone(),
            to: to.clone(),
            nodes,
            flows,
            names,
        })
    }

    pub fn node(&self, old: NodeIx) -> Option<NodeIx> {
        self.nodes[old]
    }

    /// The counterpart of a flow, which leads to the counterpart of its target. A flow that was drawn anew between the
    /// same two nodes counts too.
    pub fn flow(&self, old: FlowIx) -> Option<FlowIx> {
        let flow = &self.from.flows[old];
        let target = self.node(flow.target)?;
        if let Some(named) = self.flows[old].filter(|&new| self.to.flows[new].target == target) {
            return Some(named);
        }
        let source = self.node(flow.source)?;
        let incoming = self.to.nodes[target].incoming.iter().copied();
        let mut between = incoming.filter(|&new| self.to.flows[new].source == source);
        between.next().filter(|_| between.next().is_none())
    }

    /// Whether another node becomes the same one as this.
    pub fn shares_counterpart(&self, old: NodeIx) -> bool {
        self.nodes[old].is_some_and(|new| self.sources[new] > 1)
    }

    /// What a wait is for once it is at a node of the new version. The error of an incident then points there.
    pub fn awaited_at(&self, wait: &Wait, node: NodeIx) -> Awaited {
        let mut awaited = wait.awaited.clone();
        if let Awaited::Incident { error, .. } = &mut awaited
            && error.element_id.as_deref() == Some(&self.from.nodes[wait.node].place.id)
        {
            let located = self.to.nodes[node].place.diagnostic("", "");
            (error.element_id, error.line, error.column) = (located.element_id, located.line, located.column);
        }
        awaited
    }

    /// Whether the plan says that the node has no counterpart.
    pub fn gives_up(&self, old: NodeIx) -> bool {
        matches!(self.names.get(&*self.from.nodes[old].place.id), Some(None))
    }

    /// Whether the plan says that the flow has no counterpart.
    pub fn gives_up_flow(&self, old: FlowIx) -> bool {
        matches!(self.names.get(&*self.from.flows[old].place.id), Some(None))
    }

    pub fn renamed(&self) -> BTreeMap<String, String> {
        let mut renamed = BTreeMap::new();
        for (old_id, new_id) in &self.names {
            if let Some(new_id) = new_id {
                renamed.insert(old_id.clone(), new_id.clone());
            }
        }
        renamed
    }

    /// `reason` says why the node needs a counterpart. The advice names the new nodes of its type.
    pub fn unmapped(&self, old: NodeIx, reason: &str) -> Diagnostic {
        let node = &self.from.nodes[old];
        let mut candidates = Vec::new();
        for new in &self.to.nodes {
            if new.tag == node.tag && !self.from.node_ids.contains_key(&new.place.id) {
                candidates.push(&*new.place.id);
            }
        }
        let mut message = format!("{reason}, and {} has no element with this id", describe(&self.to));
        message += "; give its new id in `map`";
        if !candidates.is_empty() {
            message += &format!(", such as {}", some_of(&mut candidates.into_iter()));
        }
        node.place.diagnostic("UNMAPPED_ELEMENT", message)
    }

    pub fn unmapped_flow(&self, old: FlowIx, join: NodeIx) -> Diagnostic {
        let join = &self.to.nodes[join];
        let mut incoming = join.incoming.iter().map(|&flow| &*self.to.flows[flow].place.id);
        let message = format!(
            "a token has come by this flow, which does not lead to the join '{}' in {}; in `map`, give it one of {}, \
             or null to drop the token",
            join.place.id,
            describe(&self.to),
            some_of(&mut incoming)
        );
        self.from.flows[old].place.diagnostic("UNMAPPED_ELEMENT", message)
    }

    /// A token would leave a sub-process that is gone, and enter one that is new. Mostly that is one with another id.
    pub fn perhaps_renamed(&self, old: NodeIx, new: NodeIx) -> Diagnostic {
        let message = format!(
            "{} has '{}' in its place; in `map`, give it that id to keep its variables and events, or null to replace it",
            describe(&self.to),
            self.to.nodes[new].place.id
        );
        self.from.nodes[old].place.diagnostic("UNMAPPED_ELEMENT", message)
    }

    /// Whether no old node becomes this one.
    pub fn is_added(&self, new: NodeIx) -> bool {
        self.sources[new] == 0
    }

    pub fn incompatible(&self, old: NodeIx, new: NodeIx, reason: &str) -> Diagnostic {
        let new_id = &self.to.nodes[new].place.id;
        let message = format!("it cannot become '{new_id}' of {}: {reason}", describe(&self.to));
        self.from.nodes[old].place.diagnostic("INCOMPATIBLE_ELEMENT", message)
    }
}

/// Refuses a name that none of the known versions has, which is likely a slip. A plan may be kept after the version that it was
/// written for is gone, so a name passes if the instance's version has its new id already.
pub fn check_names(names: &Names, known: &[&Rc<Version>], from: &Process) -> Result<(), Refusal> {
    let mut refusal = Refusal::default();
    for (old_id, new_id) in names {
        let is_done = new_id.as_ref().is_none_or(|id| has_element(from, id));
        if !is_done && !known.iter().any(|version| has_element(version, old_id)) {
            let message = "`map` names it, but no process has such an element";
            refusal.add(invalid_name(old_id, message.into()));
        }
    }
    refusal.into_result()
}

fn new_id<'a>(names: &'a Names, old_id: &'a str) -> Option<&'a str> {
    names.get(old_id).map_or(Some(old_id), Option::as_deref)
}

fn has_element(process: &Process, id: &str) -> bool {
    process.node_ids.contains_key(id) || process.flow_ids.contains_key(id)
}

fn describe(version: &Version) -> String {
    format!("version {} of '{}'", version.number, version.id())
}

fn invalid_name(old_id: &str, message: String) -> Diagnostic {
    Diagnostic {
        element_id: Some(old_id.into()),
        ..Diagnostic::new("INVALID_MAPPING", message)
    }
}
