mod complex;
pub mod exclusive;
pub mod inclusive;
pub mod join;
pub mod parallel;
