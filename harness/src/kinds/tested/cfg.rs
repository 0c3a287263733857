//! `#[cfg]` and `#[cfg_attr]`, decided as rustc will decide them.

use std::ops::Range;

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Lit, Meta, Token};

use super::Settings;
use crate::language::rust::cargo::Manifest;

/// What holds in every build for the sandbox.
const FACTS: [(&str, Option<&str>); 11] = [
    ("panic", Some("abort")),
    ("target_arch", Some("wasm32")),
    ("target_endian", Some("little")),
    ("target_family", Some("wasm")),
    ("target_vendor", Some("unknown")),
    ("target_pointer_width", Some("32")),
    ("target_has_atomic", Some("8")),
    ("target_has_atomic", Some("16")),
    ("target_has_atomic", Some("32")),
    ("target_has_atomic", Some("64")),
    ("target_has_atomic", Some("ptr")),
];

#[derive(Clone, Copy)]
pub struct Cfg<'a> {
    pub features: &'a [String],
    pub has_tests: bool,
    pub has_wasi: bool,
    pub has_debug_assertions: bool,
}

impl<'a> Cfg<'a> {
    /// Of an exercise's tests.
    pub fn new(settings: &'a Settings, manifest: Option<&Manifest>, has_wasi: bool) -> Self {
        let has_debug_assertions = manifest.is_none_or(|manifest| manifest.debug_assertions);
        Self { features: &settings.features, has_tests: true, has_wasi, has_debug_assertions }
    }

    pub fn without_tests(self) -> Self {
        Self { has_tests: false, ..self }
    }

    /// The first attribute of that `name` which applies, and where it is written.
    pub fn attribute(self, attributes: &[Attribute], name: &str) -> Option<(Range<usize>, Meta)> {
        attributes.iter().find_map(|attribute| {
            let found = self.expand(attribute).into_iter().find(|meta| meta.path().is_ident(name));
            Some((attribute.span().byte_range(), found?))
        })
    }

    /// What `attribute` stands for: itself, or the contents of a `cfg_attr` that applies.
    pub fn expand(self, attribute: &Attribute) -> Vec<Meta> {
        self.unfold(&attribute.meta)
    }

    /// Whether an item with these attributes is compiled.
    pub fn keeps(self, attributes: &[Attribute]) -> bool {
        let mut all = attributes.iter().flat_map(|attribute| self.expand(attribute));
        all.all(|meta| !meta.path().is_ident("cfg") || self.all_hold(&meta))
    }

    fn unfold(self, meta: &Meta) -> Vec<Meta> {
        if !meta.path().is_ident("cfg_attr") {
            return vec![meta.clone()];
        }
        match arguments(meta).split_first() {
            Some((condition, rest)) if self.holds(condition) => {
                rest.iter().flat_map(|meta| self.unfold(meta)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn all_hold(self, list: &Meta) -> bool {
        // `cfg(false)` is the one condition that is no `Meta`.
        let is_false = list.require_list().is_ok_and(|list| list.tokens.to_string() == "false");
        !is_false && arguments(list).iter().all(|part| self.holds(part))
    }

    fn holds(self, condition: &Meta) -> bool {
        let name = condition.path().get_ident().map(ToString::to_string).unwrap_or_default();
        match (name.as_str(), text_value(condition)) {
            ("all", _) => self.all_hold(condition),
            ("any", _) => arguments(condition).iter().any(|part| self.holds(part)),
            ("not", _) => !self.all_hold(condition),
            ("feature", Some(feature)) => self.features.contains(&feature),
            ("test", None) => self.has_tests,
            ("debug_assertions", None) => self.has_debug_assertions,
            ("target_os", Some(system)) => system == if self.has_wasi { "wasi" } else { "unknown" },
            (name, value) => FACTS.contains(&(name, value.as_deref())),
        }
    }
}

/// The `a, b` of `name(a, b)`.
pub fn arguments(meta: &Meta) -> Vec<Meta> {
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    let parsed = meta.require_list().and_then(|list| list.parse_args_with(parser));
    parsed.map(Vec::from_iter).unwrap_or_default()
}

/// The text of `name = "text"`.
pub fn text_value(meta: &Meta) -> Option<String> {
    match &meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}
