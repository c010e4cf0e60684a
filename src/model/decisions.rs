//! The decisions of a DMN document. They share one program, so that what several require is compiled once.

use super::{Code, Reads, Sandbox, describe};
use crate::read::dmn::{Decisions, Offered};
use crate::read::{Findings, Position};
use bpmn_wasm_sandbox::dmn::{ElementIx, Flaw};
use bpmn_wasm_sandbox::wire::{Api, Failure, Language, Role, Source};
use std::rc::Rc;

/// A decision or decision service, ready to be evaluated.
pub struct Decider {
    pub id: Rc<str>,
    pub name: Option<String>,
    pub element: ElementIx,
    pub code: Rc<Code>,
}

impl Decider {
    pub fn reads(&self) -> &Reads {
        static NOTHING: Reads = Reads::Members(std::collections::BTreeMap::new());
        match &self.code.reads {
            Reads::Members(elements) => elements.get(&self.element.to_string()).unwrap_or(&NOTHING),
            everything => everything,
        }
    }
}

#[inline(never)]
pub fn compile(decisions: Decisions, sandbox: &mut Sandbox, findings: &mut Findings) -> Vec<Decider> {
    let Decisions {
        place,
        model,
        cells,
        offered,
    } = decisions;
    let text = serde_json::to_string(&model).unwrap_or_default();
    let source = Source {
        language: Language::Dmn,
        role: Role::Expression,
        api: Api::Plain,
        text,
    };
    match sandbox.compile(source).map(Rc::new) {
        Ok(code) => {
            for (name, &cell) in code.unknown_calls.iter().zip(&code.calling_cells) {
                let message = format!("there is no function `{name}`, so a call gives null");
                findings.warn("UNKNOWN_FUNCTION", cells.get(cell).unwrap_or(&place), message);
            }
            let decider = |Offered { place, name, element }| Decider {
                id: place.id,
                name,
                element,
                code: code.clone(),
            };
            return offered.into_iter().map(decider).collect();
        }
        Err(Failure::Cells { flaws }) => {
            for Flaw {
                cell,
                message,
                line,
                column,
            } in flaws
            {
                let cell = cells.get(cell).unwrap_or(&place);
                let place = cell.at(cell.position.offset_by(Position { line, column }));
                findings.error(
                    "INVALID_EXPRESSION",
                    &place,
                    format!("the expression does not compile: {message}"),
                );
            }
        }
        Err(failure) => {
            findings.error(
                "INVALID_EXPRESSION",
                &place,
                format!("the decisions do not compile: {}", describe(&failure)),
            );
        }
    }
    Vec::new()
}
