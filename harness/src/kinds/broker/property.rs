//! What a broker is marked on.

use serde::{Deserialize, Serialize};

use super::scenario::Level;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Property {
    Pairing,
    Payoffs,
    Visits,
    NoPanics,
    Progress,
    NoSpinning,
    Release,
    NoLateDeals,
    Distrust,
    Matching,
}

pub struct Definition {
    pub property: Property,
    pub name: &'static str,
    pub demand: &'static str,
}

const fn define(property: Property, name: &'static str, demand: &'static str) -> Definition {
    Definition { property, name, demand }
}

pub const PROPERTIES: [Definition; 10] = [
    define(
        Property::Pairing,
        "pairing",
        "a deal has two distinct bots, both inside `trade`; each is asked once, about the other",
    ),
    define(Property::Payoffs, "payoffs", "both get the right payoff, once, even if it is 0"),
    define(Property::Visits, "visits", "nobody returns early, or deals twice in one visit"),
    define(Property::NoPanics, "no-panics", "no panic, and no await of anything but the SDK"),
    define(
        Property::Progress,
        "progress",
        "no deadlock; when nothing can run, no pair is waiting, nor any bot whose deal has started",
    ),
    define(Property::NoSpinning, "no-spinning", "a bot with nothing to do waits"),
    define(Property::Release, "release", "`close` returns, and then so does every `trade`"),
    define(Property::NoLateDeals, "no-late-deals", "no deal starts after `close` has returned"),
    define(Property::Distrust, "distrust", "no deal where either distrusts the other's family"),
    define(
        Property::Matching,
        "matching",
        "with distrust respected, every compatible pair still deals, and the rest still holds",
    ),
];

impl Property {
    pub fn level(self) -> Level {
        match self {
            Self::Distrust | Self::Matching => Level::Advanced,
            _ => Level::Standard,
        }
    }
}
