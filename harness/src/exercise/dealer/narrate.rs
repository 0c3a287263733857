//! A watched heat, as text: everything that happens to one family.

use botmark_sdk::Offer;

use super::family::{Event, Fate};
use crate::maze::Maze;

/// `names` are the families', by seat.
pub fn heat(maze: &Maze, names: &[String], watched: usize, events: &[Event]) -> String {
    let mut text = String::new();
    let mut families = Vec::new();
    let mut tick = 0;
    for event in events {
        match event {
            Event::Entered { family, .. } => families.push(*family),
            Event::Spawned { parent, .. } => families.push(families[*parent]),
            Event::Tick(now) => tick = *now,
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
                    format!(
                        "bot {} ({}) {offer}, level {}",
                        bots[side], names[families[bots[side]]], levels[side]
                    )
                };
                format!("deal: {}; {}", side(0), side(1))
            }
            Event::Printed { bot, text } => {
                format!("bot {bot} | {}", text.trim_end().replace('\n', "\n            | "))
            }
            Event::Gone { bot, fate } if ours(bot) => match fate {
                Fate::Left(level) => format!("bot {bot} leaves with {level}"),
                Fate::Died => format!("bot {bot} dies"),
                Fate::Stuck => format!("bot {bot} is stuck"),
                Fate::Lost => format!("bot {bot} is still inside, and lost"),
                Fate::Faulted(fault) => format!("bot {bot} is removed: {fault}"),
            },
            _ => continue,
        };
        text += &format!("{tick:>4}  {line}\n");
    }
    text
}
