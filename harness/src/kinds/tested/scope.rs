//! Where a module is: in its crate, and among the files.

use syn::ItemMod;

use super::cfg::{Cfg, text_value};
use super::marks::Marks;

/// A module, as far as the items in it need to know.
#[derive(Debug, Clone)]
pub struct Scope {
    pub module: Vec<String>,
    /// Where its `mod x;` looks for files, ending in `/`.
    pub folder: String,
    /// What its `#[path]` is relative to.
    pub base: String,
    pub marks: Marks,
}

impl Scope {
    pub fn of_root(file: &str) -> Self {
        let folder = folder_of(file);
        Self { module: Vec::new(), base: folder.clone(), folder, marks: Marks::default() }
    }

    /// That of a module declared here, and the files that may hold it if it has no body.
    pub fn inner(&self, module: &ItemMod, cfg: Cfg) -> (Self, Vec<String>) {
        let name = module.ident.to_string();
        let stem = name.trim_start_matches("r#");
        let path = cfg.attribute(&module.attrs, "path").and_then(|(_, meta)| text_value(&meta));
        let own = format!("{}{stem}", self.folder);
        let (folder, candidates) = match path.map(|path| format!("{}{path}", self.base)) {
            Some(path) => (format!("{path}/"), vec![path]),
            None => (format!("{own}/"), vec![format!("{own}.rs"), format!("{own}/mod.rs")]),
        };
        let module = [&self.module[..], std::slice::from_ref(&name)].concat();
        (Self { module, base: folder.clone(), folder, marks: self.marks.clone() }, candidates)
    }

    /// Once its `file` has been chosen from the `candidates`.
    pub fn found_in(mut self, file: &str, candidates: &[String]) -> Self {
        self.base = folder_of(file);
        // A file named by `#[path]` keeps its own modules beside it, as a `mod.rs` does.
        if candidates.len() == 1 {
            self.folder = folder_of(file);
        }
        self
    }
}

pub fn folder_of(path: &str) -> String {
    path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned()
}
