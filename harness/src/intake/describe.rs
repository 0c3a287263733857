//! The hand-in rules, as students are told them.

use super::policy::Late;
use super::{Policy, Roster, Route, SlipAllowance};
use crate::base::arithmetic::{counted, figure};
use crate::results::Rate;

impl Policy {
    /// A Markdown list.
    pub fn describe(&self, roster: &Roster) -> String {
        let mut rules = vec![match self.deadline {
            Some(deadline) => format!(
                "The deadline is **{}**. {} The last attempt that is on time counts.",
                self.local_time(deadline.latest_in(&self.zone())),
                self.lateness()
            ),
            None => "No deadline has been set. Your last attempt counts.".to_owned(),
        }];
        rules.extend(self.leeway(roster));
        rules.extend(
            self.route.describe().map(|route| format!("Work must be handed in **{route}**.")),
        );
        rules.push(match (&self.drop_folder, self.route.allow(Some(Route::DropFolder))) {
            (Some(_), true) => {
                "`botmark submit` delivers the zip, and prints a receipt.".to_owned()
            }
            (None, true) => {
                "Upload or send the zip as your instructor says, or deliver it to a drop \
                     folder with `--to DIR`."
                    .to_owned()
            }
            (_, false) => "Upload or send the zip as your instructor says.".to_owned(),
        });
        rules.push(String::from(match self.strict {
            true => "A hand-in with a misnamed, misplaced or extra file is **rejected**.",
            false => "A misnamed or misplaced file is accepted when only one could be meant.",
        }));
        let on_one_line = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        rules.extend(self.subject.as_ref().map(on_one_line).map(|subject| {
            let id =
                if subject.contains("{id}") { "with your id for `{id}`" } else { "then your id" };
            format!("An e-mail must have the subject `{subject}`, {id}.")
        }));
        rules.extend(self.declaration.as_ref().map(on_one_line).map(|words| {
            format!("You must confirm this when you submit, or copy it into your e-mail: “{words}”")
        }));
        rules.iter().map(|rule| format!("- {rule}\n")).collect()
    }

    fn lateness(&self) -> String {
        let mut cost = match self.late {
            Late::Reject => return "Late work is rejected.".to_owned(),
            Late::Accept(Rate { percent: 0.0, .. }) => "Late work is accepted".to_owned(),
            Late::Accept(Rate { percent, per }) => {
                format!("Late work loses {percent}% of its mark for each {} begun", per.name())
            }
        };
        cost.extend(self.cap().map(|cap| format!(" and can earn at most {} of 100", figure(cap))));
        match self.max_days_late {
            Some(most) => format!("{cost}, but is rejected after day {most}."),
            None => format!("{cost}."),
        }
    }

    /// A paragraph each on the grace and on slip days, where the course has them.
    pub fn leeway(&self, roster: &Roster) -> Vec<String> {
        let grace = (self.grace_minutes > 0).then(|| {
            let grace = counted(self.grace_minutes, "minute");
            format!("There is a grace of {grace}: lateness is counted from its end.")
        });
        let allowance = match roster.slip_allowance() {
            SlipAllowance::Each(0) => None,
            SlipAllowance::Each(days) => Some(format!("You have {}", counted(days, "slip day"))),
            SlipAllowance::Listed => Some(match self.slip_days.days() {
                0 => "Your instructor records how many slip days you have".to_owned(),
                days => format!(
                    "The course allows {}, and your instructor records how many you have left",
                    counted(days, "slip day")
                ),
            }),
        };
        let slip_days = allowance.map(|allowance| {
            let most = self.max_days_late.map(|most| format!(", up to {most} on this assignment"));
            format!(
                "{allowance}. Each moves your deadline by a day{}. They are spent as needed, even \
                 if you also handed in earlier.",
                most.unwrap_or_default()
            )
        });
        grace.into_iter().chain(slip_days).filter(|_| self.deadline.is_some()).collect()
    }

    /// Which limit refused work that began that many `days`, where there is more than the deadline.
    pub fn limit_passed(&self, days: u32, slip_days: Option<u32>) -> Option<String> {
        let most = self.max_days_late.filter(|most| days > *most);
        let most = most.map(|most| format!("past the limit of {}", counted(most, "day")));
        let slip_days = slip_days.map(|had| format!("with {} left", counted(had, "slip day")));
        let grace = format!("past the grace of {}", counted(self.grace_minutes, "minute"));
        most.or(slip_days).or((self.grace_minutes > 0).then_some(grace))
    }
}
