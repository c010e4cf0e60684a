//! Answers to what only data could decide, such as whether a loop goes on. The verifier makes a move once for each
//! sequence of answers. They last for one move, and are never saved.

use super::State;

#[derive(Clone, Copy, Default)]
pub struct Guesses {
    /// A bit for each answer, from the lowest on.
    pub answers: u32,
    /// How many have been asked for.
    pub asked: u32,
}

impl State {
    pub fn guess(&mut self) -> bool {
        let Guesses { answers, asked } = self.guesses;
        self.guesses.asked += 1;
        answers.checked_shr(asked).is_some_and(|rest| rest & 1 == 1)
    }

    /// Sets the answers for the next move, and returns those of the last.
    pub fn replace_guesses(&mut self, answers: u32) -> Guesses {
        std::mem::replace(&mut self.guesses, Guesses { answers, asked: 0 })
    }
}
