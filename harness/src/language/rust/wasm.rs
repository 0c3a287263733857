//! What compiled Rust says of its source, once names, comments and layout are gone.

use wasmparser::{DataKind, Operator, Parser, Payload};

use crate::base::digest::Digest;

/// A hash of a linked module, less the lines and columns that it keeps for panics. `None` for
/// anything else, such as a library.
pub fn hash_without_places(module: &[u8]) -> Option<String> {
    let mut bytes = module.to_vec();
    for payload in Parser::new(0).parse_all(module) {
        let Payload::DataSection(segments) = payload.ok()? else { continue };
        for segment in segments {
            let segment = segment.ok()?;
            let DataKind::Active { offset_expr, .. } = segment.kind else { continue };
            let Ok(Operator::I32Const { value }) = offset_expr.get_operators_reader().read() else {
                continue;
            };
            let start = segment.range.end - segment.data.len();
            erase_places(&mut bytes[start..segment.range.end], value as usize);
        }
    }
    Some(Digest::new("module without places").and(bytes).hex())
}

/// A place is four words: the address and length of a file's name, a line and a column.
fn erase_places(data: &mut [u8], address: usize) {
    let word =
        |data: &[u8], at: usize| Some(u32::from_le_bytes(*data.get(at..)?.first_chunk()?) as usize);
    let names_file = |data: &[u8], at: usize| {
        let name = data.get(word(data, at)?.checked_sub(address)?..)?.get(..word(data, at + 4)?)?;
        Some(name.ends_with(b".rs"))
    };
    for at in (address.wrapping_neg() % 4..data.len().saturating_sub(15)).step_by(4) {
        if names_file(data, at) == Some(true) {
            data[at + 8..at + 16].fill(0);
        }
    }
}

/// The opcodes of the functions that the crate `own` defines in an unlinked `object`.
pub fn own_opcodes(object: &[u8], own: &str) -> wasmparser::Result<String> {
    crate::language::opcodes::of(object, |symbol| is_written_in(own, symbol))
}

/// Whether a mangled `symbol` is the crate's, and not a library's or one that a macro derives.
fn is_written_in(own: &str, symbol: &str) -> bool {
    const DERIVED: [&str; 6] = ["drop_in_place", "Debug", "Clone", "Default", "Hash", "Message"];
    let is_own = symbol.contains(&format!("{}{own}", own.len()))
        || symbol.contains(&format!("_$LT${own}.."));
    // A broker's `async fn`s are compiled into the closures that start its tasks.
    let is_task = symbol.contains("8Executor3new") && symbol.contains("closure");
    (is_own || is_task)
        && !DERIVED.iter().any(|name| {
            symbol.contains(&format!("{name}$"))
                || symbol.contains(&format!("{}{name}", name.len()))
        })
}
