//! The `ego-native` command.

#[cfg(unix)]
fn main() {
    ego_launcher::run()
}

#[cfg(not(unix))]
fn main() -> std::process::ExitCode {
    eprintln!("ego-native: the command needs Linux or macOS; on Windows, use WSL");
    std::process::ExitCode::FAILURE
}
