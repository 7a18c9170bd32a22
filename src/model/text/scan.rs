//! Scanning text many bytes at a time. These are the inner loops of counting and hashing.

/// The characters of `text` whose first byte is `least` or above, with their offsets.
/// They are rare in Latin text, which this passes over a block at a time.
#[inline]
pub(crate) fn chars_from(text: &str, least: u8) -> impl Iterator<Item = (usize, char)> {
    let mut blocks = text.as_bytes().chunks(64).zip((0..).step_by(64));
    let mut start = 0;
    let mut found = 0u64;
    std::iter::from_fn(move || {
        while found == 0 {
            let block;
            (block, start) = blocks.next()?;
            if !block.is_ascii() {
                found = byte_mask(block, |byte| byte >= least.max(0xC0));
            }
        }
        let at = start + found.trailing_zeros() as usize;
        found &= found - 1;
        text[at..].chars().next().map(|c| (at, c))
    })
}

/// A bit for each of up to 64 bytes that passes a test, in a form that compiles to vector code.
#[inline(always)]
fn byte_mask(block: &[u8], test: impl Fn(u8) -> bool) -> u64 {
    let Some(block) = block.first_chunk::<64>() else {
        return block
            .iter()
            .rev()
            .fold(0, |mask, &byte| mask << 1 | u64::from(test(byte)));
    };
    let passed: [u8; 64] = std::array::from_fn(|at| u8::from(test(block[at])));
    // The multiplication gathers the lowest bit of each byte in the highest byte.
    let eight =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    passed
        .as_chunks()
        .0
        .iter()
        .rev()
        .fold(0, |mask, bytes| mask << 8 | eight(bytes))
}

/// Appends the offsets at which runs of bytes that pass a test begin and end, in turn.
#[inline(always)]
pub(crate) fn run_edges(bytes: &[u8], test: impl Fn(u8) -> bool + Copy, edges: &mut Vec<usize>) {
    let mut inside = 0;
    for (block, start) in bytes.chunks(64).zip((0..).step_by(64)) {
        let mask = byte_mask(block, test);
        let mut changes = mask ^ (mask << 1 | inside);
        inside = mask >> 63;
        edges.extend((0..changes.count_ones()).map(|_| {
            let at = start + changes.trailing_zeros() as usize;
            changes &= changes.wrapping_sub(1);
            at
        }));
    }
    edges.extend((inside == 1).then_some(bytes.len()));
}

/// `text` in pieces of about `size` bytes, each but the first beginning with white space.
pub(crate) fn pieces(mut text: &str, size: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let further = text
            .as_bytes()
            .get(size..)
            .and_then(|further| further.iter().position(u8::is_ascii_whitespace));
        let piece;
        (piece, text) = text.split_at(further.map_or(text.len(), |at| size + at));
        (!piece.is_empty()).then_some(piece)
    })
}

/// A run of up to 16 bytes as one number, unless it lies too near the end to be loaded so.
#[inline(always)]
pub(crate) fn packed(bytes: &[u8], start: usize, end: usize) -> Option<u128> {
    const MASKS: [u128; 17] = {
        let (mut masks, mut length) = ([0; 17], 1);
        while length <= 16 {
            masks[length] = u128::MAX >> (128 - 8 * length);
            length += 1;
        }
        masks
    };
    Some(u128::from_le_bytes(*bytes.get(start..)?.first_chunk()?) & MASKS.get(end - start)?)
}
