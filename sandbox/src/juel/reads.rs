//! Collects what an expression needs of its variables.

use std::collections::BTreeMap;

pub type Path = Vec<String>;

/// Below this a value is read whole, so that the engine's tree of paths stays shallow.
pub const MAX_PATH: usize = 32;

/// How much of a value decides the result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Whether it is set, and whether it is null.
    Presence,
    Size,
    /// Its size, and the parts with keys that are computed.
    Parts,
    Whole,
}

#[derive(Default)]
pub struct Reads(BTreeMap<Path, Need>);

impl Reads {
    pub fn note(&mut self, path: Option<Path>, need: Need) {
        if let Some(path) = path {
            let noted = self.0.entry(path).or_insert(need);
            *noted = need.max(*noted);
        }
    }

    /// The paths of which parts are picked, and that lie within no value that is used whole or picked from.
    pub fn keyed(&self) -> Vec<Path> {
        let is_needed = |path: &[String]| self.0.get(path).is_some_and(|need| *need >= Need::Parts);
        let mut keyed = Vec::new();
        for (path, need) in &self.0 {
            if *need == Need::Parts && !(1..path.len()).any(|length| is_needed(&path[..length])) {
                keyed.push(path.clone());
            }
        }
        keyed
    }

    /// The paths, none of them within another, and those among them of which the size is enough.
    pub fn finish(self) -> (Vec<Path>, Vec<Path>) {
        let (mut paths, mut sizes) = (Vec::<Path>::new(), Vec::new());
        let mut noted = self.0.into_iter().peekable();
        while let Some((path, need)) = noted.next() {
            let is_entered = noted.peek().is_some_and(|(next, _)| next.starts_with(&path));
            if paths.last().is_some_and(|last| path.starts_with(last)) || (is_entered && need == Need::Presence) {
                continue;
            }
            if !is_entered && need < Need::Parts {
                sizes.push(path.clone());
            }
            paths.push(path);
        }
        (paths, sizes)
    }
}
