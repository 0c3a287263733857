//! One e-mail as a parcel: its attachments, its subject, its declaration and the server's time.

use std::borrow::Cow;
use std::io;

use jiff::Timestamp;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessageParser, MessagePart, MimeHeaders};

use super::files::{Content, Entry, spool};
use super::identify::Identifier;
use super::mailbox::LARGEST_MESSAGE;
use super::parcel::{Arrival, Parcel};
use super::{Scratch, names};
use crate::base::input::key;

/// The parcel has no entries if nothing was attached.
pub fn parcel(
    bytes: &[u8],
    origin: String,
    who: Identifier<'_>,
    scratch: &Scratch,
) -> io::Result<Parcel> {
    let mut parcel = Parcel { origin, route: Some(super::Route::Email), ..Parcel::default() };

    let Some(message) = MessageParser::default().parse(bytes) else { return Ok(parcel) };
    if bytes.len() > LARGEST_MESSAGE {
        parcel.add_unread(format!("the e-mail is over the limit of {} MiB", LARGEST_MESSAGE >> 20));
    } else {
        attach(&message, &mut parcel, scratch)?;
    }
    let subject = message.subject().unwrap_or("");
    parcel.is_backup = names::says_backup(subject)
        && !who.policy.subject.as_deref().is_some_and(names::says_backup);
    identify(&message, who, &mut parcel);
    match received(&message) {
        Some(time) => parcel.arrival = Arrival::At(time),
        None => parcel.findings.remark("the e-mail has no server's time, so it counts as on time"),
    }
    if let Some(rule) = &who.policy.subject {
        let id = parcel.owner.as_deref().unwrap_or("<id>");
        let wanted = rule.replace("{id}", id);
        if ![&wanted, id].iter().all(|part| key(subject).contains(&key(part))) {
            let with_id = if rule.contains("{id}") { "" } else { " with the student id" };
            parcel
                .findings
                .reject(format!("the subject is \"{subject}\", not \"{wanted}\"{with_id}"));
        }
    }
    let body = text_of(&message);
    let declaration = who.policy.declaration.as_deref().map(key);
    if declaration.as_ref().is_some_and(|declaration| !key(&body).contains(declaration)) {
        parcel.findings.reject("the e-mail does not hold the misconduct declaration");
    }
    if let Some(request) = request_to_read(&body, &declaration.unwrap_or_default()) {
        parcel.findings.remark(format!("the e-mail mentions documentation: \"{request}\""));
    }
    Ok(parcel)
}

/// What the sender wrote, and what they forwarded.
fn text_of(message: &Message<'_>) -> String {
    let messages = [message].into_iter().chain(message.attachments().filter_map(|p| p.message()));
    let parts =
        messages.flat_map(|m| (0..m.text_body_count()).filter_map(|part| m.body_text(part)));
    parts.collect::<Vec<_>>().join("\n\n")
}

fn attach(message: &Message<'_>, parcel: &mut Parcel, scratch: &Scratch) -> io::Result<()> {
    let mut messages = vec![message];
    while let Some(message) = messages.pop() {
        for part in message.attachments() {
            if let Some(forwarded) = part.message() {
                messages.push(forwarded);
                continue;
            }
            let bytes = as_sent(message, part);
            let unnamed = if bytes.starts_with(b"PK\x03\x04") { "attachment.zip" } else { "" };
            let name = part.attachment_name().unwrap_or(unnamed);
            let path = name.rsplit(['/', '\\']).next().unwrap_or(name).trim().to_owned();
            if !is_decoration(&path, part) {
                let (file, size) = spool(&mut &bytes[..], scratch)?;
                parcel.entries.push(Entry { path, size, content: Content::File(file) });
            }
        }
    }
    Ok(())
}

/// The parser turns whatever is labelled as text into UTF-8, which would ruin a mislabelled zip.
fn as_sent<'a>(message: &'a Message<'_>, part: &'a MessagePart<'_>) -> Cow<'a, [u8]> {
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

/// The subject names the student; failing that the sender, then the attachment.
fn identify(message: &Message<'_>, who: Identifier<'_>, parcel: &mut Parcel) {
    let address = message.from().and_then(|from| from.first()?.address()).unwrap_or("");
    let mailbox = address.split('@').next().unwrap_or("");
    let listed = who.roster.student_at(address).map(|student| student.id.clone());
    let sender = listed.or_else(|| who.exactly(mailbox).filter(|_| who.policy.student_id.is_set()));
    let named = who.within(message.subject().unwrap_or(""));
    let attached = || parcel.entries.iter().find_map(|entry| who.of_item(&entry.path));
    parcel.owner = named.first().cloned().or(sender.clone()).or_else(attached);
    if named.len() > 1 {
        parcel.findings.doubt(format!("the subject has more than one id: {}", named.join(", ")));
    } else if sender.is_some() && sender != parcel.owner {
        parcel.findings.doubt(format!("the e-mail came from another student's address, {address}"));
    }
}

/// The topmost `Received` header is our own server's. The sender can write any below it, and `Date`.
fn received(message: &Message<'_>) -> Option<Timestamp> {
    let (_, header) =
        message.headers_raw().find(|(name, _)| name.eq_ignore_ascii_case("received"))?;
    let date = header.rsplit_once(';')?.1.split_whitespace().collect::<Vec<_>>().join(" ");
    let date = mail_parser::DateTime::parse_rfc822(&date).filter(|date| date.is_valid())?;
    Timestamp::from_second(date.to_timestamp()).ok()
}

/// The first sentence about documentation that is not part of the declaration.
fn request_to_read(body: &str, declaration: &str) -> Option<String> {
    let sentences = body.split("\n\n").flat_map(|text| text.split("\r\n\r\n"));
    let mut sentences = sentences.flat_map(|text| text.split_inclusive(". "));
    let sentence = sentences.find(|sentence| {
        let letters = key(sentence);
        ["documentation", "readme"]
            .iter()
            .any(|word| letters.replace(declaration, "").contains(word))
            && !declaration.contains(&letters)
    })?;
    Some(
        sentence
            .split_whitespace()
            .take(50)
            .collect::<Vec<_>>()
            .join(" ")
            .chars()
            .take(400)
            .collect(),
    )
}
