//! Has cargo compile a crate to wasm, and derives the package's files from it when it has changed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const TARGET: &str = "wasm32-unknown-unknown";

/// A module as the linker left it.
pub struct Artifact(PathBuf);

impl Artifact {
    /// `rustc_flags` apply to the package alone, not to its dependencies.
    pub fn compile(package: &str, profile: &str, rustc_flags: &[&str]) -> Result<Self> {
        let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .current_dir(root())
            .args(["rustc", "--package", package, "--lib", "--crate-type", "cdylib"])
            .args([
                "--target",
                TARGET,
                "--profile",
                profile,
                "--message-format",
                "json-render-diagnostics",
            ])
            // Unlike RUSTFLAGS, this adds to the flags in `.cargo/config.toml`.
            .args([
                "--config",
                &format!("target.{TARGET}.rustflags={}", json!(path_remappings())),
            ])
            .arg("--")
            .args(rustc_flags)
            .stderr(Stdio::inherit())
            .output()
            .context("could not run cargo")?;
        ensure!(output.status.success(), "could not compile {package}");

        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let files = messages
            .flatten()
            .filter_map(|message| message["filenames"][0].as_str().map(PathBuf::from));
        let module = files
            .filter(|file| file.extension().is_some_and(|extension| extension == "wasm"))
            .last();
        module
            .map(Self)
            .with_context(|| format!("cargo reported no .wasm file for {package}"))
    }

    /// Writes what `convert` makes of the module to `outputs`, unless they were made from this very module.
    pub fn derive<const N: usize>(
        &self,
        outputs: [&str; N],
        convert: impl FnOnce(Vec<u8>) -> Result<[Vec<u8>; N]>,
    ) -> Result<()> {
        let outputs = outputs.map(|output| root().join(output));
        let watched = [&[self.0.clone(), env::current_exe()?], &outputs[..]].concat();
        let stamp = self.0.with_extension("stamp");
        if fs::read_to_string(&stamp).is_ok_and(|recorded| recorded == fingerprint(&watched)) {
            return Ok(());
        }
        for (path, content) in outputs.iter().zip(convert(fs::read(&self.0)?)?) {
            fs::create_dir_all(path.parent().context("an output needs a folder")?)?;
            fs::write(path, &content).with_context(|| format!("could not write {}", path.display()))?;
            eprintln!(
                "{:>12} {} ({} bytes)",
                "Wrote",
                path.strip_prefix(root())?.display(),
                content.len()
            );
        }
        Ok(fs::write(stamp, fingerprint(&watched))?)
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies in the workspace")
}

fn fingerprint(files: &[PathBuf]) -> String {
    let describe = |file| {
        fs::metadata(file)
            .ok()
            .map(|metadata| (metadata.len(), metadata.modified().ok()))
    };
    format!("{:?}", files.iter().map(describe).collect::<Vec<_>>())
}

/// Panic messages name source files, and must not name the machine that built them. The last match wins.
fn path_remappings() -> Vec<String> {
    let folder = |variable| env::var_os(variable).map(PathBuf::from);
    let registry = folder("CARGO_HOME").and_then(|home| fs::read_dir(home.join("registry").join("src")).ok());
    let mut prefixes = vec![(env::home_dir(), "~"), (folder("RUSTUP_HOME"), "rustup")];
    prefixes.extend(
        registry
            .into_iter()
            .flatten()
            .flatten()
            .map(|index| (Some(index.path()), "crates")),
    );
    let flag = |(from, to): (Option<PathBuf>, _)| Some(format!("--remap-path-prefix={}={to}", from?.display()));
    prefixes.into_iter().filter_map(flag).collect()
}
