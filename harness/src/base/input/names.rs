//! Asking a type which keys or choices it takes, which serde tells only to a deserializer.

use std::iter::once;

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

/// What may be written at one place of a file. It is an error so as to end the [`Probe`].
#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
pub(super) enum Names {
    Keys(&'static [&'static str]),
    /// The variants of an enum, which is the value or the keys of a map.
    Choices(&'static [&'static str]),
    Any,
}

impl Names {
    /// What `T` takes below the keys of `path`. A list stands for its items.
    pub fn at<T: DeserializeOwned>(path: &[String]) -> Self {
        T::deserialize(Probe(path)).err().unwrap_or(Self::Any)
    }

    pub fn all(&self) -> &'static [&'static str] {
        match self {
            Self::Keys(names) | Self::Choices(names) => names,
            Self::Any => &[],
        }
    }
}

impl serde::de::Error for Names {
    fn custom<T: std::fmt::Display>(_: T) -> Self {
        Self::Any
    }
}

/// Whether serde's name for a field belongs to a wrapper such as `Spanned`, and is in no file.
pub(super) fn is_wrapper(field: &str) -> bool {
    field.starts_with("$__")
}

/// A file that holds nothing but this path.
#[derive(Clone, Copy)]
struct Probe<'de>(&'de [String]);

impl<'de> Probe<'de> {
    fn under<V: Visitor<'de>>(self, key: &'de str, visitor: V) -> Result<V::Value, Names> {
        visitor.visit_map(MapDeserializer::new(once((BorrowedStrDeserializer::new(key), self))))
    }
}

impl<'de> Deserializer<'de> for Probe<'de> {
    type Error = Names;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Names> {
        match (fields, self.0) {
            ([.., value], _) if is_wrapper(value) => self.under(value, visitor),
            (_, []) => Err(Names::Keys(fields)),
            _ => self.deserialize_map(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Names> {
        Err(if self.0.is_empty() { Names::Choices(variants) } else { Names::Any })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Names> {
        match self.0 {
            [] => visitor.visit_map(MapDeserializer::new(once((self, self)))),
            [key, rest @ ..] => Self(rest).under(key, visitor),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Names> {
        visitor.visit_seq(SeqDeserializer::new(once(self)))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Names> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Names> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Names> {
        Err(Names::Any)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Names> for Probe<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
