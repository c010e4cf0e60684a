//! A list that changes only at its end. Its older items lie in chunks that never change, so a store writes each once.

use std::rc::Rc;

/// A store writes the items after the last chunk again with each change.
const CHUNK_ITEMS: usize = 8;

#[derive(Clone)]
pub struct Log<T> {
    last_chunk: Option<Rc<Chunk<T>>>,
    tail: Vec<T>,
}

/// A log up to some point.
pub struct Chunk<T>(Log<T>);

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self {
            last_chunk: None,
            tail: Vec::new(),
        }
    }
}

impl<T> Log<T> {
    pub fn is_empty(&self) -> bool {
        self.last_chunk.is_none() && self.tail.is_empty()
    }

    /// The newest first.
    pub fn chunks(&self) -> impl Iterator<Item = &Rc<Chunk<T>>> {
        std::iter::successors(self.last_chunk.as_ref(), |chunk| chunk.0.last_chunk.as_ref())
    }

    /// The items after the last chunk.
    pub fn tail(&self) -> &[T] {
        &self.tail
    }

    /// The oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        let chunks: Vec<_> = self.chunks().collect();
        chunks
            .into_iter()
            .rev()
            .flat_map(|chunk| chunk.0.tail())
            .chain(&self.tail)
    }

    pub fn push(&mut self, item: T) {
        if self.tail.len() >= CHUNK_ITEMS {
            self.seal();
        }
        self.tail.push(item);
    }

    /// Adds items without making a chunk of them, as a loader must to get the chunks that were stored.
    pub fn extend_tail(&mut self, items: Vec<T>) {
        self.tail.extend(items);
    }

    /// Makes a chunk of the tail.
    pub fn seal(&mut self) -> &Rc<Chunk<T>> {
        let chunk = Rc::new(Chunk(std::mem::take(self)));
        self.last_chunk.insert(chunk)
    }
}

impl<T: Clone> Log<T> {
    pub fn pop(&mut self) -> Option<T> {
        while self.tail.is_empty() {
            *self = self.last_chunk.as_ref()?.0.clone();
        }
        self.tail.pop()
    }

    /// Takes the last `count` items.
    pub fn split_off_last(&mut self, count: usize) -> Self {
        let newest_first: Vec<_> = (0..count).map_while(|_| self.pop()).collect();
        newest_first.into_iter().rev().collect()
    }

    pub fn to_vec(&self) -> Vec<T> {
        self.iter().cloned().collect()
    }
}

impl<T> Chunk<T> {
    pub fn log(&self) -> &Log<T> {
        &self.0
    }
}

impl<T> Drop for Chunk<T> {
    /// It frees the chunks before it in a loop, because a long list would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut previous) = self.0.last_chunk.take().and_then(Rc::into_inner) {
            self.0.last_chunk = previous.0.last_chunk.take();
        }
    }
}

impl<T> Extend<T> for Log<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

impl<T> FromIterator<T> for Log<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut log = Self::default();
        log.extend(items);
        log
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_keeps_its_items_and_a_long_log_is_freed() {
        let mut log: Log<u32> = (0..1_000_000).collect();
        let copy = log.clone();
        assert_eq!(log.split_off_last(20).to_vec(), Vec::from_iter(999_980..1_000_000));
        assert_eq!(log.pop(), Some(999_979));
        assert!(copy.iter().copied().eq(0..1_000_000));
    }
}
