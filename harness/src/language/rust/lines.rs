//! From places in a module's code to the student's own lines.

use std::collections::BTreeMap;
use std::convert::Infallible;

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};
use wasmparser::{Parser, Payload};

use crate::base::Sources;
use crate::base::paths::within;
use crate::language::lexer::{Class, lex};
use crate::results::Place;

/// The start of a loop may have no line of its own, and then one this many bytes on is taken.
const REACH: usize = 64;

pub struct Lines<'a> {
    tables: Context<EndianSlice<'a, LittleEndian>>,
    /// Where the code begins in the module that ran.
    start: usize,
    files: &'a Sources,
}

impl<'a> Lines<'a> {
    /// `with_lines` is `module` built again from `files`, with line tables. `None` if its code differs.
    pub fn new(module: &[u8], with_lines: &'a [u8], files: &'a Sources) -> Option<Self> {
        let (ran, built) = (Sections::of(module)?, Sections::of(with_lines)?);
        (ran.code == built.code).then_some(())?;
        let Ok(dwarf) = Dwarf::load(|id| {
            let section = built.custom.get(id.name()).copied().unwrap_or_default();
            Ok::<_, Infallible>(EndianSlice::new(section, LittleEndian))
        });
        Some(Self { tables: Context::from_dwarf(dwarf).ok()?, start: ran.start, files })
    }

    /// The student's lines among the calls at `offsets` in the module, innermost first.
    pub fn of(&self, offsets: &[usize]) -> Vec<Place> {
        let Some((&top, callers)) = offsets.split_first() else { return Vec::new() };
        let top = (top..top + REACH).find_map(|offset| self.at(offset));
        top.into_iter().chain(callers.iter().filter_map(|&it| self.at(it))).flatten().collect()
    }

    /// One place has several lines if calls were inlined there. `None` if it has none of anyone's.
    fn at(&self, offset: usize) -> Option<Vec<Place>> {
        let address = offset.checked_sub(self.start)? as u64;
        let mut frames = self.tables.find_frames(address).skip_all_loads().ok()?;
        let locations = std::iter::from_fn(|| frames.next().ok()?).map(|frame| frame.location);
        let lines = Vec::from_iter(locations.flatten().filter_map(|it| it.file.zip(it.line)));
        let own = |&(file, line): &(&str, u32)| {
            let (file, line) = (within(file)?, line as usize);
            // Beyond the file's end is what we append to it.
            (line <= self.files.get(&file)?.lines().count()).then_some(Place { file, line })
        };
        (!lines.is_empty()).then(|| lines.iter().filter_map(own).collect())
    }
}

/// The innermost `fn` that holds a line.
pub fn function_at(text: &str, line: usize) -> Option<&str> {
    let (lexemes, mut open, mut named) = (lex(text), Vec::new(), None);
    for pair in lexemes.windows(2).take_while(|pair| pair[0].line as usize <= line) {
        match pair[0].text {
            "fn" if pair[1].class == Class::Word => named = Some(pair[1].text),
            "{" => open.push(named.take()),
            "}" if (pair[0].line as usize) < line => drop(open.pop()),
            _ => {}
        }
    }
    named.or(open.into_iter().flatten().next_back())
}

#[derive(Default)]
struct Sections<'a> {
    code: &'a [u8],
    start: usize,
    custom: BTreeMap<&'a str, &'a [u8]>,
}

impl<'a> Sections<'a> {
    fn of(module: &'a [u8]) -> Option<Self> {
        let mut sections = Self::default();
        for payload in Parser::new(0).parse_all(module) {
            match payload.ok()? {
                Payload::CodeSectionStart { range, .. } => {
                    (sections.start, sections.code) = (range.start, module.get(range)?);
                }
                Payload::CustomSection(it) => drop(sections.custom.insert(it.name(), it.data())),
                _ => {}
            }
        }
        Some(sections)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_belongs_to_the_innermost_function() {
        let text = "fn a(f: fn(u8))\n{\nfn b() { 1 }\nif x {\n2 }\n}\nconst C: u8 = 1;\n";
        let names = [1, 3, 5, 6, 7].map(|line| super::function_at(text, line));
        assert_eq!(names, [Some("a"), Some("b"), Some("a"), Some("a"), None]);
    }
}
