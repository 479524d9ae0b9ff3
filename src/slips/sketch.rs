//! What is known of a value without solving.

use crate::diagnostic::Span;
use crate::value::Value;
use std::rc::Rc;

/// Beyond these a sketch says nothing, which bounds the work on any spec.
const MOST_PARTS: usize = 256;
const DEEPEST: u8 = 8;

#[derive(Clone, Default)]
pub struct Sketch {
    pub form: Form,
    /// Whether it is known to depend on unknowns.
    pub varies: bool,
    depth: u8,
}

#[derive(Clone, Default)]
pub enum Form {
    #[default]
    Anything,
    /// A literal, and where it stands.
    Written(Value, Span),
    /// The value of a name. It may be, or hold, unknowns.
    Exactly(Value),
    /// Some item of this sequence, so many levels down.
    Among(Value, u8),
    Truth,
    Number,
    /// An integer from 0 to this.
    UpTo(i64),
    Text,
    /// Any sequence of such items.
    Sequence(Rc<Sketch>),
    List(Rc<[Sketch]>),
    Tuple(Rc<[Sketch]>),
    /// One of these, none of which is itself an `Either`.
    Either(Rc<[Sketch]>),
}

impl Sketch {
    pub fn new(form: Form, varies: bool) -> Self {
        let parts = match &form {
            Form::Sequence(item) => std::slice::from_ref(&**item),
            Form::List(parts) | Form::Tuple(parts) | Form::Either(parts) => parts,
            _ => &[],
        };
        let varies = varies || parts.iter().any(|part| part.varies);
        let depth = parts.iter().map(|part| part.depth + 1).max().unwrap_or(0);
        if depth > DEEPEST || parts.len() > MOST_PARTS { Self::anything(varies) } else { Self { form, varies, depth } }
    }

    pub fn anything(varies: bool) -> Self {
        Self { varies, ..Self::default() }
    }

    pub fn exactly(value: &Value) -> Self {
        Self::new(Form::Exactly(value.clone()), value.has_unknowns())
    }

    pub fn either(sketches: impl IntoIterator<Item = Self>) -> Self {
        let (mut options, mut varies) = (vec![], false);
        for sketch in sketches {
            varies |= sketch.varies;
            options.extend(sketch.options().iter().take(MOST_PARTS + 1 - options.len()).cloned());
        }
        match &options[..] {
            [only] => only.clone().varying_if(varies),
            _ => Self::new(Form::Either(options.into()), varies),
        }
    }

    /// A sequence of items like this.
    pub fn repeated(self) -> Self {
        Self::new(Form::Sequence(self.into()), false)
    }

    pub fn varying_if(self, varies: bool) -> Self {
        Self { varies: self.varies || varies, ..self }
    }

    pub fn options(&self) -> &[Self] {
        if let Form::Either(options) = &self.form { options } else { std::slice::from_ref(self) }
    }

    /// The value, if there is just one that it can be.
    pub fn value(&self) -> Option<&Value> {
        if let Form::Written(value, _) | Form::Exactly(value) = &self.form { Some(value) } else { None }
    }

    /// Whether it may come from a constant that is not written where it is used, as clues do.
    pub fn is_data(&self) -> bool {
        let is_data =
            |it: &Self| matches!(&it.form, Form::Exactly(value) | Form::Among(value, _) if !value.has_unknowns());
        self.options().iter().any(is_data)
    }

    /// Whether it is known to be a key that stands for several.
    pub fn gathers(&self) -> bool {
        matches!(self.form, Form::Sequence(_) | Form::List(_)) || self.value().is_some_and(crate::value::gathers)
    }

    /// Any one of its items.
    pub fn item(&self) -> Self {
        let item = match &self.form {
            Form::Written(value, _) | Form::Exactly(value) => Self::new(Form::Among(value.clone(), 1), false),
            Form::Among(rows, levels @ ..DEEPEST) => Self::new(Form::Among(rows.clone(), levels + 1), false),
            Form::Text => self.clone(),
            Form::Sequence(item) => Self::clone(item),
            Form::List(parts) | Form::Tuple(parts) => Self::either(parts.iter().cloned()),
            Form::Either(options) => Self::either(options.iter().map(Self::item)),
            _ => Self::default(),
        };
        item.varying_if(self.varies)
    }

    /// Its item at a position from 0.
    pub fn part(&self, position: usize) -> Self {
        match &self.form {
            Form::List(parts) | Form::Tuple(parts) => parts.get(position).cloned().unwrap_or_default(),
            Form::Either(options) => Self::either(options.iter().map(|option| option.part(position))),
            _ => self.item(),
        }
    }
}
