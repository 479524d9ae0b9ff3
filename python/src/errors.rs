//! The library's errors and warnings as Python's.

use puzzlec::{Error, Place, Problem};
use pyo3::exceptions::{PyInterruptedError, PyMemoryError, PyTimeoutError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

pub fn exception(py: Python, error: &Error) -> PyErr {
    match error {
        Error::Mistakes(mistakes) => spec_error(py, mistakes).map_or_else(|failure| failure, PyErr::from_value),
        Error::OutOfTime => PyTimeoutError::new_err(error.to_string()),
        Error::OutOfMemory => PyMemoryError::new_err(error.to_string()),
        _ => PyInterruptedError::new_err(error.to_string()),
    }
}

/// It fails if Python's filters make the warning an error.
pub fn warn(py: Python, warning: &Problem) -> PyResult<()> {
    call(py, "warn", problem(py, warning)?).map(drop)
}

pub fn problem<'py>(py: Python<'py>, problem: &Problem) -> PyResult<Bound<'py, PyAny>> {
    let fields = PyDict::new(py);
    fields.set_item("message", problem.message.as_str())?;
    fields.set_item("help", problem.help.as_deref())?;
    fields.set_item("place", problem.place.as_ref().map(|at| place(py, at)).transpose()?)?;
    fields.set_item("notes", PyList::new(py, &problem.notes)?)?;
    fields.set_item("report", problem.to_string())?;
    py.import("puzzlec")?.call_method("Problem", (), Some(&fields))
}

pub fn place<'py>(py: Python<'py>, place: &Place) -> PyResult<Bound<'py, PyAny>> {
    let fields = PyDict::new(py);
    fields.set_item("source", place.source.as_str())?;
    fields.set_item("line", place.line)?;
    fields.set_item("column", place.column)?;
    fields.set_item("text", place.source_text().get(place.bytes.clone()).unwrap_or_default())?;
    py.import("puzzlec")?.call_method("Place", (), Some(&fields))
}

fn spec_error<'py>(py: Python<'py>, mistakes: &[Problem]) -> PyResult<Bound<'py, PyAny>> {
    let problems = mistakes.iter().map(|mistake| problem(py, mistake)).collect::<PyResult<Vec<_>>>()?;
    call(py, "SpecError", PyList::new(py, problems)?.into_any())
}

fn call<'py>(py: Python<'py>, name: &str, argument: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    py.import("puzzlec._errors")?.call_method1(name, (argument,))
}
