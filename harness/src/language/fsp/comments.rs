//! A model's comments, with neighbouring lines joined into one.

use botmark_fsp::{Span, Token, TokenKind};

/// Finds lines quickly, since a model may have a great many.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    /// From 1.
    pub fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&newline| newline < offset)
    }

    /// In bytes, from 0.
    pub fn column(&self, offset: usize) -> usize {
        offset - self.at(offset).checked_sub(2).map_or(0, |line| self.0[line] + 1)
    }
}

pub struct Comment {
    pub span: Span,
    pub line: usize,
    /// Code comes before it on its first line.
    pub trails: bool,
    /// Without the comment marks.
    pub text: String,
}

impl Comment {
    pub fn is_about_deadlock(&self) -> bool {
        let text = self.text.to_lowercase().replace("dead-", "dead").replace("dead ", "dead");
        text.contains("deadlock")
    }
}

/// Comments with only white space between them are one.
pub fn comments(tokens: &[Token], lines: &Lines) -> Vec<Comment> {
    let mut found: Vec<Comment> = Vec::new();
    for (at, token) in
        tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Comment)
    {
        let bare = token.text.lines().map(|line| line.trim().trim_matches(['/', '*']).trim());
        let text = bare.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        let before = at.checked_sub(1).map(|at| tokens[at]);
        let line = lines.at(token.span.start);
        match found.last_mut() {
            Some(last)
                if !last.trails
                    && before.is_some_and(|before| before.kind == TokenKind::Comment) =>
            {
                last.span.end = token.span.end;
                last.text.push('\n');
                last.text.push_str(&text);
            }
            _ => {
                let trails = before.is_some_and(|before| lines.at(before.span.end) == line);
                found.push(Comment { span: token.span, line, trails, text });
            }
        }
    }
    found
}
