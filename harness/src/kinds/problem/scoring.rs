//! A scoring problem's groups, and the score that they make of a program's cases.

use serde::Serialize;

use super::package::SAMPLE;

#[derive(Debug, Serialize)]
pub struct Group {
    /// Such as `secret/small`. The top one's is empty.
    pub name: String,
    pub items: Vec<Item>,
    pub rule: Rule,
}

#[derive(Debug, Serialize)]
pub enum Item {
    /// Its place among the package's.
    Case(usize),
    Group(Group),
}

/// Covers both versions of the format.
#[derive(Debug, Default, Serialize)]
pub struct Rule {
    pub combine: Combine,
    /// A group that is not accepted scores nothing.
    pub accepts: Accepts,
    /// Whether nothing after its first failure counts.
    pub stops_early: bool,
    pub ignores_sample: bool,
    /// For a case that passes, unless the validator says.
    pub case_score: f64,
    pub reject_score: f64,
    /// Whether the validator may give no more than `case_score`.
    pub is_case_score_bound: bool,
    /// Whether the validator must say.
    pub needs_scores: bool,
    pub most: Option<f64>,
    /// Groups in which every case must pass.
    pub requires: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Combine {
    #[default]
    Sum,
    Mean,
    Least,
    Most,
    PassFail,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Accepts {
    #[default]
    Always,
    All,
    Any,
}

/// How one case went.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, serde::Deserialize)]
pub enum Earned {
    Nothing,
    Full,
    Points(f64),
    /// From 0 to 1.
    Share(f64),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Scored {
    pub name: String,
    pub score: f64,
    pub is_accepted: bool,
    /// Whether every case passed, in it and in the groups that it requires.
    pub is_perfect: bool,
    /// The required group that it was stopped by.
    pub lacks: Option<String>,
}

impl Group {
    /// This, and then each group inside it, in order.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.inner().flat_map(Self::all)).collect()
    }

    pub fn inner(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            Item::Group(group) => Some(group),
            Item::Case(_) => None,
        })
    }

    /// Every group's score, each after those inside it. An error is the validator's.
    pub fn score(&self, cases: &[Earned]) -> Result<Vec<Scored>, String> {
        let mut all = Vec::new();
        self.score_into(cases, &mut all).map(|_| all)
    }

    fn score_into(&self, cases: &[Earned], all: &mut Vec<Scored>) -> Result<Scored, String> {
        let rule = &self.rule;
        let has_failed = |name: &&String| all.iter().any(|it| it.name == **name && !it.is_perfect);
        let lacks = rule.requires.iter().find(has_failed).cloned();
        let (mut parts, mut is_perfect) = (Vec::new(), lacks.is_none());
        for item in &self.items {
            let (is_accepted, score) = match item {
                Item::Case(at) => {
                    is_perfect &= cases[*at] != Earned::Nothing;
                    (cases[*at] != Earned::Nothing, self.points(cases[*at])?)
                }
                Item::Group(group) => {
                    let inner = group.score_into(cases, all)?;
                    is_perfect &= inner.is_perfect;
                    if rule.ignores_sample && group.name == SAMPLE {
                        continue;
                    }
                    (inner.is_accepted, inner.score)
                }
            };
            if !rule.stops_early || parts.last().is_none_or(|(was_accepted, _)| *was_accepted) {
                parts.push((is_accepted, score));
            }
        }
        let is_accepted = match rule.accepts {
            Accepts::Always => lacks.is_none(),
            Accepts::All => parts.iter().all(|(is_accepted, _)| *is_accepted),
            Accepts::Any => parts.iter().any(|(is_accepted, _)| *is_accepted),
        };
        let scores = parts.iter().map(|(_, score)| *score);
        let score = match rule.combine {
            _ if !is_accepted => None,
            Combine::Sum => Some(scores.sum()),
            Combine::Mean => Some(crate::base::arithmetic::mean(scores)),
            Combine::Least => scores.reduce(f64::min),
            Combine::Most => scores.reduce(f64::max),
            Combine::PassFail => rule.most.filter(|_| is_perfect),
        };
        // Thirds of 100 must add up to 100.
        let score = (score.unwrap_or(0.0) * 1e9).round() / 1e9 + 0.0;
        let scored = Scored { name: self.name.clone(), score, is_accepted, is_perfect, lacks };
        all.push(scored.clone());
        Ok(scored)
    }

    fn points(&self, earned: Earned) -> Result<f64, String> {
        let (rule, name) = (&self.rule, &self.name);
        match earned {
            Earned::Nothing => Ok(rule.reject_score),
            Earned::Full | Earned::Share(_) if rule.needs_scores => {
                Err(format!("it wrote no score.txt, which the unbounded group {name} needs"))
            }
            Earned::Points(points)
                if rule.is_case_score_bound && points > rule.case_score + 1e-6 =>
            {
                Err(format!("it gave {points} to a case of {name}, worth {}", rule.case_score))
            }
            Earned::Full => Ok(rule.case_score),
            Earned::Points(points) => Ok(points),
            Earned::Share(share) => Ok(share * rule.case_score),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Earned::{Full, Nothing, Points, Share};
    use super::*;

    fn group(name: &str, cases: std::ops::Range<usize>, rule: Rule) -> Item {
        Item::Group(Group { name: name.into(), items: cases.map(Item::Case).collect(), rule })
    }

    fn total(items: Vec<Item>, rule: Rule, cases: &[Earned]) -> Result<f64, String> {
        Ok(Group { name: String::new(), items, rule }.score(cases)?.pop().unwrap().score)
    }

    #[test]
    fn a_required_group_stops_those_that_build_on_it() {
        let part = |name, at: usize, requires: &[&str]| {
            let requires = requires.iter().map(|it| it.to_string()).collect();
            let rule = Rule { combine: Combine::PassFail, most: Some(10.0), ..Rule::default() };
            group(name, at..at + 1, Rule { requires, ..rule })
        };
        let parts = || vec![part("a", 0, &[]), part("b", 1, &["a"]), part("c", 2, &["b"])];
        assert_eq!(total(parts(), Rule::default(), &[Nothing, Full, Full]), Ok(0.0));
        assert_eq!(total(parts(), Rule::default(), &[Full, Full, Nothing]), Ok(20.0));
    }

    #[test]
    fn the_legacy_grader_breaks_off_and_voids_a_rejected_group() {
        let rule = |accepts, stops_early| Rule {
            accepts,
            stops_early,
            case_score: 5.0,
            ..Rule::default()
        };
        let cases = || (0..3).map(Item::Case).collect();
        let earned = [Full, Nothing, Points(2.0)];
        assert_eq!(total(cases(), rule(Accepts::All, false), &earned), Ok(0.0));
        assert_eq!(total(cases(), rule(Accepts::Any, true), &earned), Ok(5.0));
        assert_eq!(total(cases(), rule(Accepts::Always, false), &earned), Ok(7.0));
    }

    #[test]
    fn shares_add_up_exactly_and_too_high_a_score_is_the_validators_error() {
        let rule =
            || Rule { case_score: 100.0 / 3.0, is_case_score_bound: true, ..Rule::default() };
        let cases = || (0..3).map(Item::Case).collect();
        assert_eq!(total(cases(), rule(), &[Full; 3]), Ok(100.0));
        assert_eq!(total(cases(), rule(), &[Full, Share(0.5), Nothing]), Ok(50.0));
        assert!(total(cases(), rule(), &[Full, Points(34.0), Full]).is_err());
    }
}
