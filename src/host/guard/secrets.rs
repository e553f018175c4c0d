//! The secrets that `ego-native secret set` has stored, and the one-time codes that they give.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use ring::hmac;
use serde::Deserialize;

use super::mask::{Mask, is_distinctive};
use super::strings::site_of;
use crate::error::{Code, Error, Result};

const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Deserialize)]
pub struct Secret {
    pub origin: String,
    /// With `totp`, the key in base32.
    value: String,
    totp: Option<Totp>,
}

#[derive(Clone, Deserialize)]
struct Totp {
    algorithm: Algorithm,
    digits: u8,
    period: std::num::NonZeroU64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Algorithm {
    Sha1,
    Sha256,
    Sha512,
}

#[derive(Deserialize)]
struct File {
    version: u64,
    secrets: BTreeMap<String, Secret>,
}

/// By the file that they are in.
#[derive(Default)]
pub struct Secrets(HashMap<PathBuf, BTreeMap<String, Secret>>);

/// The sites on which each secret has been typed, or to which it has been sent, by its name.
pub type SecretSites = BTreeMap<String, BTreeSet<String>>;

impl Secrets {
    /// Reads the file anew, and hides each secret where it has been.
    pub fn load(&mut self, path: &Path, mask: &mut Mask, reached: &SecretSites) -> Result<()> {
        let unreadable =
            |problem: String| Error::io(format!("cannot read the secrets in {}", path.display()), problem);
        let secrets = match std::fs::read(path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => BTreeMap::new(),
            Err(cause) => return Err(unreadable(cause.to_string())),
            // The parser's own message could quote a secret.
            Ok(text) => {
                match serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text)) {
                    Ok(File { version: FORMAT_VERSION, secrets }) => secrets,
                    Ok(File { version, .. }) => {
                        return Err(unreadable(format!("its format {version} is unknown")));
                    }
                    Err(cause) => return Err(unreadable(format!("it is damaged in line {}", cause.line()))),
                }
            }
        };
        for (name, secret) in &secrets {
            let mut sites = reached.get(name).cloned().unwrap_or_default();
            // Its own site may have it from elsewhere, and says no such text by chance.
            sites.extend(site_of(&secret.origin).filter(|_| is_distinctive(&secret.value)));
            mask.hide_secret(name, &secret.value, sites);
        }
        self.0.insert(path.into(), secrets);
        Ok(())
    }

    pub fn has_loaded(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub fn get(&self, path: &Path, name: &str) -> Result<&Secret> {
        let all = self.0.get(path);
        all.and_then(|all| all.get(name)).ok_or_else(|| {
            let names: Vec<_> = all.into_iter().flat_map(BTreeMap::keys).map(String::as_str).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            Code::InvalidArgument.error(format!(
                "there is no secret named {name:?} (known: {known}). The user can add it with \
                 `ego-native secret set NAME --origin URL`"
            ))
        })
    }
}

impl Secret {
    /// What is to be typed at `seconds` since 1970: the value, or the code of RFC 6238.
    pub fn text_at(&self, seconds: u64) -> Result<String> {
        let Some(Totp { algorithm, digits, period }) = self.totp else { return Ok(self.value.clone()) };
        // Sites hand out keys of any length, with bits left over.
        let mut base32 = data_encoding::BASE32_NOPAD.specification();
        base32.check_trailing_bits = false;
        let key = base32
            .encoding()
            .ok()
            .and_then(|base32| base32.decode(self.value.as_bytes()).ok())
            .ok_or_else(|| Code::InvalidArgument.error("the secret's key is not in base32"))?;
        let algorithm = match algorithm {
            Algorithm::Sha1 => hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
            Algorithm::Sha256 => hmac::HMAC_SHA256,
            Algorithm::Sha512 => hmac::HMAC_SHA512,
        };
        let tag = hmac::sign(&hmac::Key::new(algorithm, &key), &(seconds / period).to_be_bytes());
        let tag = tag.as_ref();
        let at = usize::from(tag[tag.len() - 1] & 0xf);
        let number = u32::from_be_bytes([tag[at] & 0x7f, tag[at + 1], tag[at + 2], tag[at + 3]]);
        let all_digits = format!("{number:010}");
        Ok(all_digits[10 - usize::from(digits.min(10))..].into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn gives_the_codes_of_rfc_6238() {
        let value = data_encoding::BASE32_NOPAD.encode(b"12345678901234567890");
        let totp = json!({ "algorithm": "SHA1", "digits": 8, "period": 30 });
        let secret = Secret::deserialize(json!({ "origin": "", "value": value, "totp": totp })).unwrap();
        assert_eq!([59, 1_111_111_109].map(|time| secret.text_at(time).unwrap()), ["94287082", "07081804"]);
    }
}
