//! Leaves the verifier only those expressions whose value is the same in every run.

use super::{Code, Input, Program, ProgramBody, Reads, Sandbox};
use bpmn_wasm_sandbox::wire::Language;

pub fn hide(programs: &mut [Program], sandbox: &mut Sandbox) {
    for program in programs {
        hide_one(program, sandbox);
    }
}

fn hide_one(program: &mut Program, sandbox: &mut Sandbox) {
    match &mut program.body {
        ProgramBody::Constant(_) | ProgramBody::Unusable => {}
        ProgramBody::List(items) => hide(items, sandbox),
        ProgramBody::Variable(_) | ProgramBody::Map(_) => program.body = ProgramBody::Unusable,
        ProgramBody::Code(code) => match &code.reads {
            _ if may_call(code) => program.body = ProgramBody::Unusable,
            Reads::Members(names) if names.is_empty() => {
                let Ok(effects) = sandbox.run(code, &Input::default()) else {
                    program.body = ProgramBody::Unusable;
                    return;
                };
                if let Some(text) = effects.value.view().as_str() {
                    program.text = text.into();
                }
                program.body = ProgramBody::Constant(effects.value);
            }
            // A complex join gives its guard this count, which follows from the tokens alone.
            Reads::Members(names) if names.keys().all(|name| name == "activationCount") => {}
            _ => program.body = ProgramBody::Unusable,
        },
    }
}

/// A function can give the time or a random number.
fn may_call(code: &Code) -> bool {
    match code.source.language {
        Language::Feel => code.source.text.contains('('),
        _ => code.formula.is_none(),
    }
}
