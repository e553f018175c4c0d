//! The `ego` object on stock Chromium.

mod browser;
mod client;
mod executable;
mod hub;
mod inbox;
pub mod keeper;
mod process;
mod protocol;
mod scratch;
pub mod snapshot;
mod spaces;

pub use self::client::{Client, Plan};
pub use self::executable::find_browser;
pub use self::inbox::Delivery;
pub use self::protocol::Kind;
