//! Console programs: a student's `fn main`, in conversation with a [`User`] on the host.

use botmark_sdk::wire::READ_LINE;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use super::Runner;
use crate::base::Sources;
use crate::language::Language;
use crate::language::lexer::{Lexeme, lex};
use crate::language::rust::Rust;
use crate::language::rust::build::{Build, Recipe, Target};
use crate::language::rust::quality::with_syntax;
use crate::results::Fault;
use crate::sandbox::{Halt, Host, Linked, protocol_fault};

const HUNG_UP: &str = "hung-up";

/// What one run of a program may use.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub fuel: u64,
    pub memory_mib: usize,
    pub output_kib: usize,
    /// Whether `std::io::stdin` and `stdout` work.
    pub has_streams: bool,
}

/// Whoever is at the keyboard.
pub trait User: 'static {
    fn hear(&mut self, text: &[u8]);

    /// The next line, or `None` to end the program.
    fn answer(&mut self) -> Option<String>;
}

/// How a conversation ended.
#[derive(Debug)]
pub enum End {
    /// `main` returned, or the program exited.
    Finished,
    /// The user had no more to say.
    HungUp,
    Fault(Fault),
}

pub struct Terminal<U> {
    user: Option<U>,
    output_kib: usize,
    printed: usize,
}

impl<U: User> Host for Terminal<U> {
    fn ask(&mut self, question: u32, _: &[u8], answer: &mut Vec<u8>) -> Result<(), Fault> {
        let user = self.user.as_mut().filter(|_| question == READ_LINE);
        let line = user.ok_or_else(protocol_fault)?.answer();
        answer.extend(line.ok_or_else(|| Fault::new(HUNG_UP, "", ""))?.bytes());
        Ok(())
    }

    fn input(&mut self, into: &mut Vec<u8>) -> Result<(), Fault> {
        self.ask(READ_LINE, &[], into)?;
        into.extend((!into.ends_with(b"\n")).then_some(b'\n'));
        Ok(())
    }

    fn print(&mut self, text: &[u8]) -> Result<(), Fault> {
        let fits = text.len().min((self.output_kib << 10) - self.printed);
        self.printed += fits;
        self.user.as_mut().ok_or_else(protocol_fault)?.hear(&text[..fits]);
        if fits == text.len() {
            return Ok(());
        }
        Err(Fault::new(
            Fault::TOO_MUCH_OUTPUT,
            format!("never stopped printing: the limit is {} KiB", self.output_kib),
            "look for a `println!` in a loop that never ends",
        ))
    }
}

/// `with_streams` is whether `std::io`'s standard streams work. Only a program that names one of them
/// is then built for WASI, which not every machine has.
pub fn build(
    runner: &Runner,
    file: &str,
    sources: &Sources,
    with_streams: bool,
) -> anyhow::Result<Build> {
    let mut recipe = Recipe::module(sources, file, "__botmark_main", "define `fn main()`".into());
    recipe.appended += "\nfn __botmark_main(request: &[u8]) -> ::std::vec::Vec<u8> { \
                        ::botmark_sdk::console::serve(request, main) }";
    let is_stream = |word: &Lexeme| ["stdin", "stdout", "stderr"].contains(&word.text);
    let own = Rust.reached_from(file, sources);
    let mut texts = own.iter().filter_map(|path| sources.get(path));
    if with_streams && texts.any(|text| lex(text).iter().any(is_stream)) {
        recipe.target = Target::Wasi;
    }
    runner.compiler.build(&recipe)
}

/// Runs the program once, in a fresh instance, and gives `user` back.
pub fn converse<U: User>(
    module: &Linked<Terminal<U>>,
    limits: Limits,
    luck: u64,
    user: U,
) -> anyhow::Result<(U, End)> {
    let Limits { mut fuel, memory_mib, output_kib, .. } = limits;
    let terminal = |user| Terminal { user, output_kib, printed: 0 };
    let mut seat = terminal(Some(user));
    let ended: Result<(), Halt> = module
        .instantiate(terminal(None), memory_mib << 20)
        .and_then(|mut guest| guest.call_with(&mut seat, &luck, &mut fuel));
    let end = match ended.err().map(Halt::into_fault).transpose()? {
        Some(fault) if fault.name == HUNG_UP => End::HungUp,
        Some(fault) if !fault.is_exit() => End::Fault(fault),
        _ => End::Finished,
    };
    Ok((seat.user.ok_or_else(|| anyhow::anyhow!("the console lost its user"))?, end))
}

/// The fault of a program that uses `std::io::stdin`, where that is always empty.
pub fn reads_stdin(files: &Sources) -> Option<Fault> {
    files.iter().find_map(|(path, text)| {
        let line = with_syntax(text, |file| line_of_stdin(file.ok()?.to_token_stream())).ok()??;
        let hint = "read with `botmark_sdk::console::read_line()`, which also works in `cargo run`";
        let message = "uses `std::io::stdin`, which the harness cannot type into";
        Some(Fault::new("reads-stdin", message, hint).at(path, line))
    })
}

fn line_of_stdin(tokens: TokenStream) -> Option<usize> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Ident(word) if word == "stdin" => Some(word.span().start().line),
        TokenTree::Group(group) => line_of_stdin(group.stream()),
        _ => None,
    })
}
