//! Reading the files that people write: any common encoding, and errors that name the place.

mod bounded;
mod date;
mod error;
mod number;
mod table;
#[cfg(test)]
mod table_tests;
mod text;
mod toml_file;

pub use bounded::{percent, whole};
pub use date::WrittenTime;
pub use error::InputError;
pub use number::parse_number;
pub use table::{Row, Table, key};
pub use text::{decode, encoding_of, nearest, read_text};
pub use toml_file::TomlFile;
