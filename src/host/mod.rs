//! The `ego` object on stock Chromium.

mod browser;
mod client;
mod executable;
mod hub;
mod ids;
mod inbox;
pub mod keeper;
mod process;
mod profile;
mod protocol;
mod proxy;
mod scratch;
mod snapshot;
mod spaces;
mod sqlite;
mod tab;
mod view;

pub use self::client::{Client, Plan};
pub use self::executable::find_browser;
pub use self::inbox::Delivery;
pub use self::protocol::Kind;
