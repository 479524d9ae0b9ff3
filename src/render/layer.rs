//! The maps in a picture, parted by where their values came from, so that clues can look unlike answers.

use crate::diagnostic::Halt;
use crate::eval::{Evaluated, Evaluator, Frame, Interpreter, Puzzle};
use crate::library::Entry;
use crate::program::{Expr, Kind};
use crate::render::picture::{Picture, is_drawn};
use crate::render::text;
use crate::value::{self, Board, Map, Shape, Value};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// Constants.
    Fixed,
    /// Unknowns that have a clue.
    Given,
    /// True where a clue says that a cell is not shaded, or that an edge has no line.
    Denied,
    /// The other unknowns.
    Found,
    /// Values worked out from unknowns.
    Derived,
}

/// The source of each unknown.
pub type Sources<'a> = dyn Fn(u32) -> Source + 'a;

#[derive(Clone)]
pub struct Layer {
    pub map: Arc<Map>,
    pub source: Source,
}

impl Source {
    pub fn is_clue(self) -> bool {
        !matches!(self, Self::Found | Self::Derived)
    }
}

impl Layer {
    /// The keys of `map`, with other values.
    pub fn over(map: &Map, values: impl Iterator<Item = Value>, source: Source) -> Self {
        Self { map: Arc::new(Map::new(map.keys().clone(), values.collect::<Vec<_>>())), source }
    }

    pub fn is_over_edges(&self) -> bool {
        self.map.board().is_some_and(|board| board.shape() == Shape::Edges)
    }

    /// The board whose cells or edges are the keys.
    pub fn board(&self) -> Option<&Arc<Board>> {
        self.map.board().map(|board| board.edges_of().unwrap_or(board))
    }
}

/// The layers as one overlay. A cell's `layer` counts among these.
pub fn overlaid<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> Option<Picture> {
    Picture::of(&Value::Picture(layers.into_iter().map(|layer| Value::Map(layer.map.clone())).collect()))
}

/// The same boards, with only the clues on them.
pub fn unsolved(layers: Vec<Layer>) -> Vec<Layer> {
    let emptied = |layer: &Layer| Layer::over(&layer.map, layer.map.iter().map(|_| Value::Blank), layer.source);
    layers.into_iter().map(|layer| if layer.source.is_clue() { layer } else { emptied(&layer) }).collect()
}

/// The layers of `value`, of which there are none unless it is a map or an overlay. `unread` is the same value with its
/// unknowns still in it, and `rest` is the source of all that is not an unknown.
pub fn split(unread: &Value, value: &Value, rest: Source, sources: &Sources) -> Vec<Layer> {
    let map = match value {
        Value::Picture(maps) => return maps.iter().flat_map(|map| split(map, map, rest, sources)).collect(),
        Value::Map(map) => map,
        _ => return vec![],
    };
    let source = |item: &Value| if let Value::Unknown(unknown) = item { sources(*unknown) } else { rest };
    let each: Vec<_> = match unread {
        Value::Map(unread) if unread.values().iter().any(|item| matches!(item, Value::Unknown(_))) => {
            unread.values().iter().map(source).collect()
        }
        _ => return vec![Layer { map: map.clone(), source: rest }],
    };
    if let Some(links) = links(map) {
        return vec![Layer { map: Arc::new(links), source: Source::Derived }];
    }
    let entries = || map.values().iter().zip(&each);
    let part = |wanted| {
        let kept = entries().map(|(value, &source)| if source == wanted { value.clone() } else { Value::Blank });
        Layer::over(map, kept, wanted)
    };
    // There is always a layer of what was found, if only to say which cells are open.
    let others = [Source::Fixed, Source::Given, Source::Derived].into_iter().filter(|source| each.contains(source));
    let mut layers: Vec<_> = others.chain([Source::Found]).map(part).collect();
    let over_edges = layers[0].is_over_edges();
    let denies = |(value, &source): (&Value, &Source)| {
        source == Source::Given && if over_edges { !is_drawn(value) } else { matches!(value, Value::Bool(false)) }
    };
    if entries().any(denies) {
        layers.push(Layer::over(map, entries().map(|entry| denies(entry).into()), Source::Denied));
    }
    layers
}

/// For a map from the cells of a board to its cells, such as a `circuit` takes: the map that is true of those pairs.
fn links(map: &Map) -> Option<Map> {
    let board = map.board().filter(|board| board.is_planar())?;
    let link = |(from, to): (&Value, &Value)| {
        board.position(to).map(|_| (Value::pair(from.clone(), to.clone()), Value::Bool(true)))
    };
    Map::from_pairs(map.iter().map(link).collect::<Option<_>>()?, None).ok()
}

/// For each named value that is a cell of the layers, a layer with the name's initial there.
pub fn pawns(named: &[(&str, Value)], layers: &[Layer]) -> Vec<Layer> {
    let is_cell = |value: &Value| {
        value.kind() == value::Kind::Sequence && layers.iter().any(|layer| layer.map.get(value).is_some())
    };
    let pawn = |(name, cell): &(&str, Value)| {
        let map = Map::from_pairs(vec![(cell.clone(), name.chars().next()?.into())], None).ok()?;
        Some(Layer { map: Arc::new(map), source: Source::Derived })
    };
    named.iter().filter(|(_, value)| is_cell(value)).filter_map(pawn).collect()
}

/// The value of each pass of each `show` about one solution, with its layers.
pub fn shown(puzzle: &Puzzle, codes: &[i64], sources: &Sources) -> Result<Vec<(Value, Vec<Layer>)>, Halt> {
    let values = text::shown(puzzle, codes)?;
    let (mut evaluator, mut passes) = (Evaluator::new(puzzle, codes), vec![]);
    for show in puzzle.program.shows.iter().filter(|show| !show.at_end).map(|show| &show.body) {
        evaluator.passes(&show.clauses, &mut Frame::new(show.slots), &mut |evaluator, frame| {
            passes.push(layers_of(&show.expr, evaluator, frame, sources)?);
            Ok(true)
        })?;
    }
    Ok(values.into_iter().zip(passes).collect())
}

/// Takes the arguments of an `overlay` one by one, since its value does not say which of them were constant.
fn layers_of(
    expr: &Expr,
    evaluator: &mut Evaluator<'_>,
    frame: &mut Frame,
    sources: &Sources,
) -> Evaluated<Vec<Layer>> {
    if let Kind::CallBuiltin(Entry { name: "overlay", .. }, arguments) = &expr.kind
        && let [Some(Expr { kind: Kind::List(maps), .. })] = &arguments[..]
    {
        let layers = maps.iter().map(|map| layers_of(map, evaluator, frame, sources));
        return Ok(layers.collect::<Evaluated<Vec<_>>>()?.concat());
    }
    let (unread, varies) = evaluator.local_value(expr, frame)?;
    let rest = if varies || unread.has_unknowns() { Source::Derived } else { Source::Fixed };
    Ok(split(&unread, &evaluator.read(&unread)?, rest, sources))
}
