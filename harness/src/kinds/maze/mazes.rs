//! The mazes that an exercise is played on.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json::Value;

use super::graph::{Maze, draw};
use super::shuffled::ShuffledMaze;
use crate::base::input::InputError;
use crate::exercise::recording::Recording;
use crate::exercise::{CheckNote, Runner, Setup, position_of};

pub struct Graph {
    /// The file's name without `.toml`.
    pub name: String,
    /// Within the course.
    pub path: PathBuf,
    pub hidden: bool,
    pub maze: Maze,
    /// The maze in its one spelling, which its picture is cached under.
    text: String,
    picture: OnceLock<String>,
}

impl Graph {
    pub fn new(path: PathBuf, hidden: bool, maze: Maze) -> Self {
        Self {
            name: stem(&path),
            text: maze.to_toml(),
            path,
            hidden,
            maze,
            picture: OnceLock::new(),
        }
    }

    /// Its path and what it holds, for the exercise's terms.
    pub fn as_input(&self) -> (String, Value) {
        let mut value = self.maze.to_value();
        (value["name"], value["hidden"]) = (self.name.as_str().into(), self.hidden.into());
        (self.path.to_string_lossy().replace('\\', "/"), value)
    }

    /// A recording in this maze, with no runs yet.
    pub fn stage(&self, runner: &Runner, view: &ShuffledMaze, unit: &'static str) -> Recording {
        let picture = self.picture.get_or_init(|| {
            let key = runner.cache.key("picture").and(&self.text);
            runner.cache.memo(&key, || Ok(draw::svg(&self.maze))).unwrap_or_default()
        });
        let nodes = 0..self.maze.node_count();
        Recording {
            picture: picture.clone(),
            nodes: nodes.clone().map(|node| self.maze.name(node).to_owned()).collect(),
            ids: nodes.map(|node| view.id(node).into()).collect(),
            families: Vec::new(),
            unit,
            runs: Vec::new(),
        }
    }
}

/// A setting that names a folder of mazes.
pub struct Folder<'a> {
    pub key: &'a str,
    /// The default one need not exist: a kit has no hidden mazes.
    pub path: &'a Path,
    pub hidden: bool,
}

/// The mazes of each folder in turn, by name.
pub fn load(setup: &Setup, folders: &[Folder]) -> Result<Vec<Graph>, InputError> {
    if let Some(path) = setup.graph {
        return Ok(vec![Graph::new(path.into(), false, Maze::read(path)?)]);
    }
    let mut graphs: Vec<Graph> = Vec::new();
    for folder in folders {
        for path in files(setup, folder)? {
            let (name, whole) = (stem(&path), setup.root.join(&path));
            if let Some(other) = graphs.iter().find(|graph| graph.name == name) {
                let cause = format!("has the same name as {}", other.path.display());
                return Err(InputError::new(whole, None, cause, "rename one of them"));
            }
            graphs.push(Graph::new(path, folder.hidden, Maze::read(&whole)?));
        }
    }
    match folders.first() {
        Some(folder) if graphs.is_empty() => {
            let fix = format!("add some to {} with `botmark graph new`", folder.path.display());
            Err(setup.error(folder.key, format!("exercise `{}` has no mazes", setup.name), fix))
        }
        _ => Ok(graphs),
    }
}

fn files(setup: &Setup, folder: &Folder) -> Result<Vec<PathBuf>, InputError> {
    let listing = std::fs::read_dir(setup.root.join(folder.path)).and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>, _>>()
    });
    let mut names = match listing {
        Ok(names) => names,
        Err(error) if !setup.sets(folder.key) && error.kind() == std::io::ErrorKind::NotFound => {
            Vec::new()
        }
        Err(error) => {
            let cause = format!("cannot read the folder {}: {error}", folder.path.display());
            return Err(setup.error(
                folder.key,
                cause,
                "name a folder of mazes, relative to this file",
            ));
        }
    };
    names.retain(|name| {
        let name = name.to_string_lossy().to_lowercase();
        name.ends_with(".toml") && !name.starts_with('.')
    });
    names.sort();
    Ok(names.into_iter().map(|name| folder.path.join(name)).collect())
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn released(graphs: &[Graph]) -> Vec<PathBuf> {
    graphs.iter().filter(|graph| !graph.hidden).map(|graph| graph.path.clone()).collect()
}

pub fn hidden(graphs: &[Graph]) -> Vec<PathBuf> {
    graphs.iter().filter(|graph| graph.hidden).map(|graph| graph.path.clone()).collect()
}

pub fn named<'a>(graphs: &'a [Graph], name: &str) -> anyhow::Result<&'a Graph> {
    Ok(&graphs[position_of("maze", name, graphs.iter().map(|graph| &*graph.name))?])
}

pub fn one_way_warnings(graphs: &[Graph]) -> Vec<CheckNote> {
    let warn = |graph: &Graph| {
        CheckNote::Warning(format!(
            "{} is not strongly connected: what a bot learns beyond a one-way edge cannot travel back",
            graph.path.display()
        ))
    };
    graphs.iter().filter(|graph| !graph.maze.is_strongly_connected()).map(warn).collect()
}
