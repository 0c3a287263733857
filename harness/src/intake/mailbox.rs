//! `.eml` files and mailboxes, one message in memory at a time.

use std::io::{self, BufRead, BufReader, Read};

use super::files::{Entry, Reader};
use super::names;

/// Twice what mail servers commonly pass on.
pub const LARGEST_MESSAGE: usize = 128 << 20;

pub fn is_mail(file: &Entry) -> bool {
    match names::extension(&file.path).as_str() {
        "eml" | "mbox" | "mbx" => true,
        "" => {
            let mut start = [0; 5];
            let read = Reader::default().open(file).and_then(|mut f| f.read_exact(&mut start));
            read.is_ok() && start == *b"From "
        }
        _ => false,
    }
}

/// Gives `take` each message and its number in a mailbox. One over the limit comes cut off just
/// past it, which is why `mail_parser`'s unbounded splitter is not used.
pub fn each_message(
    file: &Entry,
    mut take: impl FnMut(&[u8], Option<usize>) -> io::Result<()>,
) -> io::Result<()> {
    let mut reader = Reader::default();
    let mut lines = BufReader::new(reader.open(file)?);
    if lines.fill_buf()?.starts_with(b"\xef\xbb\xbf") {
        lines.consume(3);
    }
    let is_mailbox = names::extension(&file.path) != "eml";
    let (mut message, mut line) = (Vec::new(), Vec::new());
    let (mut number, mut at_line_start) = (1, true);
    while lines.by_ref().take(1 << 16).read_until(b'\n', &mut line)? > 0 {
        let quotes = line.iter().take_while(|&&byte| byte == b'>').count();
        let is_from = at_line_start && line[quotes..].starts_with(b"From ");
        if is_from && quotes == 0 && (message.is_empty() || (is_mailbox && is_separator(&line))) {
            if !message.is_empty() {
                take(&std::mem::take(&mut message), Some(number))?;
                number += 1;
            }
        } else if message.len() <= LARGEST_MESSAGE {
            message.extend(&line[usize::from(is_mailbox && is_from && quotes > 0)..]);
        }
        at_line_start = line.ends_with(b"\n");
        line.clear();
    }
    if message.is_empty() { Ok(()) } else { take(&message, is_mailbox.then_some(number)) }
}

/// `From sender date`, rather than a sentence that a careless exporter left unquoted.
fn is_separator(line: &[u8]) -> bool {
    let is_clock = |part: &[u8]| part[0].is_ascii_digit() && part[1] == b':';
    line.windows(2).any(is_clock) || line.trim_ascii_end().split(|&b| b == b' ').count() <= 2
}
