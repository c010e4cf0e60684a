mod complex;
pub mod event_based;
pub mod exclusive;
pub mod inclusive;
pub mod join;
pub mod parallel;
