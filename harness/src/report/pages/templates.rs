//! The pages' templates. Whatever they are given stays text.

use minijinja::value::{Serde, Value};
use minijinja::{Environment, escape_formatter};
use serde::Serialize;

use crate::base::arithmetic::format_mark;
use crate::base::digest::hash;
use crate::base::terminal::plain;

/// No page shortens a text of this many bytes.
const SHORT: usize = 100;

pub struct Templates(Environment<'static>);

impl Templates {
    pub fn new() -> anyhow::Result<Self> {
        let mut engine = Environment::new();
        let syntax = minijinja::syntax::SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .build()?;
        engine.set_syntax(syntax);
        for (name, text) in crate::base::templates::files("report") {
            match name.split_once('.') {
                Some((_, "html")) => engine.add_template_owned(name, text)?,
                _ => engine.add_global(name.replace('.', "_"), Value::from_safe_string(text)),
            }
        }
        engine.add_filter("mark", |mark: Option<f64>| mark.map_or("–".to_owned(), format_mark));
        engine.set_formatter(|out, state, value| {
            let Some(text) = value.as_str().filter(|_| !value.is_safe()) else {
                return escape_formatter(out, state, value);
            };
            let longest =
                (text.len() > SHORT).then(|| state.lookup("longest")?.as_usize()).flatten();
            let end = text.floor_char_boundary(longest.unwrap_or(usize::MAX));
            let text = plain(&text[..end]) + if end < text.len() { "…" } else { "" };
            escape_formatter(out, state, &Value::from(text))
        });
        Ok(Self(engine))
    }

    /// A page about the student `id`. If `view` has a field `longest`, texts are cut to that length.
    pub fn render(
        &self,
        template: &str,
        id: &str,
        view: &impl Serialize,
    ) -> anyhow::Result<String> {
        Ok(signature(id) + &self.0.get_template(template)?.render(Serde(view))? + "\n")
    }
}

/// Whether we wrote `page` for that student. A copy under another name is someone else's file.
pub fn is_page_of(id: &str, page: &[u8]) -> bool {
    page.starts_with(signature(id).as_bytes())
}

fn signature(id: &str) -> String {
    format!("<!doctype html><!-- botmark {} -->\n", &hash(id)[..8])
}
