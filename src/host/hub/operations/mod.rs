//! What the rest of the host asks of several of the hub's parts at once. Each method takes the lock once, and so is
//! atomic.

mod admission;
mod guards;
mod records;
mod spaces;
mod tabs;

pub use self::guards::Clearance;
