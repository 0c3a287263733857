//! A student's library, compiled without its own tests and with the course's given files.

use super::Tested;
use super::cfg::Cfg;
use super::scope::folder_of;
use super::source::graft;
use crate::base::Sources;
use crate::base::paths::within;
use crate::exercise::{Builder, Runner};
use crate::language::rust::build::{Build, Crates, Product, Recipe, Target};
use crate::language::rust::quality::same_tokens;
use crate::language::rust::references::included_paths;

impl Builder for Tested {
    fn build(&self, runner: &Runner, file: &str, sources: &Sources) -> anyhow::Result<Build> {
        let mut work = self.own_crate(sources);
        work.extend(self.blueprint.given.clone());
        // Lightly optimised: it is compiled once, and does most of the computing.
        let lints = self.settings.allow_unsafe.then_some("--cap-lints=warn");
        let flags = self.flags(["-Copt-level=1"].into_iter().chain(lints));
        let compiled = self.without_tests(&work);
        let mut build =
            runner.compiler.build(&Recipe { flags: &flags, ..self.recipe(&compiled, file) })?;
        work.retain(|path, _| build.files.contains_key(path));
        build.files = work;
        Ok(build)
    }

    fn edited(&self, files: &Sources) -> Vec<String> {
        let is_edited = |(path, text): &(&String, &String)| {
            self.survey
                .shared
                .get(*path)
                .is_some_and(|ours| ours != *text && !same_tokens(ours, text))
        };
        files.iter().filter(is_edited).map(|(path, _)| path.clone()).collect()
    }
}

impl Tested {
    /// A library's, for the caller to change.
    pub(super) fn recipe<'a>(&'a self, sources: &'a Sources, root: &'a str) -> Recipe<'a> {
        Recipe {
            sources,
            root,
            crate_name: &self.settings.library,
            edition: &self.settings.edition,
            product: Product::Library,
            appended: String::new(),
            needs: "finish the last item in the file".to_owned(),
            libraries: &[],
            flags: &[],
            target: self.target(),
            crates: Crates::Library(&self.dependencies),
            variables: &self.variables,
        }
    }

    pub(super) fn target(&self) -> Target {
        if self.blueprint.has_wasi { Target::Wasi } else { Target::Bare }
    }

    pub(super) fn cfg(&self) -> Cfg<'_> {
        Cfg::new(&self.settings, self.blueprint.manifest.as_ref(), self.blueprint.has_wasi)
    }

    /// Tests are the instructor's, so no lint applies. The stack is a test thread's.
    pub(super) fn test_flags(&self) -> Vec<String> {
        let stack = "-Clink-arg=-zstack-size=2097152";
        self.flags(["-Copt-level=0", "--cap-lints=allow", "--cfg=test", stack])
    }

    /// `work` as it is, where the course has no unit tests to put in.
    pub(super) fn without_tests(&self, work: &Sources) -> Sources {
        // Only the released ones, so that a kit builds what the marking builds.
        let released = self.blueprint.suites.iter().filter(|suite| !suite.is_hidden);
        let grafts = Vec::from_iter(released.flat_map(|suite| &suite.grafts));
        match self.blueprint.suites.iter().all(|suite| suite.grafts.is_empty()) {
            true => work.clone(),
            false => graft::without_tests(work, &self.file, &grafts, self.cfg()),
        }
    }

    fn flags<'a>(&self, own: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let features = self.settings.features.iter().map(|it| format!("--cfg=feature=\"{it}\""));
        let manifest = self.blueprint.manifest.as_ref();
        let overflow = manifest.filter(|it| !it.overflow_checks).map(|_| "-Coverflow-checks=off");
        let assertions = match self.cfg().has_debug_assertions {
            true => "-Cdebug-assertions=on",
            false => "-Cdebug-assertions=off",
        };
        own.into_iter()
            .chain([assertions])
            .chain(overflow)
            .map(str::to_owned)
            .chain(features)
            .collect()
    }

    /// Of a workspace, the files in this exercise's crate and those that they name.
    fn own_crate(&self, sources: &Sources) -> Sources {
        let mut waiting = Vec::from_iter(sources.keys().cloned());
        waiting.retain(|path| {
            self.blueprint.manifest.is_none() || path.starts_with(&self.blueprint.home)
        });
        let mut own = Sources::new();
        while let Some(path) = waiting.pop() {
            if let Some(text) = sources.get(&path).filter(|_| !own.contains_key(&path)) {
                waiting
                    .extend(included_paths(text).filter_map(|it| within(folder_of(&path) + &it)));
                own.insert(path, text.clone());
            }
        }
        own
    }
}
