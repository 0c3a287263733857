//! Any bytes give an error, or a maze whose routes really reach its targets.
#![no_main]

use botmark::base::input::{TomlFile, decode};
use botmark::kinds::maze::graph::Maze;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(maze) = Maze::parse(&TomlFile::new("fuzz.toml", decode(bytes))) else { return };
    for best in maze.optima() {
        let level = best.greedy_route.iter().fold(0, |level, &node| maze.arrive(level, node));
        assert_eq!(level, best.max_resources);
        assert_eq!(best.quick_route.len(), best.min_moves as usize + 1);
    }
    let again = Maze::parse(&TomlFile::new("again.toml", maze.to_toml()));
    assert_eq!(again.map(|again| again.to_toml()), Ok(maze.to_toml()));
});
