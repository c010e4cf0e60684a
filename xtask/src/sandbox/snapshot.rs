//! Runs the sandbox's `set_up` once, in Node, and makes the memory that it leaves the module's initial memory.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, GlobalKind, Module};

const PAGE_BYTES: usize = 1 << 16;

/// Takes a module on its input, and writes the memory.
const SCRIPT: &str = "
import { buffer } from 'node:stream/consumers';
const wasm = await buffer(process.stdin);
const { exports } = (await WebAssembly.instantiate(wasm)).instance;
if (!exports.set_up()) throw new Error('boa could not be set up');
process.stdout.write(new Uint8Array(exports.memory.buffer));
";

pub fn take(module: &mut Module) -> Result<()> {
    let contents = memory_after_set_up(&module.emit_wasm())?;
    // The stack lies first, and holds nothing between calls.
    let start = stack_pointer(module)?;
    let end = contents.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let image = contents.get(start..end).context("no data lies after the stack")?;

    let segments: Vec<_> = module.data.iter().map(|segment| segment.id()).collect();
    for segment in segments {
        module.data.delete(segment);
    }
    let memory = module.memories.iter_mut().next().context("the sandbox has no memory")?;
    memory.initial = (contents.len() / PAGE_BYTES) as u64;
    let place = DataKind::Active {
        memory: memory.id(),
        offset: ConstExpr::Value(Value::I32(start as i32)),
    };
    memory.data_segments.clear();
    memory.data_segments.insert(module.data.add(place, image.to_vec()));
    module.exports.remove("set_up")
}

/// It must be the only global that can change, because the others would not be saved.
fn stack_pointer(module: &Module) -> Result<usize> {
    let mutable = module.globals.iter().filter(|global| global.mutable);
    match mutable.map(|global| &global.kind).collect::<Vec<_>>()[..] {
        [GlobalKind::Local(ConstExpr::Value(Value::I32(top)))] => Ok(*top as usize),
        _ => bail!("the sandbox has state outside its memory"),
    }
}

fn memory_after_set_up(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut node = Command::new("node")
        .args(["--input-type=module", "--eval", SCRIPT])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("could not run node")?;
    node.stdin.take().context("node has no input")?.write_all(wasm)?;
    let output = node.wait_with_output()?;
    ensure!(output.status.success(), "could not set up the sandbox");
    Ok(output.stdout)
}
