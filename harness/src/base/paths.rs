//! Paths inside a folder, as text with `/` between the names.

use std::path::Path;

use relative_path::{Component, RelativePathBuf};

/// `path` without `.` or `..`; `None` if it is absolute or climbs out of its folder.
pub fn within(path: impl AsRef<Path>) -> Option<String> {
    let tidy = RelativePathBuf::from_path(path).ok()?.normalize();
    (tidy.components().next() != Some(Component::ParentDir)).then(|| tidy.into_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_tidied_or_refused() {
        for (path, tidy) in [("./a//b/../c.rs", "a/c.rs"), ("a/..", ""), ("..a/b/", "..a/b")] {
            assert_eq!(within(path).as_deref(), Some(tidy));
        }
        for path in ["/a", "..", "./../a", "a/../../a/b"] {
            assert_eq!(within(path), None, "{path}");
        }
    }
}
