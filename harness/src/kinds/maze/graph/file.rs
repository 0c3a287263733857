//! A maze's TOML file.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::draft::Draft;
use super::{FULL, Maze};
use crate::base::input::{InputError, TomlFile, nearest};

const FORMAT: i64 = 1;
const MAX_NODES: usize = 500;
const MAX_EDGES: usize = 5000;
const MAX_NAME: usize = 24;

type Text = Spanned<String>;

#[derive(Deserialize)]
struct Written {
    #[serde(rename = "format")]
    _format: Option<i64>,
    entries: Spanned<Vec<Text>>,
    exits: Spanned<Vec<Text>>,
    edges: Vec<Text>,
    /// serde_ignored cannot follow keys that have spans, so `node_names` finds those.
    nodes: BTreeMap<String, Value>,
}

impl Maze {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Self::parse(&TomlFile::read(path)?)
    }

    pub fn parse(file: &TomlFile) -> Result<Self, InputError> {
        let names = node_names(file)?;
        let written: Written = file.parse()?;
        let mut reader = Reader { file, draft: Draft::default() };
        reader.nodes(&names, &written.nodes)?;
        reader.edges(&written.edges)?;
        reader.draft.entries = reader.doors(&written.entries, "entries")?;
        for exit in reader.doors(&written.exits, "exits")? {
            reader.draft.nodes[exit].is_exit = true;
        }
        reader.finish(written.entries.get_ref())
    }

    /// The same text for the same maze, however its file was laid out.
    pub fn to_toml(&self) -> String {
        let list = |nodes: Vec<usize>| {
            Value::from(nodes.into_iter().map(|node| self.name(node)).collect::<Vec<_>>())
        };
        let entries = list(self.entries.clone());
        let exits = list((0..self.node_count()).filter(|&node| self.is_exit(node)).collect());
        let mut text =
            format!("format = {FORMAT}\nentries = {entries}\nexits = {exits}\nedges = [\n");
        for edge in self.edges() {
            text += &format!("  {},\n", Value::from(edge));
        }
        text += "]\n\n[nodes]\n";
        for node in &self.nodes {
            let line = (node.name.clone(), Value::from(node.adjustment));
            text += &toml::Table::from_iter([line]).to_string();
        }
        text
    }

    /// What it is, whatever the spelling of its file.
    pub fn to_value(&self) -> serde_json::Value {
        let exits = self.nodes.iter().filter(|node| node.is_exit).map(|node| &node.name);
        serde_json::json!({
            "entries": Vec::from_iter(self.entries.iter().map(|&node| self.name(node))),
            "exits": Vec::from_iter(exits),
            "edges": Vec::from_iter(self.edges()),
            "nodes": Vec::from_iter(self.nodes.iter().map(|node| (&node.name, node.adjustment))),
        })
    }

    fn edges(&self) -> impl Iterator<Item = String> {
        self.passages().map(|passage| {
            let arrow = if passage.two_way { "<->" } else { "->" };
            format!("{} {arrow} {}", self.name(passage.from), self.name(passage.to))
        })
    }
}

/// The keys of `[nodes]`. Catches what would otherwise show up as a puzzling unknown or missing key.
fn node_names(file: &TomlFile) -> Result<Vec<Text>, InputError> {
    let table = file.table()?;
    let find = |name: &str| {
        let mut items = table.get_ref().iter();
        items.find(|(key, _)| key.get_ref().eq_ignore_ascii_case(name)).map(|(_, value)| value)
    };
    if let Some(format) = find("format")
        && let Some(number) = format.get_ref().as_integer()
        && number.as_str().parse() != Ok(FORMAT)
    {
        let cause = format!("this maze has format {number}, and botmark reads format {FORMAT}");
        return Err(file.error(format.span(), cause, "use a newer botmark"));
    }
    let nodes = || find("nodes").and_then(|nodes| nodes.get_ref().as_table()).into_iter().flatten();
    match nodes().find(|(_, value)| value.get_ref().as_array().is_some()) {
        Some((key, _)) => Err(file.error(
            key.span(),
            format!("`{}` is a list, but everything below [nodes] is a node", key.get_ref()),
            "put entries, exits and edges above [nodes]",
        )),
        None => {
            Ok(nodes().map(|(key, _)| Text::new(key.span(), key.get_ref().to_string())).collect())
        }
    }
}

struct Reader<'a> {
    file: &'a TomlFile,
    draft: Draft,
}

impl Reader<'_> {
    fn nodes(
        &mut self,
        names: &[Text],
        values: &BTreeMap<String, Value>,
    ) -> Result<(), InputError> {
        let node = |name: &Text| Some((name.clone(), values.get(name.get_ref())?));
        let mut nodes: Vec<_> = names.iter().filter_map(node).collect();
        nodes.sort_by_key(|(name, _)| name.span().start);
        if let Some((name, _)) = nodes.get(MAX_NODES) {
            let cause = format!("there are {} nodes, and the limit is {MAX_NODES}", nodes.len());
            return Err(self.file.error(name.span(), cause, "make the maze smaller"));
        }
        for (name, value) in nodes {
            if !is_name(name.get_ref()) {
                let fix = format!(
                    "use 1 to {MAX_NAME} letters, digits, `_`, `.` or inner spaces and `-`"
                );
                return Err(self.file.error(
                    name.span(),
                    format!("`{name}` cannot be a name"),
                    fix,
                ));
            }
            let whole = value.as_integer().filter(|whole| whole.unsigned_abs() <= FULL.into());
            let Some(adjustment) = whole else {
                let cause = format!("the adjustment of `{name}` is {value}");
                let fix = format!("give a whole number from -{FULL} to {FULL}, without quotes");
                return Err(self.file.error(name.span(), cause, fix));
            };
            self.draft.add(name.get_ref(), adjustment as i8);
        }
        Ok(())
    }

    fn edges(&mut self, edges: &[Text]) -> Result<(), InputError> {
        let mut count = 0;
        for edge in edges {
            let Some((from, to, two_way)) = split_edge(edge.get_ref()) else {
                let fix = "write \"A -> B\" or \"A <-> B\", one arrow to an edge";
                return Err(self.file.error(edge.span(), format!("`{edge}` is not an edge"), fix));
            };
            let (from, to) = (self.node(from, edge)?, self.node(to, edge)?);
            for (from, to) in [(from, to)].into_iter().chain(two_way.then_some((to, from))) {
                count += usize::from(!self.draft.nodes[from].neighbours.contains(&to));
                self.draft.one_way(from, to);
            }
            if count > MAX_EDGES {
                let cause = format!("there are more than {MAX_EDGES} edges, counting `<->` as two");
                return Err(self.file.error(edge.span(), cause, "make the maze smaller"));
            }
        }
        Ok(())
    }

    /// The nodes listed under `key`: the entries or the exits.
    fn doors(&self, names: &Spanned<Vec<Text>>, key: &str) -> Result<Vec<usize>, InputError> {
        if names.get_ref().is_empty() {
            return Err(self.file.error(names.span(), format!("`{key}` is empty"), "name a node"));
        }
        let mut doors = Vec::new();
        for name in names.get_ref() {
            let node = self.node(name.get_ref(), name)?;
            if doors.contains(&node) {
                let cause = format!("`{name}` is in `{key}` twice");
                return Err(self.file.error(name.span(), cause, "list it once"));
            }
            if self.draft.entries.contains(&node) {
                let cause = format!("`{name}` is both an entry and an exit");
                return Err(self.file.error(name.span(), cause, "take it out of one list"));
            }
            doors.push(node);
        }
        Ok(doors)
    }

    fn node(&self, name: &str, place: &Text) -> Result<usize, InputError> {
        let name = name.trim();
        let names = || self.draft.nodes.iter().map(|node| node.name.as_str());
        names().position(|known| known == name).ok_or_else(|| {
            let fix = match nearest(name, names()) {
                Some(known) => format!("did you mean `{known}`? Otherwise add it under [nodes]"),
                None => "add it under [nodes], with its adjustment".to_owned(),
            };
            self.file.error(place.span(), format!("there is no node `{name}`"), fix)
        })
    }

    fn finish(self, entry_names: &[Text]) -> Result<Maze, InputError> {
        let entries: BTreeMap<usize, &Text> =
            self.draft.entries.iter().copied().zip(entry_names).collect();
        for (&entry, name) in &entries {
            let adjustment = self.draft.nodes[entry].adjustment;
            if adjustment <= 0 {
                let cause =
                    format!("entry `{name}` has adjustment {adjustment}, so bots die there");
                return Err(self.file.error(name.span(), cause, "make it positive under [nodes]"));
            }
        }
        self.draft.finish().map_err(|trapped| {
            let name = entries[&trapped.entry];
            let cause = format!("no exit can be reached alive from entry `{name}`");
            self.file.error(name.span(), cause, "add an edge, or raise an adjustment on the way")
        })
    }
}

/// Names hold no markup, quote or arrow, so they are safe in edges, pictures and terminals.
fn is_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.chars().count())
        && name.chars().all(|c| c.is_alphanumeric() || "_.- ".contains(c))
        && name.trim_matches([' ', '-']) == name
}

/// The start, the end, and whether the edge also runs back.
fn split_edge(edge: &str) -> Option<(&str, &str, bool)> {
    let arrows = ["<->", "↔", "->", "→", "<-", "←"];
    let (arrow, (left, right)) =
        arrows.into_iter().find_map(|arrow| Some((arrow, edge.split_once(arrow)?)))?;
    let is_end = |end: &str| !end.trim().is_empty() && !arrows.iter().any(|a| end.contains(a));
    (is_end(left) && is_end(right)).then_some(match arrow {
        "<->" | "↔" => (left, right, true),
        "->" | "→" => (left, right, false),
        _ => (right, left, false),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str = "entries = ['Z']\nexits = ['the end']\n\
        edges = ['Z <-> é', 'é -> the end']\n[nodes]\nZ = 20\n'é' = 0\n'the end' = -5\n";

    fn parse(text: &str) -> Result<Maze, InputError> {
        Maze::parse(&TomlFile::new("m.toml", text))
    }

    #[test]
    fn nodes_keep_the_order_of_the_file_and_survive_a_round_trip() {
        let maze = parse(GOOD).unwrap();
        assert_eq!([0, 1, 2].map(|node| maze.name(node)), ["Z", "é", "the end"]);
        assert_eq!(parse(&maze.to_toml()), Ok(maze));
    }

    #[test]
    fn other_spellings_of_the_same_edges_give_the_same_maze() {
        let edges = "'the end<-é', 'é → Z', 'Z->é', 'Z ↔ é'";
        assert_eq!(parse(&GOOD.replace("'Z <-> é', 'é -> the end'", edges)), parse(GOOD));
    }

    #[test]
    fn each_mistake_gets_its_line_and_cause() {
        for (right, wrong, line, cause) in [
            ("['Z']", "[]", 1, "`entries` is empty"),
            ("['Z']", "['Z', 'Z']", 1, "twice"),
            ("['the end']", "['Z']", 2, "both an entry and an exit"),
            ("Z <-> é", "Z - é", 3, "not an edge"),
            ("Z <-> é", "Z -> é -> Z", 3, "not an edge"),
            ("Z <-> é", "Z -> Y", 3, "no node `Y`"),
            ("Z = 20", "Z = 0", 1, "bots die there"),
            ("Z = 20", "Z = 101", 5, "adjustment of `Z` is 101"),
            ("Z = 20", "Z = 2.5", 5, "adjustment of `Z` is 2.5"),
            ("Z = 20", "'<b>' = 1", 5, "cannot be a name"),
            ("Z = 20", "exits = []", 5, "below [nodes]"),
            ("= -5", "= -100", 1, "no exit can be reached alive"),
            ("exits", "format = 2\ndoors", 2, "format 2"),
        ] {
            let error = parse(&GOOD.replace(right, wrong)).unwrap_err();
            assert!(error.line == Some(line) && error.cause.contains(cause), "{wrong}: {error}");
        }
    }

    #[test]
    fn the_limits_on_nodes_and_edges_are_exact() {
        let nodes = |count: usize| (3..count).map(|n| format!("n{n} = 0\n")).collect::<String>();
        assert!(parse(&(GOOD.to_owned() + &nodes(MAX_NODES))).is_ok());
        let error = parse(&(GOOD.to_owned() + &nodes(MAX_NODES + 1))).unwrap_err();
        assert!(error.cause.contains("501 nodes"), "{error}");

        let with_edges = |count: usize| {
            let edge = |n| format!("'n{} -> n{}',", 3 + n / 80, 3 + n % 80);
            let edges: String = (3..count).map(edge).collect();
            parse(&(GOOD.replace("edges = [", &format!("edges = [{edges}")) + &nodes(83)))
        };
        assert!(with_edges(MAX_EDGES).is_ok());
        assert!(with_edges(MAX_EDGES + 1).unwrap_err().cause.contains("5000 edges"));
    }
}
