//! When the course's server took an e-mail, from its `Received` headers.
//!
//! Each server adds one on top. The sender can write any below those, and `Date` too.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use regex::Regex;

/// The zones that RFC 5322 names. jiff takes any other for UTC, which would be a guess.
const ZONES: [&str; 12] =
    ["ut", "utc", "gmt", "z", "est", "edt", "cst", "cdt", "mst", "mdt", "pst", "pdt"];

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix-u) \b \d{1,2} \s+ [a-z]{3} \s+ \d{2,4} \s+
        \d\d \s*:\s* \d\d (?: \s*:\s* \d\d )? \s+ (?: [+-]\d{4} | (?<name>[a-z]+) ) \b";
    Regex::new(pattern).expect("a valid pattern")
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Received {
    /// No server handled it: it is a sent copy or a draft.
    Never,
    Unreadable,
    At(Timestamp),
    /// `machine` says that it fetched the e-mail from a mailbox, where it had lain `since`. A
    /// sender could have written that, unless the machine is the instructor's.
    Fetched {
        machine: String,
        since: Timestamp,
        at: Timestamp,
    },
}

/// `headers` are the values, the topmost first.
pub fn received(headers: &[&str]) -> Received {
    let Some(top) = headers.first() else { return Received::Never };
    let time = |index: usize| time_in(headers.get(index)?);
    let found = match headers.iter().position(|header| is_retrieval(header)) {
        Some(0) => time(1).map(Received::At),
        // fetchmail hands what it fetched to a server on its own machine, which adds a header too.
        Some(index) if is_from_itself(headers[index - 1]) => {
            let machine = clauses(top, "by").pop().unwrap_or_default();
            time(index + 1).zip(time(0)).map(|(since, at)| Received::Fetched { machine, since, at })
        }
        _ => time(0).map(Received::At),
    };
    found.unwrap_or(Received::Unreadable)
}

/// The latest date in it: the sender chooses parts of the header, but cannot remove the server's.
fn time_in(header: &str) -> Option<Timestamp> {
    let bare = without_comments(header);
    let times = DATE.captures_iter(header).chain(DATE.captures_iter(&bare)).map(|date| {
        let zone = date.name("name").map(|name| name.as_str().to_ascii_lowercase());
        let time = DateTimeParser::new().parse_timestamp(&date[0]).ok();
        time.filter(|_| zone.is_none_or(|zone| ZONES.contains(&zone.as_str())))
    });
    times.collect::<Option<Vec<_>>>()?.into_iter().max()
}

/// Written by a program that empties a mailbox, such as fetchmail or getmail.
fn is_retrieval(header: &str) -> bool {
    let is_mailbox =
        |protocol: &str| ["imap", "pop", "apop"].iter().any(|it| protocol.starts_with(it));
    // A server's own header always names the protocol that it spoke, whatever else was put in it.
    let names_smtp =
        ["with smtp", "with esmtp", "with lmtp"].iter().any(|it| words(header).contains(it));
    matches!(&clauses(header, "with")[..], [only] if is_mailbox(only)) && !names_smtp
}

fn is_from_itself(header: &str) -> bool {
    ["localhost", "127.0.0.1", "::1]"].iter().any(|name| header.contains(name))
}

/// The word after each `keyword`, in lower case.
fn clauses(header: &str, keyword: &str) -> Vec<String> {
    let text = words(&without_comments(header).replace(';', " "));
    let pairs = text.split(' ').zip(text.split(' ').skip(1));
    pairs.filter(|(word, _)| *word == keyword).map(|(_, next)| next.to_owned()).collect()
}

fn words(header: &str) -> String {
    Vec::from_iter(header.split_whitespace()).join(" ").to_lowercase()
}

/// A comment is in parentheses, may nest, and counts as a space.
fn without_comments(header: &str) -> String {
    let (mut bare, mut depth, mut chars) = (String::new(), 0_usize, header.chars());
    while let Some(c) = chars.next() {
        match (c, depth) {
            ('(', _) => depth += 1,
            (c, 0) => bare.push(c),
            (')', _) => {
                depth -= 1;
                bare.push(' ');
            }
            ('\\', _) => drop(chars.next()),
            _ => {}
        }
    }
    bare
}
