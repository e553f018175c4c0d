//! The `ego-native` command.

#[cfg(unix)]
fn main() {
    ego_launcher::run()
}

#[cfg(not(unix))]
fn main() -> std::process::ExitCode {
    eprintln!("ego-native: on Windows, the command is `node dist/cli.js`");
    std::process::ExitCode::FAILURE
}
