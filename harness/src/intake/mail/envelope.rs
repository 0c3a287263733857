//! Who sent a message and when, and how far that can be believed.

use jiff::Timestamp;
use mail_parser::{Address, Message};

use super::received::{Received, received};
use crate::intake::identify::Identifier;

/// How mail programs start a subject, in several languages.
const FORWARD: [&str; 9] = ["fwd", "fw", "wg", "tr", "rv", "enc", "i", "doorst", "vb"];
const REPLY: [&str; 6] = ["re", "aw", "sv", "antw", "res", "r"];
const FORWARD_MARKERS: [&str; 3] =
    ["- Forwarded message -", "- Forwarded Message -", "Begin forwarded message:"];

pub struct Envelope {
    pub address: String,
    /// Whose address that is, unless it is among the course's `forwarders`.
    pub student: Option<String>,
    pub subject: String,
    pub text: String,
    pub clock: Clock,
    /// Someone other than a student passed it on in their own message, and so under their own time.
    pub is_inline_forward: bool,
    /// Whether the messages attached to it are as they reached the sender.
    pub vouches: bool,
    /// It came from a student's address, or inside a message that did.
    is_from_student: bool,
    is_listed: bool,
    is_sent_copy: bool,
    is_answer: bool,
    /// The student to whom alone it is addressed.
    to_student: Option<String>,
}

#[derive(Clone, Default)]
pub struct Clock {
    pub time: Option<Timestamp>,
    /// Why `time` is absent or unproven.
    pub doubt: Option<String>,
    /// The work had come by then for certain.
    pub latest: Option<Timestamp>,
}

impl Envelope {
    /// `outer` is the message that this one is attached to.
    pub fn new(message: &Message<'_>, outer: Option<&Self>, who: Identifier<'_>) -> Self {
        let address = addresses(message.from()).next().unwrap_or_default().to_owned();
        let subject = message.subject().unwrap_or_default().to_owned();
        let prefix = subject.split_once(':').map(|(prefix, _)| prefix.trim().to_lowercase());
        let starts_with = |any: &[&str]| prefix.as_deref().is_some_and(|it| any.contains(&it));
        let text = text_of(message);
        let headers = values(message, "received");
        let received = received(&Vec::from_iter(headers.iter().map(String::as_str)));
        let is_forged =
            values(message, "authentication-results").iter().any(|it| it.contains("dmarc=fail"));
        let is_listed = is_forwarder(&address, who) && !is_forged;
        let student = student_at(&address, who).filter(|_| !is_listed);
        let is_sent_copy = received == Received::Never;
        let is_forward =
            starts_with(&FORWARD) || FORWARD_MARKERS.iter().any(|it| text.contains(it));
        let is_answer = !is_forward && (starts_with(&REPLY) || !message.in_reply_to().is_empty());
        let recipients = Vec::from_iter(addresses(message.to()));
        let mut envelope = Self {
            is_inline_forward: student.is_none() && (is_forward || is_listed),
            // Nothing that a student sends reaches the course without passing its server.
            vouches: outer.map_or(is_listed || (is_sent_copy && student.is_none()), |it| {
                it.vouches && is_listed
            }),
            is_from_student: student.is_some() || outer.is_some_and(|it| it.is_from_student),
            to_student: <[_; 1]>::try_from(recipients).ok().and_then(|[to]| student_at(to, who)),
            clock: Clock::of(received, who),
            address,
            student,
            subject,
            text,
            is_listed,
            is_sent_copy,
            is_answer,
        };
        let resender = addresses(message.resent_from()).find(|by| **by != envelope.address);
        if let Some(by) = resender {
            envelope.clock = envelope.clock.passed_on_by(by);
        }
        if let Some(outer) = outer {
            envelope.clock = envelope.clock_within(outer);
        }
        envelope
    }

    fn clock_within(&self, outer: &Self) -> Clock {
        let (own, by) = (self.clock.clone(), &outer.address);
        if outer.vouches {
            Clock { latest: own.latest.or(outer.clock.latest), ..own }
        } else if outer.is_from_student || self.is_forwarded_by_sender(outer) {
            outer.clock.clone()
        } else {
            let doubt = format!(
                "its time rests on the word of {by}, who forwarded it (if that is staff, list the \
                 address in `forwarders`)"
            );
            Clock { time: own.time, doubt: Some(doubt), latest: outer.clock.latest }
        }
    }

    pub fn is_forwarded_by_sender(&self, outer: &Self) -> bool {
        self.address.eq_ignore_ascii_case(&outer.address)
    }

    /// Whether the course wrote it to `owner`, rather than they to the course.
    pub fn is_reply_to(&self, owner: &str) -> bool {
        let is_from_staff = self.is_sent_copy || self.is_listed;
        let is_to_owner = self.to_student.as_deref() == Some(owner);
        self.student.as_deref() != Some(owner)
            && [self.is_answer, is_from_staff, is_to_owner].into_iter().filter(|sign| *sign).count()
                > 1
    }
}

impl Clock {
    fn of(received: Received, who: Identifier<'_>) -> Self {
        let unknown = |why: &str| Self { doubt: Some(why.to_owned()), ..Self::default() };
        let known = |time| Self { time: Some(time), doubt: None, latest: Some(time) };
        match received {
            Received::Never => unknown("the e-mail has no server's time"),
            Received::Unreadable => {
                unknown("the server's time in the e-mail's `Received` header cannot be read")
            }
            Received::At(time) => known(time),
            Received::Fetched { machine, since, .. } if is_forwarder(&machine, who) => known(since),
            Received::Fetched { machine, since, at } => {
                let doubt = format!(
                    "its headers say that {machine} fetched it from a mailbox (if you run fetchmail \
                     there, list that name in `forwarders`)"
                );
                Self { time: Some(since), doubt: Some(doubt), latest: Some(at) }
            }
        }
    }

    /// For a message whose headers are of its second journey, with none left of its first.
    pub fn passed_on_by(&self, by: &str) -> Self {
        let doubt =
            format!("{by} passed it on without the server's time of the student's own e-mail");
        Self { time: None, doubt: Some(doubt), latest: self.latest }
    }
}

pub fn text_of(message: &Message<'_>) -> String {
    let parts = (0..message.text_body_count()).filter_map(|part| message.body_text(part));
    Vec::from_iter(parts).join("\n\n")
}

fn is_forwarder(name: &str, who: Identifier<'_>) -> bool {
    !name.is_empty() && who.policy.forwarders.iter().any(|it| it.trim().eq_ignore_ascii_case(name))
}

fn student_at(address: &str, who: Identifier<'_>) -> Option<String> {
    let mailbox = address.split('@').next()?;
    let listed = who.roster.student_at(address).map(|student| student.id.clone());
    listed.or_else(|| who.exactly(mailbox).filter(|_| who.policy.student_id.is_set()))
}

fn addresses<'a>(header: Option<&'a Address<'_>>) -> impl Iterator<Item = &'a str> {
    header.into_iter().flat_map(Address::iter).filter_map(|each| each.address())
}

/// The parser's own list leaves out a header that is not UTF-8, which would promote the next.
fn values(message: &Message<'_>, name: &str) -> Vec<String> {
    let named = message.headers().iter().filter(|it| it.name().eq_ignore_ascii_case(name));
    let raw =
        named.map(|it| message.raw_message.get(it.offset_start as usize..it.offset_end as usize));
    raw.map(|bytes| String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned()).collect()
}
