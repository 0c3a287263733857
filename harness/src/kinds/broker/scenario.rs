//! The small crowds that a broker is tried on.

use botmark_sdk::Offer::{self, Cooperate as C, Defect as D};
use botmark_sdk::executor::{Badge, Stay};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Standard,
    /// Some bots distrust others.
    Advanced,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    /// Once nothing else can run. By then every schedule of a correct broker has made at least
    /// this many deals.
    After(u32),
    AnyTime,
}

pub struct Scenario {
    pub name: &'static str,
    pub bots: &'static [Bot],
    pub closing: Closing,
    /// It tries how far a broker looks among its waiters. That turns on the order of arrival, which
    /// random schedules vary and the exhaustive search hardly does.
    pub is_crowd: bool,
}

#[derive(Clone, Copy)]
pub struct Bot {
    family: u8,
    /// One for each visit.
    pub offers: &'static [Offer],
    distrusts: &'static [u8],
    /// The visit on which its distrust begins.
    wary_from: u8,
}

const fn bot(family: u8, offers: &'static [Offer]) -> Bot {
    wary(family, offers, &[])
}

const fn wary(family: u8, offers: &'static [Offer], distrusts: &'static [u8]) -> Bot {
    Bot { family, offers, distrusts, wary_from: 0 }
}

const fn full(name: &'static str, deals: u32, bots: &'static [Bot]) -> Scenario {
    Scenario { name, bots, closing: Closing::After(deals), is_crowd: false }
}

const fn cut_short(name: &'static str, bots: &'static [Bot]) -> Scenario {
    Scenario { name, bots, closing: Closing::AnyTime, is_crowd: false }
}

const fn crowd(name: &'static str, deals: u32, bots: &'static [Bot]) -> Scenario {
    Scenario { is_crowd: true, ..full(name, deals, bots) }
}

/// Deals with nobody, its own family included.
const LONER: Bot = wary(2, &[C], &[0, 1, 2]);

/// Within a level the small ones come first, so that the fuel which they leave goes to the large.
pub const SCENARIOS: &[Scenario] = &[
    full("two bots", 1, &[bot(0, &[C]), bot(1, &[D])]),
    cut_short("two bots and a close", &[bot(0, &[D]), bot(1, &[C])]),
    full("three bots", 1, &[bot(0, &[C]), bot(1, &[D]), bot(0, &[C])]),
    full("two bots, twice", 2, &[bot(0, &[C, D]), bot(1, &[D, D])]),
    cut_short("three bots and a close", &[bot(0, &[D]), bot(1, &[C]), bot(2, &[D])]),
    cut_short("repeat visits and a close", &[bot(0, &[C, C]), bot(0, &[D, C])]),
    full("one bot comes back", 1, &[bot(0, &[D, C]), bot(1, &[C]), bot(2, &[D])]),
    full("four bots", 2, &[bot(0, &[C]), bot(1, &[D]), bot(1, &[C]), bot(2, &[D])]),
    full("three bots, twice", 2, &[bot(0, &[C, D]), bot(1, &[D, C]), bot(2, &[C, C])]),
    cut_short(
        "five bots and a close",
        &[bot(0, &[C]), bot(1, &[D]), bot(2, &[C]), bot(0, &[D]), bot(3, &[C])],
    ),
    full("one-way distrust", 0, &[wary(0, &[C], &[2, 1]), bot(1, &[D])]),
    full("a grudge", 1, &[Bot { wary_from: 1, ..wary(0, &[C, C], &[1]) }, bot(1, &[D, D])]),
    full("a loner", 1, &[wary(2, &[D], &[0, 1]), bot(0, &[C]), bot(1, &[D])]),
    full("a go-between", 2, &[wary(1, &[C], &[1]), bot(1, &[D]), bot(0, &[D, C])]),
    cut_short("distrust and a close", &[wary(0, &[C], &[1, 2]), bot(1, &[D]), bot(2, &[C])]),
    full(
        "two camps and a loner",
        2,
        &[
            wary(0, &[C], &[1]),
            bot(1, &[D]),
            wary(0, &[D], &[1]),
            bot(1, &[C]),
            wary(2, &[C], &[0, 1]),
        ],
    ),
    crowd("a pair behind three loners", 1, &[LONER, LONER, LONER, bot(0, &[D]), bot(1, &[C])]),
    crowd("a pair around three loners", 1, &[bot(0, &[C]), LONER, LONER, LONER, bot(1, &[D])]),
    crowd("five loners", 0, &[LONER; 5]),
];

/// Stored results name runs by number, so scenarios are numbered in blocks of this many, and adding
/// one renumbers nothing.
const BLOCK: usize = 16;
/// More than [`BLOCK`] times the most schedules that a course can ask for.
const RUNS_IN_BLOCK: usize = 100_000_000;

/// The number of one schedule of the scenario at `index`.
pub fn run_number(index: usize, schedule: usize) -> u32 {
    (index / BLOCK * RUNS_IN_BLOCK + schedule * BLOCK + index % BLOCK) as u32
}

/// The scenario and the schedule that `run` stands for.
pub fn of_run(run: u32) -> Option<(&'static Scenario, usize)> {
    let (block, within) = (run as usize / RUNS_IN_BLOCK, run as usize % RUNS_IN_BLOCK);
    Some((SCENARIOS.get(block * BLOCK + within % BLOCK)?, within / BLOCK))
}

impl Scenario {
    pub fn level(&self) -> Level {
        let trusting = self.bots.iter().all(|bot| bot.distrusts.is_empty());
        if trusting { Level::Standard } else { Level::Advanced }
    }

    /// The task that calls `close`. Each bot's task has the bot's number.
    pub fn closer(&self) -> usize {
        self.bots.len()
    }

    pub fn badge(&self, stay: Stay) -> Badge {
        let bot = &self.bots[usize::from(stay.bot)];
        let list = bot.distrusts.iter().filter(|_| stay.visit >= bot.wary_from);
        Badge { stay, family: bot.family, distrusts: list.map(|family| 1 << family).sum() }
    }

    pub fn offer(&self, stay: Stay) -> Offer {
        self.bots[usize::from(stay.bot)].offers[usize::from(stay.visit)]
    }

    pub fn distrusts(&self, one: Stay, other: Stay) -> bool {
        self.badge(one).refuses(self.badge(other))
    }

    pub fn compatible(&self, one: Stay, other: Stay) -> bool {
        one.bot != other.bot && !self.distrusts(one, other) && !self.distrusts(other, one)
    }

    pub fn task_name(&self, task: usize) -> String {
        match task == self.closer() {
            true => "close".to_owned(),
            false => Stay { bot: task as u8, visit: 0 }.to_string(),
        }
    }

    pub fn stays(&self) -> impl Iterator<Item = Stay> {
        let visits = |(number, bot): (usize, &Bot)| {
            (0..bot.offers.len() as u8).map(move |visit| Stay { bot: number as u8, visit })
        };
        self.bots.iter().enumerate().flat_map(visits)
    }
}
