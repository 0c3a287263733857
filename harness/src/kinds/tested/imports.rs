//! Telling from `use` lines alone that tests need a crate that is not there.

use std::collections::BTreeSet;

use syn::{Item, UseTree};

const BUILT_IN: [&str; 6] = ["std", "core", "alloc", "crate", "self", "super"];

/// What the imports of one crate of tests start from, and what could supply that.
#[derive(Clone, Default)]
pub struct Imports {
    /// A path's first name, with its file and line.
    roots: Vec<(String, String, usize)>,
    /// Modules, and whatever has been imported by name.
    declared: BTreeSet<String>,
    /// The first names of the paths that end in `*`.
    globs: BTreeSet<String>,
}

impl Imports {
    pub fn note(&mut self, item: &Item, file: &str) {
        match item {
            Item::Mod(module) => self.declared.extend([module.ident.to_string()]),
            Item::ExternCrate(other) => {
                self.declared.extend(other.rename.iter().map(|(_, name)| name.to_string()));
            }
            Item::Use(import) => self.follow(&import.tree, &[], file),
            _ => {}
        }
    }

    fn follow(&mut self, tree: &UseTree, path: &[String], file: &str) {
        match tree {
            UseTree::Path(step) => {
                let name = step.ident.to_string();
                if path.is_empty() {
                    self.roots.push((name.clone(), file.into(), step.ident.span().start().line));
                }
                self.follow(&step.tree, &[path, &[name]].concat(), file);
            }
            UseTree::Group(group) => {
                group.items.iter().for_each(|one| self.follow(one, path, file))
            }
            UseTree::Name(name) if name.ident == "self" => {
                self.declared.extend(path.last().cloned())
            }
            UseTree::Name(name) => self.declared.extend([name.ident.to_string()]),
            UseTree::Rename(name) => self.declared.extend([name.rename.to_string()]),
            UseTree::Glob(_) => self.globs.extend(path.first().cloned()),
        }
    }

    /// The first import that is surely from an outside crate, with its file and line. `crates` are
    /// those that are there, the library last. `may_export` says whether the library could have a module of some name.
    pub fn outside(
        &self,
        crates: &[&str],
        may_export: impl Fn(&str) -> bool,
    ) -> Option<&(String, String, usize)> {
        let (library, others) = crates.split_last()?;
        self.roots.iter().find(|(root, ..)| {
            let is_known = BUILT_IN.contains(&root.as_str())
                || crates.contains(&root.as_str())
                || root.starts_with(char::is_uppercase)
                || self.declared.contains(root);
            let from_glob = (self.globs.contains(*library) && may_export(root))
                || BUILT_IN[..3].iter().chain(others).any(|name| self.globs.contains(*name));
            !is_known && !from_glob
        })
    }
}
