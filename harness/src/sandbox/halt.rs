//! The two ways in which a run can fail: the student's, which is a result, and ours, which is not.

use crate::results::Fault;

/// Why a player gave no answer.
#[derive(Debug)]
pub enum Halt {
    Student(Box<Fault>),
    Harness(anyhow::Error),
}

impl Halt {
    /// The student's fault as a value; ours stays an error.
    pub fn into_fault(self) -> anyhow::Result<Fault> {
        match self {
            Self::Student(fault) => Ok(*fault),
            Self::Harness(error) => Err(error),
        }
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Student(Box::new(fault))
    }
}
