//! The hand-in rules, as the students' brief states them.

use super::Policy;
use super::policy::Late;

impl Policy {
    /// A Markdown list.
    pub fn describe(&self) -> String {
        let mut rules = vec![match self.deadline {
            Some(deadline) => format!(
                "The deadline is **{}**. {} The last attempt that is on time counts.",
                self.local_time(deadline.latest_in(&self.zone())),
                self.lateness()
            ),
            None => "No deadline has been set. Your last attempt counts.".to_owned(),
        }];
        rules.push(match &self.drop_folder {
            Some(_) => "`botmark submit` delivers the zip, and prints a receipt.".to_owned(),
            None => "Upload or send the zip as your instructor says, or deliver it to a drop \
                     folder with `--to DIR`."
                .to_owned(),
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
        let cost = match self.late {
            Late::Reject => return "Late work is rejected.".to_owned(),
            Late::PercentPerDay(0.0) => "Late work is accepted".to_owned(),
            Late::PercentPerDay(rate) => {
                format!("Late work loses {rate}% of its mark for each day begun")
            }
        };
        match self.max_days_late {
            Some(most) => format!("{cost}, but is rejected after day {most}."),
            None => format!("{cost}."),
        }
    }
}
