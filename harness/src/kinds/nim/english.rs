//! The other ways in which people word the built-in phrases.
//!
//! In a pattern, `~` is any spacing and `#` is the number. None may have a capturing group.

use std::ops::Range;

/// How far from a phrase its sentence is read.
const SENTENCE_BYTES: usize = 120;

pub struct Wordings {
    phrase: &'static str,
    pub exact: &'static str,
    pub natural: &'static [&'static str],
}

const ALL: [Wordings; 4] = [
    Wordings {
        phrase: "Sticks left: {n}",
        exact: "sticks~left~:~#",
        natural: &[
            r"#~(?:sticks?|stick\(s\))~(?:are|is)?~(?:now)?~(?:left|remain|in~the~pile)",
            r"there~(?:are|is)~(?:now|still|only|currently)?~#~stick(?:s|\(s\))?(?:~left|~remaining)?",
            r"(?:sticks?|stick\(s\))~(?:left|remaining|(?:left~|remaining~)?in~(?:the~)?pile)~(?:is|are|now)?~(?:[:=]|-\s|-+>)?~#",
            r"(?:sticks|pile|pile~size|remaining|stick~count)~[:=]~#",
            r"pile~(?:size)?~(?:now)?~(?:has|holds|contains|is)~(?:now)?~#",
        ],
    },
    Wordings {
        phrase: "Computer takes {n}",
        exact: "computer~takes~:?~#",
        natural: &[
            r"\b(?:computer|cpu|ai|bot|i)(?:'ll|~will|~has|~have)?~(?:takes?|took|taken|remove[sd]?|pick(?:s|ed)?|chooses?|chose|draws?|drew)~(?:up|away|to~take)?~[:=]?~#",
            r"computer's~(?:move|choice)~[:=]~#",
        ],
    },
    Wordings {
        phrase: "Winner: you",
        exact: r"winner~:~(?:the~)?you\b",
        natural: &[
            r"\b(?:you|user|player|human)(?:'ve|~have|~has)?~(?:wins?|won)\b",
            r"\b(?:you(?:'re|~are)|(?:user|player|human)~is)~the~winner",
            r"\b(?:computer|cpu|ai|bot|i)(?:~have|~has)?~(?:loses?|lost)\b",
            r"winner~(?:is~[:.]*|[:=-])~(?:the~)?(?:you|user|player|human)\b",
        ],
    },
    Wordings {
        phrase: "Winner: computer",
        exact: r"winner~:~(?:the~)?computer\b",
        natural: &[
            r"\b(?:computer|cpu|ai|bot|i)(?:~have|~has)?~(?:wins?|won)\b",
            r"\b(?:(?:computer|cpu|ai|bot)~is|i~am|i'm)~the~winner",
            r"\b(?:you|user|player|human)(?:'ve|~have|~has)?~(?:loses?|lost)\b",
            r"winner~(?:is~[:.]*|[:=-])~(?:the~)?(?:computer|cpu|ai|bot|me)\b",
        ],
    },
];

/// `None` for a phrase of the course's own.
pub fn wordings(phrase: &str) -> Option<&'static Wordings> {
    ALL.iter().find(|known| known.phrase == phrase)
}

/// Whether the sentence around `found` says what would happen, and not what has.
pub fn is_about_the_rules(text: &[u8], found: Range<usize>) -> bool {
    let goes_on = |byte: &&u8| !b".!?\n".contains(byte);
    let before = text[..found.start].iter().rev().take(SENTENCE_BYTES).take_while(goes_on).count();
    let after = text[found.end..].iter().take(SENTENCE_BYTES).take_while(goes_on).count();
    let mut words =
        text[found.start - before..found.end + after].split(|it| !it.is_ascii_alphabetic());
    let conditions = ["if", "when", "whoever", "unless", "until", "once"];
    words.any(|word| conditions.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes())))
}
