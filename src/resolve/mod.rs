//! Turns source text into a [`Program`], and finds every mistake that can be seen without evaluating it.
//!
//! A mistake does not end the work: it is noted, and something harmless stands in for what was wrong.

mod across;
mod call;
mod clues;
mod conflicts;
mod constraints;
mod definition;
mod draw;
mod excerpt;
mod expr;
mod forward;
mod frame;
mod letters;
mod links;
mod modules;
mod number;
mod reasoners;
mod scope;
mod site;
mod sort;
mod statement;
#[cfg(test)]
mod tests;
mod trace;
mod unknown_name;
mod unknowns;

use crate::diagnostic::{Diagnostic, Severity, Sources, Span};
use crate::files::Files;
use crate::library::Entry;
use crate::limits;
use crate::program::{Body, GlobalId, Program};
use crate::stop::{Stop, Stopped};
use crate::syntax::{self, with_room};
use frame::Frame;
use scope::{FileScope, Symbol};
use site::Site;
use trace::Trace;

pub use expr::FIGURES;
pub use reasoners::{REASONERS, Reasoner};

/// [`analyse`] for a spec that need not be stopped. Gives its warnings, or every mistake found.
#[cfg(test)]
pub fn load(
    sources: &mut Sources,
    file: u32,
    files: &dyn Files,
) -> Result<(Program, Vec<Diagnostic>), Vec<Diagnostic>> {
    analyse(sources, file, files, &Stop::default()).expect("nothing else holds the flag").into_result()
}

/// Resolves the spec in `file` and the files that it uses.
pub fn analyse(sources: &mut Sources, file: u32, files: &dyn Files, stop: &Stop) -> Result<Analysis, Stopped> {
    let mut resolver = Resolver::new(file);
    resolver.program.text = sources.get(file).text.clone();
    with_room(|| resolver.read_file(&mut modules::Loader::new(sources, file, files, stop)))?;
    resolver.check_whole_spec();
    Ok(resolver.finish())
}

pub struct Analysis {
    /// It must not be evaluated if there are mistakes.
    pub program: Program,
    /// The mistakes, or the warnings if there are none.
    pub diagnostics: Vec<Diagnostic>,
    /// Each name in the spec's own file, and what it means.
    pub references: Vec<(Span, Target)>,
}

impl Analysis {
    pub fn has_mistakes(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.0.severity == Severity::Error)
    }

    pub fn into_result(self) -> Result<(Program, Vec<Diagnostic>), Vec<Diagnostic>> {
        if self.has_mistakes() { Err(self.diagnostics) } else { Ok((self.program, self.diagnostics)) }
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    /// With the place that binds it.
    Local(Span),
    Global(GlobalId),
    Builtin(&'static Entry),
    Reasoner(&'static Reasoner),
    /// With its description.
    Figure(&'static str),
}

/// What an expression from outside the spec may name.
#[derive(Clone, Copy)]
pub enum Place {
    /// A value for this param: the constants declared before it.
    Setting(GlobalId),
    /// Every constant.
    Constants,
    /// Every name, as in a rule.
    Rule,
}

/// Resolves the whole of `file` as one expression.
pub fn expression(program: &Program, sources: &Sources, file: u32, place: Place) -> Result<Body, Diagnostic> {
    let (visible, site) = match place {
        Place::Setting(param) => (param as usize, Site::constant("a param")),
        Place::Constants => (program.globals.len(), Site::constant("a value worked out before solving")),
        Place::Rule => (program.globals.len(), Site::RULE),
    };
    let mut resolver = Resolver::new(file);
    resolver.adopt(&program.globals[..visible]);
    let body =
        with_room(|| syntax::expression(&sources.get(file).text, file).map(|written| resolver.body(&written, site)))?;
    resolver.mistakes.into_iter().next().map_or(Ok(body), Err)
}

#[derive(Default)]
struct Resolver {
    program: Program,
    /// One for each global.
    symbols: Vec<Symbol>,
    /// The names of the file being read.
    scope: FileScope,
    /// The local names of the statement being read.
    frame: Frame,
    /// What the expression being read has mentioned so far.
    trace: Trace,
    seen: conflicts::Seen,
    mistakes: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    references: Vec<(Span, Target)>,
}

impl Resolver {
    fn new(file: u32) -> Self {
        Self { scope: FileScope::new(file, false), ..Self::default() }
    }

    /// Reads the file that `self.scope` is for.
    fn read_file(&mut self, loader: &mut modules::Loader) -> Result<(), Stopped> {
        let (text, first) = (loader.sources.get(self.scope.file).text.clone(), self.symbols.len() as GlobalId);
        match syntax::statements(&text, self.scope.file) {
            Ok(mut statements) => {
                let (mut read, mut broken) = (vec![], 0);
                while let Some(parsed) = statements.next().filter(|_| broken < limits::MISTAKES) {
                    loader.stop.check()?;
                    self.foresee(&parsed);
                    broken += usize::from(parsed.is_err());
                    read.push(parsed);
                }
                for parsed in read {
                    loader.stop.check()?;
                    match parsed {
                        _ if self.has_enough_mistakes() => break,
                        Ok(statement) => self.statement(&statement, loader)?,
                        Err(broken) => self.excuse(broken),
                    }
                }
            }
            Err(mistake) => {
                self.scope.excuses_every_name = true;
                self.refuse(mistake);
            }
        }
        self.catch_up(first);
        self.explain_late_declarations();
        Ok(())
    }

    fn refuse(&mut self, mistake: Diagnostic) {
        if !self.has_enough_mistakes() && !self.mistakes.contains(&mistake) {
            self.mistakes.push(mistake);
        }
    }

    fn has_enough_mistakes(&self) -> bool {
        self.mistakes.len() >= limits::MISTAKES
    }

    fn finish(mut self) -> Analysis {
        for id in self.scope.visible() {
            self.program.globals[id as usize].in_scope = true;
        }
        if self.has_enough_mistakes() {
            self.mistakes[limits::MISTAKES - 1].0.notes.push("any further mistakes are not reported".into());
        }
        self.warnings.sort_by_cached_key(|warning| warning.0.labels[0].0);
        self.warnings.truncate(limits::MISTAKES);
        let diagnostics = if self.mistakes.is_empty() { self.warnings } else { self.mistakes };
        Analysis { program: self.program, diagnostics, references: self.references }
    }
}
