//! What intake has to say about a hand-in, and the status that follows from it.

use super::allowances::WAIVERS;
use crate::results::HandInStatus;

/// The gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Mishap,
    Doubt,
    Query,
    Rejection,
    BeyondRepair,
    Waived,
    Repair,
    Remark,
}

#[derive(Debug, Clone, Default)]
pub struct Findings(Vec<(Weight, String)>);

impl Findings {
    /// Only a person can settle this.
    pub fn doubt(&mut self, cause: impl Into<String>) {
        self.add(Weight::Doubt, cause.into());
    }

    /// A doubt about the form of the hand-in, which a waiver settles.
    pub fn query(&mut self, cause: &str) {
        self.add(Weight::Query, cause.to_owned());
    }

    /// Sets aside every rejection and query, and says whether there was any.
    pub fn waive(&mut self, strict: bool) -> bool {
        let mut has_waived = false;
        for (weight, _) in &mut self.0 {
            if matches!(weight, Weight::Rejection | Weight::Query)
                || (strict && *weight == Weight::Repair)
            {
                (*weight, has_waived) = (Weight::Waived, true);
            }
        }
        has_waived
    }

    /// A rejection that the instructor has set aside.
    pub fn waived(&mut self, reason: String) {
        self.add(Weight::Waived, reason);
    }

    /// This machine failed while taking the work in.
    pub fn mishap(&mut self, cause: impl Into<String>) {
        self.add(Weight::Mishap, cause.into());
    }

    pub fn has_doubt(&self) -> bool {
        self.0.iter().any(|(weight, _)| *weight == Weight::Doubt)
    }

    pub fn has_mishap(&self) -> bool {
        self.0.iter().any(|(weight, _)| *weight == Weight::Mishap)
    }

    pub fn reject(&mut self, reason: impl Into<String>) {
        self.add(Weight::Rejection, reason.into());
    }

    /// A departure from the required form, which only a strict course rejects.
    pub fn repair(&mut self, fault: impl Into<String>) {
        self.add(Weight::Repair, fault.into());
    }

    /// A departure from the required form that a person must repair, unless the course is strict.
    pub fn beyond_repair(&mut self, fault: impl Into<String>) {
        self.add(Weight::BeyondRepair, fault.into());
    }

    pub fn remark(&mut self, remark: impl Into<String>) {
        self.add(Weight::Remark, remark.into());
    }

    fn add(&mut self, weight: Weight, text: String) {
        let finding = (weight, text);
        if !self.0.contains(&finding) {
            self.0.push(finding);
        }
    }

    pub fn extend(&mut self, other: Self) {
        other.0.into_iter().for_each(|(weight, text)| self.add(weight, text));
    }

    pub fn rejection(&self) -> Option<&str> {
        self.0.iter().find(|(weight, _)| *weight == Weight::Rejection).map(|(_, why)| why.as_str())
    }

    pub fn standing(&self, strict: bool) -> HandInStatus {
        match self.0.iter().map(|(weight, _)| *weight).min() {
            Some(Weight::Mishap | Weight::Doubt | Weight::Query) => HandInStatus::NeedsAttention,
            Some(Weight::Rejection) => HandInStatus::Rejected,
            Some(Weight::Repair | Weight::BeyondRepair) if strict => HandInStatus::Rejected,
            Some(Weight::BeyondRepair) => HandInStatus::NeedsAttention,
            _ => HandInStatus::Accepted,
        }
    }

    pub fn into_notes(mut self, strict: bool) -> Vec<String> {
        self.0.sort_by_key(|(weight, _)| *weight);
        let note = |(weight, text)| match weight {
            Weight::Rejection => format!("rejected: {text}"),
            Weight::Repair | Weight::BeyondRepair if strict => format!("rejected (strict): {text}"),
            Weight::Query => format!("{text}: to accept it, list the student in {WAIVERS}"),
            Weight::Waived => format!("waived: {text}"),
            Weight::Repair => format!("tolerated: {text}"),
            Weight::Mishap | Weight::Doubt | Weight::BeyondRepair | Weight::Remark => text,
        };
        self.0.into_iter().map(note).collect()
    }
}
