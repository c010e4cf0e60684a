//! Drives the tracks' futures, one turn at a time, in the saved ready order.
//!
//! The futures sit in a `FuturesUnordered` that is polled directly. `LocalPool` would choose an order of its own, could
//! not stop at a budget, and panics inside a caller's `block_on`.
//!
//! A future that has taken a step passes the turn on. If the next turn is its own, it goes on without being woken.

use super::{settle::settle, track};
use crate::ops::Runtime;
use crate::ops::throwing::clock;
use crate::state::TrackKey;
use futures::future::{FutureExt, LocalBoxFuture, poll_fn};
use futures::stream::{FuturesUnordered, StreamExt};
use slotmap::SecondaryMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// So much script fuel takes about as long as one step.
const FUEL_PER_STEP: u32 = 16;

pub struct Executor {
    shared: Rc<Shared>,
    futures: FuturesUnordered<LocalBoxFuture<'static, ()>>,
}

/// What the driver and the futures have in common.
pub struct Shared {
    pub runtime: RefCell<Runtime>,
    /// The track whose turn has begun, and whose future has yet to take it.
    turn: Cell<Option<TrackKey>>,
    /// No turn begins once so much is spent.
    budget: Cell<u32>,
    spent: Cell<u32>,
    sleepers: RefCell<SecondaryMap<TrackKey, Waker>>,
}

impl Shared {
    /// Resolves to true when it is the track's turn, and to false when the track is gone.
    pub async fn turn_of(&self, track: TrackKey) -> bool {
        poll_fn(|context| {
            if self.turn.get() == Some(track) {
                self.turn.set(None);
                Poll::Ready(true)
            } else if self.runtime.borrow().state.live_track(track).is_some() {
                self.sleepers.borrow_mut().insert(track, context.waker().clone());
                Poll::Pending
            } else {
                Poll::Ready(false)
            }
        })
        .await
    }

    /// Ends the turn of this track and begins the next. Returns whether that is the track's too.
    #[inline(always)]
    pub fn pass_turn(&self, runtime: &mut Runtime, track: TrackKey) -> bool {
        runtime.state.end_turn();
        runtime.state.debug_check();
        if self.budget.get() == 0 {
            return false;
        }
        self.spend(1);
        let next = self.begin_turn(runtime);
        if next == Some(track) {
            return true;
        }
        self.turn.set(next);
        false
    }

    /// Fires the timers that come first, and gives the track whose turn it is, unless the budget is spent.
    #[inline(always)]
    fn begin_turn(&self, runtime: &mut Runtime) -> Option<TrackKey> {
        loop {
            self.spend(std::mem::take(&mut runtime.agenda.effort));
            self.spend(std::mem::take(&mut runtime.sandbox.burnt) / FUEL_PER_STEP);
            if self.spent.get() >= self.budget.get() {
                return None;
            }
            if runtime.hub.timers.is_empty() || !fire_next_timer(runtime) {
                return runtime.state.begin_turn();
            }
            self.spend(1);
        }
    }

    #[inline(always)]
    fn spend(&self, steps: u32) {
        self.spent.set(self.spent.get().saturating_add(steps));
    }
}

/// Returns whether a timer was to fire.
#[inline(never)]
fn fire_next_timer(runtime: &mut Runtime) -> bool {
    let Some(timer) = clock::next_to_fire(runtime) else {
        return false;
    };
    clock::fire_timer(runtime, timer);
    settle(runtime);
    runtime.state.debug_check();
    true
}

impl Executor {
    pub fn new(runtime: Runtime) -> Self {
        let shared = Shared {
            runtime: RefCell::new(runtime),
            turn: Cell::new(None),
            budget: Cell::new(0),
            spent: Cell::new(0),
            sleepers: RefCell::default(),
        };
        Self {
            shared: Rc::new(shared),
            futures: FuturesUnordered::new(),
        }
    }

    pub fn runtime(&self) -> &RefCell<Runtime> {
        &self.shared.runtime
    }

    /// Drops every future. A track gets a new one on its next turn.
    pub fn reset(&mut self) {
        self.futures.clear();
        *self.shared.sleepers.borrow_mut() = SecondaryMap::new();
        self.shared.runtime.borrow_mut().agenda.ended_tracks.clear();
    }

    /// Returns how much of the budget it spent.
    pub fn drive(&mut self, budget: u32) -> u32 {
        self.shared.budget.set(budget);
        let first = self.shared.begin_turn(&mut self.shared.runtime.borrow_mut());
        self.take_turns(first);
        self.shared.spent.take()
    }

    /// Lets the track whose turn has begun take one step, and ends that turn.
    pub fn take_turn(&mut self, track: TrackKey) {
        self.shared.budget.set(0);
        self.take_turns(Some(track));
    }

    fn take_turns(&mut self, first: Option<TrackKey>) {
        self.shared.turn.set(first);
        loop {
            self.release_ended();
            let Some(track) = self.shared.turn.get() else { return };
            let sleeper = self.shared.sleepers.borrow_mut().remove(track);
            match sleeper {
                Some(waker) => waker.wake(),
                None => self.futures.push(track::run(self.shared.clone(), track).boxed_local()),
            }
            poll(&mut self.futures);
        }
    }

    /// Wakes the futures of cancelled and merged tracks, which then find their records gone and return.
    fn release_ended(&mut self) {
        loop {
            let Some(track) = self.shared.runtime.borrow_mut().agenda.ended_tracks.pop() else {
                return;
            };
            let sleeper = self.shared.sleepers.borrow_mut().remove(track);
            if let Some(waker) = sleeper {
                waker.wake();
                poll(&mut self.futures);
            }
        }
    }
}

/// Runs the one future that is new or has been woken, until it sleeps or returns.
fn poll(futures: &mut FuturesUnordered<LocalBoxFuture<'static, ()>>) {
    let _ = futures.poll_next_unpin(&mut Context::from_waker(Waker::noop()));
}
