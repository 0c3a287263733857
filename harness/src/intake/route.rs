//! The ways by which work can come, and those that a course requires.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::base::input::key;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Email,
    DropFolder,
    Lms,
}

/// `route` in `[intake]`. With none listed, any way will do.
#[derive(Debug, Clone, Default)]
pub struct Routes(Vec<Route>);

impl Routes {
    /// `None` is a bare file or folder.
    pub fn allow(&self, route: Option<Route>) -> bool {
        self.0.is_empty() || route.is_some_and(|route| self.0.contains(&route))
    }

    /// Such as `by e-mail or through the drop folder`, if the course requires any.
    pub fn describe(&self) -> Option<String> {
        let each = self.0.iter().map(|route| match route {
            Route::Email => "by e-mail",
            Route::DropFolder => "through the drop folder",
            Route::Lms => "through the course's learning platform",
        });
        (!self.0.is_empty()).then(|| Vec::from_iter(each).join(" or "))
    }
}

impl<'de> Deserialize<'de> for Routes {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let listed = match Value::deserialize(from)? {
            Value::Array(listed) => listed,
            one => vec![one],
        };
        let route = |value: &Value| match key(value.as_str().unwrap_or_default()).as_str() {
            "email" | "mail" => Ok(Route::Email),
            "dropfolder" => Ok(Route::DropFolder),
            "lms" => Ok(Route::Lms),
            _ => Err(D::Error::custom(format!(
                "`route` is {value}, but must be \"email\", \"drop-folder\", \"lms\" or a list of them"
            ))),
        };
        listed.iter().map(route).collect::<Result<_, _>>().map(Self)
    }
}
