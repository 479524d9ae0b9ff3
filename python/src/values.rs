//! Python's values to and from the language's.

use num_bigint::BigInt;
use num_rational::BigRational;
use puzzlec::Data;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyDict, PyFloat, PyInt, PyList, PyMapping, PySequence, PyString, PyTuple,
};

/// Ends the reading of a list that holds itself.
const MOST_DEPTH: usize = 100;

pub fn to_python<'py>(py: Python<'py>, data: &Data) -> PyResult<Bound<'py, PyAny>> {
    match data {
        Data::Blank => Ok(py.None().into_bound(py)),
        Data::Truth(truth) => truth.into_bound_py_any(py),
        Data::Integer(integer) => integer.into_bound_py_any(py),
        Data::Ratio(ratio) if ratio.is_integer() => ratio.numer().into_bound_py_any(py),
        Data::Ratio(ratio) => (&**ratio).into_bound_py_any(py),
        Data::Real(real) => real.into_bound_py_any(py),
        Data::Text(text) => text.into_bound_py_any(py),
        Data::Tuple(items) => PyTuple::new(py, items.iter().map(Item)).map(Bound::into_any),
        Data::List(items) => PyList::new(py, items.iter().map(Item)).map(Bound::into_any),
        Data::Map(pairs) => {
            let dict = PyDict::new(py);
            pairs.iter().try_for_each(|(key, item)| dict.set_item(to_python(py, key)?, to_python(py, item)?))?;
            // A text and a member that are spelt alike are two keys, but would be one in a dict.
            if dict.len() < pairs.len() {
                let pair = |(key, item): &(Data, Data)| Data::Tuple(vec![key.clone(), item.clone()]);
                return to_python(py, &Data::List(pairs.iter().map(pair).collect()));
            }
            Ok(dict.into_any())
        }
        _ => Err(PyTypeError::new_err(format!("{data:?} has no form in Python"))),
    }
}

/// Lets a list or a tuple be filled with no vector between.
struct Item<'a>(&'a Data);

impl<'py> IntoPyObject<'py> for Item<'_> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Data::Integer(integer) = self.0 { integer.into_bound_py_any(py) } else { to_python(py, self.0) }
    }
}

pub fn from_python(object: &Bound<PyAny>) -> PyResult<Data> {
    Reader { items_left: Data::MOST_ITEMS }.read(object, 0)
}

struct Reader {
    items_left: usize,
}

impl Reader {
    fn read(&mut self, object: &Bound<PyAny>, depth: usize) -> PyResult<Data> {
        if depth > MOST_DEPTH {
            return Err(PyValueError::new_err(format!("a value may be nested at most {MOST_DEPTH} deep")));
        }
        Ok(if object.is_none() {
            Data::Blank
        } else if object.is_instance_of::<PyBool>() {
            Data::Truth(object.is_truthy()?)
        } else if object.is_instance_of::<PyInt>() {
            object.extract().map(Data::Integer).or_else(|_| object.extract().map(|big| exact(big, 1.into())))?
        } else if let Ok(text) = object.cast::<PyString>() {
            Data::Text(text.to_str()?.into())
        } else if let Ok(real) = object.cast::<PyFloat>() {
            Data::Real(real.value())
        } else if object.is_instance_of::<PyTuple>() {
            Data::Tuple(self.items(object, depth)?)
        } else if object.is_instance_of::<PyList>() || is_sequence(object) {
            Data::List(self.items(object, depth)?)
        } else if let Ok(mapping) = object.cast::<PyMapping>() {
            let (keys, items) =
                (self.items(mapping.keys()?.as_any(), depth)?, self.items(mapping.values()?.as_any(), depth)?);
            Data::Map(keys.into_iter().zip(items).collect())
        } else if object.hasattr("tolist")? {
            self.read(&object.call_method0("tolist")?, depth + 1)?
        } else if object.hasattr("denominator")? {
            ratio(object)?
        } else {
            return Err(PyTypeError::new_err(format!(
                "a spec takes None, bool, int, Fraction, float, str, a sequence, a mapping or an array, and not {}",
                object.get_type().name()?
            )));
        })
    }

    fn items(&mut self, sequence: &Bound<PyAny>, depth: usize) -> PyResult<Vec<Data>> {
        let too_large = || PyValueError::new_err(format!("a value may have at most {} items", Data::MOST_ITEMS));
        let length = sequence.len()?;
        self.items_left = self.items_left.checked_sub(length).ok_or_else(too_large)?;
        let mut items = Vec::with_capacity(length);
        for item in sequence.try_iter()?.take(length) {
            items.push(self.read(&item?, depth + 1)?);
        }
        Ok(items)
    }
}

fn ratio(object: &Bound<PyAny>) -> PyResult<Data> {
    let denominator: BigInt = object.getattr("denominator")?.extract()?;
    if denominator == BigInt::ZERO {
        return Err(PyValueError::new_err("a fraction cannot have a denominator of 0"));
    }
    Ok(exact(object.getattr("numerator")?.extract()?, denominator))
}

/// The library puts it in lowest terms, within its limits and far sooner than `Ratio::new` would.
fn exact(numerator: BigInt, denominator: BigInt) -> Data {
    Data::Ratio(Box::new(BigRational::new_raw(numerator, denominator)))
}

/// Bytes could mean a text as well as numbers.
fn is_sequence(object: &Bound<PyAny>) -> bool {
    object.cast::<PySequence>().is_ok()
        && !object.is_instance_of::<PyBytes>()
        && !object.is_instance_of::<PyByteArray>()
}
