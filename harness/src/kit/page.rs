//! A page of the kit as HTML, for students with no Markdown viewer.

use pulldown_cmark::{Event, Options, Parser, html};
use serde_json::json;

use super::render;

pub fn html(title: &str, markdown: &str) -> anyhow::Result<String> {
    // A title or a declaration stays text.
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        other => other,
    });
    let mut body = String::new();
    html::push_html(&mut body, events);
    render("page.html", &json!({ "title": title, "body": body }))
}
