//! The keeper. A script starts it, and gives it its options on stdin.

fn main() -> ego_native::error::Result<()> {
    #[cfg(unix)]
    return ego_native::host::keeper::run();
    #[cfg(not(unix))]
    Err(ego_native::error::Code::BrowserUnavailable.error(ego_native::NO_HOST))
}
