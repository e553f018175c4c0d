//! What decides which Node the `node` on PATH runs. A version manager's shim goes by files and variables.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The command passes the choice to the Node that it starts, and that one to the keeper's standbys.
pub const VARIABLE: &str = "EGO_NATIVE_NODE_CHOICE";
const VERSION_FILES: [&str; 5] = [".nvmrc", ".node-version", ".tool-versions", "mise.toml", ".mise.toml"];
const VERSION_VARIABLES: [&str; 4] =
    ["ASDF_NODEJS_VERSION", "NODENV_VERSION", "MISE_NODE_VERSION", "FNM_MULTISHELL_PATH"];

/// Equal for two commands that would run the same program on the same Node.
pub fn fingerprint(node: &Path, program: &Path) -> String {
    let folder = std::env::current_dir().unwrap_or_default();
    let version_files = folder.ancestors().flat_map(|folder| VERSION_FILES.map(|name| folder.join(name)));
    let mut hasher = DefaultHasher::new();
    for file in [node.into(), program.into()].into_iter().chain(version_files).flat_map(fs::metadata) {
        (file.dev(), file.ino(), file.ctime(), file.ctime_nsec()).hash(&mut hasher);
    }
    VERSION_VARIABLES.map(std::env::var_os).hash(&mut hasher);
    format!("{:x}", hasher.finish())
}
