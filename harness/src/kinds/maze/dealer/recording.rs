//! A watched heat, tick by tick, for the player.

use botmark_sdk::Offer;

use super::family::{Event, Fate};
use crate::exercise::recording::{Deed, Frame, Line, Token};

/// Frame `n` is the end of tick `n`. `lines` has what is to be said of each event.
pub fn frames(
    events: &[Event],
    lines: Vec<Option<Line>>,
    families: usize,
    countdown: u32,
) -> Vec<Frame> {
    let mut frames = Vec::new();
    let mut now = Frame { totals: vec![0; families], ..Frame::default() };
    for (event, line) in events.iter().zip(lines) {
        match event {
            Event::Tick(1..) => {
                let next = after(&now);
                frames.push(std::mem::replace(&mut now, next));
            }
            Event::Countdown => {
                now.countdown = Some(countdown.saturating_sub(1));
                now.bots.iter_mut().for_each(|token| token.deed = Deed::Walks);
            }
            _ => apply(&mut now, event).unwrap_or_default(),
        }
        now.lines.extend(line);
    }
    frames.push(now);
    frames
}

/// The start of the next tick: those that went are gone, and only waiting lasts.
fn after(frame: &Frame) -> Frame {
    let stays = |token: &Token| match token.deed {
        Deed::Leaves | Deed::Dies => None,
        Deed::Waits => Some(*token),
        _ => Some(Token { deed: Deed::Walks, ..*token }),
    };
    Frame {
        bots: frame.bots.iter().filter_map(stays).collect(),
        totals: frame.totals.clone(),
        countdown: frame.countdown.map(|left| left.saturating_sub(1)),
        ..Frame::default()
    }
}

fn apply(frame: &mut Frame, event: &Event) -> Option<()> {
    let bots = &mut frame.bots;
    match *event {
        Event::Entered { bot, family, node, level } => {
            bots.push(Token { bot, family, node, level, deed: Deed::Walks });
        }
        Event::Spawned { bot, parent, level, parent_level } => {
            let parent = find(bots, parent)?;
            parent.level = parent_level;
            let child = Token { bot, level, deed: Deed::Born, ..*parent };
            bots.push(child);
        }
        Event::Moved { bot, node, level } => {
            let token = find(bots, bot)?;
            (token.node, token.level) = (node, level);
        }
        Event::Waits { bot } => find(bots, bot)?.deed = Deed::Waits,
        Event::Dealt { bots: pair, offers, levels } => {
            for side in 0..2 {
                let token = find(bots, pair[side])?;
                let cooperates = offers[side] == Offer::Cooperate;
                token.deed = if cooperates { Deed::Cooperates } else { Deed::Defects };
                token.level = levels[side];
            }
            frame.deals.push(pair);
        }
        Event::Gone { bot, fate: Fate::Left(level) } => {
            let token = find(bots, bot)?;
            token.deed = Deed::Leaves;
            frame.totals[token.family] += u32::from(level);
        }
        Event::Gone { bot, .. } => find(bots, bot)?.deed = Deed::Dies,
        Event::Tick(_) | Event::Countdown | Event::Printed { .. } => {}
    }
    Some(())
}

fn find(bots: &mut [Token], bot: usize) -> Option<&mut Token> {
    bots.iter_mut().find(|token| token.bot == bot)
}
