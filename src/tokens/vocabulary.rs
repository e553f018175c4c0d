//! Counts the tokens of text in other scripts than Latin, by the longest match in `o200k_base`.
//!
//! `scripts/vocabulary.mjs` writes the table. It holds hashes alone, and is searched where it lies.

static SORTED_HASHES: &[u8] = include_bytes!("vocabulary.bin");
/// In bytes. The few longer tokens count as two.
const LONGEST_TOKEN: usize = 36;
const FNV_OFFSET: u32 = 0x811c_9dc5;
const FNV_PRIME: u32 = 0x0100_0193;

pub fn count(text: &str) -> u32 {
    let mut rest = text.as_bytes();
    let mut tokens = 0;
    while !rest.is_empty() {
        rest = &rest[longest_token(rest)..];
        tokens += 1;
    }
    tokens
}

/// Every single byte is a token.
fn longest_token(bytes: &[u8]) -> usize {
    let (known, _) = SORTED_HASHES.as_chunks::<4>();
    let mut hash = FNV_OFFSET;
    let mut longest = 1;
    for (index, &byte) in bytes.iter().take(LONGEST_TOKEN).enumerate() {
        hash = (hash ^ u32::from(byte)).wrapping_mul(FNV_PRIME);
        if known.binary_search(&hash.to_be_bytes()).is_ok() {
            longest = index + 1;
        }
    }
    longest
}
