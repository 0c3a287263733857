//! The crates of a workspace, and the folders that they need.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::Regex;
use toml::Value;

use super::file::real;
use super::{CargoFile, FILE, sections};
use crate::base::input::InputError;

impl CargoFile {
    /// The folders of its workspace's crates, in order.
    pub fn members(&self) -> Vec<PathBuf> {
        let root = self.root();
        let is_excluded = |it: &PathBuf| {
            root.listed("exclude").any(|path| it.starts_with(root.folder.join(path)))
        };
        let listed = root.listed("members").flat_map(|pattern| matching(&root.folder, pattern));
        let listed = listed.filter(|it| it.join(FILE).is_file() && !is_excluded(it));
        let own = [root, self].into_iter().filter(|it| it.is_crate()).map(|it| it.folder.clone());
        Vec::from_iter(BTreeSet::from_iter(listed.filter_map(|it| real(&it).ok()).chain(own)))
    }

    /// The folders of the crates that it names by `path`.
    pub fn path_crates(&self) -> Result<Vec<PathBuf>, InputError> {
        let mut flat = self.flattened()?;
        let all = sections(&mut flat).into_iter().flat_map(|(_, section)| section.values());
        let paths = all.filter_map(|it| it.get("path").and_then(Value::as_str).map(PathBuf::from));
        Ok(paths.filter(|path| path.join(FILE).is_file() && *path != self.folder).collect())
    }
}

/// The folders that `pattern` names, in which `*` and `?` stand for parts of a name.
fn matching(top: &Path, pattern: &str) -> Vec<PathBuf> {
    pattern.split(['/', '\\']).fold(vec![top.to_owned()], |folders, part| {
        let wild = regex::escape(part).replace(r"\*", ".*").replace(r"\?", ".");
        match Regex::new(&format!("^{wild}$")) {
            Ok(wild) if part.contains(['*', '?']) => {
                let entries =
                    folders.iter().flat_map(|it| it.read_dir().into_iter().flatten().flatten());
                entries
                    .filter(|it| wild.is_match(&it.file_name().to_string_lossy()))
                    .map(|it| it.path())
                    .collect()
            }
            _ => folders.iter().map(|folder| folder.join(part)).collect(),
        }
    })
}
