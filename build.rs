fn main() {
    if std::env::var_os("CARGO_FEATURE_BINDING").is_none() {
        return;
    }
    napi_build::setup();
    // A worker unloads its addons when it ends, while our signal handlers and threads live on.
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo:rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
