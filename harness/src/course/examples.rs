//! The code that students are handed besides the starter. It earns as little.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{Course, Exercise};
use crate::base::Sources;

impl Course {
    /// Whether `files`, which an exercise compiled, hold nothing but what was handed out.
    pub fn is_starter(&self, exercise: &Exercise, files: &Sources) -> bool {
        let language = exercise.kind.language();
        files.iter().all(|(path, text)| {
            let starter = self.starter.get(path);
            starter.is_some_and(|starter| language.same_tokens(text, starter))
                || language.is_pasted(text, self.examples(), starter.map_or("", String::as_str))
        })
    }

    /// A published course keeps those that it had, so that a latecomer is marked as the class was.
    pub(super) fn examples(&self) -> &[String] {
        self.examples.get_or_init(|| self.code_in_manuals())
    }

    /// Each block of code in the tutorials, the guides and the SDK's manual.
    pub fn code_in_manuals(&self) -> Vec<String> {
        let tutorials = self.exercises.iter().filter_map(|it| it.kind.tutorial(&it.file).ok()?);
        let guides = self.exercises.iter().flat_map(|it| it.kind.guides(&it.file)).flatten();
        let manual = self.built_ins.sdk.values().map(|text| documentation(text));
        let pages = tutorials.chain(guides.map(|guide| guide.markdown)).chain(manual);
        pages.flat_map(|page| code_in(&page)).collect()
    }
}

fn documentation(rust: &str) -> String {
    let comments = rust.lines().map(str::trim_start);
    let comments =
        comments.filter_map(|line| line.strip_prefix("///").or(line.strip_prefix("//!")));
    // `# ` hides a line of an example from rustdoc's page, but not from a reader of the source.
    comments.flat_map(|line| [line.strip_prefix(" # ").unwrap_or(line), "\n"]).collect()
}

/// The blocks of code in a page.
pub fn code_in(markdown: &str) -> Vec<String> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for event in Parser::new(markdown) {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(_)), _) => open = Some(String::new()),
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            (Event::Text(text), Some(code)) => *code += &text,
            _ => {}
        }
    }
    blocks
}
