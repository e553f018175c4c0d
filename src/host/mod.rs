//! The `ego` object on stock Chromium.

mod browser;
mod callers;
mod calls;
mod cdp;
mod client;
mod executable;
mod guard;
mod hub;
mod ids;
mod inbox;
pub mod keeper;
mod network;
mod own_profile;
mod permissions;
mod process;
mod processes;
mod profile;
mod protocol;
mod proxy;
mod record;
pub mod sandbox;
mod scratch;
mod snapshot;
mod space;
mod sqlite;
mod start_failure;
mod view;

pub use self::client::{Client, Plan};
pub use self::executable::find_browser;
pub use self::inbox::Delivery;
pub use self::protocol::Kind;
