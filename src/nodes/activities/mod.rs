pub mod ad_hoc;
pub mod call;
pub mod decision;
pub mod job;
pub mod script;
pub mod selection;
pub mod sub_process;
pub mod user;
