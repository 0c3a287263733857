//! Editing a file's text without touching its other bytes.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::text::encoding_of;

/// A file as it was saved, BOM and line ends included.
#[derive(Debug, Clone)]
pub(super) struct SavedText {
    pub text: String,
    bytes: Vec<u8>,
    encoding: &'static Encoding,
}

impl SavedText {
    pub fn new(bytes: &[u8]) -> Self {
        let encoding = encoding_of(bytes);
        let text = encoding.decode_without_bom_handling(bytes).0.into_owned();
        Self { text, bytes: bytes.to_owned(), encoding }
    }

    /// The file with new text for each range of the old, given in order. The rest is copied, since
    /// decoding and encoding again does not always give the same bytes.
    pub fn edited(&self, edits: impl Iterator<Item = (Range<usize>, String)>) -> Vec<u8> {
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        let (mut read, mut decoded) = (0, 0);
        let mut in_bytes = |place: usize| {
            while decoded < place && read < self.bytes.len() {
                let (byte, is_last) = (&self.bytes[read..=read], read + 1 == self.bytes.len());
                decoded += decoder.decode_to_utf8(byte, &mut [0; 32], is_last).2;
                read += 1;
            }
            // A broken character shows only once the one after it has been read.
            read - self.encode(&self.text[place..decoded]).len()
        };
        let (mut file, mut copied) = (Vec::with_capacity(self.bytes.len()), 0);
        for (old, new) in edits {
            file.extend(&self.bytes[copied..in_bytes(old.start)]);
            file.extend(self.encode(&new));
            copied = in_bytes(old.end);
        }
        file.extend(&self.bytes[copied..]);
        file
    }

    /// encoding_rs writes no UTF-16.
    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            utf16 if utf16 == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            utf16 if utf16 == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            other => other.encode(text).0.into_owned(),
        }
    }
}
