//! Native bots as players, through the SDK's test builders.

use std::collections::BTreeMap;
use std::path::Path;

use botmark::kinds::broker::schedule::{Node, Schedule};
use botmark::kinds::broker::{log::Log, scenario::Scenario, search::Stage, strategy::Strategy};
use botmark::kinds::maze::dealer::family::Family;
use botmark::kinds::maze::solo::walk::Walker;
use botmark::kinds::maze::turn_state::TurnState;
use botmark::sandbox::Halt;
use botmark_sdk::executor::{Order, Step};
use botmark_sdk::prelude::*;
use botmark_sdk::wire::{Decision, Meeting, Sight, Standing};

/// The `make` function of a bot's library, which then stays loaded.
pub fn maker<T: ?Sized>(library: &Path) -> anyhow::Result<fn() -> Box<T>> {
    // SAFETY: the benchmark built this library, with the same compiler and SDK, to export just that.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(library)?));
        Ok(*library.get::<fn() -> Box<T>>(b"make")?)
    }
}

fn visit(sight: &Sight, turn_state: &TurnState) -> Visit {
    let mut visit = Visit::builder()
        .node(sight.node.into())
        .neighbours(sight.neighbours.iter().map(|&node| node.into()))
        .resources(sight.resources)
        .moves(sight.moves_made, sight.moves_left)
        .generation(sight.generation, sight.generations)
        .message(&turn_state.message)
        .seed(sight.luck);
    if sight.is_entry {
        visit = visit.entry();
    }
    if sight.is_exit { visit.exit() } else { visit }.build()
}

pub struct Loner {
    make: fn() -> Box<dyn Bot>,
    bot: Box<dyn Bot>,
}

impl Loner {
    pub fn new(make: fn() -> Box<dyn Bot>) -> Self {
        Self { make, bot: make() }
    }
}

impl Walker for Loner {
    fn be_born(&mut self) -> Result<(), Halt> {
        self.bot = (self.make)();
        Ok(())
    }

    fn choose(&mut self, sight: &Sight, turn_state: &mut TurnState) -> Result<Move, Halt> {
        let mut here = visit(sight, turn_state);
        let choice = self.bot.choose(&mut here);
        turn_state.written = here.left_message();
        Ok(choice)
    }
}

pub struct Kin {
    make: fn() -> Box<dyn Dealer>,
    members: BTreeMap<BotId, Box<dyn Dealer>>,
}

impl Kin {
    pub fn new(make: fn() -> Box<dyn Dealer>) -> Self {
        Self { make, members: BTreeMap::new() }
    }

    fn member(&mut self, bot: BotId) -> &mut dyn Dealer {
        self.members.entry(bot).or_insert_with(self.make).as_mut()
    }
}

fn deal(meeting: Meeting) -> Deal {
    let ours = Deal::builder()
        .family(meeting.family.into())
        .family_size(meeting.family_size)
        .resources(meeting.resources);
    ours.partner(meeting.partner.into())
        .partner_family(meeting.partner_family.into())
        .seed(meeting.luck)
        .build()
}

impl Family for Kin {
    fn choose(
        &mut self,
        sight: Sight,
        standing: Standing,
        newborn: bool,
        turn_state: &mut TurnState,
    ) -> Result<Decision, Halt> {
        let member = self.member(standing.id);
        if newborn {
            member.born(&turn_state.note);
        }
        let turn = DealerVisit::builder(visit(&sight, turn_state))
            .id(standing.id.into())
            .family(standing.family.into());
        let turn = turn.family_size(standing.family_size, standing.family_limit);
        let mut here =
            standing.countdown.into_iter().fold(turn, |turn, left| turn.countdown(left)).build();
        let choice = member.choose(&mut here);
        turn_state.written = here.left_message();
        here.spawned().iter().for_each(|(share, note)| turn_state.spawn(*share, note));
        Ok(Decision { choice, distrusts: member.distrusts() })
    }

    fn offer(&mut self, bot: BotId, meeting: Meeting, _: &mut TurnState) -> Result<Offer, Halt> {
        Ok(self.member(bot).offer(&deal(meeting)))
    }

    fn dealt(
        &mut self,
        bot: BotId,
        meeting: Meeting,
        theirs: Offer,
        _: &mut TurnState,
    ) -> Result<(), Halt> {
        self.member(bot).dealt(&deal(meeting), theirs);
        Ok(())
    }

    fn forget(&mut self, bot: BotId) {
        self.members.remove(&bot);
    }
}

/// The library steps its own executor, whose thread-locals are not this program's.
type Stepper = dyn FnMut(u8, Order) -> Step;

pub struct Nodes {
    pub make: fn() -> Box<Stepper>,
    pub spurious_wakeups: u32,
}

struct NativeNode(Box<Stepper>);

impl Node for NativeNode {
    fn step(&mut self, task: u8, order: Order) -> Result<Step, Halt> {
        Ok(self.0(task, order))
    }
}

impl Stage for Nodes {
    fn play(
        &mut self,
        scenario: &Scenario,
        strategy: &mut dyn Strategy,
        _: bool,
    ) -> anyhow::Result<(Log, u64)> {
        Ok((
            Schedule::play(
                scenario,
                &mut NativeNode((self.make)()),
                strategy,
                self.spurious_wakeups,
            )?,
            0,
        ))
    }
}
