//! The shape of compiled code, for finding copies.

use std::collections::BTreeSet;

use wasmparser::{KnownCustom, Linking, Operator, Parser, Payload, SymbolInfo, TypeRef};

/// The opcodes, each as one character, of the functions in an unlinked `object` whose symbols are
/// the author's. What moves a value in or out of a local is left out, as it changes with any edit.
pub fn of(object: &[u8], is_own: impl Fn(&str) -> bool) -> wasmparser::Result<String> {
    let (mut imported, mut bodies, mut wanted) = (0, Vec::new(), BTreeSet::new());
    for payload in Parser::new(0).parse_all(object) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body),
            Payload::CustomSection(section) => {
                let KnownCustom::Linking(parts) = section.as_known() else { continue };
                for part in parts {
                    let Linking::SymbolTable(symbols) = part? else { continue };
                    for symbol in symbols {
                        if let SymbolInfo::Func { index, name: Some(name), .. } = symbol? {
                            wanted.extend(is_own(name).then_some(index));
                        }
                    }
                }
            }
            _ => {}
        }
    }
    let mut opcodes = String::new();
    for (_, body) in (imported..).zip(bodies).filter(|(index, _)| wanted.contains(index)) {
        for operator in body.get_operators_reader()?.into_iter_with_offsets() {
            match operator? {
                (
                    Operator::LocalGet { .. }
                    | Operator::LocalSet { .. }
                    | Operator::LocalTee { .. },
                    _,
                ) => {}
                (_, at) => opcodes.push(char::from(object[at])),
            }
        }
    }
    Ok(opcodes)
}
