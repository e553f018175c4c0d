//! Finds the end of a JSON string, array or object without looking at its values.

use wide::u8x16;

const BLOCK: usize = 64;
const ODD_BITS: u64 = 0xAAAA_AAAA_AAAA_AAAA;

/// The index after the string that opens at `start`.
pub fn string(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at += quote_or_backslash(text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// An envelope's strings are short, so the start is searched here, without the cost of a call.
fn quote_or_backslash(text: &[u8]) -> Option<usize> {
    for (index, lane) in text.as_chunks::<16>().0.iter().take(4).enumerate() {
        let bytes = u8x16::from_array(*lane);
        let found = (bytes.simd_eq(u8x16::splat(b'"')) | bytes.simd_eq(u8x16::splat(b'\\'))).to_bitmask();
        if found != 0 {
            return Some(index * 16 + found.trailing_zeros() as usize);
        }
    }
    memchr::memchr2(b'"', b'\\', text)
}

/// The index after the array or object that opens at `start`, and how deep it nests.
///
/// Works on 64 bytes at a time, as bit masks, so only brackets outside strings cost a step.
pub fn container(text: &[u8], start: usize) -> Option<(usize, usize)> {
    let (mut depth, mut deepest) = (0usize, 0);
    let (mut in_string, mut first_is_escaped) = (0u64, 0u64);
    let mut padded = [b' '; BLOCK];
    for (index, chunk) in text[start..].chunks(BLOCK).enumerate() {
        let block = chunk.first_chunk().unwrap_or_else(|| {
            padded[..chunk.len()].copy_from_slice(chunk);
            &padded
        });
        let [quotes, backslashes, opens, closes] = classify(block);
        let escaped = escaped_bits(backslashes, &mut first_is_escaped);
        let strings = running_parity(quotes & !escaped) ^ in_string;
        in_string = 0u64.wrapping_sub(strings >> 63);

        let mut brackets = (opens | closes) & !strings;
        while brackets != 0 {
            let bit = brackets.trailing_zeros() as usize;
            depth = (depth + 2 * usize::from(opens >> bit & 1 == 1)).checked_sub(1)?;
            deepest = deepest.max(depth);
            if depth == 0 {
                return Some((start + index * BLOCK + bit + 1, deepest));
            }
            brackets &= brackets - 1;
        }
    }
    None
}

/// The bytes that follow an odd run of backslashes. `carry` links one block to the next.
fn escaped_bits(backslashes: u64, carry: &mut u64) -> u64 {
    let starts = backslashes & !*carry;
    // The subtraction borrows through each run, and leaves every other bit from its start set.
    let alternating = ((starts << 1) | ODD_BITS).wrapping_sub(starts) ^ ODD_BITS;
    let escaped = alternating ^ (backslashes | *carry);
    *carry = (alternating & backslashes) >> 63;
    escaped
}

/// Bit n is set when an odd number of bits up to n are.
fn running_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(bits, |bits, shift| bits ^ (bits << shift))
}

/// Masks of quotes, backslashes, opening and closing brackets. Bit 0x20 turns `[]` into `{}`.
fn classify(block: &[u8; BLOCK]) -> [u64; 4] {
    let mut masks = [0; 4];
    for (index, lane) in block.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from_array(*lane);
        let folded = bytes | u8x16::splat(0x20);
        let wanted = [(bytes, b'"'), (bytes, b'\\'), (folded, b'{'), (folded, b'}')];
        for (mask, (source, byte)) in masks.iter_mut().zip(wanted) {
            *mask |= u64::from(source.simd_eq(u8x16::splat(byte)).to_bitmask()) << (index * 16);
        }
    }
    masks
}
