//! The keeper's executable. The host is in the addon, so this only loads that file, without Node, and runs it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("a script starts the keeper, with the addon's path")?;
    // SAFETY: the file is our own addon, whose initialisers only list its exports for Node.
    let addon = unsafe { libloading::Library::new(path) }?;
    // SAFETY: the addon exports this name with this signature.
    let run = unsafe { addon.get::<extern "C" fn()>(b"ego_native_run_keeper") }?;
    run();
    // The addon's threads still run, so it must not be unloaded.
    std::process::exit(0)
}
