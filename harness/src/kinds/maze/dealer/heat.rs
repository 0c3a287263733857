//! The rules of one heat: families of bots sharing a maze, tick by tick.

use botmark_sdk::wire::{Meeting, Sight, Standing};
use botmark_sdk::{BotId, FamilyId, MAX_RESOURCES, Offer};

use super::family::{Event, Family, Fate, Tally};
use super::settings::Settings;
use crate::base::luck::Luck;
use crate::kinds::maze::shuffled::ShuffledMaze;
use crate::kinds::maze::turn_state::{Spawning, TurnState};
use crate::sandbox::{Halt, Trace};

const TRACE_BYTES: usize = 128 << 10;

struct Bot {
    family: usize,
    node: usize,
    /// 0 once it is gone.
    level: u8,
    moves: u32,
    /// Its parent's, until its first turn.
    note: Option<Vec<u8>>,
    /// By family.
    distrusts: Vec<bool>,
    waiting: bool,
}

struct Seat<'a> {
    players: Box<dyn Family + 'a>,
    alive: u32,
    messages: Vec<Vec<u8>>,
    turn_state: TurnState,
    tally: Tally,
}

/// A family's id is its seat, so callers seat families in a random order.
pub struct Heat<'a> {
    view: &'a ShuffledMaze<'a>,
    settings: &'a Settings,
    luck: Luck,
    seats: Vec<Seat<'a>>,
    bots: Vec<Bot>,
    /// By node, longest-waiting first.
    queues: Vec<Vec<usize>>,
    tick: u32,
    /// The tick before which the heat ends, once the countdown has begun.
    end: Option<u32>,
    events: Option<Vec<Event>>,
}

impl<'a> Heat<'a> {
    /// With a `watched` seat, events are recorded, and what that family prints.
    pub fn new(
        view: &'a ShuffledMaze<'a>,
        settings: &'a Settings,
        families: Vec<Box<dyn Family + 'a>>,
        luck: Luck,
        watched: Option<usize>,
    ) -> Self {
        let nodes = view.maze.node_count();
        let seat = |(index, players)| {
            let trace = Trace::keeping(if watched == Some(index) { TRACE_BYTES } else { 0 });
            let turn_state = TurnState {
                message_limit: settings.message_kib << 10,
                trace,
                ..TurnState::default()
            };
            Seat {
                players,
                alive: 0,
                messages: vec![Vec::new(); nodes],
                turn_state,
                tally: Tally::default(),
            }
        };
        let seats = families.into_iter().enumerate().map(seat).collect();
        let (queues, events) = (vec![Vec::new(); nodes], watched.map(|_| Vec::new()));
        Self { view, settings, luck, seats, bots: Vec::new(), queues, tick: 0, end: None, events }
    }

    pub fn play(mut self) -> anyhow::Result<(Vec<Tally>, Vec<Event>)> {
        let entries = self.view.maze.entries();
        for family in 0..self.seats.len() {
            let node = entries[self.luck.below(entries.len())];
            let level = self.view.maze.arrive(0, node);
            let bot = self.admit(family, node, level, None);
            self.record(Event::Entered { bot, family, node, level });
        }
        loop {
            let mut live: Vec<usize> =
                (0..self.bots.len()).filter(|&bot| self.bots[bot].level > 0).collect();
            if live.is_empty() || self.end == Some(self.tick) {
                live.into_iter().for_each(|bot| self.remove(bot, Fate::Lost));
                let tallies = self.seats.into_iter().map(|seat| seat.tally).collect();
                return Ok((tallies, self.events.unwrap_or_default()));
            }
            self.record(Event::Tick(self.tick));
            let stalled = live.iter().all(|&bot| self.bots[bot].waiting);
            if self.end.is_none() && (stalled || self.tick == self.settings.ticks) {
                self.start_countdown();
            }
            self.luck.shuffle(&mut live);
            for bot in live {
                if self.bots[bot].level > 0 && !self.bots[bot].waiting {
                    self.turn(bot)?;
                }
            }
            self.tick += 1;
        }
    }

    fn start_countdown(&mut self) {
        self.end = Some(self.tick + self.settings.countdown);
        self.queues.iter_mut().for_each(Vec::clear);
        self.bots.iter_mut().for_each(|bot| bot.waiting = false);
        self.record(Event::Countdown);
    }

    fn turn(&mut self, bot: usize) -> anyhow::Result<()> {
        let Bot { family, node, level, moves, .. } = self.bots[bot];
        let end = self.end.unwrap_or(self.settings.ticks + self.settings.countdown);
        let sight = Sight {
            moves_made: moves,
            moves_left: end - self.tick - 1,
            ..self.view.sight(node, level, &mut self.luck)
        };
        let seat = &mut self.seats[family];
        let standing = Standing {
            id: bot_id(bot),
            family: family_id(family),
            family_size: seat.alive,
            family_limit: self.settings.family_limit,
            note_limit: seat.turn_state.message_limit as u32,
            countdown: self.end.map(|end| end - self.tick),
        };
        let note = self.bots[bot].note.take();
        let newborn = note.is_some();
        seat.turn_state.note = note.unwrap_or_default();
        seat.turn_state.message = std::mem::take(&mut seat.messages[node]);
        seat.turn_state.spawning = Some(Spawning { standing, level, children: Vec::new() });
        let decision = seat.players.choose(sight, standing, newborn, &mut seat.turn_state);
        seat.messages[node] = seat.turn_state.take_message();
        let children =
            seat.turn_state.spawning.take().map_or(Vec::new(), |spawning| spawning.children);

        for (share, note) in children {
            self.bots[bot].level -= share;
            let child = self.admit(family, node, share, Some(note));
            self.record(Event::Spawned {
                bot: child,
                parent: bot,
                level: share,
                parent_level: self.bots[bot].level,
            });
        }
        let refereed = decision.and_then(|decision| {
            Ok((self.view.follow(node, decision.choice)?, decision.distrusts))
        });
        match self.heard(bot, refereed)? {
            Some((Some(next), distrusts)) => return self.arrive(bot, next, &distrusts),
            Some((None, _)) => self.remove(bot, Fate::Left(self.bots[bot].level)),
            None => {}
        }
        Ok(())
    }

    fn arrive(&mut self, bot: usize, node: usize, distrusts: &[FamilyId]) -> anyhow::Result<()> {
        let mover = &mut self.bots[bot];
        let level = self.view.maze.arrive(mover.level, node);
        (mover.node, mover.level, mover.moves) = (node, level, mover.moves + 1);
        for (family, refused) in mover.distrusts.iter_mut().enumerate() {
            *refused = distrusts.contains(&family_id(family));
        }
        self.seats[mover.family].tally.count_move(self.view.maze.is_exit(node));
        self.record(Event::Moved { bot, node, level });
        if level == 0 {
            self.remove(bot, Fate::Died);
        } else if self.view.is_dead_end(node) {
            self.remove(bot, Fate::Stuck);
        } else if self.end.is_none() {
            self.find_partner(bot)?;
        }
        Ok(())
    }

    fn find_partner(&mut self, bot: usize) -> anyhow::Result<()> {
        let node = self.bots[bot].node;
        loop {
            let accepts = |a: usize, b: usize| !self.bots[a].distrusts[self.bots[b].family];
            let Some(&partner) =
                self.queues[node].iter().find(|&&other| accepts(bot, other) && accepts(other, bot))
            else {
                self.bots[bot].waiting = true;
                self.queues[node].push(bot);
                self.record(Event::Waits { bot });
                return Ok(());
            };
            // If the newcomer faults, the partner keeps its place; if the partner does, the next is tried.
            let Some(theirs) = self.ask_offer(partner, bot)? else { continue };
            let Some(ours) = self.ask_offer(bot, partner)? else { return Ok(()) };
            self.stop_waiting(partner);
            return self.settle([partner, bot], [theirs, ours]);
        }
    }

    fn ask_offer(&mut self, bot: usize, partner: usize) -> anyhow::Result<Option<Offer>> {
        let meeting = self.meeting(bot, partner);
        let seat = &mut self.seats[self.bots[bot].family];
        let offer = seat.players.offer(bot_id(bot), meeting, &mut seat.turn_state);
        self.heard(bot, offer)
    }

    fn settle(&mut self, bots: [usize; 2], offers: [Offer; 2]) -> anyhow::Result<()> {
        let pays =
            self.settings.kin_payoff || self.bots[bots[0]].family != self.bots[bots[1]].family;
        let levels = [0, 1].map(|side| {
            let partner = self.bots[bots[1 - side]].family;
            let bot = &mut self.bots[bots[side]];
            self.seats[bot.family].tally.count_deal(partner, [offers[side], offers[1 - side]]);
            let payoff = self.settings.payoffs.of(offers[side], offers[1 - side]);
            let payoff = if pays { payoff } else { 0 };
            bot.level = bot.level.saturating_add_signed(payoff).min(MAX_RESOURCES);
            bot.level
        });
        self.record(Event::Dealt { bots, offers, levels });
        (0..2)
            .filter(|&side| levels[side] == 0)
            .for_each(|side| self.remove(bots[side], Fate::Died));
        for side in (0..2).filter(|&side| levels[side] > 0) {
            let (bot, meeting) = (bots[side], self.meeting(bots[side], bots[1 - side]));
            let seat = &mut self.seats[self.bots[bot].family];
            let told =
                seat.players.dealt(bot_id(bot), meeting, offers[1 - side], &mut seat.turn_state);
            self.heard(bot, told)?;
        }
        Ok(())
    }

    fn meeting(&mut self, bot: usize, partner: usize) -> Meeting {
        let Bot { family, level, .. } = self.bots[bot];
        Meeting {
            family: family_id(family),
            family_size: self.seats[family].alive,
            resources: level,
            partner: bot_id(partner),
            partner_family: family_id(self.bots[partner].family),
            luck: self.luck.draw(),
        }
    }

    /// A bot's answer, or `None` if it faulted, which removes it.
    fn heard<T>(&mut self, bot: usize, answer: Result<T, Halt>) -> anyhow::Result<Option<T>> {
        let text = self.seats[self.bots[bot].family].turn_state.trace.take();
        if !text.is_empty() {
            self.record(Event::Printed { bot, text });
        }
        match answer {
            Ok(answer) => return Ok(Some(answer)),
            Err(halt) => self.remove(bot, Fate::Faulted(halt.into_fault()?.into())),
        }
        Ok(None)
    }

    fn admit(&mut self, family: usize, node: usize, level: u8, note: Option<Vec<u8>>) -> usize {
        let distrusts = vec![false; self.seats.len()];
        self.bots.push(Bot { family, node, level, moves: 0, note, distrusts, waiting: false });
        self.seats[family].alive += 1;
        self.bots.len() - 1
    }

    fn remove(&mut self, bot: usize, fate: Fate) {
        self.stop_waiting(bot);
        self.bots[bot].level = 0;
        let seat = &mut self.seats[self.bots[bot].family];
        seat.alive -= 1;
        seat.players.forget(bot_id(bot));
        seat.tally.count(&fate, self.end.is_some());
        self.record(Event::Gone { bot, fate });
    }

    fn stop_waiting(&mut self, bot: usize) {
        self.bots[bot].waiting = false;
        self.queues[self.bots[bot].node].retain(|&other| other != bot);
    }

    fn record(&mut self, event: Event) {
        if let Some(events) = &mut self.events {
            events.push(event);
        }
    }
}

fn bot_id(bot: usize) -> BotId {
    BotId::from(bot as u32)
}

fn family_id(family: usize) -> FamilyId {
    FamilyId::from(family as u32)
}
