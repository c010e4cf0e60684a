pub mod boundary;
pub mod catch;
pub mod start;
pub mod throw;
