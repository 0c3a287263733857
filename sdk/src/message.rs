//! Values as bytes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::Hash;

use crate::words::Words;

/// A type that can be left at a node, or passed to a child.
///
/// Numbers, `bool`, `char`, `String`, `Option`, `Box`, tuples, arrays and the standard collections
/// already are. For your own structs and enums, use [`message!`](crate::message!).
pub trait Message: Sized {
    /// Appends this value's bytes to `out`.
    fn encode(&self, out: &mut Vec<u8>);

    /// Takes one value off the front of `input`, or gives `None` if the bytes do not fit.
    fn decode(input: &mut &[u8]) -> Option<Self>;

    /// This value as bytes.
    fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(64);
        self.encode(&mut out);
        out
    }

    /// The value that `bytes` hold, if they hold exactly one.
    fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        Self::decode(&mut bytes).filter(|_| bytes.is_empty())
    }

    /// Takes one value off the front of what a person typed.
    #[doc(hidden)]
    fn from_words(_: &mut Words<'_>) -> Option<Self> {
        None
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Message for $number {
            #[inline]
            fn encode(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn decode(input: &mut &[u8]) -> Option<Self> {
                let (bytes, rest) = input.split_first_chunk()?;
                *input = rest;
                Some(Self::from_le_bytes(*bytes))
            }

            #[inline]
            fn from_words(words: &mut Words<'_>) -> Option<Self> {
                words.parsed()
            }
        }
    )*};
}
numbers!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128, f32, f64);

macro_rules! carried_as {
    ($($type:ty => $carrier:ty),*) => {$(
        impl Message for $type {
            #[inline]
            fn encode(&self, out: &mut Vec<u8>) {
                (*self as $carrier).encode(out);
            }

            #[inline]
            fn decode(input: &mut &[u8]) -> Option<Self> {
                <$carrier>::decode(input)?.try_into().ok()
            }

            #[inline]
            fn from_words(words: &mut Words<'_>) -> Option<Self> {
                words.parsed()
            }
        }
    )*};
}
// Fixed widths, so that a native test and the sandbox see the same bytes.
carried_as!(usize => u64, isize => i64, char => u32, bool => u8);

impl Message for () {
    fn encode(&self, _: &mut Vec<u8>) {}

    fn decode(_: &mut &[u8]) -> Option<Self> {
        Some(())
    }

    fn from_words(_: &mut Words<'_>) -> Option<Self> {
        Some(())
    }
}

impl Message for String {
    fn encode(&self, out: &mut Vec<u8>) {
        (self.len() as u32).encode(out);
        out.extend_from_slice(self.as_bytes());
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        let length = u32::decode(input)? as usize;
        String::from_utf8(input.split_off(..length)?.to_vec()).ok()
    }

    fn from_words(words: &mut Words<'_>) -> Option<Self> {
        words.parsed()
    }
}

impl<T: Message> Message for Option<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.is_some().encode(out);
        self.iter().for_each(|value| value.encode(out));
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        if bool::decode(input)? { T::decode(input).map(Some) } else { Some(None) }
    }

    fn from_words(words: &mut Words<'_>) -> Option<Self> {
        if words.skip("none") { Some(None) } else { words.field("some").map(Some) }
    }
}

impl<T: Message> Message for Box<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        T::encode(self, out);
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        T::decode(input).map(Box::new)
    }

    fn from_words(words: &mut Words<'_>) -> Option<Self> {
        words.value().map(Box::new)
    }
}

impl<T: Message, const N: usize> Message for [T; N] {
    fn encode(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.encode(out));
    }

    fn decode(input: &mut &[u8]) -> Option<Self> {
        decode_items(N, input)?.try_into().ok()
    }

    fn from_words(words: &mut Words<'_>) -> Option<Self> {
        words.list(Some(N))?.try_into().ok()
    }
}

/// The length comes from the bytes, so it is not trusted to size the allocation.
fn decode_items<T: Message>(length: usize, input: &mut &[u8]) -> Option<Vec<T>> {
    let mut items = Vec::with_capacity(length.min(input.len()).min(256));
    for _ in 0..length {
        items.push(T::decode(input)?);
    }
    Some(items)
}

macro_rules! collections {
    ($($name:ident<$($part:ident $(: $bound:ident $(+ $more:ident)*)?),+> of $item:pat_param => $($field:ident)+;)*) => {$(
        impl<$($part: Message $(+ $bound $(+ $more)*)?),+> Message for $name<$($part),+> {
            fn encode(&self, out: &mut Vec<u8>) {
                (self.len() as u32).encode(out);
                for $item in self {
                    $($field.encode(out);)+
                }
            }

            fn decode(input: &mut &[u8]) -> Option<Self> {
                let length = u32::decode(input)? as usize;
                Some(decode_items::<($($part),+)>(length, input)?.into_iter().collect())
            }

            fn from_words(words: &mut Words<'_>) -> Option<Self> {
                Some(words.list::<($($part),+)>(None)?.into_iter().collect())
            }
        }
    )*};
}

#[allow(unused_parens, reason = "a collection of one type parameter has items of type `(T)`")]
const _: () = {
    collections! {
        Vec<T> of item => item;
        VecDeque<T> of item => item;
        BTreeSet<T: Ord> of item => item;
        HashSet<T: Eq + Hash> of item => item;
        BTreeMap<K: Ord, V> of (key, value) => key value;
        HashMap<K: Eq + Hash, V> of (key, value) => key value;
    }
};

macro_rules! tuples {
    ($(($($part:ident $index:tt),+))*) => {$(
        impl<$($part: Message),+> Message for ($($part,)+) {
            fn encode(&self, out: &mut Vec<u8>) {
                $(self.$index.encode(out);)+
            }

            fn decode(input: &mut &[u8]) -> Option<Self> {
                Some(($($part::decode(input)?,)+))
            }

            fn from_words(words: &mut Words<'_>) -> Option<Self> {
                Some(($(words.value::<$part>()?,)+))
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

#[cfg(test)]
mod tests {
    use super::*;

    crate::message! {
        #[derive(Debug, PartialEq)]
        enum Sign {
            Blank,
            Arrow(u8, char),
            Notice { text: String, more: Option<Box<Sign>> },
        }

        #[derive(Debug, PartialEq)]
        struct Board(BTreeMap<usize, Sign>, [bool; 2], HashSet<i16>);
    }

    #[test]
    fn a_value_comes_back_whole_and_no_other_length_is_taken_for_it() {
        let notice = Sign::Notice { text: "né".into(), more: Some(Box::new(Sign::Blank)) };
        let board =
            Board([(1, Sign::Arrow(7, '→')), (2, notice)].into(), [true, false], [-3].into());
        let mut bytes = board.to_bytes();
        assert_eq!(Board::from_bytes(&bytes), Some(board));
        assert!((0..bytes.len()).all(|cut| Board::from_bytes(&bytes[..cut]).is_none()));
        bytes.push(0);
        assert_eq!(Board::from_bytes(&bytes), None);
    }

    #[test]
    fn a_false_length_allocates_nothing_large() {
        assert_eq!(Vec::<u64>::from_bytes(&[255; 12]), None);
    }
}
