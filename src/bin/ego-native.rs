//! The `ego-native` command.

#[cfg(unix)]
fn main() {
    ego_native::launcher::run()
}

#[cfg(not(unix))]
fn main() -> std::process::ExitCode {
    eprintln!("ego-native: {}", ego_native::NO_HOST);
    std::process::ExitCode::FAILURE
}
