//! N-grams packed into integers.

use std::hash::Hash;
use std::ops::{BitAnd, BitOr, Shl, Shr};

use super::alphabet::Alphabet;
use super::count::Entry;
use super::{Method, Settings};

/// 2⁶⁴ over the golden ratio: the multiplier of Fibonacci hashing.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Calls a function that is generic in its [`Key`] with the narrowest that holds an n-gram.
macro_rules! with_key {
    ($layout:expr, $function:ident($($argument:expr),*)) => {
        match $layout.width() {
            0..=64 => $function::<u64>($($argument),*),
            65..=128 => $function::<u128>($($argument),*),
            _ => $function::<ethnum::U256>($($argument),*),
        }
    };
}
pub(super) use with_key;

/// An unsigned integer wide enough for a whole n-gram.
pub(super) trait Key:
    Copy
    + Default
    + Ord
    + Hash
    + Send
    + Sync
    + From<u32>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitOr<Output = Self>
    + BitAnd<Output = Self>
{
    fn low_bits(self) -> u32;
    /// A hash whose high bits are good.
    fn scatter(self) -> u64;
}

impl Key for u64 {
    #[inline]
    fn low_bits(self) -> u32 {
        self as u32
    }

    #[inline]
    fn scatter(self) -> u64 {
        self.wrapping_mul(GOLDEN_RATIO)
    }
}

impl Key for u128 {
    #[inline]
    fn low_bits(self) -> u32 {
        self as u32
    }

    #[inline]
    fn scatter(self) -> u64 {
        (self as u64 ^ ((self >> 64) as u64).scatter()).scatter()
    }
}

impl Key for ethnum::U256 {
    #[inline]
    fn low_bits(self) -> u32 {
        self.as_u32()
    }

    #[inline]
    fn scatter(self) -> u64 {
        let (high, low) = self.into_words();
        (low ^ u128::from(high.scatter())).scatter()
    }
}

/// Where the symbols stand in a key. The predicted symbol is always the lowest.
///
/// The context stands above it with the most recent symbol highest, so that sorting
/// brings together the n-grams that share a context, at every order at once. The
/// reference method counts beginnings of windows, so it keeps the order of reading.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// For each symbol.
    bits: u32,
    pub order: usize,
    pub reading_order: bool,
}

impl Layout {
    pub fn new(alphabet: &Alphabet, settings: &Settings) -> Self {
        Self {
            bits: alphabet.bits(),
            order: settings.order(),
            reading_order: settings.method() == Method::Reference,
        }
    }

    /// The bits of a whole n-gram.
    pub fn width(self) -> u32 {
        self.bits * self.order as u32
    }

    /// The symbol at `place`, counted from the highest.
    #[inline]
    pub fn symbol<K: Key>(self, key: K, place: usize) -> usize {
        self.predicted(key >> self.shift(place))
    }

    /// The symbol that is scored after a context, or a window's beginning, of `length` symbols.
    #[inline]
    pub fn symbol_after<K: Key>(self, key: K, length: usize) -> usize {
        if self.reading_order {
            self.symbol(key, length)
        } else {
            self.predicted(key)
        }
    }

    /// Sorted entries, in runs that agree as far as the symbol at `place`.
    #[inline]
    pub fn runs<K: Key>(
        self,
        entries: &[Entry<K>],
        place: usize,
    ) -> impl Iterator<Item = &[Entry<K>]> {
        let shift = self.shift(place);
        entries.chunk_by(move |a, b| a.key >> shift == b.key >> shift)
    }

    /// How many bits lie below the symbol at `place`.
    #[inline]
    pub fn shift(self, place: usize) -> u32 {
        self.bits * (self.order - 1 - place) as u32
    }

    #[inline]
    pub fn predicted<K: Key>(self, key: K) -> usize {
        (key.low_bits() & ((1 << self.bits) - 1)) as usize
    }

    /// Replaces `keys` with the n-gram that ends at each of `symbols`.
    /// `context` carries what went before, in its place in the next key.
    #[inline]
    pub fn roll<K: Key>(self, context: &mut K, symbols: &[u32], keys: &mut Vec<K>) {
        let ones = K::from((1 << self.bits) - 1);
        let mut mask = K::default();
        for place in 0..self.order - 1 {
            mask = mask | ones << self.shift(place);
        }
        let top = self.shift(0);
        let mut held = *context;
        keys.clear();
        if self.reading_order {
            keys.extend(symbols.iter().map(|&symbol| {
                let key = held | K::from(symbol);
                held = key << self.bits & mask;
                key
            }));
        } else {
            keys.extend(symbols.iter().map(|&symbol| {
                let key = held | K::from(symbol);
                held = (held >> self.bits | K::from(symbol) << top) & mask;
                key
            }));
        }
        *context = held;
    }
}
