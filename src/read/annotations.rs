//! The parts of a document that change nothing in how it runs, but tell a simulation who does the work and how.

use super::namespace::Namespace;
use super::xml::{self, Element};
use crate::api::{Annotations, Lane, SimulationSetting};

/// No format of settings nests deeper than this.
const MAX_DEPTH: u32 = 8;

/// The text must be a document that has been read without a fatal error.
pub fn annotations(text: &str) -> Annotations {
    let mut found = Annotations::default();
    let Ok(tree) = xml::parse(text, u32::MAX, 0) else {
        return found;
    };
    let root = tree.root();
    for owner in [root].into_iter().chain(root.descendants()) {
        if owner.is(Namespace::Bpmn, "lane") {
            found.lanes.push(lane(owner));
        }
        // BIMP writes its parameters straight into the root, and other editors into the extensions of a process.
        let beside = owner.children().filter(|_| owner == root);
        for element in owner.extensions().chain(beside) {
            if is_setting(element) {
                let mut setting = setting(element, MAX_DEPTH);
                setting.owner_id = owner.attribute("id").map(String::from);
                found.simulation_settings.push(setting);
            }
        }
    }
    found
}

fn lane(lane: Element<'_>) -> Lane {
    let name = lane.attribute("name").or(lane.attribute("id"));
    let members = lane.bpmn_children("flowNodeRef");
    Lane {
        name: name.unwrap_or_default().into(),
        element_ids: members.map(|member| member.text().into()).collect(),
    }
}

fn is_setting(element: Element<'_>) -> bool {
    element.is(Namespace::Bw, "scenario")
        || element.is(Namespace::Bw, "simulation")
        || element.is(Namespace::Bimp, "processSimulationInfo")
}

fn setting(element: Element<'_>, depth: u32) -> SimulationSetting {
    let mut setting = SimulationSetting {
        name: element.name().into(),
        text: element.text().into(),
        line: element.position().line,
        column: element.position().column,
        ..SimulationSetting::default()
    };
    for (namespace, name, value) in element.attributes() {
        if namespace == Namespace::None && !value.trim().is_empty() {
            setting.attributes.push((name.into(), value.trim().into()));
        }
    }
    for child in element.children() {
        if depth > 0 && child.namespace() == element.namespace() {
            setting.children.push(self::setting(child, depth - 1));
        }
    }
    setting
}
