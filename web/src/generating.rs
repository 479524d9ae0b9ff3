//! New puzzles, each with a spec of its own.

use crate::replies::{self, NAME, done, frame};
use crate::request::{Request, observed};
use crate::send;
use crate::writing::with_clues;
use puzzlec::{Board, Booklet, Error, FieldKind, Format, Grade, Recipe, Spec, wording};
use serde_json::{Value, json};

pub fn generate(request: &Request) -> Result<Value, Error> {
    let (spec, mut recipe) = (request.spec()?, Recipe::default());
    (recipe.seed, recipe.number) = (request.number("seed").unwrap_or(0), request.number("number").unwrap_or(1));
    (recipe.symmetric, recipe.cost, recipe.size) = (request.flag("symmetric"), request.number("cost"), request.size());
    recipe.grade = [Grade::Easy, Grade::Medium, Grade::Hard].into_iter().find(|it| it.name() == request.text("grade"));
    recipe.thin = Some(request.text("thin").to_owned()).filter(|name| !name.is_empty());
    if spec.has_moves() { starts(&observed(spec), &recipe) } else { puzzles(&spec, recipe) }
}

fn puzzles(spec: &Spec, mut recipe: Recipe) -> Result<Value, Error> {
    let board = spec.board()?.filter(|_| recipe.thin.is_none());
    let styled = board.as_ref().filter(|it| is_empty(it)).and_then(|_| in_usual_style(spec));
    if styled.is_some() {
        recipe.size = recipe.size.or(board.as_ref().map(Board::size));
    }
    // Where a param sets the size, the new clues need a spec that has it.
    let resized = board.zip(recipe.size).map(|(board, size)| Spec::new(NAME, &board.empty_source(size)?));
    let home = resized.transpose()?.unwrap_or_else(|| spec.clone());
    let is_sized_by_param = spec.clue_target(None).is_ok_and(|name| spec.param(name).is_err());
    let model = styled.unwrap_or_else(|| if is_sized_by_param { home.clone() } else { spec.clone() });
    let (mut booklet, mut shown) = (Booklet::new(spec.title()), Ok(()));
    let generated = observed(model).generate(&recipe, |creation| {
        let mut show = || {
            creation.warning(Format::Text).iter().for_each(replies::warn);
            let source = with_clues(home.clone(), recipe.thin.as_deref(), &creation.render(Format::Text)?).ok();
            send(&json!({"kind": "item", "frames": [frame(|format| creation.render(format))?], "source": source}));
            booklet.add(creation.render(Format::Svg)?, creation.solution().render(Format::Svg)?);
            Ok::<_, Error>(())
        };
        shown = shown.clone().and_then(|()| show());
    })?;
    shown?;
    Ok(json!({"kind": "done", "summary": generated.to_string(), "booklet": booklet.render()}))
}

fn is_empty(board: &Board) -> bool {
    let fields = || board.fields().iter();
    let are_alike = |field: &puzzlec::Field| field.sites.iter().all(|site| site.mark == field.sites[0].mark);
    fields().filter(|field| field.kind != FieldKind::Entries).all(are_alike)
}

/// New puzzles follow the spec's own, so an empty board borrows the clues of the bundled spec that has its title.
fn in_usual_style(spec: &Spec) -> Option<Spec> {
    let example = puzzlec::examples().find(|example| Some(example.title()) == spec.title())?;
    let (example, name) = (Spec::new(NAME, example.source).ok()?, spec.clue_target(None).ok()?);
    Spec::new(NAME, &spec.source_with(name, example.param(name).ok()?.default).ok()?).ok()
}

fn starts(spec: &Spec, recipe: &Recipe) -> Result<Value, Error> {
    let mut shown = Ok(());
    spec.generate_starts(recipe, |start| {
        let show = || {
            let source = with_clues(spec.clone(), None, &start.render(Format::Text)?).ok();
            send(&json!({"kind": "item", "frames": [frame(|format| start.render(format))?], "source": source}));
            // A start that no spec holds cannot be run, so its plan comes with it.
            if let Some(plan) = start.solution().filter(|_| source.is_none()) {
                replies::show(&replies::frames(&plan)?);
            }
            Ok::<_, Error>(())
        };
        shown = shown.clone().and_then(|()| show());
    })?;
    shown.map(|()| done(&wording::counted(recipe.number, "start")))
}
