//! What is wrong with a model, where, and how to mend it.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A stretch of the text, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub(crate) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The line, from 1, on which this starts in `text`.
    pub fn line(self, text: &str) -> usize {
        1 + text.bytes().take(self.start).filter(|&byte| byte == b'\n').count()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The text is not valid FSP.
    Invalid,
    /// The model may be valid, but is past one of the [limits](crate::limits).
    TooLarge,
}

/// A remark on a model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    /// `None` when no one place is to blame.
    pub span: Option<Span>,
    pub cause: String,
    pub fix: String,
}

impl Note {
    /// Plain text that underlines the place in `text`. `level` is a word such as `error`.
    pub fn render(&self, level: &str, path: &str, text: &str) -> String {
        let Some(span) = self.span else {
            return format!("{level}: {path}: {}\n  = fix: {}", self.cause, self.fix);
        };
        let place = AnnotationKind::Primary.span(span.start..span.end);
        let report = (Level::ERROR.with_name(level).primary_title(&self.cause))
            .element(Snippet::source(text).path(path).annotation(place))
            .element(Level::HELP.with_name("fix").message(&self.fix));
        Renderer::plain().render(&[report])
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", note.cause)]
pub struct Error {
    pub kind: ErrorKind,
    pub note: Box<Note>,
}

impl Error {
    pub(crate) fn invalid(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        let note = Note { span: None, cause: cause.into(), fix: fix.into() };
        Self { kind: ErrorKind::Invalid, note: Box::new(note) }
    }

    pub(crate) fn too_large(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { kind: ErrorKind::TooLarge, ..Self::invalid(cause, fix) }
    }

    pub(crate) fn at(span: Span, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::invalid(cause, fix).within(span)
    }

    /// Blames `span`, unless a closer place is already known.
    pub(crate) fn within(mut self, span: Span) -> Self {
        self.note.span.get_or_insert(span);
        self
    }
}

/// Suggests the known name that `typed` most resembles, or else gives the `fallback` advice.
pub(crate) fn suggest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
    fallback: &str,
) -> String {
    let likeness = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), &name.to_lowercase());
    known
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        .map_or_else(|| fallback.to_owned(), |(_, name)| format!("did you mean `{name}`?"))
}
