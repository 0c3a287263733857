//! The examples in the solution's doc comments, as a suite with a file for each.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use quote::ToTokens;
use regex::Regex;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item};

use super::modules::Tree;
use crate::base::Sources;
use crate::base::input::InputError;
use crate::base::paths::within;
use crate::kinds::tested::cfg::{Cfg, text_value};
use crate::kinds::tested::marks::Marks;
use crate::kinds::tested::outline::heading;
use crate::kinds::tested::piece::{Expectation, Piece, Test};
use crate::kinds::tested::reader::Reader;
use crate::kinds::tested::scope::folder_of;
use crate::kinds::tested::suite::Suite;
use crate::language::rust::quality::with_syntax;

const NAME: &str = "doc";
const FLAGS: [&str; 7] = [
    "rust",
    "should_panic",
    "no_run",
    "ignore",
    "compile_fail",
    "test_harness",
    "standalone_crate",
];

static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*(pub |async )*fn main\s*\("));
static EXTERN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(#\[macro_use[^\]]*\]\s*)?extern crate (\w+);"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// A block of Rust in a doc comment.
pub struct Example {
    /// The path of the item that it documents.
    owner: Vec<String>,
    pub file: String,
    /// Counted from 1, fences included.
    pub lines: RangeInclusive<usize>,
    flags: Vec<String>,
    pub code: String,
}

/// One item's documentation in one file: each line, with its number.
struct Comment {
    owner: Vec<String>,
    file: String,
    lines: Vec<(usize, String)>,
}

struct Collector<'a> {
    sources: &'a Sources,
    cfg: Cfg<'a>,
    file: &'a str,
    owner: Vec<String>,
    comments: &'a mut Vec<Comment>,
}

pub fn examples(sources: &Sources, tree: &Tree, cfg: Cfg) -> Vec<Example> {
    // A file's own module comes after those inside it.
    let files: BTreeMap<_, _> =
        tree.modules.iter().map(|it| (&it.file, &it.scope.module)).collect();
    let mut comments = Vec::new();
    for (file, module) in files {
        let (cfg, owner) = (cfg.without_tests(), module.clone());
        let mut collector = Collector { sources, cfg, file, owner, comments: &mut comments };
        // The tree has shown that it parses.
        with_syntax(&sources[file], |parsed| parsed.iter().for_each(|it| collector.visit_file(it)))
            .ok();
    }
    comments.iter().flat_map(Comment::examples).collect()
}

/// The released suite and the hidden one, where they have tests. `reader` has the solution's files.
pub fn suites(reader: &Reader, tree: &Tree) -> Result<Vec<Suite>, InputError> {
    let root = format!("{NAME}/main.rs");
    let mut suites = [false, true].map(|is_hidden| Suite::new(NAME, &root, is_hidden));
    let mut counts: BTreeMap<(bool, Vec<String>), usize> = BTreeMap::new();
    let mut externs = [(); 2].map(|()| BTreeMap::from([(reader.library.to_owned(), false)]));
    for example in examples(reader.files, tree, reader.cfg) {
        let has = |flag: &str| example.flags.iter().any(|it| it == flag);
        // `ignore` is how an example says that it is not meant to compile.
        if has("ignore") || has("ignore-wasm32") {
            continue;
        }
        let marks = Marks::default().under(&example.code, "this example", *example.lines.start());
        let marks = marks.map_err(|refusal| reader.refuse(&example.file, refusal))?;
        let side = usize::from(marks.is_hidden);
        for found in EXTERN.captures_iter(&example.code) {
            *externs[side].entry(found[2].to_owned()).or_default() |= found.get(1).is_some();
        }
        let count = counts.entry((marks.is_hidden, example.owner.clone())).or_default();
        *count += 1;
        let path = if example.owner.is_empty() { "crate".into() } else { example.owner.join("::") };
        let name = if *count == 1 { path } else { format!("{path}-{count}") };
        let expectation = match () {
            () if has("compile_fail") => Expectation::CompileError,
            () if has("no_run") => Expectation::Compiles,
            () if has("should_panic") => Expectation::Panic(String::new()),
            () => Expectation::Return,
        };
        let (suite, text) = (&mut suites[side], example.as_function());
        let file = format!("{NAME}/{}.botmark.rs", suite.pieces.len());
        let test = Test { name: Some(name), ..Test::new("example", expectation, marks) };
        let piece = Piece { file: file.clone(), bytes: 0..text.len(), ..Piece::default() };
        suite.pieces.push(Piece { test: Some(test), ..piece });
        suite.origins.insert(file.clone(), example.file);
        suite.sources.insert(file, text);
    }
    for (suite, externs) in suites.iter_mut().zip(externs) {
        let crates = externs.into_iter().filter(|(name, _)| name != "std");
        let crates = crates.map(|(name, lends_macros)| {
            format!("{}extern crate {name};\n", if lends_macros { "#[macro_use] " } else { "" })
        });
        let modules = (0..suite.pieces.len())
            .map(|n| format!("#[path = \"{n}.botmark.rs\"] mod example_{n};\n"));
        suite.sources.insert(root.clone(), crates.chain(modules).collect());
    }
    Ok(suites.into_iter().filter(Suite::may_have_tests).collect())
}

impl Example {
    /// Wrapped as rustdoc wraps it, with each line where the comment has it.
    fn as_function(&self) -> String {
        let is_fenced = self.lines.clone().count() > self.code.lines().count();
        let gap = "\n".repeat(self.lines.start() - usize::from(!is_fenced));
        let blank = |found: &regex::Captures| found[0].replace(|c| c != '\n', " ");
        let code = EXTERN.replace_all(&self.code, blank);
        let (returns, end) = match () {
            () if MAIN.is_match(&code) => ("", "crate::__sdk::ending::Ending::insist(main())"),
            () if code.trim_end().ends_with("(())") => {
                (" -> ::std::result::Result<(), impl ::std::fmt::Debug>", "")
            }
            () => ("", ";"),
        };
        format!("fn example(){returns} {{ {gap}{code}{end} }}")
    }
}

impl Comment {
    fn examples(&self) -> Vec<Example> {
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let written = self.lines.iter().filter(|(_, line)| !line.trim().is_empty());
        let margin = written.map(|(_, line)| indent(line)).min().unwrap_or(0);
        let (mut text, mut starts) = (String::new(), Vec::new());
        for (_, line) in &self.lines {
            starts.push(text.len());
            text.extend([line.get(margin..).unwrap_or_default(), "\n"]);
        }
        let number = |byte: usize| self.lines[starts.partition_point(|at| *at <= byte) - 1].0;
        let (mut examples, mut open) = (Vec::new(), None);
        for (event, bytes) in Parser::new(&text).into_offset_iter() {
            match (event, &mut open) {
                (Event::Start(Tag::CodeBlock(kind)), _) => {
                    let info = if let CodeBlockKind::Fenced(info) = &kind { &**info } else { "" };
                    open = flags(info).map(|flags| Example {
                        owner: self.owner.clone(),
                        file: self.file.clone(),
                        lines: number(bytes.start)..=number(bytes.end - 1),
                        flags,
                        code: String::new(),
                    });
                }
                (Event::Text(code), Some(example)) => example.code += &code,
                (Event::End(TagEnd::CodeBlock), _) => examples.extend(open.take()),
                _ => {}
            }
        }
        for example in &mut examples {
            example.code = example.code.lines().map(|line| revealed(line) + "\n").collect();
        }
        examples
    }
}

/// The words after a fence, unless they name another language.
fn flags(info: &str) -> Option<Vec<String>> {
    let words = Vec::from_iter(info.split([',', ' ', '\t']).filter(|word| !word.is_empty()));
    let is_known = |word: &&str| {
        FLAGS.contains(word) || ["edition", "ignore-", "E0"].iter().any(|it| word.starts_with(it))
    };
    let is_rust = words.contains(&"rust") || words.first().is_none_or(is_known);
    is_rust.then(|| words.into_iter().map(str::to_owned).collect())
}

/// A line that starts with `# ` is compiled, though it is not shown.
fn revealed(line: &str) -> String {
    match line.trim() {
        "#" => String::new(),
        bare if bare.starts_with("##") => line.replacen("##", "#", 1),
        bare => bare.strip_prefix("# ").unwrap_or(line).to_owned(),
    }
}

impl Collector<'_> {
    fn within(
        &mut self,
        name: Option<String>,
        attributes: &[Attribute],
        go: impl FnOnce(&mut Self),
    ) {
        if self.cfg.keeps(attributes) {
            let depth = self.owner.len();
            self.owner.extend(name);
            go(self);
            self.owner.truncate(depth);
        }
    }

    fn add(&mut self, file: &str, first_line: usize, text: &str) {
        if !self.comments.last().is_some_and(|last| {
            last.owner == self.owner
                && last.file == file
                && last.lines.last().is_none_or(|it| it.0 <= first_line)
        }) {
            let (owner, file) = (self.owner.clone(), file.to_owned());
            self.comments.push(Comment { owner, file, lines: Vec::new() });
        }
        let lines = Vec::from_iter(text.split('\n'));
        // A block comment may have a column of stars.
        let is_starred = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('*');
        let has_stars = lines.len() > 1 && lines[1..].iter().all(is_starred);
        let bare = |line: &str| match line.trim_start().strip_prefix('*') {
            Some(rest) if has_stars => rest.to_owned(),
            _ => line.to_owned(),
        };
        let numbered = (first_line..).zip(lines.iter().map(|line| bare(line)));
        if let Some(last) = self.comments.last_mut() {
            last.lines.extend(numbered);
        }
    }
}

impl<'ast> Visit<'ast> for Collector<'_> {
    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        if !attribute.path().is_ident("doc") {
            return;
        }
        if let Some(text) = text_value(&attribute.meta) {
            self.add(self.file, attribute.span().start().line, &text);
        } else if let Ok(syn::MetaNameValue { value: Expr::Macro(call), .. }) =
            attribute.meta.require_name_value()
            && let Ok(name) = call.mac.parse_body::<syn::LitStr>()
            && let Some(path) = within(folder_of(self.file) + &name.value())
            && let Some(text) = self.sources.get(&path)
        {
            self.add(&path, 1, text);
        }
    }

    fn visit_item(&mut self, item: &'ast Item) {
        let (attributes, name) = heading(item);
        let name = match item {
            Item::Mod(module) => Some(module.ident.to_string()),
            Item::Impl(block) => {
                let written = block.self_ty.to_token_stream().to_string();
                written.split('<').next().map(|name| name.replace(' ', ""))
            }
            _ => name.map(ToString::to_string),
        };
        self.within(name, attributes, |this| visit::visit_item(this, item));
    }

    fn visit_impl_item_fn(&mut self, it: &'ast syn::ImplItemFn) {
        let name = Some(it.sig.ident.to_string());
        self.within(name, &it.attrs, |this| visit::visit_impl_item_fn(this, it));
    }

    fn visit_trait_item_fn(&mut self, it: &'ast syn::TraitItemFn) {
        let name = Some(it.sig.ident.to_string());
        self.within(name, &it.attrs, |this| visit::visit_trait_item_fn(this, it));
    }
}
