//! A watched heat, as text: everything that happens to one family.

use botmark_sdk::Offer;

use super::family::{Event, Fate};
use crate::base::repeats::stretches;
use crate::exercise::recording::Line;
use crate::kinds::maze::graph::Maze;

pub fn heat(events: &[Event], lines: &[Option<Line>]) -> String {
    let mut text = String::new();
    let mut tick = 0;
    for (event, line) in events.iter().zip(lines) {
        if let Event::Tick(now) = event {
            tick = *now;
        }
        if let Some(line) = line {
            text += &format!("{tick:>4}  {}\n", line.text().replace('\n', "\n            | "));
        }
    }
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let told = stretches(&lines).map(|stretch| {
        let note = stretch.note("line").map(|note| format!("      {note}\n"));
        stretch.items.concat() + &note.unwrap_or_default()
    });
    told.collect()
}

/// What the `watched` family is told of each event. `names` are the families', by seat.
pub fn lines(maze: &Maze, names: &[String], watched: usize, events: &[Event]) -> Vec<Option<Line>> {
    let mut families = Vec::new();
    let tell = |event: &Event| {
        match event {
            Event::Entered { family, .. } => families.push(*family),
            Event::Spawned { parent, .. } => families.push(families[*parent]),
            _ => {}
        }
        let ours = |bot: &usize| families[*bot] == watched;
        let line = match event {
            Event::Countdown => "the countdown begins".to_owned(),
            Event::Entered { bot, node, level, .. } if ours(bot) => {
                format!("bot {bot} enters at {} with {level}", maze.name(*node))
            }
            Event::Spawned { bot, parent, level, .. } if ours(bot) => {
                format!("bot {parent} spawns bot {bot} with {level}")
            }
            Event::Moved { bot, node, level } if ours(bot) => {
                format!("bot {bot} moves to {}, level {level}", maze.name(*node))
            }
            Event::Waits { bot } if ours(bot) => format!("bot {bot} waits"),
            Event::Dealt { bots, offers, levels } if bots.iter().any(ours) => {
                let side = |side: usize| {
                    let offer =
                        if offers[side] == Offer::Cooperate { "cooperates" } else { "defects" };
                    let bot = bots[side];
                    let level = ours(&bot).then(|| format!(", level {}", levels[side]));
                    format!(
                        "bot {bot} ({}) {offer}{}",
                        names[families[bot]],
                        level.unwrap_or_default()
                    )
                };
                format!("deal: {}; {}", side(0), side(1))
            }
            Event::Printed { bot, text } => {
                return Some(Line::Printed(format!("bot {bot} | {}", text.trim_end())));
            }
            Event::Gone { bot, fate } if ours(bot) => match fate {
                Fate::Left(level) => format!("bot {bot} leaves with {level}"),
                Fate::Died => format!("bot {bot} dies"),
                Fate::Stuck => format!("bot {bot} is stuck"),
                Fate::Lost => format!("bot {bot} is still inside, and lost"),
                Fate::Faulted(fault) => {
                    return Some(Line::Fault(format!("bot {bot} is removed: {fault}")));
                }
            },
            _ => return None,
        };
        Some(Line::Event(line))
    };
    events.iter().map(tell).collect()
}
