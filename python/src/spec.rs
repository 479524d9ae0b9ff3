//! A spec, and a method for each call. The package has the defaults and the documentation.

use crate::files::{self, Disk};
use crate::reply::Reply;
use crate::stream::{Emit, Stream};
use crate::task::Watch;
use crate::{errors, names, setter, values};
use puzzlec::input::{self, Folder};
use puzzlec::{Data, Error, Format, Recipe, Tested, Which, manual};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::io;
use std::num::{NonZeroU16, NonZeroU64};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::available_parallelism;
use std::time::Duration;

type Object<'py> = PyResult<Bound<'py, PyAny>>;

#[pyclass(frozen, module = "puzzlec._native")]
#[derive(Clone)]
pub struct Spec {
    inner: puzzlec::Spec,
    threads: Option<usize>,
    timeout: Option<Duration>,
    /// Slips are sought only by the first call, as that can cost more than the call. Specs with other clues share it.
    has_warned: Arc<AtomicBool>,
}

#[pymethods]
impl Spec {
    #[new]
    fn new(py: Python, source: String) -> PyResult<Self> {
        Self::load(py, if input::is_address(&source) { "address" } else { "<spec>" }.into(), source, None)
    }

    /// A bundled spec, or an address.
    #[staticmethod]
    fn named(py: Python, name: String) -> PyResult<Self> {
        if input::is_address(&name) {
            return Self::new(py, name);
        }
        let source = manual::source(&name).map_err(|error| errors::exception(py, &error))?;
        Self::load(py, name + ".puz", source.into(), None)
    }

    #[staticmethod]
    fn from_file(py: Python, path: PathBuf) -> PyResult<Self> {
        let read =
            || Ok((files::read(&path)?, std::path::absolute(&path)?.parent().map(Path::canonicalize).transpose()?));
        let (source, folder) = py.detach(read).map_err(|error: io::Error| {
            io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))
        })?;
        Self::load(py, path.display().to_string(), source, folder)
    }

    fn title(&self) -> Option<&str> {
        self.inner.title()
    }

    fn params(&self) -> Vec<(&str, &str)> {
        self.inner.params().map(|param| (param.name, param.default)).collect()
    }

    fn has_moves(&self) -> bool {
        self.inner.has_moves()
    }

    fn with_value(&self, py: Python, param: String, value: Bound<PyAny>) -> PyResult<Self> {
        let value = values::from_python(&value)?;
        self.with_param(py, move |spec| spec.set_value(&param, &value))
    }

    fn with_expression(&self, py: Python, param: String, source: String) -> PyResult<Self> {
        self.with_param(py, move |spec| spec.set(&param, &source))
    }

    fn with_clues(&self, py: Python, name: Option<String>, clues: Bound<PyAny>) -> PyResult<Self> {
        let (clues, (mut spec, watch)) = (values::from_python(&clues)?, self.watched(true));
        let inner = watch.call(py, move || {
            spec.set_clue_values(name.as_deref(), &clues)?;
            spec.remove_observer();
            Ok(spec)
        })?;
        Ok(Self { inner, has_warned: self.has_warned.clone(), ..*self })
    }

    fn with_options(
        &self,
        threads: Option<NonZeroU16>,
        timeout: Option<f64>,
        memory: Option<u64>,
        engine: Option<&str>,
    ) -> PyResult<Self> {
        let mut spec = self.clone();
        if let Some(threads) = threads {
            spec.threads = Some(threads.get().into());
            spec.inner.set_threads(threads.get().into());
        }
        match timeout {
            Some(seconds) if seconds > 0.0 => spec.timeout = Duration::try_from_secs_f64(seconds).ok(),
            Some(seconds) => {
                return Err(PyValueError::new_err(format!("the timeout must be above 0, and not {seconds}")));
            }
            None => {}
        }
        if memory.is_some() {
            spec.inner.set_memory(memory);
        }
        if let Some(engine) = engine {
            spec.inner.set_engine(names::engine(engine)?);
        }
        Ok(spec)
    }

    fn count<'py>(&self, py: Python<'py>, limit: Option<u64>, up_to_symmetry: bool) -> Object<'py> {
        self.ask(py, move |spec| Ok(spec.count(which(limit, false, up_to_symmetry))?.into()))
    }

    fn solutions(&self, limit: Option<u64>, sort: bool, up_to_symmetry: bool) -> PyResult<Stream> {
        self.stream(move |spec, _, emit| {
            spec.for_each(which(limit, sort, up_to_symmetry), |found| emit(Reply::solution(found, spec.has_moves())))
        })
    }

    fn solve<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.ask(py, |spec| {
            let first = spec.solutions(which(Some(1), false, false))?.pop();
            Ok(first.map(|found| Reply::solution(found, spec.has_moves())).into())
        })
    }

    fn best<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.ask(py, |spec| Ok(spec.search(None)?.run(which(Some(1), false, false), Format::Json, |_| {})?.best.into()))
    }

    fn solve_each<'py>(&self, py: Python<'py>, name: Option<String>, sets: Bound<PyAny>) -> Object<'py> {
        self.ask_each(py, &sets, move |spec, sets| {
            let solved = spec.solve_each(name.as_deref(), sets)?;
            Ok(Reply::all(solved, |found| found.map(|found| Reply::solution(found, spec.has_moves())).into()))
        })
    }

    fn count_each<'py>(
        &self,
        py: Python<'py>,
        name: Option<String>,
        sets: Bound<PyAny>,
        limit: Option<u64>,
        up_to_symmetry: bool,
    ) -> Object<'py> {
        self.ask_each(py, &sets, move |spec, sets| {
            Ok(Reply::all(spec.count_each(name.as_deref(), sets, which(limit, false, up_to_symmetry))?, Reply::from))
        })
    }

    fn unique<'py>(&self, py: Python<'py>, up_to_symmetry: bool, redundant: bool) -> Object<'py> {
        self.ask(py, move |spec| setter::uniqueness(spec.unique(up_to_symmetry)?, redundant))
    }

    fn forced<'py>(&self, py: Python<'py>, counts: bool, limit: Option<NonZeroU64>) -> Object<'py> {
        self.ask(py, move |spec| {
            if counts { spec.forced_with_counts(limit) } else { spec.forced() }.map(setter::forced)
        })
    }

    fn explain<'py>(&self, py: Python<'py>, claim: Option<String>) -> Object<'py> {
        self.ask(py, move |spec| {
            claim.map_or_else(|| spec.explain(), |claim| spec.why(&*claim)).map(setter::explanation)
        })
    }

    fn hints(&self, eliminations: Option<bool>) -> PyResult<Stream> {
        self.stream(move |spec, _, emit| {
            let mut hints = eliminations.map_or_else(|| spec.hints(), |wanted| spec.hints_with(wanted))?;
            loop {
                let hint = hints.advance()?;
                let is_last = hint.verdict().is_some();
                if emit(setter::hint(hint)?) == ControlFlow::Break(()) || is_last {
                    return Ok(());
                }
            }
        })
    }

    fn generate(
        &self,
        number: u64,
        seed: u64,
        symmetric: bool,
        difficulty: Option<&str>,
        thin: Option<String>,
        size: Option<(usize, usize)>,
    ) -> PyResult<Stream> {
        let mut recipe = Recipe::default();
        (recipe.number, recipe.seed, recipe.symmetric) = (number, seed, symmetric);
        (recipe.grade, recipe.thin, recipe.size) = (difficulty.map(names::grade).transpose()?, thin, size);
        // Generating has warnings of its own.
        Self { has_warned: Arc::default(), ..self.clone() }.stream(move |spec, watch, emit| {
            let made = spec.generate(&recipe, |creation| {
                watch.warn(creation.warning(Format::Json));
                _ = emit(setter::creation(creation));
            });
            made.map(drop)
        })
    }

    fn generate_starts(&self, number: u64, seed: u64, cost: Option<u64>) -> PyResult<Stream> {
        let mut recipe = Recipe::default();
        (recipe.number, recipe.seed, recipe.cost) = (number, seed, cost);
        self.stream(move |spec, _, emit| spec.generate_starts(&recipe, |start| _ = emit(setter::start(start))))
    }

    fn explore<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.ask(py, |spec| {
            let mut exploration = spec.exploration()?;
            exploration.complete().map(|()| setter::exploration(exploration))
        })
    }

    fn eval<'py>(&self, py: Python<'py>, expression: String) -> Object<'py> {
        self.ask(py, move |spec| Ok(spec.eval(&*expression)?.into()))
    }

    fn check<'py>(&self, py: Python<'py>) -> Object<'py> {
        let (spec, watch) = self.watched(false);
        watch.call(py, move || Ok(Reply::all(&spec.check()?, Reply::problem)))?.into_python(py, &watch)
    }

    fn test<'py>(&self, py: Python<'py>) -> Object<'py> {
        self.ask(py, |spec| {
            let mut failures = vec![];
            spec.test(|tested| {
                if let Tested::Failed(problem) | Tested::Faulty(problem) = tested {
                    failures.push(Reply::problem(&problem));
                }
            })?;
            Ok(Reply::List(failures))
        })
    }

    fn export(&self, py: Python, language: &str) -> PyResult<String> {
        let (language, (spec, watch)) = (names::language(language)?, self.for_call());
        watch.clone().call(py, move || {
            let export = spec.export(language)?;
            watch.warn(export.warnings);
            Ok(export.text)
        })
    }

    fn draw<'py>(&self, py: Python<'py>, format: &str) -> Object<'py> {
        let format = names::format(format)?;
        self.ask(py, move |spec| Ok(spec.draw(format)?.into()))
    }
}

impl Spec {
    fn load(py: Python, name: String, source: String, folder: Option<PathBuf>) -> PyResult<Self> {
        let (watch, folder) = (Watch::new(None), folder.map(|folder| Arc::new(Disk(folder)) as Arc<dyn Folder>));
        let cancel = watch.cancel.clone();
        let inner = watch.call(py, move || puzzlec::Spec::in_folder(&name, &source, folder, &cancel))?;
        Ok(Self { inner, threads: None, timeout: None, has_warned: Arc::default() })
    }

    fn with_param(
        &self,
        py: Python,
        set: impl FnOnce(&mut puzzlec::Spec) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Self> {
        let (mut spec, watch) = self.watched(false);
        let inner = watch.call(py, move || set(&mut spec).map(|()| spec))?;
        Ok(Self { inner, has_warned: Arc::default(), ..*self })
    }

    /// A copy for one call, so that stopping it stops no other.
    fn watched(&self, warns: bool) -> (puzzlec::Spec, Watch) {
        let (mut spec, watch) = (self.inner.clone(), Watch::new(self.timeout));
        spec.set_cancel(&watch.cancel);
        spec.set_progress(&puzzlec::Progress::default());
        if warns {
            watch.observe(&mut spec);
        }
        (spec, watch)
    }

    fn for_call(&self) -> (puzzlec::Spec, Watch) {
        self.watched(!self.has_warned.swap(true, Ordering::Relaxed))
    }

    fn ask<'py>(
        &self,
        py: Python<'py>,
        question: impl FnOnce(&puzzlec::Spec) -> Result<Reply, Error> + Send + 'static,
    ) -> Object<'py> {
        let (spec, watch) = self.for_call();
        watch.call(py, move || question(&spec))?.into_python(py, &watch)
    }

    fn ask_each<'py>(
        &self,
        py: Python<'py>,
        sets: &Bound<PyAny>,
        question: impl FnOnce(&puzzlec::Spec, &[Data]) -> Result<Reply, Error> + Send + 'static,
    ) -> Object<'py> {
        let read = |set: PyResult<Bound<PyAny>>| py.check_signals().and_then(|()| values::from_python(&set?));
        let sets = sets.try_iter()?.map(read).collect::<PyResult<Vec<_>>>()?;
        let (mut spec, watch) = self.watched(true);
        spec.set_threads(self.threads.unwrap_or_else(|| available_parallelism().map_or(1, usize::from)));
        watch.call(py, move || question(&spec, &sets))?.into_python(py, &watch)
    }

    fn stream(
        &self,
        work: impl FnOnce(&puzzlec::Spec, &Watch, Emit) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Stream> {
        let (spec, watch) = self.for_call();
        Stream::start(watch.clone(), move |emit| work(&spec, &watch, emit))
    }
}

fn which(limit: Option<u64>, sorted: bool, up_to_symmetry: bool) -> Which {
    let mut which = Which::default();
    (which.limit, which.sorted, which.up_to_symmetry) = (limit, sorted, up_to_symmetry);
    which
}
