//! Commenting: files and items have doc comments that say something.

use std::collections::{BTreeMap, BTreeSet};

use super::Source;
use super::outline::{Item, ItemKind};
use super::tokens::Comment;
use super::usage::{ItemId, TRIVIAL};
use crate::language::quality::{Deduction, prose};

/// The 100 points are split among at most this many comments, so a missing one always costs.
const MOST_SHARES: usize = 25;
const POINTS_PER_DEAD_CODE: f64 = 3.0;
/// So many comments that differ only in their items' names are a template.
const TEMPLATE_COPIES: usize = 3;
/// So many that differ only in names, filler and word order say nothing either.
const REWORDED_COPIES: usize = 6;

/// Read of the comment on a `mod`, which every file of that name shares.
const MODULE_DOC_BYTES: usize = 2000;

/// A file or an item that needs a comment.
struct Subject<'s, 'a> {
    source: &'s Source<'a>,
    /// `None` stands for the file itself.
    item: Option<&'s Item>,
    name: &'s str,
    words: Vec<String>,
    /// The words that are not part of the name.
    template: Vec<String>,
    news: BTreeSet<String>,
    /// Whether a good comment here takes a share, and so lowers the price of a missing one.
    earns: bool,
}

pub(super) fn judge<'a>(
    sources: &[Source<'a>],
    substantial: &BTreeSet<ItemId>,
) -> Vec<Deduction<'a>> {
    let comments: Vec<_> = sources.iter().map(|source| source.lexed.comments()).collect();
    let subjects = subjects(sources, &comments, substantial);
    let mut copies = BTreeMap::<_, BTreeSet<&str>>::new();
    let mut templates = BTreeMap::<_, BTreeSet<&str>>::new();
    let mut rewordings = BTreeMap::<_, BTreeSet<&str>>::new();
    for subject in &subjects {
        // A file may share its summary with the one item that it is about.
        copies.entry((subject.item.is_some(), &subject.words)).or_default().insert(subject.name);
        templates.entry(&subject.template).or_default().insert(subject.name);
        rewordings.entry(&subject.news).or_default().insert(subject.name);
    }
    let (mut deductions, mut shares) = (Vec::new(), 0);
    for subject in &subjects {
        let repeated = copies[&(subject.item.is_some(), &subject.words)].len() > 1
            || templates[&subject.template].len() >= TEMPLATE_COPIES
            || rewordings[&subject.news].len() >= REWORDED_COPIES;
        let fault = subject.fault(repeated);
        shares += usize::from(subject.earns || fault.is_some());
        deductions.extend(fault);
    }
    for deduction in &mut deductions {
        deduction.points /= shares.min(MOST_SHARES) as f64;
    }
    for (source, comments) in sources.iter().zip(&comments) {
        deductions.extend(dead_code(source, comments));
    }
    deductions
}

fn subjects<'s, 'a>(
    sources: &'s [Source<'a>],
    comments: &[Vec<Comment>],
    substantial: &BTreeSet<ItemId>,
) -> Vec<Subject<'s, 'a>> {
    let module_docs: BTreeMap<&str, &str> = (sources.iter())
        .flat_map(|source| &source.outline.items)
        .filter(|item| item.kind == ItemKind::Module)
        .map(|item| (&*item.name, &item.docs[..item.docs.floor_char_boundary(MODULE_DOC_BYTES)]))
        .collect();
    let mut subjects = Vec::new();
    for (file, source) in sources.iter().enumerate() {
        let mut add = |item, name, comment: &str, earns| {
            let words = prose::words(comment);
            let template = prose::without_name(&words, name);
            let news = prose::news(&template);
            subjects.push(Subject { source, item, name, words, template, news, earns });
        };
        if let Some(header) = &source.outline.header {
            let module = source.path.trim_end_matches("/mod.rs").trim_end_matches(".rs");
            let module = module.rsplit('/').next().unwrap_or(module);
            let comment = format!("{header}\n{}", module_docs.get(module).unwrap_or(&""));
            add(
                None,
                module,
                &comment,
                substantial.range((file, 0)..(file + 1, 0)).next().is_some(),
            );
        }
        for (position, item) in source.outline.items.iter().enumerate() {
            if needs_comment(item) {
                let comment = match item.docs.is_empty() && !item.public {
                    true => comment_above(source, &comments[file], item),
                    false => item.docs.clone(),
                };
                add(Some(item), &item.name, &comment, substantial.contains(&(file, position)));
            }
        }
    }
    subjects
}

fn needs_comment(item: &Item) -> bool {
    match item.kind {
        ItemKind::Function => item.public || item.statements > TRIVIAL,
        ItemKind::Type => true,
        ItemKind::Value => item.public,
        ItemKind::TraitMethod | ItemKind::Module => false,
    }
}

/// The ordinary comments between an item and whatever comes before it.
fn comment_above(source: &Source, comments: &[Comment], item: &Item) -> String {
    let name = item.tokens.start;
    let boundary = (0..name).rfind(|&index| [";", "{", "}"].contains(&source.lexed.at(index)));
    let first = comments.partition_point(|comment| Some(comment.before) <= boundary);
    let above = comments[first..].iter().take_while(|comment| comment.before <= name);
    let lines: Vec<_> = above.filter(|it| !it.trailing).map(|comment| comment.text).collect();
    lines.join("\n")
}

impl<'a> Subject<'_, 'a> {
    /// What is wrong with its comment, at the price of all the shares.
    fn fault(&self, repeated: bool) -> Option<Deduction<'a>> {
        let fault = if self.words.is_empty() {
            "has no doc comment with words in it"
        } else if self.news.is_empty() || self.news.len() == 1 && self.words.len() < 3 {
            "has a comment that adds nothing to its name"
        } else if repeated {
            "has a comment that is repeated elsewhere"
        } else {
            return None;
        };
        Some(match self.item {
            Some(item) => self.source.deduct(
                item.line,
                100.0,
                format!("`{}` {fault}", item.name),
                "Put a `///` comment above it that says what a reader cannot tell from the name.",
            ),
            None => self.source.deduct(
                1,
                100.0,
                format!("this file {fault}"),
                "Start the file with a `//!` comment that says what it is for and how it works.",
            ),
        })
    }
}

/// One deduction for each run of comments that holds code.
fn dead_code<'a>(source: &Source<'a>, comments: &[Comment]) -> Vec<Deduction<'a>> {
    let hint = "Delete it; version control keeps old code.";
    (comments.chunk_by(|left, right| left.before == right.before))
        .filter_map(|run| {
            let mut outside_examples =
                run.iter().take_while(|comment| !comment.text.contains("```"));
            outside_examples.find(|comment| comment.text.lines().any(prose::is_code))
        })
        .map(|comment| {
            source.deduct(comment.line, POINTS_PER_DEAD_CODE, "commented-out code".into(), hint)
        })
        .collect()
}

pub fn describe() -> String {
    format!(
        "a `//!` comment on each file, and a `///` comment on each type, each `pub` item and each \
         function of more than {TRIVIAL} statements, except methods that implement a trait. Each one \
         that is missing, empty, repeated or an echo of the name costs its share of 100, and at \
         least {}. Each piece of commented-out code costs {POINTS_PER_DEAD_CODE}.",
        100 / MOST_SHARES
    )
}
