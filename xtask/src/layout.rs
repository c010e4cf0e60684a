//! Writes a module with its functions in the order of their names.
//!
//! gzip looks back only 32 kB for a repetition. This order brings the copies of a generic function together.

use std::collections::HashMap;
use std::convert::Infallible;
use std::fmt::Write;

use anyhow::Result;
use rustc_demangle::demangle;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection};
use wasmparser::{CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser, Payload};

pub struct Arranged {
    /// The module, without custom sections.
    pub wasm: Vec<u8>,
    /// A line for each function, with its index and name, for reading a profile or a stack trace.
    pub names: String,
}

pub fn arrange(module: &mut walrus::Module) -> Result<Arranged> {
    let defined = module.funcs.iter_local().count();
    let imported = module.funcs.iter().count() - defined;
    let wasm = module.emit_wasm();
    let names = function_names(&wasm)?;
    let name_of = |body: usize| names.get(&(imported + body)).copied().unwrap_or_default();

    // walrus has ordered the functions by size, and those of one name stay so.
    let mut order: Vec<_> = (0..defined).collect();
    order.sort_by_cached_key(|&body| sorting_name(name_of(body)));

    let mut new_indexes: Vec<_> = (0..imported + defined).collect();
    let mut lines = String::new();
    for (place, &body) in order.iter().enumerate() {
        new_indexes[imported + body] = imported + place;
        writeln!(lines, "{} {:#}", imported + place, demangle(name_of(body)))?;
    }
    let mut arranged = wasm_encoder::Module::new();
    Reordering { order, new_indexes }.parse_core_module(&mut arranged, Parser::new(0), &wasm)?;
    Ok(Arranged {
        wasm: arranged.finish(),
        names: lines,
    })
}

/// The name without its hash. A trait's method goes by the trait, because its code is much the same for each type.
fn sorting_name(symbol: &str) -> String {
    let name = format!("{:#}", demangle(symbol));
    // wasm-bindgen has demangled its names already, and has left the hash on.
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_hexdigit());
    name.rsplit(" as ").next().unwrap_or(name).into()
}

fn function_names(wasm: &[u8]) -> Result<HashMap<usize, &str>> {
    let mut names = HashMap::new();
    for payload in Parser::new(0).parse_all(wasm) {
        if let Payload::CustomSection(section) = payload?
            && let KnownCustom::Name(parts) = section.as_known()
        {
            for part in parts {
                let Name::Function(namings) = part? else { continue };
                for naming in namings {
                    let naming = naming?;
                    names.insert(naming.index as usize, naming.name);
                }
            }
        }
    }
    Ok(names)
}

struct Reordering {
    /// For each place in the code section, the position of the body that goes there.
    order: Vec<usize>,
    new_indexes: Vec<usize>,
}

impl Reencode for Reordering {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        Ok(self.new_indexes[index as usize] as u32)
    }

    fn parse_function_section(&mut self, out: &mut FunctionSection, old: FunctionSectionReader) -> Result<(), Error> {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &body in &self.order {
            out.function(types[body]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, old: CodeSectionReader) -> Result<(), Error> {
        let bodies = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        for body in self.order.clone() {
            self.parse_function_body(out, bodies[body].clone())?;
        }
        Ok(())
    }

    fn parse_custom_section(&mut self, _: &mut wasm_encoder::Module, _: CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use walrus::ir::Instr;
    use walrus::{ExportItem, FunctionBuilder, Module};

    #[test]
    fn functions_are_sorted_by_name_and_calls_follow_them() {
        let mut module = Module::default();
        let mut add = |name: &str, callee| {
            let mut function = FunctionBuilder::new(&mut module.types, &[], &[]);
            function.name(name.into());
            if let Some(callee) = callee {
                function.func_body().call(callee);
            }
            function.finish(vec![], &mut module.funcs)
        };
        let callee = add("x", None);
        let caller = add("y", Some(callee));
        module.exports.add("caller", caller);

        let arranged = arrange(&mut module).unwrap();
        assert_eq!(arranged.names, "0 x\n1 y\n");
        let module = Module::from_buffer(&arranged.wasm).unwrap();
        let ExportItem::Function(caller) = module.exports.iter().next().unwrap().item else {
            panic!("the export is no function");
        };
        let code = module.funcs.get(caller).kind.unwrap_local();
        let first = &code.block(code.entry_block()).instrs[0].0;
        assert_eq!(caller.index(), 1);
        assert!(matches!(first, Instr::Call(call) if call.func.index() == 0));
    }
}
