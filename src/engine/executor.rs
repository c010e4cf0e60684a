//! Drives the tracks' futures, one turn at a time, in the saved ready order.
//!
//! The futures sit in a `FuturesUnordered` that is polled directly. `LocalPool` would choose an order of its own, could
//! not stop at a budget, and panics inside a caller's `block_on`.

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
    turn: Cell<Option<TrackKey>>,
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
}

impl Executor {
    pub fn new(runtime: Runtime) -> Self {
        let shared = Shared {
            runtime: RefCell::new(runtime),
            turn: Cell::new(None),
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
        let mut spent = 0_u32;
        loop {
            self.release_ended();
            let mut runtime = self.shared.runtime.borrow_mut();
            let effort = std::mem::take(&mut runtime.agenda.effort);
            let fuel = std::mem::take(&mut runtime.sandbox.burnt);
            spent = spent.saturating_add(effort).saturating_add(fuel / FUEL_PER_STEP);
            if spent >= budget {
                return spent;
            }
            if let Some(timer) = clock::next_to_fire(&mut runtime) {
                clock::fire_timer(&mut runtime, timer);
                settle(&mut runtime);
                runtime.state.debug_check();
            } else if let Some(track) = runtime.state.begin_turn() {
                drop(runtime);
                self.take_turn(track);
            } else {
                return spent;
            }
            spent += 1;
        }
    }

    /// Lets the track whose turn has begun take one step, and ends that turn.
    pub fn take_turn(&mut self, track: TrackKey) {
        self.shared.turn.set(Some(track));
        let sleeper = self.shared.sleepers.borrow_mut().remove(track);
        match sleeper {
            Some(waker) => waker.wake(),
            None => self.futures.push(track::run(self.shared.clone(), track).boxed_local()),
        }
        self.poll();
        let state = &mut self.shared.runtime.borrow_mut().state;
        state.end_turn();
        state.debug_check();
    }

    /// Wakes the futures of cancelled and merged tracks, which then find their records gone and return.
    fn release_ended(&mut self) {
        let mut woke = false;
        for track in self.shared.runtime.borrow_mut().agenda.ended_tracks.drain(..) {
            if let Some(waker) = self.shared.sleepers.borrow_mut().remove(track) {
                waker.wake();
                woke = true;
            }
        }
        if woke {
            self.poll();
        }
    }

    fn poll(&mut self) {
        let mut context = Context::from_waker(Waker::noop());
        while let Poll::Ready(Some(())) = self.futures.poll_next_unpin(&mut context) {}
    }
}
