//! The files attached to one message, as they were sent.

use std::borrow::Cow;
use std::io;

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessagePart, MimeHeaders};

use crate::intake::files::{Content, Entry, spool};
use crate::intake::{Scratch, names};

/// Without attached messages, and without what the mail program added.
pub fn files(message: &Message<'_>, scratch: &Scratch) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for part in message.attachments().filter(|part| !is_message(part)) {
        let bytes = as_sent(message, part);
        let unnamed = if bytes.starts_with(b"PK\x03\x04") { "attachment.zip" } else { "" };
        let name = part.attachment_name().unwrap_or(unnamed);
        let path = name.rsplit(['/', '\\']).next().unwrap_or(name).trim().to_owned();
        if !is_decoration(&path, part) {
            let (file, size) = spool(&mut &bytes[..], scratch)?;
            entries.push(Entry { path, size, content: Content::File(file) });
        }
    }
    Ok(entries)
}

/// Some mail programs label a saved message as a plain file.
pub fn is_message(part: &MessagePart<'_>) -> bool {
    part.is_message() || part.attachment_name().is_some_and(|name| names::extension(name) == "eml")
}

/// The parser turns whatever is labelled as text into UTF-8, which would ruin a mislabelled zip.
pub fn as_sent<'a>(message: &'a Message<'_>, part: &'a MessagePart<'_>) -> Cow<'a, [u8]> {
    let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let decoded = raw.filter(|_| part.is_text()).and_then(|raw| match part.encoding {
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::None => Some(raw.to_vec()),
    });
    decoded.map_or(part.contents().into(), Cow::Owned)
}

/// A logo or a signature that the mail program added.
fn is_decoration(name: &str, part: &MessagePart<'_>) -> bool {
    let is_image = part.content_type().is_some_and(|kind| kind.ctype() == "image");
    (is_image && part.content_id().is_some())
        || ["p7s", "asc", "vcf"].contains(&names::extension(name).as_str())
        || name.trim_matches('.').is_empty()
}
