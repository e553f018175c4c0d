//! Linux and macOS.

pub mod browsers;
pub mod channel;
pub mod children;
pub mod files;
#[cfg(target_os = "linux")]
mod locale;
mod watchdog;

fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}
