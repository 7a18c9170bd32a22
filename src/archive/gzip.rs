//! Files packed with gzip.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::MultiGzDecoder;

use super::{max_unpacked, past_the_limit};
use crate::disk::MAX_FILE_BYTES;
use crate::{Error, Result};

const SIGNATURE: &[u8] = b"\x1f\x8b\x08";

/// `a.txt` for `a.txt.gz`.
pub(crate) fn inner_name(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((inner, extension)) if extension.eq_ignore_ascii_case("gz") => inner,
        _ => name,
    }
}

/// Whether the last extension is among these, not counting `.gz`.
pub(crate) fn has_extension_among(name: &str, extensions: &[&str]) -> bool {
    let own = inner_name(name).rsplit_once('.');
    own.is_some_and(|(_, own)| {
        extensions
            .iter()
            .any(|other| own.eq_ignore_ascii_case(other))
    })
}

/// What a gzip file holds. Any other file is returned as it is.
pub(crate) fn unpacked<'a>(name: &str, bytes: Cow<'a, [u8]>) -> Result<Cow<'a, [u8]>> {
    if !bytes.starts_with(SIGNATURE) {
        return Ok(bytes);
    }
    // The size that it declares cannot be trusted, so it is read one byte past the limit.
    let limit = max_unpacked(bytes.len() as u64, MAX_FILE_BYTES);
    let mut unpacked = Vec::new();
    let mut reader = MultiGzDecoder::new(&*bytes).take(limit + 1);
    reader.read_to_end(&mut unpacked).map_err(|cause| {
        let problem = format!("the gzip file cannot be read ({cause}); download or pack it again");
        Error::input(name, problem)
    })?;
    if unpacked.len() as u64 > limit {
        let size = format!("more than {}", limit / 1_000_000);
        return Err(past_the_limit(name, &size, MAX_FILE_BYTES));
    }
    Ok(unpacked.into())
}

/// Up to `length` bytes from the start of a file, unpacked if it is packed.
pub(crate) fn opening(bytes: &[u8], length: usize) -> Cow<'_, [u8]> {
    if !bytes.starts_with(SIGNATURE) {
        return bytes[..bytes.len().min(length)].into();
    }
    let mut unpacked = Vec::new();
    // `bytes` may be cut short, and a real fault is reported when the file is read.
    let _ = (MultiGzDecoder::new(bytes).take(length as u64)).read_to_end(&mut unpacked);
    unpacked.into()
}
