//! Resolves `use`. Each file is read once, however many others use it.

use super::Resolver;
use super::excerpt::excerpt;
use super::scope::FileScope;
use super::sort::Sort;
use super::trace::Trace;
use crate::diagnostic::{Diagnostic, Sources, Span, nearest};
use crate::files::Files;
use crate::program::GlobalId;
use crate::stop::{Stop, Stopped};
use crate::syntax::ast::Name;
use crate::{bundled, limits};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Whether a file uses a module only for its `link` statements.
fn is_for_links(module: &str, user: &str) -> bool {
    module == "links" || module == "variants" && user.contains(&format!("\nlink \"{}\"", super::constraints::FORMAT))
}

pub struct Loader<'a> {
    pub sources: &'a mut Sources,
    pub stop: &'a Stop,
    files: &'a dyn Files,
    /// The names of the files being read, from the spec inwards.
    reading: Vec<Arc<str>>,
    exports: FxHashMap<Arc<str>, Vec<GlobalId>>,
}

impl<'a> Loader<'a> {
    pub fn new(sources: &'a mut Sources, spec: u32, files: &'a dyn Files, stop: &'a Stop) -> Self {
        let reading = vec![sources.get(spec).name.clone()];
        Self { sources, stop, files, reading, exports: FxHashMap::default() }
    }
}

impl Resolver {
    pub(super) fn use_file(&mut self, path: &str, span: Span, loader: &mut Loader) -> Result<(), Stopped> {
        let beside = loader.reading[1..].last().map(|name| &**name);
        match loader.files.read(path, beside) {
            Ok(file) => return self.import((&file.name, &file.text), false, span, loader),
            Err(reason) if bundled::module(path).is_some() => {
                let help = format!("a bundled module is named without quotes: `use {path}`");
                self.refuse_use(Diagnostic::error(reason).at(span).help(help));
            }
            Err(reason) => self.refuse_use(Diagnostic::error(reason).at(span)),
        }
        Ok(())
    }

    pub(super) fn use_bundled(&mut self, name: &Name, loader: &mut Loader) -> Result<(), Stopped> {
        if let Some(text) = bundled::module(&name.text) {
            let user = loader.sources.get(self.scope.file).clone();
            let is_cut = is_for_links(&name.text, &user.text)
                && (self.scope.is_bundled || bundled::examples().any(|it| *it.source == *user.text));
            // Each bundled file has an excerpt of its own. Any other sees all the names, for suggestions and completion.
            let (file, text) = if is_cut {
                (format!("<{}, for {}>", name.text, user.name), &*excerpt(text, &user.text))
            } else {
                (format!("<{}>", name.text), text)
            };
            return self.import((&file, text), true, name.span, loader);
        }
        let known: Vec<_> = bundled::modules().map(|module| module.name).collect();
        let help = match nearest(&name.text, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                format!("a file is named in quotes, `use \"{}.puz\"`; the modules are: {}", name.text, known.join(", "))
            }
        };
        self.refuse_use(
            Diagnostic::error(format!("there is no bundled module `{}`", name.text)).at(name.span).help(help),
        );
        Ok(())
    }

    /// There is no telling which names the file would have brought.
    fn refuse_use(&mut self, mistake: Diagnostic) {
        self.scope.excuses_every_name = true;
        self.refuse(mistake);
    }

    fn import(
        &mut self,
        (name, text): (&str, &str),
        is_bundled: bool,
        span: Span,
        loader: &mut Loader,
    ) -> Result<(), Stopped> {
        if let Some(start) = loader.reading.iter().position(|other| **other == *name) {
            let circle = format!("{} uses {name}", loader.reading[start..].join(" uses "));
            let help = "move what the files share into a file of its own";
            self.refuse_use(
                Diagnostic::error("a file cannot use itself, even through others").at(span).note(circle).help(help),
            );
            return Ok(());
        }
        if loader.reading.len() > limits::NESTING {
            let message = format!("files use one another more than {} deep, which is the limit", limits::NESTING);
            self.refuse_use(Diagnostic::error(message).at(span));
            return Ok(());
        }
        if !loader.exports.contains_key(name) {
            let exports = self.read_module(name, text, is_bundled, loader)?;
            loader.exports.insert(name.into(), exports);
        }
        for &id in &loader.exports[name] {
            let (first, rival) = self.scope.used.entry(self.symbols[id as usize].name.clone()).or_insert((id, None));
            // A used file wins over a bundled module, so that those can grow.
            match [*first, id].map(|id| self.symbols[id as usize].is_bundled) {
                [true, false] => (*first, *rival) = (id, None),
                [false, true] => {}
                _ => *rival = Some(id).filter(|id| id != first).or(*rival),
            }
        }
        Ok(())
    }

    /// Gives the globals that the module exports.
    fn read_module(
        &mut self,
        name: &str,
        text: &str,
        is_bundled: bool,
        loader: &mut Loader,
    ) -> Result<Vec<GlobalId>, Stopped> {
        let scope = FileScope { is_bundled, ..FileScope::new(loader.sources.add(name, text), true) };
        let outer = std::mem::replace(&mut self.scope, scope);
        loader.reading.push(name.into());
        crate::syntax::with_room(|| self.read_file(loader))?;
        loader.reading.pop();
        let module = std::mem::replace(&mut self.scope, outer);
        self.scope.excuses_every_name |= module.excuses_every_name;
        self.scope.excused.extend(module.excused);
        let exports = module.own.into_iter().filter(|(name, id)| {
            let sort = self.symbols[*id as usize].sort;
            !name.starts_with('_') && sort != Sort::Param && sort.role().is_none()
        });
        Ok(exports.map(|(_, id)| id).collect())
    }

    /// Checks a mention of a name that comes from `use`.
    pub(super) fn check_used_name(&mut self, name: &Name, trace: &Trace) {
        if let Some(mention) = trace.unknown {
            let help = "only `let`, `def` and `enum` come along; make it a `def` that takes the unknown as an argument";
            self.refuse_mention(mention, "is an unknown of a used file, so it does not exist here", help);
        } else if let (first, Some(rival)) = self.scope.used[&name.text] {
            self.refuse(
                Diagnostic::error(format!("two used files declare `{}`", name.text))
                    .at(name.span)
                    .label(self.symbols[first as usize].span, "one is here")
                    .label(self.symbols[rival as usize].span, "and the other here")
                    .help("rename one of them"),
            );
        }
    }
}
