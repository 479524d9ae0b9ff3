//! A result on its way from a worker, which cannot make Python's objects, to the thread that does.

use crate::task::Watch;
use crate::{errors, names, values};
use puzzlec::{Count, Data, Datum, Error, Format, Place, Problem, Solution};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyType};
use std::sync::{Arc, Mutex, PoisonError};

type Render = dyn Fn(Format) -> Result<String, Error> + Send + Sync;

pub enum Reply {
    Data(Data),
    List(Vec<Reply>),
    Dict(Vec<(Reply, Reply)>),
    /// A class of the package, and its keyword arguments.
    Record(&'static str, Vec<(&'static str, Reply)>),
    Problem(Box<Problem>),
    Place(Box<Place>),
    /// Made apart from other records, since there may be millions.
    Solution {
        solution: Arc<Solution>,
        is_plan: bool,
    },
    /// It becomes a [`Handle`].
    Subject(Subject),
}

#[derive(Clone)]
pub enum Subject {
    Solution(Arc<Solution>),
    Other(Arc<Render>),
}

/// A result that stays in Rust until its text or its values are asked for.
#[pyclass(frozen, module = "puzzlec._native")]
pub struct Handle {
    subject: Subject,
    watch: Watch,
}

impl Reply {
    pub fn record(class: &'static str, fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Record(class, fields.into_iter().collect())
    }

    pub fn all<T>(items: impl IntoIterator<Item = T>, reply: impl FnMut(T) -> Self) -> Self {
        Self::List(items.into_iter().map(reply).collect())
    }

    pub fn texts(texts: &[String]) -> Self {
        Self::all(texts, |text| text.as_str().into())
    }

    pub fn problem(problem: &Problem) -> Self {
        Self::Problem(Box::new(problem.clone()))
    }

    pub fn place(place: &Place) -> Self {
        Self::Place(Box::new(place.clone()))
    }

    /// A handle on any result that can be rendered.
    pub fn handle<T: Send + 'static>(result: T, render: fn(&T, Format) -> Result<String, Error>) -> Self {
        let result = Mutex::new(result);
        let render = move |format| render(&result.lock().unwrap_or_else(PoisonError::into_inner), format);
        Self::Subject(Subject::Other(Arc::new(render)))
    }

    pub fn solution(solution: Solution, is_plan: bool) -> Self {
        Self::Solution { solution: Arc::new(solution), is_plan }
    }

    /// `watch` is that of the call which gave it.
    pub fn into_python<'py>(self, py: Python<'py>, watch: &Watch) -> PyResult<Bound<'py, PyAny>> {
        static SOLUTION: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        static PLAN: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let (convert, dict) = (|reply: Self| reply.into_python(py, watch), || PyDict::new(py));
        match self {
            Self::Data(data) => values::to_python(py, &data),
            Self::List(items) => {
                Ok(PyList::new(py, items.into_iter().map(convert).collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
            Self::Dict(pairs) => {
                let dict = dict();
                pairs.into_iter().try_for_each(|(key, item)| dict.set_item(convert(key)?, convert(item)?))?;
                Ok(dict.into_any())
            }
            Self::Record(class, fields) => {
                let arguments = dict();
                fields.into_iter().try_for_each(|(name, field)| arguments.set_item(name, convert(field)?))?;
                py.import("puzzlec")?.call_method(class, (), Some(&arguments))
            }
            Self::Problem(problem) => errors::problem(py, &problem),
            Self::Place(place) => errors::place(py, &place),
            Self::Solution { solution, is_plan } => {
                let (class, name) = if is_plan { (&PLAN, "Plan") } else { (&SOLUTION, "Solution") };
                class.import(py, "puzzlec", name)?.call1((convert(Self::Subject(Subject::Solution(solution)))?,))
            }
            Self::Subject(subject) => Ok(Bound::new(py, Handle { subject, watch: watch.clone() })?.into_any()),
        }
    }
}

#[pymethods]
impl Handle {
    fn render(&self, py: Python, format: &str) -> PyResult<String> {
        let (subject, format) = (self.subject.clone(), names::format(format)?);
        self.watch.call(py, move || match subject {
            Subject::Solution(solution) => solution.render(format),
            Subject::Other(render) => render(format),
        })
    }

    /// The values of a solution, by name.
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::to_python(py, &self.solution().map_or(Data::Map(vec![]), Solution::data))
    }

    /// The states of a plan.
    fn states<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        values::to_python(py, &Data::List(self.solution().map(Solution::states).unwrap_or_default()))
    }
}

impl Handle {
    fn solution(&self) -> Option<&Solution> {
        if let Subject::Solution(solution) = &self.subject { Some(solution) } else { None }
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self::Data(Data::Text(text))
    }
}

impl From<&str> for Reply {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Count> for Reply {
    fn from(count: Count) -> Self {
        Self::Data(count.data())
    }
}

impl From<u64> for Reply {
    fn from(number: u64) -> Self {
        Count::from(number).into()
    }
}

impl From<Datum> for Reply {
    fn from(datum: Datum) -> Self {
        Self::Data(datum.data())
    }
}

impl<T: Into<Self>> From<Option<T>> for Reply {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Data(Data::Blank), Into::into)
    }
}
