use crate::api::Variables;
use std::rc::Rc;

/// A large value is counted again only after so many others. A host is sent it no more often than that.
const RECENT_VALUES: usize = 4;

/// Adds up the bytes of variables that are handed to a host together.
#[derive(Default)]
pub struct Volume {
    pub bytes: usize,
    /// The addresses of the large values that were last counted.
    recent: [usize; RECENT_VALUES],
}

impl Volume {
    pub fn add(&mut self, variables: &Variables) {
        if variables.is_empty() {
            return;
        }
        self.bytes = self.bytes.saturating_add(variables.copied_bytes());
        for large in variables.large_values() {
            let address = Rc::as_ptr(large).addr();
            if !self.recent.contains(&address) {
                self.recent.rotate_right(1);
                self.recent[0] = address;
                self.bytes = self.bytes.saturating_add(large.text.len());
            }
        }
    }
}
