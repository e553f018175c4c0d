//! Protects a profile whose secrets are under the key of a person's keyring.
//!
//! We run Chromium with its fixed key, so that no keyring can prompt or hang. Chromium deletes the cookies
//! that it cannot decrypt, so it must never open such a profile.

use std::fs;
use std::path::Path;

use aes::Aes128;
use aes::cipher::{BlockCipherDecrypt, KeyInit};

use super::sqlite;
use crate::error::{Code, Error, Result};

const STORES: [&str; 3] = ["Cookies", "Network/Cookies", "Login Data"];
/// PBKDF2-SHA1 of Chromium's fixed password with the salt `saltysalt`: `mock_password` in 1003 rounds on
/// macOS, and `peanuts` in one elsewhere.
const FIXED_KEY: u128 = if cfg!(target_os = "macos") {
    0xaf0f_762a_af6d_7d11_581b_7aa8_ce72_18de
} else {
    0xfd62_1fe5_a2b4_0253_9dfa_147c_a927_2778
};
const FIXED_KEY_PREFIX: &[u8] = b"v10";
const BLOCK: usize = 16;

/// Turns speculative loading off in a new profile: its requests pass no route, and no flag stops them.
pub fn prepare(profile: &Path) {
    let person = profile.join("Default");
    if fs::create_dir(&person).is_ok() {
        _ = fs::write(person.join("Preferences"), r#"{"net":{"network_prediction_options":2}}"#);
    }
}

pub fn check_can_open(profile: &Path) -> Result<()> {
    let people = fs::read_dir(profile).into_iter().flatten().flatten().map(|entry| entry.path());
    for store in
        people.flat_map(|folder| STORES.map(|name| folder.join(name))).filter(|store| store.is_file())
    {
        let database =
            fs::read(&store).map_err(|cause| Error::io(format!("cannot read {}", store.display()), cause))?;
        let log = fs::read(format!("{}-wal", store.display())).unwrap_or_default();
        if needs_another_key(sqlite::blobs(&database, &log)) {
            return Err(Code::BrowserUnavailable.error(format!(
                "the profile {} was not opened, and is unchanged: its cookies or passwords are encrypted with the key of your \
                 keyring, and a browser without that key would delete them. Start that browser yourself and use \
                 --connect, or give --profile a folder of its own",
                profile.display()
            )));
        }
    }
    Ok(())
}

fn needs_another_key<'a>(blobs: impl Iterator<Item = &'a [u8]>) -> bool {
    let (mut readable, mut unreadable) = (0, 0);
    for blob in blobs {
        match blob {
            [b'v', b'1' | b'2', b'0'..=b'9', ..] if !blob.starts_with(FIXED_KEY_PREFIX) => return true,
            _ if !blob.starts_with(FIXED_KEY_PREFIX) => {}
            // Windows gives that key to every browser of the user, and never prompts.
            _ if cfg!(windows) || decrypts(&blob[FIXED_KEY_PREFIX.len()..]) => readable += 1,
            _ => unreadable += 1,
        }
    }
    // On macOS both keys have one prefix. One wrong key in 256 gives valid padding by chance.
    unreadable > readable
}

/// Whether AES-CBC under the fixed key ends in valid padding.
fn decrypts(ciphertext: &[u8]) -> bool {
    let (blocks, rest) = ciphertext.as_chunks::<BLOCK>();
    let (Some((last, earlier)), true) = (blocks.split_last(), rest.is_empty()) else { return false };
    let mut block = (*last).into();
    Aes128::new(&FIXED_KEY.to_be_bytes().into()).decrypt_block(&mut block);
    let plain: Vec<u8> =
        block.iter().zip(earlier.last().unwrap_or(&[b' '; BLOCK])).map(|(byte, mask)| byte ^ mask).collect();
    let padding = plain[BLOCK - 1];
    (1..=BLOCK).contains(&padding.into())
        && plain[BLOCK - usize::from(padding)..].iter().all(|&byte| byte == padding)
}
