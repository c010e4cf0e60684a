pub mod boundary;
pub mod catch;
pub mod throw;
