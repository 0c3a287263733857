//! The behaviours that a model is marked on, and their weights.
//!
//! Students read every text here, so none may say at which sizes deadlock is possible.

use serde::{Deserialize, Serialize};

use crate::base::input::whole;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Safe,
    Actions,
    Cycle,
    Pairing,
    Deadlock,
    Partners,
    Independence,
    Progress,
}

impl Check {
    pub const ALL: [Self; 8] = [
        Self::Safe,
        Self::Actions,
        Self::Cycle,
        Self::Pairing,
        Self::Deadlock,
        Self::Partners,
        Self::Independence,
        Self::Progress,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn rule(self) -> &'static str {
        match self {
            Self::Safe => "it compiles at every size, and never reaches ERROR",
            Self::Actions => {
                "each bot can do each of its actions at each node, and there are no others"
            }
            Self::Cycle => "each bot keeps to its cycle, and enters the node that it selected",
            Self::Pairing => {
                "a bot is answered once, only when paired with another at its node, and so is its partner"
            }
            Self::Deadlock => "it can deadlock exactly when the bots that it describes could",
            Self::Partners => "any two bots can be partners at any node",
            Self::Independence => "bots can be waiting at two nodes at the same time",
            Self::Progress => "no bot is needlessly left without an answer for ever",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Safe => {
                "run `botmark model` with `--const` for this size; an index outside its range means ERROR"
            }
            Self::Actions => {
                "derive every range from `MaxBot` and `MaxNode`, and spell the nodes' labels as the bots' are, `b[i].offer[n]`"
            }
            Self::Cycle => {
                "leave the starter's bot as it is, and do not relabel two of its actions to one"
            }
            Self::Pairing => {
                "every node must share `b[i].offer[n]` and `b[i].respond[n]` with every bot, and answer both of the two that it paired, and no other"
            }
            Self::Deadlock => {
                "a node should make a bot wait for a partner at that node, and for nothing else"
            }
            Self::Partners => {
                "let a node take a second offer from any other bot before it answers the first"
            }
            Self::Independence => {
                "give each node a process of its own, which shares no action with another node"
            }
            Self::Progress => {
                "check that a node answers both partners, and is then ready for any two bots"
            }
        }
    }
}

/// What each of [`Check::ALL`] earns, of 100.
pub type Earnings = [f64; Check::ALL.len()];

/// The `checks` table of the exercise. Only the ratios matter.
#[derive(Debug, Serialize, Deserialize)]
pub struct Weights {
    safe: Weight,
    actions: Weight,
    cycle: Weight,
    pairing: Weight,
    deadlock: Weight,
    partners: Weight,
    independence: Weight,
    progress: Weight,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Weight(#[serde(deserialize_with = "whole::<0, 1000, _, _>")] u32);

impl Weights {
    pub fn of(&self, check: Check) -> f64 {
        let Weight(weight) = match check {
            Check::Safe => self.safe,
            Check::Actions => self.actions,
            Check::Cycle => self.cycle,
            Check::Pairing => self.pairing,
            Check::Deadlock => self.deadlock,
            Check::Partners => self.partners,
            Check::Independence => self.independence,
            Check::Progress => self.progress,
        };
        weight.into()
    }

    pub fn mean(&self, earnings: Earnings) -> f64 {
        let earned = Check::ALL.into_iter().zip(earnings).map(|(check, it)| self.of(check) * it);
        earned.sum::<f64>() / self.total()
    }

    pub fn total(&self) -> f64 {
        Check::ALL.map(|check| self.of(check)).iter().sum()
    }
}
