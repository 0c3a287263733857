//! Reading the files that people write: any common encoding, and errors that name the place.

mod error;
mod text;
mod toml_file;

pub use error::InputError;
pub use text::{decode, encoding_of, nearest, read_text};
pub use toml_file::TomlFile;
