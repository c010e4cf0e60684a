//! With `FUZZ_CORPUS` set to a folder, the scenarios leave their models, snapshots and stores there for the fuzz targets.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::{env, fs, path::Path};

pub fn keep(target: &str, input: &str) {
    let Some(corpus) = env::var_os("FUZZ_CORPUS") else {
        return;
    };
    let folder = Path::new(&corpus).join(target);
    let name = format!("{:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(input));
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(folder.join(name), input))
        .unwrap();
}

pub fn keep_store(records: &BTreeMap<String, String>) {
    if env::var_os("FUZZ_CORPUS").is_some() {
        let members: Vec<_> = records.iter().map(|(key, text)| format!("{key:?}:{text}")).collect();
        keep("store", &format!("{{{}}}", members.join(",")));
    }
}
