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

    /// The paths, none of them within another, and those among them of which the size is enough.
    pub fn finish(self) -> (Vec<Path>, Vec<Path>) {
        let (mut paths, mut sizes) = (Vec::<Path>::new(), Vec::new());
        let mut noted = self.0.into_iter().peekable();
        while let Some((path, need)) = noted.next() {
            let is_entered = noted.peek().is_some_and(|(next, _)| next.starts_with(&path));
            if paths.last().is_some_and(|last| path.starts_with(last)) || (is_entered && need == Need::Presence) {
                continue;
            }
            if !is_entered && need != Need::Whole {
                sizes.push(path.clone());
            }
            paths.push(path);
        }
        (paths, sizes)
    }
}
